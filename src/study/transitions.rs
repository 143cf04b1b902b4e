//! The whole transition matrix of a rule.

use serde::{Serialize, Serializer};

use super::{Context, Notes, Parameters, States, Study, Uses};
use crate::chain::Sparse;
use crate::dynamics::RuleSpec;
use crate::error::Result;
use crate::number::{Real, Scalar};

/// The result of [`matrix`].
#[derive(Clone, Debug, Serialize)]
pub struct Transitions {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The states, in the order of the rows and columns.
    pub states: States,
    /// Whether time is continuous, and the matrix a generator.
    pub continuous: bool,
    /// The entries; in JSON, a list of full rows.
    #[serde(serialize_with = "serialize_rows")]
    pub matrix: Sparse<Real>,
    /// What was done to the input.
    pub notes: Notes,
}

/// The matrix of `rule`; by default of log-linear learning, or the given matrix with its rows rescaled.
pub fn matrix(study: &Study, rule: Option<&'static RuleSpec>) -> Result<Transitions> {
    study.refuse_targets()?;
    let model = study.model_or_usual(rule)?;
    let instance = model.full()?;
    Ok(Transitions {
        parameters: model.parameters().clone(),
        context: study.context(),
        states: instance.states.clone(),
        continuous: instance.chain.facts().continuous,
        matrix: instance.chain.moves()?,
        notes: study.notes_on(&[model.parameters().rule], Uses::default()),
    })
}

/// A row with its zeros.
pub(crate) fn full_row(matrix: &Sparse<Real>, from: usize) -> Vec<Real> {
    let mut row = vec![Real::zero(); matrix.width()];
    matrix.row(from).for_each(|(to, value)| row[to] = value.clone());
    row
}

fn serialize_rows<S: Serializer>(matrix: &Sparse<Real>, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq((0..matrix.rows()).map(|from| full_row(matrix, from)))
}
