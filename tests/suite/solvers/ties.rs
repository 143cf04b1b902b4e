//! Times at which a curve lingers next to its threshold, held against the curve itself in hundreds of digits.

use std::assert_matches;

use logitchain::game::{Sense, Shape};
use logitchain::number::parse_exact;
use logitchain::{
    Binary, Chain, Error, Exact, Game, Goal, LogLinear, Metropolis, Objective, Precision, Real, Rule, Start,
};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::answers::times;
use super::shortcuts::survey_seeds;

fn game(actions: &[usize], potential: Vec<Exact>) -> (Game, Objective) {
    (
        Game::from_potential(Shape::new(actions.to_vec()).unwrap(), potential.clone()).unwrap(),
        Objective::new(potential.into()),
    )
}

fn in_digits(chain: &Chain, digits: usize) -> Chain {
    chain.with_goal(Goal { precision: Precision::Digits(digits), ..Goal::default() })
}

/// Whether the level `is_met` at `time` and not before, within the promised error.
fn crosses_at(time: &Real, is_met: impl Fn(&Exact) -> bool) -> bool {
    let time = Exact::from(time.to_exact().round());
    let slack = Exact::from((&time / Exact::from(100_000_000)).floor());
    is_met(&(&time + &slack)) && (time.is_zero() || !is_met(&(time - slack - Exact::ONE)))
}

/// Which of the two convergence times are not where the regret crosses `allowed`.
fn misses(chain: &Chain, objective: &Objective, start: &Start, allowed: &Exact, digits: usize) -> Vec<String> {
    let truth = in_digits(chain, digits);
    let level = Precision::Digits(digits).real(allowed)
        + Precision::Digits(digits).real(&parse_exact(&format!("1e-{digits}")).unwrap());
    let own = |t: &Exact| objective.regret(&truth.law_at(start, t).unwrap()) <= level;
    let worst = |t: &Exact| truth.worst_regret(objective, t).unwrap().1 <= level;
    let never_for_good = objective.regret(&truth.stationary().unwrap()) > level;
    let judge = |name: &str, time: logitchain::Result<Real>, is_met: &dyn Fn(&Exact) -> bool| match &time {
        Ok(time) if crosses_at(time, is_met) => None,
        Err(Error::Undefined(_)) if never_for_good => None,
        _ => Some(format!("{name}: {time:?}")),
    };
    let first = judge("from the start", chain.convergence_time(start, objective, allowed), &own);
    first
        .into_iter()
        .chain(judge("from every start", chain.worst_convergence_time(objective, allowed), &worst))
        .collect()
}

/// From the second well the regret is ε + e^{−0.49β}, until the first has drawn off as much.
#[test]
fn a_well_exactly_epsilon_below_the_maximum_holds_the_chain() {
    let (game, objective) = game(&[3, 3], times("1,0,0,0,0.99,0.5,0,0,0"));
    let (chain, allowed) = (LogLinear::new(800).unwrap().chain(&game).unwrap(), parse_exact("0.01").unwrap());
    assert!(chain.worst_convergence_time(&objective, &allowed).unwrap().log10() > 170.0);
    assert_eq!(misses(&chain, &objective, &Start::State(5), &allowed, 220), [""; 0]);
    assert_eq!(chain.convergence_time(&Start::State(4), &objective, &allowed).unwrap(), Real::from(0.0));
}

/// States 2, 4 and 5 alternate while they drain to state 1. At time 2k + 1 the regret is (1 − leak/4)^k/16, and at
/// even times twelve times as much.
#[test]
fn a_curve_that_oscillates_is_met_at_an_odd_time_or_refused() {
    let time = |leak: f64| {
        let cycle = [(2, 4, 0.25), (2, 5, 0.75), (4, 2, 1.0 - leak), (5, 2, 1.0)];
        let moves = cycle.into_iter().chain([(4, 0, leak), (0, 1, 1.0), (1, 1, 1.0), (3, 4, 1.0)]);
        let chain = logitchain::Matrix::from_triplets(6, moves, Default::default()).unwrap().chain();
        let objective = Objective::new(times("0.5,1,0.25,0.5,0.75,1").into());
        chain.convergence_time(&Start::State(2), &objective, &parse_exact("0.01").unwrap())
    };
    assert_eq!(time(0.004).unwrap().to_f64(), 2.0 * (0.16f64.ln() / 0.999f64.ln()).ceil() + 1.0);
    assert_matches!(time(1e-21), Err(Error::Limit(_)));
}

