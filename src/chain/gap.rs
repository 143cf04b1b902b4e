//! Spectral gaps.

use super::reversal::{Reversed, midpoint};
use super::workspace::{Arithmetic, Workspace, kept};
use super::{Chain, Law, Reversal};
use crate::error::Result;
use crate::linalg::{Eigenpair, Lanczos};
use crate::number::{Real, Scalar};

/// Below this gap, 1 minus an eigenvalue of K has too few digits, and K is inverted instead.
const MILD_GAP: f64 = 1e-3;
/// Far below the promise: among close eigenvalues, the error is the residual over the start's share in the slowest mode.
const RESIDUAL: f64 = 2e-14;

impl Chain {
    /// 1 − the second eigenvalue of (P + P*)/2. In continuous time, the gap of −(Q + Q*)/2.
    pub fn gap(&self) -> Result<Real> {
        self.gap_of(Reversal::Additive)
    }

    /// 1 − the second eigenvalue of PP*.
    pub fn gap_pp_star(&self) -> Result<Real> {
        self.gap_of(Reversal::Multiplicative)
    }

    fn gap_of(&self, kind: Reversal) -> Result<Real> {
        let law = self.law_for(kind)?;
        if kind == Reversal::Multiplicative && self.has_formula() && self.facts().positive_spectrum {
            let gap = self.gap()?;
            return Ok(&gap * (Real::count(2) - &gap));
        }
        let solve = || solve!(self, |space| gap(space, kind, &law).map(|gap| self.answer(gap)));
        kept(&self.kept.answers.gaps[kind as usize], solve).cloned()
    }

    /// Keeps a `gap` that [`slowest_mode`] gave, if it is what [`Self::gap_of`] would find the same way.
    pub(super) fn keep_gap<S: Arithmetic>(&self, chain: &Reversed<S>, gap: S) {
        if gap.convert::<f64>() < MILD_GAP {
            let gap = || self.answer(gap.into_real().times_power_of_two(chain.transition.speed));
            self.kept.answers.gaps[chain.kind as usize].get_or_init(gap);
        }
    }
}

fn gap<S: Arithmetic>(space: &Workspace<S>, kind: Reversal, law: &Law) -> Result<Real> {
    let chain = Reversed::new(space, kind, law)?;
    let gap = match mild_mode(&chain, false)? {
        Some(mode) => mode.gap,
        None => match chain.inverse()? {
            Some(inverse) => slowest_mode(&chain, &inverse, false)?.gap,
            None => S::zero(),
        },
    };
    Ok(gap.into_real().times_power_of_two(chain.transition.speed))
}

/// The gap of a reversible chain, and its eigenvector if that was asked for.
pub(super) struct Mode<S> {
    pub gap: S,
    pub vector: Option<Vec<S>>,
}

/// By Lanczos on (I + K)/2 itself, if the chain is large and its gap is not small.
pub(super) fn mild_mode<S: Arithmetic>(chain: &Reversed<S>, with_vector: bool) -> Result<Option<Mode<S>>> {
    // PP* leaves a state at most twice as often as P does.
    if !chain.problem.may_iterate() || 2.0 * chain.transition.gap_at_most() < MILD_GAP || chain.require_range().is_err()
    {
        return Ok(None);
    }
    log::info!("iterating on {} states for a gap", chain.law.len());
    let operator = |vector: &[S]| chain.centred(midpoint(chain.apply(vector), vector));
    let lanczos = Lanczos { size: chain.law.len(), bits: 53, operator: &operator };
    let gap = |pair: &Eigenpair<S>| 2.0 * (1.0 - pair.value.convert::<f64>());
    let pair = lanczos
        .largest(|pair| gap(pair) < MILD_GAP || pair.residual.convert::<f64>() < (RESIDUAL * gap(pair)).max(1e-15))?;
    Ok((gap(&pair) >= MILD_GAP)
        .then(|| Mode { gap: S::from_f64(gap(&pair)), vector: with_vector.then(|| lanczos.eigenvector(&pair)) }))
}

/// By Lanczos on the `inverse` of I − K, whose largest eigenvalue is 1/gap.
pub(super) fn slowest_mode<S: Arithmetic>(
    chain: &Reversed<S>,
    inverse: &dyn Fn(&[S]) -> Vec<S>,
    with_vector: bool,
) -> Result<Mode<S>> {
    let bits = chain.problem.bits();
    let lanczos = Lanczos { size: chain.law.len(), bits, operator: inverse };
    let pair = lanczos.largest(|pair| pair.residual <= pair.value.times_power_of_two(7 - bits as i64))?;
    Ok(Mode { gap: S::one() / &pair.value, vector: with_vector.then(|| lanczos.eigenvector(&pair)) })
}
