//! A chain with everything that its questions need.

use super::States;
use crate::chain::{Chain, Objective, Start};
use crate::error::{Error, Result};
use crate::spelling::option;

/// A chain, with its labels, start, objective and targets over its own states.
#[derive(Clone)]
pub struct Instance {
    /// The chain.
    pub chain: Chain,
    /// The labels of its states.
    pub states: States,
    /// The law at time 0.
    pub start: Start,
    pub(super) objective: Result<Objective>,
    pub(super) targets: Vec<usize>,
}

impl Instance {
    /// Φ on the chain's states, or why there is none.
    pub fn objective(&self) -> Result<&Objective> {
        self.objective.as_ref().map_err(Error::clone)
    }

    /// The states that a hitting time is measured to: those that were named, or else the maximisers of Φ.
    pub fn targets(&self) -> Result<Vec<usize>> {
        if !self.targets.is_empty() {
            return Ok(self.targets.clone());
        }
        let unnamed = |reason| Error::Undefined(format!("{reason}; name a state with {}", option("target")));
        Ok(self.objective().map_err(unnamed)?.maximisers())
    }
}
