//! Curves and times by multigrid, on the profiles of a Curie–Weiss game, against its birth–death chain in 30 digits.

use logitchain::chain::question::{ConvergenceTime, Curve, MixingTime};
use logitchain::chain::{Objective, Solver};
use logitchain::dynamics::Anonymous;
use logitchain::game::{Counts, SymmetricGame};
use logitchain::number::Scalar;
use logitchain::{Chain, Exact, Goal, LogLinear, Precision, Real, Rule, Start};

use super::answers::times;

/// The chain on profiles and that on counts, where Φ is the square of the share on the first action less 0.45.
/// The last state of each is the worse of the two wells.
fn curie_weiss(players: usize, beta: usize) -> [(Chain, Start, Objective); 2] {
    let counts = Counts::new(players, 2).unwrap();
    let value = |state: usize| (Exact::from(counts.vector(state)[0]) / Exact::from(players) - &times("0.45")[0]).pow(2);
    let game = SymmetricGame::new(counts.clone(), (0..=players).map(value).collect()).unwrap();
    let (rule, table) = (LogLinear::new(beta).unwrap(), game.tabulate().unwrap());
    let small = rule.lump(&game).unwrap().with_goal(Goal { precision: Precision::Digits(30), ..Goal::default() });
    [(rule.chain(&table).unwrap(), table.potential().unwrap()), (small, game.potential())].map(|(chain, potential)| {
        let last = Start::State(chain.states() - 1);
        (chain, last, Objective::new(potential.values().clone()))
    })
}

fn assert_same_curve(sides: &[(Chain, Start, Objective); 2], list: &str) {
    let [curve, truth] = sides.each_ref().map(|(chain, start, objective)| {
        chain.solve(Curve { start, times: &times(list), objective: Some(objective), keep_laws: false }).unwrap()
    });
    assert!(curve.trace.solvers.contains(Solver::Multigrid), "{}", curve.trace);
    for (found, truth) in curve.value.into_iter().zip(truth.value) {
        let misses = [
            (found.tv.unwrap() - truth.tv.unwrap(), found.errors.tv),
            (found.optimal_mass.unwrap() - truth.optimal_mass.unwrap(), found.errors.optimal_mass),
        ];
        for (miss, error) in misses {
            assert!(miss.abs() <= error && error <= Real::from(1e-11), "off by {miss:.2}, not {error:.2}");
        }
    }
}

#[test]
fn where_multigrid_is_quicker_than_elimination() {
    assert_same_curve(&curie_weiss(14, 80), "10,2000,1e6");
}

/// The barrier takes 1e348 steps, and nothing moves for most of the octaves before.
#[test]
#[ignore = "takes a minute"]
fn past_elimination_and_past_the_range_of_doubles() {
    let players = std::env::var("LOGITCHAIN_STATES").map_or(16, |states| states.parse::<usize>().unwrap().ilog2());
    let (sides, fractions) = (curie_weiss(players as usize, 4000), times("0.05,0.25"));
    assert_same_curve(&sides, "5000,1e100,1e348,1e350,1e400");
    let [found, truths] = sides.map(|(chain, start, objective)| {
        let converged = chain.solve(ConvergenceTime { start: &start, objective: &objective, allowed: &fractions[0] });
        [converged.unwrap(), chain.solve(MixingTime { distance: &fractions[1] }).unwrap()]
    });
    for (found, truth) in found.map(|answer| answer.interval()).into_iter().zip(truths.map(|answer| answer.value)) {
        assert!(found.contains(&truth), "{found} misses {truth}");
        assert!(found.radius() <= truth * Real::from(1e-8), "{found}");
    }
}
