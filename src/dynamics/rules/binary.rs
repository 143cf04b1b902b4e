//! Binary log-linear learning.

use crate::dynamics::choice::try_one_action;
use crate::dynamics::trial::TRIAL;
use crate::dynamics::{Anonymous, Beta, Guarantees, Protocol, Rule, RuleSpec};
use crate::error::Result;
use crate::number::{IntoExact, Scalar};

/// [`Binary`].
pub static BINARY: &RuleSpec =
    &RuleSpec::built_in("binary", &[&TRIAL], |beta, _| Ok(Protocol::anonymous(Binary::new(beta)?).trusted()));

/// Binary log-linear learning (Maddux et al., Eq 24): the player draws one trial action
/// uniformly and takes it with probability 1 / (1 + e^{β(U(current) − U(trial))}).
#[derive(Clone, Debug)]
pub struct Binary {
    beta: Beta,
}

impl Binary {
    /// The rule at rationality `beta`.
    pub fn new(beta: impl IntoExact) -> Result<Self> {
        Ok(Self { beta: Beta::new(beta)? })
    }
}

impl Anonymous for Binary {}

impl Rule for Binary {
    fn beta(&self) -> &Beta {
        &self.beta
    }

    fn choose<S: Scalar>(&self, weights: &[S], current: usize, _bits: usize) -> Vec<S> {
        let own = &weights[current];
        try_one_action(weights.iter().map(|trial| trial.clone() / (own.clone() + trial)).collect(), current)
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees {
            explores: true,
            memoryless: false,
            tries_one_action: true,
            gibbs: true,
            positive_spectrum: true,
            unbiased: true,
        }
    }
}
