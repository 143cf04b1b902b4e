use ndarray::{Array2, array};

use super::{Dense, Estimate, spectral_norm};
use crate::linalg::Kernel;
use crate::markov::Reversal::{Additive, Multiplicative};
use crate::markov::Source;
use crate::number::{Big, Exact, Real, Scalar, Wide};
use crate::solve::examples::{Fractions, every_rule, exact, random_game};
use crate::{Error, Start};

fn dense<S: Kernel>(source: &Fractions, bits: usize) -> Dense<S> {
    Dense::new(source.moves(bits).unwrap(), source.facts().continuous, bits)
}

#[track_caller]
fn assert_within<S: Scalar>(found: &S, truth: &Exact, error: Wide) {
    let miss = Wide::from_exact(&(found.clone().into_real().to_exact() - truth), 0).abs();
    assert!(miss <= error, "{found:?} misses {truth} by {miss:?}, not {error:?}");
}

#[track_caller]
fn assert_near<S: Scalar>(found: &S, truth: &Exact, error: Wide) {
    assert!(error.to_f64() < 1e-11);
    assert_within(found, truth, error * Wide::from_exact(truth, 0));
}

fn solves_fractions<S: Kernel>(bits: usize) {
    let absorbing =
        dense::<S>(&Fractions::matrix("0 1/2 1/2 0 0; 1/3 0 0 0 2/3; 0 0 0 1 0; 0 0 1 0 0; 0 0 0 0 1"), bits);
    assert_eq!(absorbing.graph.classes, [vec![2, 3], vec![4]]);
    assert!(matches!(absorbing.law(), Err(Error::Undefined(_))));
    let Estimate { value, error } = absorbing.first_hit(&absorbing.graph.classes).unwrap();
    assert_near(&value[0][0], &exact("3/5"), error);
    assert_near(&value[1][1], &exact("4/5"), error);
    let Estimate { value, error } = absorbing.class_law(&[2, 3]).unwrap();
    assert_near(&value[3], &exact("1/2"), error);
    let times = absorbing.hitting_times(&[3]).unwrap().value;
    assert_eq!(times.iter().map(Option::is_some).collect::<Vec<_>>(), [false, false, true, true, false]);
    let start = [S::one(), S::zero(), S::zero(), S::zero(), S::zero()];
    let Estimate { value, error } = absorbing.powers().unwrap().law_at(&start, &(exact("1e400") + Exact::ONE)).unwrap();
    assert_within(&value[2], &exact("3/5"), error);

    let leaking = dense::<S>(&Fractions::matrix("0 1 0 0; 1/2 0 1/2 0; 0 .9 0 .1; 0 0 0 1"), bits);
    let Estimate { value, error } = leaking.hitting_times(&[3]).unwrap();
    value
        .iter()
        .zip(["41", "40", "37", "0"])
        .for_each(|(time, truth)| assert_near(time.as_ref().unwrap(), &exact(truth), error));

    let slow = dense::<S>(&Fractions::matrix("_ 1e-400; 3e-400 _"), bits);
    let Estimate { value, error } = slow.gap(Additive).unwrap();
    assert_near(&value, &exact("4e-400"), error);
    let Estimate { value, error } = slow.gap(Multiplicative).unwrap();
    assert_near(&value, &(exact("8e-400") - exact("16e-800")), error);
}

#[test]
fn small_matrices_give_their_fractions() {
    solves_fractions::<Wide>(53);
    solves_fractions::<Big>(150);
}

#[test]
fn a_ring_of_several_panels_gives_its_closed_forms() {
    let ring = dense::<Wide>(&Fractions::ring(70, "1/2"), 53);
    let Estimate { value, error } = ring.law().unwrap();
    value.iter().for_each(|mass| assert_near(mass, &exact("1/70"), error));
    let Estimate { value, error } = ring.hitting_times(&[69]).unwrap();
    (0..70).for_each(|state| assert_near(&value[state].unwrap(), &Exact::from(2 * (69 - state)), error));
    // Both gaps are sin²(π/n), and double eigenvalues.
    let truth = Real::from((std::f64::consts::PI / 70.0).sin().powi(2)).to_exact();
    for of in [Additive, Multiplicative] {
        let Estimate { value, error } = ring.gap(of).unwrap();
        assert_near(&value, &truth, error);
    }
    let cycle = dense::<Wide>(&Fractions::ring(3, "1"), 53);
    assert!(cycle.gap(Multiplicative).unwrap().value.is_zero() && cycle.graph.require_mixing().is_err());
    let law = cycle.powers().unwrap().law_at(&[Wide::one(), Wide::ZERO, Wide::ZERO], &exact("1e30")).unwrap();
    assert_eq!(law.value[1], Wide::one());
}

