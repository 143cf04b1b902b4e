//! Populations, annealing and stochastic stability, against closed forms and against the chains on profiles.

mod alpha_rank;
mod annealing;
mod choices;
mod imitation;
mod refusals;
mod stability;

use logitchain::number::parse_exact;
use logitchain::{Precision, Real};
use serde_json::{Value, json};

use crate::protocols::{assert_near, on};

const STAG_HUNT: &str = r#"{"population": {"size": 8, "actions": ["stag", "hare"], "matrix": [[4, 0], [3, 2]]}}"#;
/// It has no potential.
const CYCLE: &str = r#"{"population": {"size": 4, "matrix": [[0, -1, 2], [1, 0, -1], [-1, 1, 0.5]]}}"#;
const WAYS: [&str; 4] = ["", "--method dense", "--certify", "--digits 30"];

fn population(size: usize, matrix: &str) -> String {
    format!(r#"{{"population": {{"size": {size}, "matrix": {matrix}}}}}"#)
}

#[track_caller]
fn result(game: &str, line: &str) -> Value {
    on(game, &format!("{line} --json")).json()
}

/// A number in 60 digits.
fn fine(text: impl ToString) -> Real {
    Precision::Digits(60).real(&parse_exact(&text.to_string()).unwrap())
}

/// `weights`, divided by their sum.
fn law_of(weights: Vec<Real>) -> Value {
    let total = weights.iter().fold(fine(0), |total, weight| total + weight);
    json!(weights.iter().map(|weight| (weight / &total).to_string()).collect::<Vec<_>>())
}

/// Asserts that `found` is within the relative error that its `accuracy` states, and that this keeps the promise.
#[track_caller]
fn assert_accurate(found: &Value, truth: &Value, accuracy: &Value, way: &str) {
    let error = crate::support::real(&accuracy["error"]).to_f64();
    assert!(error <= if way.contains("digits") { 1e-28 } else { 1e-11 }, "{accuracy} {way}");
    assert_eq!(accuracy["basis"] == "proved", way.contains("certify"), "{way}");
    assert_near(found, truth, error, way);
}
