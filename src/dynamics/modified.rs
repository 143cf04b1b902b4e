//! Modified log-linear learning, in continuous time.

use super::LogLinear;
use super::count_chain::{Clock, CountChain};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::game::SymmetricGame;
use crate::number::{Exact, IntoExact, exact_text};

/// Modified log-linear learning in a symmetric game: a player on action j revises at the rate αN/v_j.
/// On count vectors, for v_j ≥ 1 and k ≠ j,
///
/// Q(v, v − e_j + e_k) = αN · e^{βΦ(v − e_j + e_k)} / Σ_l e^{βΦ(v − e_j + e_l)},
///
/// which is reversible with the law ∝ e^{βΦ(v)}.
#[derive(Clone, Debug)]
pub struct Modified {
    plain: LogLinear,
    alpha: Exact,
}

impl Modified {
    /// The rule at rationality `beta`, with the clock rate `alpha` > 0.
    pub fn new(beta: impl IntoExact, alpha: impl IntoExact) -> Result<Self> {
        let alpha = alpha.into_exact().map_err(|error| error.at("α"))?;
        if alpha <= Exact::ZERO {
            return Err(Error::Input(format!("α is {}, but it must be positive", exact_text(&alpha))));
        }
        Ok(Self { plain: LogLinear::new(beta)?, alpha })
    }

    /// The chain on the count vectors of `game`.
    pub fn chain(&self, game: &SymmetricGame) -> Result<Chain> {
        let clock = Clock::Rate(&self.alpha * Exact::from(game.counts().players()));
        Ok(Chain::new(CountChain::new(game.clone(), self.plain.clone(), clock)?))
    }
}