/// All but 1e-21 of what is left is absorbed in every second step, at a regret of exactly ε.
#[test]
fn a_curve_that_falls_steeply_towards_epsilon_never_meets_it() {
    let moves = [(0, 1, 1e-21), (0, 2, 1.0), (1, 0, 1.0), (2, 2, 1.0), (3, 2, 1.0)];
    let chain = logitchain::Matrix::from_triplets(4, moves, Default::default()).unwrap().chain();
    let (objective, allowed) = (Objective::new(times("0,0,0.75,1").into()), parse_exact("0.25").unwrap());
    assert_matches!(chain.convergence_time(&Start::State(0), &objective, &allowed), Err(Error::Undefined(_)));
}

#[test]
fn a_tiny_epsilon_is_met_in_the_end() {
    let (game, objective) = game(&[2, 2], times("1,0,0,0.5"));
    let (chain, allowed) = (LogLinear::new(500).unwrap().chain(&game).unwrap(), parse_exact("1e-80").unwrap());
    assert_eq!(misses(&chain, &objective, &Start::Uniform, &allowed, 110), [""; 0]);
}

#[test]
fn games_in_round_numbers_converge_when_their_curves_do() {
    survey_seeds(0..12, |seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let actions: &[usize] = [&[2, 2][..], &[3, 3], &[2, 2, 2]].choose(random).unwrap();
        let levels = times("0,0,0,0.3,0.5,0.9,0.95,0.95,1");
        let mut potential: Vec<Exact> =
            (0..actions.iter().product()).map(|_| levels.choose(random).unwrap().clone()).collect();
        potential[0] = Exact::ONE;
        let (game, objective) = game(actions, potential);
        let beta = *[40, 150, 400].choose(random).unwrap();
        let chain = match seed % 3 {
            0 => LogLinear::new(beta).unwrap().chain(&game),
            1 => Binary::new(beta).unwrap().chain(&game),
            _ => Metropolis::new(beta).unwrap().chain(&game),
        };
        let start = [Start::Uniform, Start::State(3)].choose(random).unwrap().clone();
        let allowed = times("0.025,0.05,0.05,0.1").choose(random).unwrap().clone();
        let misses = misses(&chain.unwrap(), &objective, &start, &allowed, 40 + beta as usize / 2);
        misses.into_iter().map(|miss| format!("seed {seed}, {miss}")).collect()
    });
}

/// Both laws are uniform but for terms like e^{−β}.
#[test]
fn laws_that_agree_to_two_hundred_digits_still_differ() {
    let tables = vec![times("2,0,0,1"), times("0,1,1,0")];
    let game = Game::from_payoffs(Shape::new(vec![2, 2]).unwrap(), Sense::Utilities, tables).unwrap();
    let (one, other) =
        (Metropolis::new(500).unwrap().chain(&game).unwrap(), LogLinear::new(500).unwrap().chain(&game).unwrap());
    let [first, second] = [&one, &other].map(|chain| in_digits(chain, 260).stationary().unwrap());
    let squares = first.iter().zip(second.iter()).map(|(a, b)| (a - b) * (a - b));
    let truth = logitchain::number::Scalar::sqrt(&squares.reduce(|total, square| total + square).unwrap());
    assert!(truth.log10() < -200.0);
    approx::assert_relative_eq!(one.stationary_distance(&other).unwrap() / truth, Real::from(1.0), max_relative = 1e-8);
}
