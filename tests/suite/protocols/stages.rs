//! A large round or simultaneous step is applied in factors, and gives what its matrix gives.

use logitchain::dynamics::rules::BetterResponse;
use logitchain::dynamics::{Protocol, Schedule};
use logitchain::game::{Moves, Shape};
use logitchain::{Binary, Exact, Game, LogLinear, Noisy, Real, Start};
use ndarray::Array1;
use rayon::prelude::*;
use serde_json::json;

use super::{assert_near, on};

/// Players on a ring, who earn `pair(own, next)` together.
fn ring(counts: &[usize], pair: impl Fn(usize, usize) -> i32) -> Game {
    let shape = Shape::new(counts.to_vec()).unwrap();
    let potential = |profile| {
        let actions = shape.actions(profile);
        Exact::from((0..counts.len()).map(|one| pair(actions[one], actions[(one + 1) % counts.len()])).sum::<i32>())
    };
    Game::from_potential(shape.clone(), (0..shape.profiles()).map(potential).collect()).unwrap()
}

#[test]
fn a_step_in_factors_is_the_step_of_the_matrix() {
    let counts = [3, 2, 1, 2, 3, 2, 3, 2];
    let free = ring(&counts, |own, next| (own == next) as i32 + (own > next) as i32 * 2);
    let path = |count: &usize| Some((1..*count).map(|action| [action - 1, action]).collect());
    let moves = Moves::new(&counts, &counts.each_ref().map(path)).unwrap();
    let (constrained, half) = (free.clone().with_moves(Some(moves)).unwrap(), Exact::ONE / Exact::from(2));
    let cases = [
        (Protocol::new(LogLinear::new(0.5).unwrap()), Schedule::Everybody, &free),
        (Protocol::new(LogLinear::new(0.5).unwrap()), Schedule::Independent(half), &free),
        (Protocol::new(Binary::new(0.5).unwrap()), Schedule::RoundRobin, &free),
        (Protocol::new(Noisy::drawn(0.5, 0.3, 1).unwrap()), Schedule::RoundRobin, &constrained),
        (Protocol::new(BetterResponse::new(0.3, 0.5).unwrap()), Schedule::Everybody, &free),
    ];
    cases.into_par_iter().enumerate().for_each(|(case, (protocol, schedule, game))| {
        let chain = protocol.with_schedule(schedule).chain(game).unwrap();
        let doubles = |law: &[Real]| law.iter().map(Real::to_f64).collect::<Array1<f64>>();
        let assert_same = |found: Array1<f64>, expected: Array1<f64>| {
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-11 * b), "case {case}");
        };
        let (matrix, start) = (chain.transition_matrix().unwrap(), Start::State(77));
        assert_same(doubles(&chain.law_at(&start, &2.into()).unwrap()), matrix.row(77).dot(&matrix));
        let law = doubles(&chain.stationary().unwrap());
        assert_same(law.dot(&matrix), law);
    });
}

#[test]
fn a_ring_too_large_for_its_matrix_follows_the_closed_form() {
    // On an Ising ring, a spin's mean after its revision is tanh(2β)/2 times the sum of its neighbours'.
    let edges: Vec<[usize; 2]> = (1..=15).map(|one| [one, one % 15 + 1]).collect();
    let game = json!({"graphical": {"players": 15, "edges": edges, "matrix": [[1, -1], [-1, 1]]}}).to_string();
    let start = format!("--beta 0.5 --start {} --observe 'spin=3-2*action(1)'", ["1"; 15].join(","));
    let spin = |options: &str| on(&game, &format!("curve --json {start} {options}")).json()["curve"][0]["spin"].take();
    assert_near(&spin("--schedule everybody --times 3"), &1f64.tanh().powi(3).into(), 1e-11, "everybody");
    assert_near(&spin("--schedule round-robin --times 1"), &1f64.tanh().into(), 1e-11, "round-robin");
}
