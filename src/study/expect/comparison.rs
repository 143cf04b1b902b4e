//! How a result differs from what was expected, and the comparison of numbers within a tolerance.

use serde::Serialize;

use super::fit::Fit;
use super::paths::PathFit;
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::quantity::States;

/// How many of the worst entries a comparison lists.
const LISTED: usize = 10;
/// A hundred times the promised error, since the other side has errors too.
pub(super) const USUAL_TOLERANCE: f64 = 1e-9;

/// When a result counts as the same: |computed − expected| ≤ atol + rtol·|computed|.
#[derive(Clone, Debug)]
pub struct Tolerance {
    /// 1e-9 by default.
    pub rtol: Real,
    /// By default 0 for a stationary law or a matrix, and 1e-9 on a curve.
    pub atol: Option<Real>,
    /// For visit counts and sample paths: the chance that right ones are rejected; 0.001 by default.
    pub significance: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { rtol: USUAL_TOLERANCE.into(), atol: None, significance: 1e-3 }
    }
}

/// How a result differs from what was expected.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Whether the result passes.
    pub matches: bool,
    /// The number of entries that were compared.
    pub compared: usize,
    /// By which test.
    #[serde(flatten)]
    pub test: Test,
    /// If it does not pass, the worst entries, worst first. Paths that pass have their one worst move.
    pub worst: Vec<Difference>,
    /// The file's columns that were not compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
}

/// The test behind a [`Comparison`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Test {
    /// Entry by entry.
    Entries {
        /// The number of entries outside the tolerance.
        differing: usize,
        /// The relative tolerance.
        rtol: Real,
        /// The absolute tolerance.
        atol: Real,
        /// Whether it is a matrix that differs, while its transpose does not.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        transposed: bool,
    },
    /// Of visit counts.
    Fit(Fit),
    /// Of sample paths.
    Paths(Box<PathFit>),
}

/// One entry of a result, and its counterpart in the file.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// The state, the move, or the time and the quantity.
    pub entry: String,
    /// Our value; against counts or paths, the mean count.
    pub computed: Real,
    /// The value or count that was given.
    pub expected: Real,
    /// The two states, if the entry is a move.
    #[serde(flatten)]
    pub ends: Option<Move>,
}

/// An entry of P.
#[derive(Clone, Debug, Serialize)]
pub struct Move {
    /// The state that it leaves.
    pub from: String,
    /// The state that it enters.
    pub to: String,
    /// How many steps of the sample paths began in `from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visits: Option<u64>,
}

impl Move {
    pub(super) fn between(states: &States, from: usize, to: usize, visits: Option<u64>) -> Self {
        Self { from: states.label(from), to: states.label(to), visits }
    }
}

impl Difference {
    pub(super) fn new(entry: String, computed: Real, expected: Real) -> Self {
        Self { entry, computed, expected, ends: None }
    }

    pub(super) fn of_move(ends: Move, computed: Real, expected: Real) -> Self {
        Self { entry: format!("{} → {}", ends.from, ends.to), computed, expected, ends: Some(ends) }
    }
}

/// Compares `(computed, expected)` pairs, of which `describe` names each.
pub(super) fn compare_entries(
    pairs: &[(&Real, &Real)],
    describe: impl Fn(usize, Real, Real) -> Difference,
    tolerance: &Tolerance,
    usual_atol: f64,
) -> Result<Comparison> {
    let (rtol, atol) = (tolerance.rtol.clone(), tolerance.atol.clone().unwrap_or(usual_atol.into()));
    if rtol < Real::zero() || atol < Real::zero() {
        return Err(Error::Input("a tolerance cannot be negative".into()));
    }
    // Measured against the smaller side, so that too large and too small by one factor are equally bad.
    let badness = |&(computed, expected): &(&Real, &Real)| {
        let error = (computed - expected).abs();
        let smaller = if expected.abs() < computed.abs() { expected.abs() } else { computed.abs() };
        let unit = if atol.is_zero() { smaller } else { &atol + &rtol * smaller };
        (error > &atol + &rtol * computed.abs()).then(|| (error.log10() - unit.log10(), error.log10()))
    };
    let differing: Vec<_> =
        pairs.iter().enumerate().filter_map(|(index, pair)| Some((index, badness(pair)?))).collect();
    let test = Test::Entries { differing: differing.len(), rtol: rtol.clone(), atol: atol.clone(), transposed: false };
    let worst = worst(differing, |index| describe(index, pairs[index].0.clone(), pairs[index].1.clone()));
    Ok(Comparison { matches: worst.is_empty(), compared: pairs.len(), test, worst, skipped: Vec::new() })
}

/// The entries with the highest scores; the second part of a score breaks ties.
pub(super) fn worst<T>(mut scored: Vec<(T, (f64, f64))>, describe: impl Fn(T) -> Difference) -> Vec<Difference> {
    scored.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    scored.into_iter().take(LISTED).map(|(index, _)| describe(index)).collect()
}
