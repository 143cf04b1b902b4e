use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Certifier;
use crate::dynamics::rules::{LogLinear, MODIFIED};
use crate::dynamics::{Beta, Guarantees, Rule};
use crate::game::{Game, Shape, family};
use crate::markov::Reversal::{Additive, Multiplicative};
use crate::number::{Exact, Interval, Precision, Real, Scalar};
use crate::solve::examples::{Fractions, every_rule, exact, random_game};
use crate::{Chain, Error, Goal, Objective, Result, Start};

fn certifier(chain: &Chain, bits: usize) -> Certifier {
    Certifier::new(chain.source(), chain.facts().clone(), bits)
}

fn fraction(text: &str) -> Interval {
    Interval::exact(&exact(text), 400)
}

/// `found` holds `truth`, and is at most `width` wide.
#[track_caller]
fn assert_within(found: &Interval, truth: &Interval, width: &Real) {
    assert!(found.intersection(truth).is_some(), "{found} misses {truth}");
    assert!(found.upper() - found.lower() <= *width, "{found} is wider than {width}");
}

#[track_caller]
fn assert_holds(found: &Interval, truth: &Interval, relative_width: f64) {
    assert_within(found, truth, &(truth.upper() * Real::from(relative_width)));
}

/// An answer of the fast solvers with 25 digits.
fn to_25_digits(value: &Real) -> Interval {
    Interval::around(value, &(value.abs() * Real::from(1e-24)))
}

fn in_25_digits(chain: &Chain) -> Chain {
    chain.with_goal(Goal { precision: Precision::Digits(25), ..Goal::default() })
}

fn comes(time: Result<Option<Interval>>) -> Result<Interval> {
    time?.ok_or(Error::Undefined("never".into()))
}

#[track_caller]
fn assert_agrees(found: Result<Interval>, truth: Result<Real>, relative_width: f64) {
    match (found, truth) {
        (Ok(found), Ok(truth)) => assert_holds(&found, &to_25_digits(&truth), relative_width),
        (Err(Error::Undefined(_)), Err(Error::Undefined(_))) => {}
        (found, truth) => panic!("{found:?} is not {truth:?}"),
    }
}

#[test]
fn reducible_and_periodic_matrices_hold_their_fractions() {
    for (bits, width) in [(53, 1e-12), (150, 1e-40)] {
        let chain = Fractions::matrix("0 1/2 1/2 0 0; 1/3 0 0 0 2/3; 0 0 0 1 0; 0 0 1 0 0; 0 0 0 0 1").chain();
        let absorbing = certifier(&chain, bits);
        assert!(matches!(absorbing.law(), Err(Error::Undefined(_))));
        assert_holds(&absorbing.class_laws().unwrap()[0][1], &fraction("1/2"), width);
        assert_holds(&absorbing.first_hit(&[vec![2, 3], vec![4]]).unwrap()[0][0], &fraction("3/5"), width);
        assert!(matches!(absorbing.hitting_time(&Start::State(0), &[4]), Err(Error::Undefined(_))));
        let late = absorbing.at(&Start::State(0), &(exact("1e60") + Exact::ONE)).unwrap();
        assert_holds(&late.law[2], &fraction("3/5"), 1e3 * width);
        assert!(late.law[3].upper().to_f64() < width);

        let leaking = certifier(&Fractions::matrix("0 1 0 0; 1/2 0 1/2 0; 0 .9 0 .1; 0 0 0 1").chain(), bits);
        assert_holds(&leaking.hitting_time(&Start::Uniform, &[3]).unwrap(), &fraction("118/4"), width);

        let periodic = certifier(&Fractions::matrix("0 1 0; 1/4 0 3/4; 0 1 0").chain(), bits);
        assert_holds(&periodic.gap(Additive).unwrap(), &fraction("1"), 10.0 * width);
        assert_holds(&periodic.gap(Multiplicative).unwrap(), &fraction("0"), 0.0);
        assert_holds(&periodic.worst_distance(&exact("1e30")).unwrap(), &fraction("1/2"), 1e3 * width);
        assert!(matches!(periodic.mixing_time(&exact("1/4")), Err(Error::Undefined(_))));
    }
}

