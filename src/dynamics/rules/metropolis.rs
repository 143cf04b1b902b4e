//! The Metropolis rule.

use crate::dynamics::choice::try_one_action;
use crate::dynamics::trial::TRIAL;
use crate::dynamics::{Anonymous, Beta, Guarantees, Protocol, Rule, RuleSpec};
use crate::error::Result;
use crate::number::{IntoExact, Scalar};

/// [`Metropolis`].
pub static METROPOLIS: &RuleSpec =
    &RuleSpec::built_in("metropolis", &[&TRIAL], |beta, _| Ok(Protocol::anonymous(Metropolis::new(beta)?).trusted()));

/// The Metropolis rule: the player draws one trial action uniformly and takes it with
/// probability min(1, e^{β(U(trial) − U(current))}).
#[derive(Clone, Debug)]
pub struct Metropolis {
    beta: Beta,
}

impl Metropolis {
    /// The rule at rationality `beta`.
    pub fn new(beta: impl IntoExact) -> Result<Self> {
        Ok(Self { beta: Beta::new(beta)? })
    }
}

impl Anonymous for Metropolis {}

impl Rule for Metropolis {
    fn beta(&self) -> &Beta {
        &self.beta
    }

    fn choose<S: Scalar>(&self, weights: &[S], current: usize, _bits: usize) -> Vec<S> {
        let own = &weights[current];
        try_one_action(
            weights.iter().map(|trial| if trial < own { trial.clone() / own } else { S::one() }).collect(),
            current,
        )
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees {
            explores: true,
            memoryless: false,
            tries_one_action: true,
            gibbs: true,
            positive_spectrum: false,
            unbiased: true,
        }
    }
}
