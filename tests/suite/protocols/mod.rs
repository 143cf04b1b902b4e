//! Every schedule with every choice, and rules of the user's own.

mod custom;
mod facts;
mod hypotheses;
mod known;
mod refusals;
mod simulation;
mod stages;

use logitchain::Real;
use logitchain::number::Scalar;
use serde_json::Value;

use crate::support::{Run, real, run_words};

const SCHEDULES: [&str; 5] = [
    "--schedule one",
    "--player-weights 1,2,4",
    "--schedule round-robin",
    "--schedule everybody",
    "--schedule independent --update-probability 1/3",
];

/// Three players, with ties, and a potential that is no sum of pairwise terms.
const FREE: &str = r#"{"potential": [[[4, 0], [1, 1], [0, 2]], [[1, 3], [0, 1], [2, 2.5]]]}"#;
/// The same, where the second player moves along a path.
const CONSTRAINED: &str =
    r#"{"potential": [[[4, 0], [1, 1], [0, 2]], [[1, 3], [0, 1], [2, 2.5]]], "moves": [null, [[1, 2], [2, 3]], null]}"#;

/// Runs a command `line`, in which quotes hold spaces, on `game` as standard input.
pub fn on(game: &str, line: &str) -> Run {
    let mut words = shlex::split(line).unwrap();
    words.insert(1, "-".into());
    run_words(words, game)
}

/// The first rule's record from `analyze`.
#[track_caller]
fn analyzed(game: &str, options: &str) -> Value {
    on(game, &format!("analyze --json {options}")).json()["rules"][0].take()
}

/// Asserts that two numbers, or lists of them, differ by at most a `part` of each expected one.
#[track_caller]
pub fn assert_near(found: &Value, expected: &Value, part: f64, place: &str) {
    if let Some(expected) = expected.as_array() {
        let found = found.as_array().unwrap_or_else(|| panic!("{place}: {found} is no list"));
        assert_eq!(found.len(), expected.len(), "{place}");
        return found.iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, part, place));
    }
    assert!(!found.is_null(), "{place}: no value for {expected}");
    let (miss, allowed) = ((real(found) - real(expected)).abs(), real(expected).abs() * Real::from(part));
    assert!(miss <= allowed, "{place}: {found} is not {expected}");
}
