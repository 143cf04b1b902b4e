//! Log-linear learning.

use crate::dynamics::choice::in_proportion;
use crate::dynamics::{Anonymous, Beta, Guarantees, Protocol, Rule, RuleSpec};
use crate::error::Result;
use crate::number::{IntoExact, Scalar};

/// [`LogLinear`].
pub static LOG_LINEAR: &RuleSpec =
    &RuleSpec::built_in("log-linear", &[], |beta, _| Ok(Protocol::anonymous(LogLinear::new(beta)?).trusted()));

/// Log-linear learning (Maddux et al., Eq 3): the player takes action b with probability
/// e^{βU(b)} / Σ e^{βU}.
#[derive(Clone, Debug)]
pub struct LogLinear {
    beta: Beta,
}

impl LogLinear {
    /// The rule at rationality `beta`.
    pub fn new(beta: impl IntoExact) -> Result<Self> {
        Ok(Self { beta: Beta::new(beta)? })
    }
}

impl Anonymous for LogLinear {}

impl Rule for LogLinear {
    fn beta(&self) -> &Beta {
        &self.beta
    }

    fn choose<S: Scalar>(&self, weights: &[S], _current: usize, _bits: usize) -> Vec<S> {
        in_proportion(weights)
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees {
            explores: true,
            memoryless: true,
            tries_one_action: false,
            gibbs: true,
            positive_spectrum: true,
            unbiased: true,
        }
    }
}
