//! What a chain says of itself is true of its matrix, for every schedule, choice and kind of game.

use logitchain::chain::{Chain, Facts, Sparse};
use logitchain::dynamics::rules::{BestResponse, BetterResponse};
use logitchain::dynamics::{Beta, Protocol, Schedule, Trial};
use logitchain::game::{Moves, Shape};
use logitchain::number::Scalar;
use logitchain::{Binary, Exact, FixedShare, Game, LogLinear, Metropolis, Noisy, Real, Rule, Start};
use ndarray::{Array1, Array2};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{analyzed, assert_near, on};

/// Takes each action in proportion to the square of its weight, and promises nothing.
#[derive(Clone)]
struct Greedy(Beta);

impl Rule for Greedy {
    fn beta(&self) -> &Beta {
        &self.0
    }

    fn choose<S: Scalar>(&self, weights: &[S], _current: usize, _bits: usize) -> Vec<S> {
        let total = weights.iter().fold(S::zero(), |total, weight| total + weight.clone() * weight);
        weights.iter().map(|weight| weight.clone() * weight / &total).collect()
    }
}

fn exact<const COUNT: usize>(numbers: [i32; COUNT]) -> [Exact; COUNT] {
    numbers.map(Exact::from)
}

fn schedules() -> [Schedule; 5] {
    let (weights, third) = (exact([1, 2, 4]).into(), Exact::ONE / Exact::from(3));
    [
        Schedule::One,
        Schedule::Weighted(weights),
        Schedule::RoundRobin,
        Schedule::Everybody,
        Schedule::Independent(third),
    ]
}

fn choices() -> Vec<Protocol> {
    let (binary, logit) = (Protocol::new(Binary::new(0.7).unwrap()), Protocol::new(LogLinear::new(0.7).unwrap()));
    vec![
        binary.clone().with_trial(Trial::Uniform),
        binary,
        logit.clone().with_beta_factors(exact([1, 2, 3])),
        logit.clone().with_beta_factors(exact([2, 2, 2])),
        logit,
        Protocol::new(Metropolis::new(0.7).unwrap()),
        Protocol::new(FixedShare::new(0.7, 0.1).unwrap()),
        Protocol::new(Noisy::drawn(0.7, 0.1, 1).unwrap()),
        Protocol::new(BestResponse::new(0.1).unwrap()),
        Protocol::new(BestResponse::new(0).unwrap()),
        Protocol::new(BetterResponse::new(0, 0.25).unwrap()),
    ]
}

/// Games of three players, whose potential has no terms of two players, none of three, or any; free and constrained.
fn games(counts: [usize; 3]) -> Vec<Game> {
    let (shape, mut random) = (Shape::new(counts.to_vec()).unwrap(), ChaCha8Rng::seed_from_u64(5));
    let mut games = Vec::new();
    for groups in [&[&[0][..], &[1], &[2]][..], &[&[0, 1], &[1, 2], &[0, 2]], &[&[0, 1, 2]]] {
        let mut potential = vec![Exact::ZERO; shape.profiles()];
        for group in groups {
            let term: Vec<i32> = (0..shape.profiles()).map(|_| random.random_range(0..4)).collect();
            for (profile, value) in potential.iter_mut().enumerate() {
                let seen = (0..3).map(|player| if group.contains(&player) { shape.action(profile, player) } else { 0 });
                *value += Exact::from(term[shape.profile(&seen.collect::<Vec<_>>())]);
            }
        }
        let game = Game::from_potential(shape.clone(), potential).unwrap();
        let path: Vec<[usize; 2]> = (1..counts[0]).map(|action| [action - 1, action]).collect();
        for pairs in [None, Some(path.clone()), Some(path[1..].to_vec())] {
            games.push(game.clone().with_moves(Some(Moves::new(&counts, &[pairs, None, None]).unwrap())).unwrap());
        }
    }
    games
}

/// The same moves, with nothing known of them.
struct Bare(Sparse<Real>);

