//! Where a chain starts.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::number::{Exact, Scalar, sum};

/// The law μ⁰ at time 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Start {
    /// The same mass on every state.
    #[default]
    Uniform,
    /// All mass on one state.
    State(usize),
    /// Mass in proportion to these weights, one for each state.
    Weights(Arc<[Exact]>),
}

impl Start {
    /// The same mass on each of `members`, which ascend, of all `states`.
    pub(crate) fn among(members: &[usize], states: usize) -> Self {
        match members {
            [only] => Self::State(*only),
            _ => {
                Self::Weights((0..states).map(|state| u8::from(members.binary_search(&state).is_ok()).into()).collect())
            }
        }
    }

    pub(crate) fn law<S: Scalar>(&self, states: usize, bits: usize) -> Result<Vec<S>> {
        match self {
            Self::Uniform => Ok(vec![S::from_exact(&(Exact::ONE / Exact::from(states)), bits); states]),
            Self::State(state) if *state >= states => {
                Err(Error::Input(format!("the start is state {state}, but the states are 0 to {}", states - 1)))
            }
            Self::State(state) => Ok((0..states).map(|other| S::count(usize::from(other == *state))).collect()),
            Self::Weights(weights) if weights.len() != states => {
                Err(Error::Input(format!("the start has {} entries, but the chain has {states} states", weights.len())))
            }
            Self::Weights(weights) => {
                if let Some(state) = weights.iter().position(|weight| *weight < Exact::ZERO) {
                    return Err(Error::Input(format!("entry {} of the start is negative", state + 1)));
                }
                let weights: Vec<S::Ranged> = weights.iter().map(|weight| Scalar::from_exact(weight, bits)).collect();
                let total = sum(weights.iter().cloned());
                if total.is_zero() {
                    return Err(Error::Input("every entry of the start is 0".into()));
                }
                Ok(weights.into_iter().map(|weight| (weight / &total).convert()).collect())
            }
        }
    }
}
