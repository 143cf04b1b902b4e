//! The log-Sobolev constant of a game's chain: the solver's bracket, with the bounds that need the game.

use super::Case;
use super::formula::{infinity, larger, smaller};
use super::inequality::Inequality;
use crate::chain::{Bracket, Reversal};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Precision, Real, Scalar, largest};

/// A closed form is lowered by 2^this units of its last place before it ends a bracket.
const PADDING_BITS: i64 = 16;

/// The log-Sobolev constant of a uniform draw among `actions` ≥ 2: (1 − 2/A)/log(A − 1), or ½ for two
/// (Diaconis and Saloff-Coste 1996, Theorem A.1). Divided by N it is ρ̂.
pub(super) fn uniform_rho(actions: usize, precision: Precision) -> Real {
    let count = |count| precision.count(count);
    if actions <= 2 { count(1) / count(2) } else { count(actions - 2) / (count(actions) * count(actions - 1).ln()) }
}

impl Case {
    /// Bounds on ρ(PP*): those of [`crate::Chain::log_sobolev`], with the lower one raised where a
    /// comparison with uniform play does better, as it does near β = 0.
    pub fn log_sobolev(&self) -> Result<Bracket> {
        let solved = self.solved_rho(Reversal::Multiplicative)?;
        Ok(Bracket { lower: larger(solved.lower, self.closed_form_rho(Reversal::Multiplicative)?), ..solved })
    }

    /// The same for either constant. Where the solver refuses the chain, the closed forms stand alone.
    pub(super) fn rho(&self, of: Reversal) -> Result<Bracket> {
        let solved = match self.solved_rho(of) {
            Err(Error::Limit(_) | Error::Accuracy(_)) => {
                Bracket { lower: Real::zero(), upper: if of == Reversal::Additive { 1.0 } else { 0.5 }.into() }
            }
            solved => solved?,
        };
        Ok(Bracket { lower: larger(solved.lower, self.closed_form_rho(of)?), ..solved })
    }

    /// The claim that ρ is at least `bound`.
    pub(super) fn rho_at_least(&self, of: Reversal, bound: Real) -> Result<Inequality> {
        let quantity = if of == Reversal::Additive { "ρ(P)" } else { "ρ(PP*)" };
        let is_own_proof = &bound * self.padding() == self.closed_form_rho(of)?;
        let claim = Inequality::at_least(quantity, self.rho(of)?, bound);
        let claim = if is_own_proof { claim.by_its_proof(self.precision()) } else { claim };
        Ok(match self.solved_rho(of) {
            _ if claim.remark.is_some() => claim,
            Err(refusal) => claim.remarking(format!("only closed forms bound ρ, as {refusal}")),
            Ok(_) if self.is_lumped() => claim.remarking("the chain on counts bounds ρ from above only"),
            Ok(_) => claim,
        })
    }

    /// Test functions of the counts are test functions of the profiles, so lumping keeps the upper end only.
    fn solved_rho(&self, of: Reversal) -> Result<Bracket> {
        let bracket = self.solver()?.log_sobolev(of)?.bracket;
        Ok(if self.is_lumped() { Bracket { lower: Real::zero(), ..bracket } } else { bracket })
    }

    /// The best lower bound that needs no eigenvalue, or zero.
    pub(super) fn closed_form_rho(&self, of: Reversal) -> Result<Real> {
        if self.chain().facts().continuous {
            return Ok(Real::zero());
        }
        let known = |bound: Result<Real>| match bound {
            Err(Error::Undefined(_) | Error::Limit(_) | Error::Accuracy(_)) => Ok(Real::zero()),
            bound => bound,
        };
        let measure =
            || Ok(larger(known(self.rho_of_gibbs_rule())?, known(self.rho_by_comparison(of))?) * self.padding());
        self.kept().closed_form_rho[usize::from(of == Reversal::Additive)].get(measure).cloned()
    }

    fn padding(&self) -> Real {
        self.count(1) - self.count(1).times_power_of_two(PADDING_BITS - self.precision().bits() as i64)
    }

    /// ρ(PP*) ≥ ρ(P) ≥ e^{−βR} ρ̂ for log-linear learning, and half of that for binary. With unequal
    /// action counts ρ̂ is that of the largest.
    pub(super) fn rho_of_gibbs_rule(&self) -> Result<Real> {
        let share = match self.rule() {
            rule if rule == rules::LOG_LINEAR => 1,
            rule if rule == rules::BINARY => 2,
            _ => return Err(Error::Undefined("the rule is neither log-linear nor binary".into())),
        };
        let (play, range) = (self.play()?, self.objective()?.range());
        let most = play.action_counts().into_iter().max().unwrap_or(1);
        let spread = self.exp_beta_times(&-range)?;
        Ok(spread * uniform_rho(most, self.precision()) / self.count(share * self.players()?))
    }

    /// ρ(P) ≥ A p (μ_min/μ_max) ρ̂, and ρ(PP*) is at least 2h times that. With unequal action counts
    /// A is the smallest that leaves a choice.
    pub(super) fn rho_by_comparison(&self, of: Reversal) -> Result<Real> {
        let choices = self.play()?.action_counts().into_iter().filter(|&count| count > 1);
        let fewest = choices.min().ok_or_else(|| Error::Undefined("there is one profile".into()))?;
        let (p, masses) = (self.p_min()?, self.profile_masses()?);
        let spread = masses.iter().cloned().fold(infinity(), smaller) / largest(masses);
        let plain =
            self.count(fewest) * p * spread * uniform_rho(fewest, self.precision()) / self.count(self.players()?);
        Ok(if of == Reversal::Additive { plain } else { self.count(2) * self.least_holding()? * plain })
    }
}
