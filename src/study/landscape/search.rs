//! Searches along one parameter, for functions that are costly to evaluate.

use crate::error::{Error, Result};
use crate::interrupt;
use crate::number::{Precision, Real, Scalar, position_of_least};
use crate::spelling::option;

/// Each step keeps 0.618 of the interval, so these leave a thousandth of it.
const GOLDEN_STEPS: usize = 15;

/// A parameter, and the function's value there.
type Probe = (Real, Real);

/// The first point at which `excess` falls to 0, from its side where it is at most 0.
///
/// It is bracketed along `grid`, which may run either way. If `excess` is positive all along, the
/// search looks for a dip between the neighbours of its least value. Where `excess` lingers within rounding
/// of 0, as when that is its limit, no point is given.
pub(super) fn first_crossing(
    grid: impl IntoIterator<Item = Real>,
    excess: impl Fn(&Real) -> Result<Real>,
    precision: Precision,
) -> Result<Option<Real>> {
    let noise = Real::one().times_power_of_two(-(precision.bits() as i64) / 2);
    let lingers = || {
        Error::Undefined(format!(
            "the stationary regret lingers within {noise:.1} of ε; {} looks closer",
            option("digits")
        ))
    };
    let (mut seen, mut unclear): (Vec<Probe>, _) = (Vec::new(), 0);
    for at in grid {
        interrupt::checkpoint()?;
        let (at, value) = (precision.round(at.clone()), excess(&precision.round(at))?);
        if value < -noise.clone() {
            return seen.pop().map_or(Ok(at.clone()), |above| root(above, (at, value), excess, precision)).map(Some);
        }
        unclear += usize::from(value <= noise);
        if unclear > 1 {
            return Err(lingers());
        }
        // The first point is kept whatever its sign: callers have decided it exactly.
        if value > Real::zero() || seen.is_empty() {
            seen.push((at, value.abs()));
        }
    }
    if unclear > 0 {
        return Err(lingers());
    }
    let least = position_of_least(&seen.iter().map(|(_, value)| value).collect::<Vec<_>>());
    if least == 0 || least + 1 == seen.len() {
        return Ok(None);
    }
    let (before, after) = (&seen[least - 1].0, &seen[least + 1].0);
    let between = |part: f64| before + (after - before) * Real::from(part);
    let (part, value) = golden_minimum([0.0, 1.0], |part| excess(&between(part)))?;
    let dips = value < -noise;
    dips.then(|| root(seen[least - 1].clone(), (between(part), value), &excess, precision)).transpose()
}

/// The Illinois method: false position, which halves the value at an end that stays twice.
fn root(above: Probe, below: Probe, excess: impl Fn(&Real) -> Result<Real>, precision: Precision) -> Result<Real> {
    let bits = if precision == Precision::Double { 44 } else { precision.bits() as i64 - 48 };
    let (mut ends, mut last_moved) = ([above, below], None);
    loop {
        interrupt::checkpoint()?;
        let [(from, high), (to, low)] = &ends;
        let at = from + (to - from) * high / (high - low);
        if (to - from).abs() <= to.abs().times_power_of_two(-bits) || low.is_zero() {
            return Ok(to.clone());
        }
        let at = if at == *from || at == *to { (from + to).times_power_of_two(-1) } else { at };
        let value = excess(&at)?;
        let side = usize::from(value <= Real::zero());
        ends[side] = (at, value);
        if last_moved.replace(side) == Some(side) {
            ends[1 - side].1 = ends[1 - side].1.times_power_of_two(-1);
        }
    }
}

/// Golden-section search: where `function` is least within the interval, and its value there.
pub(super) fn golden_minimum<T: PartialOrd>(
    [mut low, mut high]: [f64; 2],
    mut function: impl FnMut(f64) -> Result<T>,
) -> Result<(f64, T)> {
    let mut at = low + (high - low) / std::f64::consts::GOLDEN_RATIO;
    let mut least = function(at)?;
    for _ in 0..GOLDEN_STEPS {
        interrupt::checkpoint()?;
        let mirrored = low + high - at;
        let value = function(mirrored)?;
        let worse = if value < least {
            least = value;
            std::mem::replace(&mut at, mirrored)
        } else {
            mirrored
        };
        *(if worse < at { &mut low } else { &mut high }) = worse;
    }
    Ok((at, least))
}