#[test]
fn two_states_hold_their_closed_forms_at_1e400() {
    let (chain, start) = (certifier(&Fractions::matrix("_ 1e-400; 3e-400 _").chain(), 53), Start::State(1));
    assert_holds(&chain.gap(Additive).unwrap(), &fraction("4e-400"), 1e-12);
    let (rate, quarter) = (-fraction("-4e-400").ln_1p(), fraction("1/4"));
    let left = (-(&rate * fraction("1e400"))).exp() * fraction("3/4");
    let moment = chain.at(&start, &exact("1e400")).unwrap();
    assert_holds(&moment.total_variation().unwrap(), &left, 1e-8);
    let (light, heavy) = (&quarter + &left, fraction("3/4") - &left);
    let entropy = &light * (&light / &quarter).ln() + &heavy * (&heavy / fraction("3/4")).ln();
    assert_within(&moment.relative_entropy().unwrap(), &entropy, &1e-9.into());
    assert_holds(&chain.mixing_time(&exact("1/4")).unwrap().unwrap(), &(fraction("3").ln() / &rate), 1e-9);
    // Long after mixing, the bound goes on falling.
    let late = chain.at(&start, &exact("1e403")).unwrap().total_variation().unwrap();
    assert_within(&late, &(fraction("-4000").exp() * fraction("3/4")), &1e-300.into());
    // Diaconis and Saloff-Coste's bound is exact on two states.
    let rho = fraction("4e-400") * fraction("1/2") / fraction("3").ln();
    assert_holds(&chain.log_sobolev(Additive).unwrap().bracket, &rho, 1e-10);
}

#[test]
fn continuous_time_holds_the_exponential() {
    for (bits, width) in [(53, 1e-11), (100, 1e-24)] {
        let chain = certifier(&Fractions::rates("0 3; 1 0").chain(), bits);
        let truth = -fraction("-4/3").exp_m1() * fraction("3/4");
        assert_holds(&chain.at(&Start::State(0), &exact("1/3")).unwrap().law[1], &truth, width);
        assert_holds(&chain.mixing_time(&exact("1/4")).unwrap().unwrap(), &(fraction("3").ln() / fraction("4")), width);
        let objective = Objective::new([Exact::ZERO, 2.into()].into());
        let time = chain.convergence_time(Some(&Start::State(0)), &objective, &exact("1")).unwrap().unwrap();
        assert_holds(&time, &(fraction("3").ln() / fraction("4")), 1e3 * width);
        assert_holds(&chain.gap(Additive).unwrap(), &fraction("4"), width);
    }
    let rule = MODIFIED.build(9.into(), &Default::default()).unwrap();
    let chain = rule.count_chain(&family::funnel(3, 3, 1).unwrap()).unwrap().unwrap();
    assert_agrees(comes(certifier(&chain, 53).mixing_time(&exact("1/4"))), in_25_digits(&chain).mixing_time(), 1e-8);
}

#[test]
fn a_tie_gives_the_two_times_that_it_leaves_open() {
    let game = Game::from_potential(Shape::new(vec![2, 2]).unwrap(), [0, 1, 1, 2].map(Exact::from).into()).unwrap();
    let chain = certifier(&LogLinear::new(0).unwrap().chain(&game).unwrap(), 53);
    assert_eq!(chain.mixing_time(&exact("1/4")).unwrap().unwrap(), Interval::new(1.0.into(), 2.0.into()));
    assert_eq!(chain.mixing_time(&exact("0.26")).unwrap().unwrap(), 1.into());
    // The regret tends to 1 from above.
    let objective = Objective::new(game.potential().unwrap().values().clone());
    assert!(!chain.convergence_time(Some(&Start::State(0)), &objective, &exact("1")).unwrap().unwrap().is_finite());
}

#[test]
fn one_step_below_the_level_is_found() {
    let path = certifier(&Fractions::from_rows(40, |state| vec![(39.min(state + 1), Exact::ONE)]).chain(), 53);
    let objective = Objective::new((0..40).map(|state| u8::from(state == 37).into()).collect());
    assert_eq!(path.convergence_time(Some(&Start::State(0)), &objective, &exact("0.1")), Ok(Some(37.into())));
    assert_eq!(path.convergence_time(Some(&Start::State(38)), &objective, &exact("0.1")), Ok(None));
}

#[test]
fn a_false_guarantee_of_the_gibbs_law_is_not_believed() {
    #[derive(Clone)]
    struct Uniform(Beta);
    impl Rule for Uniform {
        fn beta(&self) -> &Beta {
            &self.0
        }
        fn choose<S: Scalar>(&self, weights: &[S], _: usize, _: usize) -> Vec<S> {
            vec![S::one() / S::count(weights.len()); weights.len()]
        }
        fn guarantees(&self) -> Guarantees {
            Guarantees { gibbs: true, ..Guarantees::default() }
        }
    }
    for beta in ["1", "1e-14"] {
        let chain = Uniform(Beta::new(beta).unwrap()).chain(&random_game(&[3], 1).0).unwrap();
        certifier(&chain, 53).law().unwrap().iter().for_each(|mass| assert_holds(mass, &fraction("1/3"), 1e-12));
    }
}

