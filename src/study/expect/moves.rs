//! The transition matrix of a rule against a user's matrix, or against her sample paths.

use serde::Serialize;

use super::comparison::{Comparison, Tolerance};
use super::matrix::compare_matrix;
use super::paths::compare_paths;
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::number::Real;
use crate::study::{Context, Model, Notes, Parameters, StateSpace, States, Study, Uses};

/// What P is compared with.
pub(crate) enum ExpectedMoves {
    /// Entries, over the states of [`Model::full`].
    Matrix(Sparse<Real>),
    /// Paths, over the states of [`path_space`].
    Paths { paths: Vec<Vec<usize>>, on_counts: bool },
}

/// The result of [`Study::compare_moves`].
#[derive(Clone, Debug, Serialize)]
pub struct MoveComparison {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// How the matrix or the paths differ from P.
    pub expect: Comparison,
    /// What was done to the inputs.
    pub notes: Notes,
}

/// The chain that paths are tested on: that of count vectors if they are given `on_counts`, or the profiles are too many.
pub(crate) fn path_space(model: &Model, on_counts: bool) -> Result<StateSpace> {
    match model.states() {
        _ if on_counts => model.smallest().cloned(),
        States::Counts(_) => match model.without_many_profiles().full() {
            Err(Error::Limit(_)) => model.smallest().cloned(),
            space => space.cloned(),
        },
        _ => model.full().cloned(),
    }
}

impl MoveComparison {
    pub(crate) fn new(study: &Study, model: &Model, expected: &ExpectedMoves, tolerance: &Tolerance) -> Result<Self> {
        study.refuse_targets()?;
        let expect = match expected {
            ExpectedMoves::Matrix(theirs) => {
                let space = model.full()?;
                compare_matrix(&space.chain.moves()?, &space.states, theirs, tolerance)?
            }
            ExpectedMoves::Paths { paths, on_counts } => {
                let space = path_space(model, *on_counts)?;
                compare_paths(&space.chain, &space.states, paths, tolerance.significance)?
            }
        };
        let (parameters, usual) = (model.parameters().clone(), Tolerance::default());
        let mut notes = study.notes_on(&[parameters.rule], Uses::default());
        if matches!(expected, ExpectedMoves::Paths { .. }) {
            for (key, is_given) in [("rtol", tolerance.rtol != usual.rtol), ("atol", tolerance.atol.is_some())] {
                if is_given {
                    notes.add_idle(key, "sample paths get a test of fit");
                }
            }
        } else if tolerance.significance != usual.significance {
            notes.add_idle("significance", "a matrix is compared entry by entry");
        }
        if !expect.matches && parameters.beta.is_some() && study.settings().beta().is_none() {
            notes.add(format!(
                "no β was given, so the default was used; pass yours with {}",
                crate::spelling::option("beta")
            ));
        }
        Ok(Self { parameters, context: study.context(), expect, notes })
    }
}
