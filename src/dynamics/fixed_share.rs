//! Log-linear learning mixed with uniform exploration.

use super::{Beta, Guarantees, LogLinear, Rule};
use crate::error::{Error, Result};
use crate::number::{Exact, IntoExact, Scalar, exact_text};

/// Fixed-share log-linear learning (Maddux et al., section 4.2.2): the player takes action b with
/// probability ξ/A + (1 − ξ)·e^{βU(b)} / Σ e^{βU}.
#[derive(Clone, Debug)]
pub struct FixedShare {
    plain: LogLinear,
    xi: Exact,
    /// 1 − ξ, formed exactly.
    rest: Exact,
}

impl FixedShare {
    /// The rule at rationality `beta`, with the share `xi` in [0, 1].
    pub fn new(beta: impl IntoExact, xi: impl IntoExact) -> Result<Self> {
        let xi = xi.into_exact().map_err(|error| error.at("ξ"))?;
        if xi < Exact::ZERO || xi > Exact::ONE {
            return Err(Error::Input(format!("ξ is {}, but it must be between 0 and 1", exact_text(&xi))));
        }
        Ok(Self { plain: LogLinear::new(beta)?, rest: Exact::ONE - &xi, xi })
    }
}

impl Rule for FixedShare {
    fn beta(&self) -> &Beta {
        self.plain.beta()
    }

    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S> {
        let share = S::from_exact(&self.xi, bits) / S::count(weights.len());
        let rest = S::from_exact(&self.rest, bits);
        self.plain.choose(weights, current, bits).into_iter().map(|chance| chance * &rest + &share).collect()
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { gibbs: self.xi.is_zero(), ..self.plain.guarantees() }
    }

    fn parameters(&self) -> Vec<&Exact> {
        vec![&self.xi]
    }
}