/// Holds every enclosure against the fast solvers in 25 digits.
fn assert_all_agree(chain: &Chain, objective: &Objective, times: &[&str]) {
    let (proved, truth, start) = (certifier(chain, 53), in_25_digits(chain), Start::State(0));
    let pairs = proved.class_laws().unwrap().into_iter().zip(truth.class_laws().unwrap());
    for (found, law) in pairs {
        found.iter().zip(law.iter()).for_each(|(found, mass)| assert_holds(found, &to_25_digits(mass), 1e-11));
    }
    assert_agrees(proved.gap(Additive), truth.gap(), 1e-10);
    assert_agrees(proved.gap(Multiplicative), truth.gap_pp_star(), 1e-10);
    let best = objective.maximisers();
    assert_agrees(proved.hitting_time(&start, &best), truth.hitting_time(&start, &best), 1e-11);
    let (level, allowed) = (exact("0.251"), exact("0.123"));
    assert_agrees(comes(proved.mixing_time(&level)), truth.mixing_time_to(&level), 1e-7);
    assert_agrees(
        comes(proved.convergence_time(None, objective, &allowed)),
        truth.worst_convergence_time(objective, &allowed),
        1e-6,
    );
    assert_agrees(
        comes(proved.convergence_time(Some(&start), objective, &allowed)),
        truth.convergence_time(&start, objective, &allowed),
        1e-4,
    );
    let near = |found: &Interval, truth: &Real, width: f64| {
        assert_within(found, &Interval::around(truth, &1e-20.into()), &width.into())
    };
    for point in
        truth.curve(&start, &times.iter().map(|time| exact(time)).collect::<Vec<_>>(), Some(objective), false).unwrap()
    {
        let moment = proved.at(&start, &point.t).unwrap();
        let mean = point.expected_potential.unwrap();
        near(&moment.mean(objective.values()), &mean, 1e-8);
        near(
            &proved.regrets_at(objective, &point.t).unwrap()[0],
            &(Precision::Digits(30).real(objective.max()) - mean),
            1e-8,
        );
        point.tv.inspect(|tv| near(&moment.total_variation().unwrap(), tv, 1e-8));
        point.relative_entropy.inspect(|entropy| near(&moment.relative_entropy().unwrap(), entropy, 1e-4));
    }
    for of in [Additive, Multiplicative] {
        let (Ok(found), Ok(fast)) = (proved.log_sobolev(of), chain.log_sobolev(of)) else { continue };
        let (found, fast, slack) = (found.bracket, fast.bracket, Real::from(1.05));
        assert!(*found.lower() <= *fast.upper() && *fast.lower() <= *found.upper(), "{found} misses {fast:?}");
        assert!(
            found.lower() * &slack >= *fast.lower() && *found.upper() <= fast.upper() * slack,
            "{found} is wider than {fast:?}"
        );
    }
}

#[test]
fn enclosures_hold_the_truth_for_every_rule() {
    for (seed, actions, beta) in [(1, &[2, 3][..], "0"), (2, &[2, 2, 2], "5"), (3, &[3, 3], "90"), (7, &[3, 2], "2100")]
    {
        let (game, objective) = random_game(actions, seed);
        for chain in every_rule(&game, beta) {
            assert_all_agree(&chain, &objective, &["0", "3", "12345", "1e17", "1e400"]);
        }
    }
}

#[test]
fn enclosures_hold_the_truth_on_degenerate_matrices() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..40 {
        let states = random.random_range(1..7);
        let matrix = Fractions::from_rows(states, |_| {
            let mut weights: Vec<Exact> = (0..states)
                .map(|_| exact(["0", "0", "0", "1", "3", "1e-7", "1e-40"][random.random_range(0..7)]))
                .collect();
            weights[random.random_range(0..states)] += Exact::ONE;
            let total = weights.iter().fold(Exact::ZERO, |total, weight| total + weight);
            weights.iter().map(|weight| weight / &total).enumerate().collect()
        });
        let objective =
            Objective::new((0..states).map(|_| Exact::from(random.random_range(0..100)) / Exact::from(97)).collect());
        assert_all_agree(&matrix.chain(), &objective, &["1", "77", "1e9", "1e41"]);
    }
}

#[test]
fn distances_are_enclosed_however_small() {
    let first = certifier(&Fractions::matrix("_ 1/3; 1/3 _").chain(), 53);
    let second = Fractions::from_rows(2, |state| {
        let leaving = exact("1/3") + exact(["1e-142", "0"][state]);
        vec![(state, Exact::ONE - &leaving), (1 - state, leaving)]
    });
    let distance = first.matrix_distance(&certifier(&second.chain(), 53)).unwrap();
    assert_holds(&distance, &(fraction("2").sqrt() * fraction("1e-142")), 1e-13);
    assert_holds(&first.matrix_distance(&first).unwrap(), &fraction("0"), 0.0);
    let [plain, _, _, shared, noisy] = every_rule(&random_game(&[3, 3], 1).0, "20");
    for other in [shared, noisy] {
        let (proved, truth) = ([&plain, &other].map(|chain| certifier(chain, 120)), [&plain, &other].map(in_25_digits));
        assert_agrees(proved[0].matrix_distance(&proved[1]), truth[0].matrix_distance(&truth[1]), 1e-20);
        assert_agrees(proved[0].stationary_distance(&proved[1], None), truth[0].stationary_distance(&truth[1]), 1e-18);
    }
}
