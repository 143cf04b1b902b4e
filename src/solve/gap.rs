//! Spectral gaps, by Lanczos's method on a reversible chain K or on the inverse of I − K.

use super::answer::Solver;
use super::plan::{self, LANCZOS_STEPS, MILD_GAP, STEPS_PER_SHIFT};
use super::refine::{Attempt, Setback, require_range};
use super::reversal::{Inverse, Reversed, midpoint};
use super::rounding::{Rounding, units};
use crate::linalg::{Eigenpair, Lanczos};
use crate::markov::Arithmetic;

/// The units of rounding that Lanczos's method is run down to, as a part of the gap: 3e-12 in doubles, and a third of that.
const MILD_TOLERANCE: f64 = 27_000.0;
const INVERSE_TOLERANCE: f64 = 9_000.0;
/// Each shift comes about fifty times closer to the gap.
const MOST_SHIFTS: usize = 12;

/// The gap of a reversible chain with its relative error, and its eigenvector if that was asked for.
pub struct Mode<S> {
    pub gap: S,
    pub rounding: Rounding,
    pub vector: Option<Vec<S>>,
}

impl<S: Arithmetic> Mode<S> {
    /// That of a reducible chain.
    pub fn frozen() -> Self {
        Self { gap: S::zero(), rounding: Rounding::new(Solver::Formula, 0.0), vector: None }
    }
}

/// The slowest mode by `solver`, without its eigenvector.
pub fn gap<S: Arithmetic>(chain: &Reversed<S>, solver: Solver) -> Attempt<Mode<S>> {
    if solver == Solver::Lanczos {
        return mild_mode(chain, false);
    }
    chain.inverse(S::zero())?.map_or_else(|| Ok(Mode::frozen()), |inverse| slowest_mode(chain, &inverse, false))
}

/// By Lanczos on (I + K)/2 itself. It stalls unless the gap is large, and well apart from the next.
pub fn mild_mode<S: Arithmetic>(chain: &Reversed<S>, with_vector: bool) -> Attempt<Mode<S>> {
    // PP* leaves a state at most twice as often as P does.
    if 2.0 * chain.transition.gap_at_most() < MILD_GAP {
        return Err(Setback::Stalled);
    }
    require_range(chain.is_in_range())?;
    log::info!("iterating on {} states for a gap", chain.law.len());
    let (bits, operator) = (chain.problem.bits(), |vector: &[S]| chain.centred(midpoint(chain.apply(vector), vector)));
    let most_steps = LANCZOS_STEPS[usize::from(!plan::may_eliminate(&chain.problem.facts))];
    let lanczos = Lanczos { size: chain.law.len(), bits, most_steps, with_vector, operator: &operator };
    let gap = |pair: &Eigenpair<S>| 2.0 * (1.0 - pair.value.convert::<f64>());
    let excess = |pair: &Eigenpair<S>| 2.0 * units(&pair.excess, bits) / gap(pair);
    let pair = lanczos.largest(|pair| gap(pair) < MILD_GAP || excess(pair) <= MILD_TOLERANCE)?.ok_or(Setback::Range)?;
    if gap(&pair) < MILD_GAP || !(pair.is_final || excess(&pair) <= MILD_TOLERANCE) {
        return Err(Setback::Stalled);
    }
    // The eigenvalue has the absolute error of applying K, which the subtraction from 1 magnifies.
    let rounding =
        chain.law_rounding + Rounding::new(Solver::Lanczos, excess(&pair) + chain.step_rounding() / gap(&pair));
    Ok(Mode { gap: S::from_f64(gap(&pair)), rounding, vector: with_vector.then(|| lanczos.eigenvector(&pair)) })
}

/// By Lanczos on the `inverse` of I − K, whose largest eigenvalue is 1/gap. Where the slowest modes crowd,
/// it goes on with the inverse of I − K − σ for a shift σ just below the gap (Ericsson and Ruhe 1980).
pub fn slowest_mode<S: Arithmetic>(chain: &Reversed<S>, inverse: &Inverse<S>, with_vector: bool) -> Attempt<Mode<S>> {
    let (bits, mut shift, mut shifted) = (chain.problem.bits(), S::zero(), None);
    let most_steps = if chain.may_shift() { STEPS_PER_SHIFT * bits.div_ceil(53) } else { LANCZOS_STEPS[1] };
    for _ in 0..MOST_SHIFTS {
        let current: &Inverse<S> = shifted.as_ref().unwrap_or(inverse);
        let operator = |vector: &[S]| current.apply(vector);
        let lanczos = Lanczos { size: chain.law.len(), bits, most_steps, with_vector, operator: &operator };
        let gap = |pair: &Eigenpair<S>| S::one() / &pair.value + &shift;
        let excess = |pair: &Eigenpair<S>| units(&(pair.excess.clone() / &pair.value / &pair.value / gap(pair)), bits);
        let pair = lanczos.largest(|pair| excess(pair) <= INVERSE_TOLERANCE)?.ok_or(Setback::Range)?;
        if pair.is_final || excess(&pair) <= INVERSE_TOLERANCE {
            let solver = if shifted.is_some() { Solver::ShiftedLanczos } else { Solver::InverseLanczos };
            let rounding = chain.law_rounding + inverse.rounding + Rounding::new(solver, excess(&pair));
            return Ok(Mode { gap: gap(&pair), rounding, vector: with_vector.then(|| lanczos.eigenvector(&pair)) });
        }
        if !chain.may_shift() {
            break;
        }
        shift += S::one() / (pair.value + pair.crowded_excess);
        shifted = chain.inverse(shift.clone())?;
    }
    Err(Setback::Stalled)
}