impl logitchain::chain::Source for Bare {
    fn facts(&self) -> Facts {
        Facts { states: self.0.rows(), moves: self.0.stored(), ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, _bits: usize) -> logitchain::Result<Sparse<S>> {
        Ok(self.0.map(Real::convert))
    }
}

fn doubles(law: &[Real]) -> Array1<f64> {
    law.iter().map(Real::to_f64).collect()
}

fn is_near(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-10 * expected.abs()
}

#[test]
fn no_fact_is_false() {
    let mut claimed = [0; 4];
    for game in games([3, 2, 2]) {
        for (schedule, (number, choice)) in
            schedules().iter().flat_map(|s| choices().into_iter().enumerate().map(move |c| (s, c)))
        {
            let chain = choice.with_schedule(schedule.clone()).chain(&game).unwrap();
            let (facts, moves, place) =
                (chain.facts(), chain.moves().unwrap(), format!("{schedule:?} {number} {game:?}"));
            let (matrix, bare): (Array2<f64>, _) =
                (chain.transition_matrix().unwrap(), Chain::new(Bare(moves.clone())));
            assert!(
                matrix.rows().into_iter().all(|row| is_near(row.sum(), 1.0)) && moves.stored() <= facts.moves,
                "{place}"
            );
            assert_eq!(chain.classes().unwrap(), bare.classes().unwrap(), "{place}");
            if !facts.ergodic {
                assert!(!facts.reversible && facts.gibbs.is_none(), "{place}");
                continue;
            }
            let law = doubles(&bare.stationary().unwrap());
            assert!(doubles(&chain.stationary().unwrap()).iter().zip(&law).all(|(a, b)| is_near(*a, *b)), "{place}");
            assert!(is_near(chain.gap().unwrap().to_f64(), bare.gap().unwrap().to_f64()), "{place}");
            let balances = matrix.indexed_iter().all(|((a, b), p)| is_near(law[a] * p, law[b] * matrix[(b, a)]));
            assert!(balances || !facts.reversible, "{place}");
            if let Some((beta, potential)) = &facts.gibbs {
                let ratio = |state: usize| (beta * (&potential[state] - &potential[0])).to_f64().value().exp();
                assert!((0..law.len()).all(|state| is_near(law[state] / law[0], ratio(state))), "{place}");
            }
            if facts.positive_spectrum {
                let least = bare.solve(logitchain::chain::question::LeastEigenvalue).unwrap().value;
                assert!(least.to_f64() > -1e-12, "{place}");
            }
            let kinds = [
                facts.positive_spectrum,
                facts.gibbs.is_some() && !facts.reversible,
                facts.reversible && facts.gibbs.is_none(),
                true,
            ];
            claimed.iter_mut().zip(kinds).for_each(|(count, is_so)| *count += usize::from(is_so));
        }
    }
    assert!(claimed.iter().all(|&count| count >= 10), "{claimed:?}");
}

#[test]
fn a_rule_of_ones_own_reaches_every_schedule() {
    for game in games([3, 2, 2]) {
        for schedule in schedules() {
            let matrix = |protocol: Protocol| {
                protocol.with_schedule(schedule.clone()).chain(&game).unwrap().transition_matrix().unwrap()
            };
            let (own, logit) =
                (Protocol::new(Greedy(Beta::new(1).unwrap())), Protocol::new(LogLinear::new(2).unwrap()));
            assert!(matrix(own).iter().zip(&matrix(logit)).all(|(a, b)| is_near(*a, *b)), "{schedule:?}");
        }
    }
}

#[test]
fn a_player_who_cycles_gives_a_period_and_absorbing_profiles_give_classes() {
    let pennies = r#"{"utilities": [[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]]}"#;
    let cycle = on(pennies, "stationary --json --rule best-response --schedule everybody --certify").json();
    assert_near(&cycle["stationary"], &serde_json::json!([0.25, 0.25, 0.25, 0.25]), 1e-14, "the cycle");
    let record = analyzed(pennies, "--rule best-response --schedule everybody --only ergodic,mixing_time,gap");
    assert!(record["ergodic"] == false && record["mixing_time"].is_null() && record["beta"].is_null());
    assert_near(&record["gap"], &1.into(), 1e-11, "the gap of a cycle of four");

    let coordination = r#"{"potential": [[1, 0], [0, 1]]}"#;
    let result = on(coordination, "stationary --json --rule best-response --schedule everybody").json();
    let periods: Vec<_> = result["classes"].as_array().unwrap().iter().map(|class| &class["period"]).collect();
    assert!(result["stationary"].is_null() && periods == [1, 2, 1], "{result}");
    let line = "curve --json --rule best-response --schedule everybody --start 1,2 --laws --times 1e30,1000000000000000000000000000001";
    let curve = on(coordination, line).json();
    assert_near(&curve["curve"][0]["law"], &serde_json::json!([0, 1, 0, 0]), 0.0, "an even time");
    assert_near(&curve["curve"][1]["law"], &serde_json::json!([0, 0, 1, 0]), 0.0, "an odd time");
}

#[test]
fn a_deterministic_step_of_many_players_is_sparse() {
    let shape = Shape::new(vec![2; 15]).unwrap();
    let potential = (0..shape.profiles()).map(|profile| profile.count_ones().into()).collect();
    let protocol = Protocol::new(BestResponse::new(0).unwrap()).with_schedule(Schedule::Everybody);
    let chain = protocol.chain(&Game::from_potential(shape, potential).unwrap()).unwrap();
    assert_eq!(chain.facts().moves, 1 << 15);
    assert_eq!(chain.law_at(&Start::Uniform, &Exact::ONE).unwrap()[(1 << 15) - 1].to_f64(), 1.0);
}
