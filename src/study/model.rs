//! One rule's chain, ready to be asked.

use serde::Serialize;

use super::{RuleName, States, serialize_optional};
use crate::chain::{Chain, Objective, Start};
use crate::error::{Error, Result};
use crate::number::Exact;

/// A rule and the parameters that it uses, with every default filled in.
#[derive(Clone, Debug, Serialize)]
pub struct Parameters {
    /// The rule.
    pub rule: RuleName,
    /// β; a matrix has none.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// ξ of `fixed-share`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub xi: Option<Exact>,
    /// ξ of `noisy`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub noise_bound: Option<Exact>,
    /// The seed of `noisy`, if its noise was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// α of `modified`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub alpha: Option<Exact>,
}

/// A chain, with everything that its questions need, over its own states.
#[derive(Clone)]
pub struct Instance {
    /// The chain.
    pub chain: Chain,
    /// The labels of its states.
    pub states: States,
    /// The law at time 0.
    pub start: Start,
    objective: Result<Objective>,
    targets: Vec<usize>,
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
        let unnamed = |reason| Error::Undefined(format!("{reason}; name a state with --target"));
        Ok(self.objective().map_err(unnamed)?.maximisers())
    }
}

/// What one rule makes of a subject.
#[derive(Clone)]
pub struct Model {
    parameters: Parameters,
    full: Result<Instance>,
}

impl Model {
    pub(super) fn new(
        parameters: Parameters,
        states: States,
        chain: Chain,
        objective: Result<Objective>,
        start: Start,
        targets: Vec<usize>,
    ) -> Self {
        Self { parameters, full: Ok(Instance { chain, states, start, objective, targets }) }
    }

    /// The rule and its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The rule's own chain: on profiles, on count vectors for `modified`, or the matrix as given.
    /// It is refused for a symmetric game with too many profiles.
    pub fn full(&self) -> Result<&Instance> {
        self.full.as_ref().map_err(Error::clone)
    }
}
