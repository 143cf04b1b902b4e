//! Distances from the stationary law along a grid of times, from single states.

use dashu_int::UBig;
use rayon::prelude::*;

use super::symbols::RHO;
use crate::chain::{Answer, Chain, Goal, Point, Start, out_rates, question};
use crate::error::Result;
use crate::number::{Exact, Interval, Precision, Real, Scalar, position_of_largest, position_of_least};
use crate::quantity::{Meter, law, moves};

/// A chain with at most this many states is started from each of them.
const ALL_STARTS: usize = 16;
/// How many of the states that are slowest to leave a larger chain is started from.
const STICKY_STARTS: usize = 4;
/// The times are the powers of two at which ρt is about 2^k, for these k. Earlier, the bounds have
/// not moved by more than the error; later, they are below it.
const OCTAVES: std::ops::RangeInclusive<i64> = -4..=5;

/// The chain at one time, started from one state.
pub(super) struct Sample {
    start: usize,
    /// The place of its time on the grid.
    pub time: usize,
    /// D(μ⁰‖μ).
    pub first_entropy: Interval,
    pub entropy: Interval,
    pub tv: Interval,
}

pub(super) struct Decay {
    pub times: Vec<Exact>,
    pub samples: Vec<Sample>,
    /// The starts, in words.
    pub starts: &'static str,
}

impl Decay {
    /// The whole grid, in doubles whatever the precision. [`Self::in_full`] gives one sample all its digits.
    pub fn on(meter: &Meter<'_>) -> Result<std::sync::Arc<Answer<Self>>> {
        let rough = meter.with_goal(Goal { precision: Precision::Double, ..meter.goal() });
        let decay = rough.keep(|| Self::measure(&Meter::new(&rough, meter.known())))?;
        meter.rest_on(&decay);
        Ok(decay)
    }

    fn measure(meter: &Meter<'_>) -> Result<Answer<Self>> {
        let (chain, times, starts) = (meter.powers(meter.full()?)?, times(meter)?, starts(meter)?);
        // The first start leaves the powers or resolvents that the others need.
        let mut curves = vec![curve(&chain, starts[0], &times)?];
        curves.extend(starts[1..].par_iter().map(|&start| curve(&chain, start, &times)).collect::<Result<Vec<_>>>()?);
        let samples = starts.iter().zip(curves).map(|(&start, curve)| samples(meter, start, curve));
        let samples = samples.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let starts = match starts.len() == chain.states() {
            true => "every state",
            false => "the heaviest state, the lightest and those that are slowest to leave",
        };
        Ok(meter.ground().map(|()| Self { times, samples, starts }))
    }

    /// A `sample` at the precision of `meter`.
    pub fn in_full(&self, meter: &Meter<'_>, sample: &Sample) -> Result<Option<Sample>> {
        let curve = curve(&meter.powers(meter.full()?)?, sample.start, &self.times[sample.time..=sample.time])?;
        Ok(samples(meter, sample.start, curve)?.pop().map(|full| Sample { time: sample.time, ..full }))
    }
}

fn curve(chain: &Chain, start: usize, times: &[Exact]) -> Result<Answer<Vec<Point>>> {
    chain.solve(question::Curve { start: &Start::State(start), times, objective: None, keep_laws: false })
}

fn samples(meter: &Meter<'_>, start: usize, curve: Answer<Vec<Point>>) -> Result<Vec<Sample>> {
    meter.rest_on(&curve);
    let (law, error) = law(meter, meter.full()?)?;
    let zero = Interval::from(0);
    let first_entropy = (-(Interval::point(law[start].clone()) * meter.spread(&error)).ln()).max(&zero);
    let sample = |(time, Point { relative_entropy, tv, errors, .. })| {
        let entropy = Interval::around(&relative_entropy?, &errors.relative_entropy).max(&zero);
        let tv = Interval::around(&tv?, &errors.tv).max(&zero);
        Some(Sample { start, time, first_entropy: first_entropy.clone(), entropy, tv })
    };
    Ok(curve.value.into_iter().enumerate().filter_map(sample).collect())
}

fn times(meter: &Meter<'_>) -> Result<Vec<Exact>> {
    let rho = meter.get(&RHO)?.upper().clone();
    let scale = if rho.is_zero() { 0 } else { (-rho.log10() * std::f64::consts::LOG2_10).round() as i64 };
    let exponents = OCTAVES.filter_map(|octave| usize::try_from(scale + octave).ok());
    Ok(exponents.map(|exponent| (UBig::ONE << exponent).into()).collect())
}

fn starts(meter: &Meter<'_>) -> Result<Vec<usize>> {
    let (law, _) = law(meter, meter.full()?)?;
    let mut states: Vec<usize> = (0..law.len()).collect();
    if states.len() <= ALL_STARTS {
        return Ok(states);
    }
    let leaving: Vec<f64> = out_rates(&moves(meter)?.0).iter().map(Real::log10).collect();
    states.sort_by(|&a, &b| leaving[a].total_cmp(&leaving[b]));
    states.truncate(STICKY_STARTS);
    states.extend([position_of_largest(&law), position_of_least(&law)]);
    states.sort_unstable();
    states.dedup();
    Ok(states)
}
