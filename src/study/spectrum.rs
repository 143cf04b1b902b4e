//! The eigenvalues of largest modulus.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Accuracy, Context, Notes, Parameters, Study, Uses};
use crate::chain::{Answer, Eigenvalue, ErrorBound, question};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::number::{Scalar, largest};
use crate::spelling::option;

/// What [`spectrum`] is asked.
#[derive(Clone, Debug)]
pub struct SpectrumOptions {
    /// The rule; by default log-linear learning, or the matrix.
    pub rule: Option<&'static RuleSpec>,
    /// How many eigenvalues are wanted.
    pub count: usize,
}

impl Default for SpectrumOptions {
    fn default() -> Self {
        Self { rule: None, count: 10 }
    }
}

/// The result of [`spectrum`].
#[derive(Clone, Debug, Serialize)]
pub struct Spectrum {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The eigenvalues by falling modulus, 1 first.
    pub eigenvalues: Vec<Eigenvalue>,
    /// The error and the method of each of their fields.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
    /// Why a timescale is missing, and what was done to the input.
    pub notes: Notes,
}

/// The eigenvalues of P of largest modulus; in continuous time, those of the generator with the largest real parts.
pub fn spectrum(study: &Study, options: &SpectrumOptions) -> Result<Spectrum> {
    study.refuse_targets()?;
    if options.count == 0 {
        return Err(Error::Input(format!("{} must be at least 1", option("count"))));
    }
    let model = study.model_or_usual(options.rule)?;
    let answer = model.full()?.chain.solve(question::Eigenvalues { count: options.count })?;
    let (all, mut notes) = (&answer.value, study.notes_on(&[model.parameters().rule], Uses::default()));
    if all.iter().any(|one| one.timescale.is_none() && !one.abs_gap.is_zero()) {
        notes.add("timescale: there is none where the modulus is too near 0 for its logarithm to be known");
    }
    let error = ErrorBound::Relative(largest(all.iter().map(|one| one.timescale_error.clone())));
    let timescales = Answer { value: (), error, basis: answer.basis, trace: answer.trace };
    let accuracy = [
        ("real", Accuracy::of_each(all.iter().map(|one| (&one.real, &one.error)), &answer)),
        ("imaginary", Accuracy::of_each(all.iter().map(|one| (&one.imaginary, &one.error)), &answer)),
        ("abs_gap", Some(Accuracy::of_list(all.iter().map(|one| &one.abs_gap), &answer))),
        ("timescale", Some(Accuracy::of_list(all.iter().filter_map(|one| one.timescale.as_ref()), &timescales))),
    ];
    let accuracy = accuracy.into_iter().filter_map(|(field, accuracy)| Some((field, accuracy?))).collect();
    Ok(Spectrum {
        parameters: model.parameters().clone(),
        context: study.context(),
        eigenvalues: answer.value,
        accuracy,
        notes,
    })
}
