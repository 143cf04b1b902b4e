//! What is given beside the entries of a matrix.

use std::sync::Arc;

/// What a matrix does not say about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixOptions {
    /// Each column, not each row, holds a state's moves.
    pub transpose: bool,
    /// The entries are rates in continuous time. A generator is recognised without this.
    pub rates: bool,
    /// The entries are counts or weights, so each row is divided by its sum.
    pub normalize: bool,
}

/// What the states are called.
#[derive(Clone, Debug)]
pub(crate) enum StateNames {
    /// By their numbers, from this one on.
    From(usize),
    Given(Arc<[String]>),
}

impl StateNames {
    pub(super) fn of(&self, state: usize) -> String {
        match self {
            Self::From(first) => (first + state).to_string(),
            Self::Given(names) => names[state].clone(),
        }
    }
}
