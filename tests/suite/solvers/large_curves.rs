//! Curves and times by multigrid, on the profiles of a Curie–Weiss game, against its birth–death chain in 30 digits.

use logitchain::chain::question::{ConvergenceTime, Curve, MixingTime};
use logitchain::chain::{Objective, Solver};
use logitchain::dynamics::Anonymous;
use logitchain::game::{Counts, SymmetricGame};
use logitchain::number::Scalar;
use logitchain::{Exact, Goal, LogLinear, Precision, Real, Rule, Start};

use super::answers::times;

/// Φ is the square of the share on the first action less 0.45. The start is the worse of its two wells.
fn assert_follows_birth_and_death(players: usize, beta: usize, list: &str) {
    let counts = Counts::new(players, 2).unwrap();
    let value = |state: usize| (Exact::from(counts.vector(state)[0]) / Exact::from(players) - &times("0.45")[0]).pow(2);
    let game = SymmetricGame::new(counts.clone(), (0..=players).map(value).collect()).unwrap();
    let (rule, table, times) = (LogLinear::new(beta).unwrap(), game.tabulate().unwrap(), times(list));
    let small = rule.lump(&game).unwrap().with_goal(Goal { precision: Precision::Digits(30), ..Goal::default() });
    let sides = [(rule.chain(&table).unwrap(), table.potential().unwrap()), (small, game.potential())];
    let (quarter, allowed) = (Exact::ONE / Exact::from(4), Exact::ONE / Exact::from(20));
    let [(curve, converged, mixed), (truth, converges, mixes)] = sides.map(|(chain, potential)| {
        let (start, objective) = (&Start::State(chain.states() - 1), &Objective::new(potential.values().clone()));
        let curve = chain.solve(Curve { start, times: &times, objective: Some(objective), keep_laws: false }).unwrap();
        let converged = chain.solve(ConvergenceTime { start, objective, allowed: &allowed }).unwrap();
        (curve, converged, chain.solve(MixingTime { distance: &quarter }).unwrap())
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
    for (found, truth) in [(converged, converges.value), (mixed, mixes.value)] {
        assert!(found.interval().contains(&truth), "{} misses {truth}", found.interval());
        assert!(found.interval().radius() <= truth * Real::from(1e-8), "{}", found.interval());
    }
}

#[test]
fn where_multigrid_is_quicker_than_elimination() {
    assert_follows_birth_and_death(13, 80, "10,2000,1e6,1e9");
}

/// The barrier takes 1e350 steps, and nothing moves for most of the octaves before.
#[test]
#[ignore = "it takes a minute"]
fn past_elimination_and_past_the_range_of_doubles() {
    let players = std::env::var("LOGITCHAIN_STATES").map_or(16, |states| states.parse::<usize>().unwrap().ilog2());
    assert_follows_birth_and_death(players as usize, 4000, "5000,1e100,1e348,1e350,1e352,1e400");
}
