//! Log-linear learning mixed with uniform exploration.

use super::log_linear::LogLinear;
use crate::dynamics::choice::mix_with_uniform;
use crate::dynamics::{Anonymous, Beta, Guarantees, Protocol, Rule, RuleSpec};
use crate::error::Result;
use crate::number::{Exact, IntoExact, Scalar};
use crate::param::{Domain, Fallback, Param, Range};

/// [`FixedShare`].
pub static FIXED_SHARE: &RuleSpec = &RuleSpec::built_in("fixed-share", &[&XI], |beta, values| {
    Ok(Protocol::anonymous(FixedShare::new(beta, values.number(&XI)?)?).trusted())
});

/// The share ξ of [`FIXED_SHARE`].
pub const XI: Param = Param {
    key: "xi",
    symbol: "ξ",
    doc: "Share of uniform play",
    domain: Domain::Number(Range::Unit),
    default: Fallback::Value("0.01"),
};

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
        Range::Unit.require("ξ", &xi)?;
        Ok(Self { plain: LogLinear::new(beta)?, rest: Exact::ONE - &xi, xi })
    }
}

impl Anonymous for FixedShare {}

impl Rule for FixedShare {
    fn beta(&self) -> &Beta {
        self.plain.beta()
    }

    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S> {
        let shares = [&self.xi, &self.rest].map(|share| S::from_exact(share, bits));
        mix_with_uniform(self.plain.choose(weights, current, bits), shares)
    }

    fn guarantees(&self) -> Guarantees {
        let plain = self.plain.guarantees();
        if self.xi.is_zero() { plain } else { Guarantees { gibbs: false, ..plain } }
    }
}
