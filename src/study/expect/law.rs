//! A law against saved numbers, or against a simulator's visit counts.

use super::comparison::{Comparison, Difference, Test, Tolerance, compare_entries, worst};
use super::fit::{self, Fit};
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::study::{States, Stationary};

/// What a law is compared with, one entry for each state.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpectedLaw {
    /// Probabilities.
    Masses(Vec<Real>),
    /// How many independent runs of a simulator ended in each state.
    Counts(Vec<u64>),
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

pub(crate) fn compare_law(
    law: &[Real],
    states: &States,
    expected: &ExpectedLaw,
    tolerance: &Tolerance,
    usual_atol: f64,
) -> Result<Comparison> {
    match expected {
        ExpectedLaw::Counts(counts) => compare_counts(law, states, counts, tolerance.significance),
        ExpectedLaw::Masses(masses) if masses.len() != law.len() => Err(Error::Input(format!(
            "the law to compare with has {} entries, but there are {} states",
            masses.len(),
            law.len()
        ))),
        ExpectedLaw::Masses(masses) => {
            let pairs: Vec<_> = law.iter().zip(masses).collect();
            compare_entries(
                &pairs,
                |state, ours, theirs| Difference::new(states.label(state), ours, theirs),
                tolerance,
                usual_atol,
            )
        }
    }
}

fn compare_counts(law: &[Real], states: &States, counts: &[u64], significance: f64) -> Result<Comparison> {
    let fit = Fit::test(law, counts, significance)?;
    let mean = |state: usize| &law[state] * Real::from(fit.draws as f64);
    let surprise = |state: usize| fit::deviance(counts[state] as f64, mean(state).to_f64());
    // A deviance of 2 is two standard deviations.
    let suspects = (0..law.len()).filter(|&state| fit.rejects() && surprise(state) > 2.0);
    let worst = worst(suspects.map(|state| (state, (surprise(state), -mean(state).log10()))).collect(), |state| {
        Difference::new(states.label(state), mean(state), (counts[state] as f64).into())
    });
    Ok(Comparison { matches: !fit.rejects(), compared: law.len(), test: Test::Fit(fit), worst, skipped: Vec::new() })
}
