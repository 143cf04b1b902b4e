//! Regression tests: a result against saved numbers, or against a simulator's visit counts.

mod binomial;
mod curve;
mod fit;

use serde::Serialize;

use super::{States, Stationary};
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
pub use curve::{CurveColumn, ExpectedCurve, ExpectedPoint};
pub use fit::Fit;

/// How many of the worst entries a comparison lists.
const LISTED: usize = 10;
/// A hundred times the promised error, since the other side has errors too.
const USUAL_TOLERANCE: f64 = 1e-9;

/// What a law is compared with, one entry for each state.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpectedLaw {
    /// Probabilities.
    Masses(Vec<Real>),
    /// How many independent runs of a simulator ended in each state.
    Counts(Vec<u64>),
}

/// When a result counts as the same: |computed − expected| ≤ atol + rtol·|computed|.
#[derive(Clone, Debug)]
pub struct Tolerance {
    /// 1e-9 by default.
    pub rtol: Real,
    /// By default 0 for a stationary law, and 1e-9 on a curve.
    pub atol: Option<Real>,
    /// For visit counts: the chance that right counts are rejected; 0.001 by default.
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
    /// If it does not pass, the worst entries, worst first.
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
    },
    /// Of visit counts.
    Fit(Fit),
}

/// One entry of a result, and its counterpart in the file.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// The state, or the time and the quantity.
    pub entry: String,
    /// Our value; against counts, the mean number of visits.
    pub computed: Real,
    /// The value or count that was given.
    pub expected: Real,
}

impl Stationary {
    /// Compares the law with `expected`. With several closed classes, each state has the mass that
    /// its class's law gives it, and a transient state has none.
    pub fn compare(&self, expected: &ExpectedLaw, tolerance: &Tolerance) -> Result<Comparison> {
        if let Some(law) = &self.stationary {
            return compare_law(law, &self.states, expected, tolerance, 0.0);
        }
        if matches!(expected, ExpectedLaw::Counts(_)) {
            let help = format!(
                "test them with `curve` and {}, against the law at the runs' last step",
                crate::spelling::option("times")
            );
            return Err(Error::Input(format!(
                "visit counts need one stationary law, but there are several\nhelp: {help}"
            )));
        }
        let mut masses = vec![Real::zero(); self.states.count()];
        for class in &self.classes {
            class.members.iter().zip(class.stationary.iter()).for_each(|(&state, mass)| masses[state] = mass.clone());
        }
        compare_law(&masses, &self.states, expected, tolerance, 0.0)
    }
}

fn compare_law(
    law: &[Real],
    states: &States,
    expected: &ExpectedLaw,
    tolerance: &Tolerance,
    usual_atol: f64,
) -> Result<Comparison> {
    match expected {
        ExpectedLaw::Counts(counts) => compare_counts(law, states, counts, tolerance.significance),
        ExpectedLaw::Masses(masses) if masses.len() != law.len() => {
            Err(Error::Input(format!("{} entries are expected, but there are {} states", masses.len(), law.len())))
        }
        ExpectedLaw::Masses(masses) => {
            let pairs: Vec<_> = law.iter().zip(masses).collect();
            compare_entries(&pairs, |state| states.label(state), tolerance, usual_atol)
        }
    }
}

/// Compares `(computed, expected)` pairs, of which `name` describes each.
fn compare_entries(
    pairs: &[(&Real, &Real)],
    name: impl Fn(usize) -> String,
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
    let test = Test::Entries { differing: differing.len(), rtol: rtol.clone(), atol: atol.clone() };
    let worst = worst(differing, |index| Difference {
        entry: name(index),
        computed: pairs[index].0.clone(),
        expected: pairs[index].1.clone(),
    });
    Ok(Comparison { matches: worst.is_empty(), compared: pairs.len(), test, worst, skipped: Vec::new() })
}

fn compare_counts(law: &[Real], states: &States, counts: &[u64], significance: f64) -> Result<Comparison> {
    let fit = Fit::test(law, counts, significance)?;
    let mean = |state: usize| &law[state] * Real::from(fit.draws as f64);
    let surprise = |state: usize| fit::deviance(counts[state] as f64, mean(state).to_f64());
    // A deviance of 2 is two standard deviations.
    let suspects = (0..law.len()).filter(|&state| fit.rejects() && surprise(state) > 2.0);
    let worst = worst(suspects.map(|state| (state, (surprise(state), -mean(state).log10()))).collect(), |state| {
        Difference { entry: states.label(state), computed: mean(state), expected: (counts[state] as f64).into() }
    });
    Ok(Comparison { matches: !fit.rejects(), compared: law.len(), test: Test::Fit(fit), worst, skipped: Vec::new() })
}

/// The entries with the highest scores; the second part of a score breaks ties.
fn worst(mut scored: Vec<(usize, (f64, f64))>, describe: impl Fn(usize) -> Difference) -> Vec<Difference> {
    scored.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    scored.into_iter().take(LISTED).map(|(index, _)| describe(index)).collect()
}
