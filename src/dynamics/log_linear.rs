//! Log-linear learning.

use super::{Beta, Guarantees, Rule};
use crate::error::Result;
use crate::number::{IntoExact, Scalar, sum};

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

impl Rule for LogLinear {
    fn beta(&self) -> &Beta {
        &self.beta
    }

    fn choose<S: Scalar>(&self, weights: &[S], _current: usize, _bits: usize) -> Vec<S> {
        let total = sum(weights.iter().cloned());
        weights.iter().map(|weight| weight.clone() / &total).collect()
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { explores: true, memoryless: true, gibbs: true, positive_spectrum: true }
    }
}
