//! Bounds on the mixing time of a chain whose starts are too many to follow.

use super::gap::Gap;
use super::handle::Chain;
use super::passage::HittingTimes;
use crate::error::{Error, Result};
use crate::markov::Reversal;
use crate::number::{Exact, Interval, Real, Scalar, position_of_largest};
use crate::solve::answer::{Answer, ErrorBound};
use crate::solve::goal::LOOSE_PROMISE;

/// The start from which the heaviest state takes longest to reach, and that time.
pub(super) fn slowest_start(chain: &Chain) -> Result<Answer<(usize, Real)>> {
    let times = chain.solve(HittingTimes { targets: &[position_of_largest(&chain.stationary()?)] })?;
    Ok(times.map(|times| {
        let mut times: Vec<Real> = times.into_iter().map(|time| time.unwrap_or_else(Real::zero)).collect();
        let start = position_of_largest(&times);
        (start, times.swap_remove(start))
    }))
}

/// From the time at which `one_start` has mixed, up to one by which every start has. That is `latest`, if it is finite.
pub(super) fn bracket_mixing_time(
    chain: &Chain,
    distance: &Exact,
    one_start: Answer<Real>,
    latest: Real,
) -> Result<Answer<Real>> {
    let later = (!latest.is_finite()).then(|| mixed_by(chain, &Real::from_exact(distance, 53)));
    let (upper, trace) = match later {
        Some(Ok(later)) => {
            (later.value * Real::from(1.0 + LOOSE_PROMISE) + Real::one(), one_start.trace.and(later.trace))
        }
        None | Some(Err(Error::Limit(_) | Error::Undefined(_) | Error::Accuracy(_))) => (latest, one_start.trace),
        Some(Err(error)) => return Err(error),
    };
    let bracket = Interval::new(one_start.interval().lower().clone(), upper);
    Ok(Answer { error: ErrorBound::Within(bracket.with_bits(53)), trace, ..one_start })
}

/// A time by which every start is within `distance` of μ.
fn mixed_by(chain: &Chain, distance: &Real) -> Result<Answer<Real>> {
    let law = chain.stationary()?;
    // A chain that has been at the heaviest state is ever after within the mass of the others.
    let spare = distance - (Real::from(1.0 + LOOSE_PROMISE) - &law[position_of_largest(&law)]);
    if spare > distance.times_power_of_two(-4) {
        // By Markov's inequality, once or in rounds of e times the longest mean.
        let rounds = Real::from((-spare.ln().to_f64()).ceil().max(1.0));
        let in_rounds = |longest: &Real| (Real::one().exp() * longest + Real::one()) * &rounds;
        return Ok(slowest_start(chain)?.map(|(_, longest)| match (in_rounds(&longest), longest / &spare) {
            (in_rounds, at_once) if in_rounds < at_once => in_rounds,
            (_, at_once) => at_once,
        }));
    }
    // Each step shrinks χ² by the gap of PP*, and in continuous time it falls at twice the gap.
    let (reversal, pace) =
        if chain.facts().continuous { (Reversal::Additive, 2) } else { (Reversal::Multiplicative, 1) };
    let gap = chain.solve(Gap(reversal))?;
    if gap.value.is_zero() {
        return Err(Error::Undefined("no gap bounds the time".into()));
    }
    let decay = -(Real::count(4) * distance * distance * law.min()).ln() / Real::count(pace);
    Ok(gap.map(|gap| decay / gap))
}
