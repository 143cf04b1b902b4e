//! Equilibria, compact games and the learning dynamics of the lecture.

mod best_responses;
mod compact;
mod correlated;
mod examples;
mod nash;
mod public;
mod regret;

use logitchain::game::{Sense, Shape};
use logitchain::{Exact, Game};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::run_on;

const LIGHTS: &str = "fixtures/lecture/traffic-lights.json";
const SIX_EDGES: &str = "fixtures/lecture/six-edges.json";

fn game_of(counts: &[usize], mut payoff: impl FnMut(usize, &[usize]) -> i64) -> Game {
    let shape = Shape::new(counts.to_vec()).unwrap();
    let table = |player| (0..shape.profiles()).map(|at| Exact::from(payoff(player, &shape.actions(at)))).collect();
    let tables = (0..counts.len()).map(table).collect();
    Game::from_payoffs(shape, Sense::Utilities, tables).unwrap()
}

/// Generic payoffs, payoffs with many ties, and payoffs of 0 and 1, by turns.
fn drawn(seed: u64, players: usize, most_actions: usize) -> Game {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let counts: Vec<usize> =
        (0..players).map(|_| random.random_range(1..=most_actions).max(1 + (seed % 5).min(1) as usize)).collect();
    game_of(&counts, |_, _| random.random_range(0..[10_000, 4, 2][seed as usize % 3]))
}

/// What `player` gains at `profile` by playing `action`.
fn gain(game: &Game, player: usize, profile: usize, action: usize) -> Exact {
    let mut actions = game.shape().actions(profile);
    actions[player] = action;
    &game.utilities(player)[game.shape().profile(&actions)] - &game.utilities(player)[profile]
}

fn total(values: impl IntoIterator<Item = Exact>) -> Exact {
    values.into_iter().fold(Exact::ZERO, |sum, value| sum + value)
}

fn equilibria(game: &str, options: &str) -> Value {
    run_on(&format!("equilibria - --json {options}"), game).json()
}

/// The `field` of each item of `list`.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