#[test]
fn continuous_time_follows_the_exponential() {
    let chain = dense::<Wide>(&Fractions::rates("0 3; 1 0"), 53);
    let (powers, law) = (chain.powers().unwrap(), chain.law().unwrap());
    let Estimate { value, error } = powers.means_at(&[Wide::ZERO, Wide::one()], &exact("1/3")).unwrap();
    assert_within(&value[0], &Real::from(0.75 * (1.0 - (-4.0f64 / 3.0).exp())).to_exact(), error);
    let (earliest, latest) = powers.mixing_time(&law, &Wide::from_f64(0.25)).unwrap().unwrap();
    let (truth, latest) = (Real::from(3f64.ln() / 4.0).to_exact(), latest.unwrap());
    assert!(earliest <= truth && truth <= latest && latest - earliest < exact("1e-12"));
}

#[test]
fn a_short_excursion_is_the_convergence_time() {
    // Nearly all the mass passes through the one good state at t = 37, and is then lost.
    let path = Fractions::from_rows(40, |state| vec![(39.min(state + 1), Exact::ONE)]);
    let at = |state: usize| (0..40).map(|other| Wide::count(usize::from(other == state))).collect::<Vec<Wide>>();
    let (chain, regrets) =
        (dense::<Wide>(&path, 53), at(37).iter().map(|good| Wide::one() - good).collect::<Vec<Wide>>());
    let time = |start| chain.powers().unwrap().convergence_time(&at(start), &regrets, &Wide::from_f64(0.1)).unwrap();
    assert_eq!((time(0), time(38)), (Some((37.into(), Some(37.into()))), None));
}

#[test]
fn the_norm_tells_close_singular_values_apart() {
    let matrix: Array2<Wide> = array![[0.0, 0.5, 0.0], [-0.500_000_02, 0.0, 0.0]].mapv(Wide::from_f64);
    let Estimate { value, error } = spectral_norm(matrix.view(), 53).unwrap();
    assert_near(&value, &Real::from(0.500_000_02).to_exact(), error);
}

#[test]
fn games_agree_with_the_fast_solvers() {
    for (seed, beta) in [(1, "0"), (2, "4"), (3, "90"), (4, "600")] {
        let (game, objective) = random_game(&[3, 3], seed);
        for chain in every_rule(&game, beta) {
            let dense = Dense::new(chain.moves().unwrap().map(Real::to_wide), false, 53);
            let agree = |found: &Wide, fast: &Real| assert_near(found, &fast.to_exact(), Wide::from_f64(9e-12));
            let law = dense.law().unwrap();
            law.value.iter().zip(chain.stationary().unwrap().iter()).for_each(|(found, fast)| agree(found, fast));
            agree(&dense.gap(Additive).unwrap().value, &chain.gap().unwrap());
            agree(&dense.gap(Multiplicative).unwrap().value, &chain.gap_pp_star().unwrap());
            let (powers, uniform) = (dense.powers().unwrap(), [Wide::one() / Wide::count(9); 9]);
            let regrets: Vec<Wide> =
                objective.values().iter().map(|value| Wide::from_exact(&(objective.max() - value), 0)).collect();
            let (level, allowed) = (Wide::from_f64(0.125), exact("1/8"));
            for (found, fast) in [
                (powers.mixing_time(&law, &Wide::from_f64(0.25)), chain.mixing_time()),
                (powers.worst_convergence_time(&regrets, &level), chain.worst_convergence_time(&objective, &allowed)),
                (
                    powers.convergence_time(&uniform, &regrets, &level),
                    chain.convergence_time(&Start::Uniform, &objective, &allowed),
                ),
            ] {
                let found = found.unwrap().map(|(earliest, latest)| [earliest, latest.unwrap()]);
                assert_eq!(found.is_some(), fast.is_ok());
                for (end, fast) in found.iter().flatten().zip(fast.iter().cycle()) {
                    assert_within(fast, end, fast.to_wide() * Wide::from_f64(1e-8));
                }
            }
        }
    }
}
