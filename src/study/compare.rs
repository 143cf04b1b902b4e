//! How far two chains are apart, with Lemma 8.

use serde::Serialize;

use super::{Bench, Context, Notes, Parameters, RuleName, Setup, Subject, Summary};
use crate::claims::{Claim, Effort, Finding};
use crate::error::{Error, Result};
use crate::number::Real;

/// The result of [`compare`].
#[derive(Clone, Debug, Serialize)]
pub struct Distances {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The first input.
    #[serde(flatten)]
    pub context: Context,
    /// The second game or matrix.
    pub second: Summary,
    /// ‖μ₁ − μ₂‖₂, if both laws are unique.
    pub stationary_distance_l2: Option<Real>,
    /// ‖P₁ − P₂‖₂.
    pub matrix_distance_l2: Option<Real>,
    /// Lemma 8, and its sharper form.
    pub claims: Vec<Finding>,
    /// Why a value is missing, and what was done to the inputs.
    pub notes: Notes,
}

/// Compares two matrices, or two games of one shape under `rule`, by default log-linear learning.
/// Both are played with the settings of `first`, at its β.
pub fn compare(first: &Setup, second: impl Into<Subject>, rule: Option<RuleName>) -> Result<Distances> {
    let second = Setup::new(second, first.settings().clone())?;
    require_same_states(&first.subject().summary(), &second.subject().summary())?;
    let rule = first.rules(rule.as_slice(), &[RuleName::LogLinear])[0];
    let second = if rule == RuleName::Matrix { second } else { second.with_beta(first.beta()?) };
    let bench = Bench::with_effort(first, Effort::Full)?.against(Bench::with_effort(&second, Effort::Full)?);
    let (parameters, case, mut notes) = (bench.model(rule)?.parameters().clone(), bench.case(rule)?, first.notes());
    notes.merge(second.notes());
    Ok(Distances {
        parameters,
        context: first.context(),
        second: second.subject().summary(),
        stationary_distance_l2: notes.keep("stationary_distance_l2", case.stationary_distance())?,
        matrix_distance_l2: notes.keep("matrix_distance_l2", case.matrix_distance())?,
        claims: bench
            .findings(Claim::all().filter(|claim| claim.id.starts_with("lemma-8")).map(|claim| (claim, rule)))?,
        notes,
    })
}

fn require_same_states(first: &Summary, second: &Summary) -> Result<()> {
    let size = |summary: &Summary| match &summary.actions {
        Some(actions) => format!("a game with {actions:?} actions"),
        None => format!("a matrix of {} states", summary.states),
    };
    let (first, second) = (size(first), size(second));
    if first == second {
        return Ok(());
    }
    Err(Error::Input(format!("the first is {first} and the second {second}, so their states do not match")))
}
