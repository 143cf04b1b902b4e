//! Games on graphs, populations and coverage games; moves, welfare and observables.

mod families;
mod forms;
mod graphs;
mod hunts;
mod large;
mod moves;
mod observables;
mod welfare;

use logitchain::AnyGame;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{Run, run_words};

/// The stag hunt on a path of three, where the second edge counts half.
const PATH: &str = r#"{"graphical": {"players": 3, "edges": [[1, 2], [2, 3, 0.5]], "matrix": [[4, 0], [3, 2]],
    "actions": ["stag", "hare"]}}"#;

/// Runs `line`, whose words may be quoted as in a shell.
fn run_on(line: &str, input: &str) -> Run {
    run_words(shlex::split(line).unwrap(), input)
}

fn run(line: &str) -> Run {
    run_on(line, "")
}

fn game(text: &impl ToString) -> AnyGame {
    AnyGame::from_bytes(text.to_string().as_bytes(), None).unwrap()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    approx::assert_relative_eq!(number(value), expected, max_relative = 1e-11, epsilon = 1e-13);
}

/// The record of `analyze` with these `options`, for the game `input`.
#[track_caller]
fn analyzed(options: &str, input: &str) -> Value {
    run_on(&format!("analyze - --json {options}"), input).json()["rules"][0].take()
}

/// Three players on three resources, whose worths are concave if asked.
fn drawn_coverage(random: &mut ChaCha8Rng, design: &str, is_concave: bool) -> Value {
    let mut worth = || {
        let mut added: Vec<i32> = (0..random.random_range(1..=3)).map(|_| random.random_range(0..7)).collect();
        added.sort_by_key(|&added| -added * i32::from(is_concave));
        (1..=added.len()).map(|users| format!("{}/3", added[..users].iter().sum::<i32>())).collect::<Vec<_>>()
    };
    let resources = json!({"a": worth(), "b": worth(), "c": worth()});
    let mut player = || {
        let count = random.random_range(1..=3);
        let mut set = |_| ["a", "b", "c"].into_iter().filter(|_| random.random_bool(0.4)).collect::<Vec<_>>();
        json!({"strategies": (0..count).map(&mut set).collect::<Vec<_>>()})
    };
    json!({"coverage": {"resources": resources, "utility": design, "players": [player(), player(), player()]}})
}
