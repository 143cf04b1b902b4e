//! Distances from the stationary law along a grid of times, from single states.

use dashu_int::UBig;
use rayon::prelude::*;

use super::Case;
use super::formula::{larger, ln_inverse};
use crate::chain::{Chain, Options, Reversal, Start, out_rates};
use crate::error::Result;
use crate::number::{Exact, Precision, Real, Scalar, position_of_largest, position_of_least};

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
    steps: Exact,
    pub t: Real,
    /// D(μ⁰‖μ).
    pub first_entropy: Real,
    pub entropy: Real,
    pub tv: Real,
}

pub(super) struct Decay {
    pub samples: Vec<Sample>,
    /// The starts, in words.
    pub starts: String,
}

/// The whole grid, in doubles whatever the precision. [`Sample::in_full`] gives one point all its digits.
pub(super) fn measure(case: &Case) -> Result<Decay> {
    let chain = case.whole_chain().and(case.powers())?;
    let chain = match case.precision() {
        Precision::Double => chain.clone(),
        _ => chain.with_options(Options { precision: Precision::Double, ..chain.options() }),
    };
    let (times, starts) = (times(case)?, starts(case)?);
    // The first start leaves the powers or resolvents that the others need.
    let mut samples = samples_from(&chain, starts[0], &times)?;
    let others: Result<Vec<_>> = starts[1..].par_iter().map(|&start| samples_from(&chain, start, &times)).collect();
    samples.extend(others?.into_iter().flatten());
    let starts = if starts.len() == chain.states() {
        "every state".into()
    } else {
        "the heaviest state, the lightest and those that are slowest to leave".into()
    };
    Ok(Decay { samples, starts })
}

fn samples_from(chain: &Chain, start: usize, times: &[Exact]) -> Result<Vec<Sample>> {
    let first_entropy = ln_inverse(&chain.stationary()?[start]);
    let samples = chain.curve(&Start::State(start), times, None, false)?.into_iter().filter_map(|point| {
        let (t, entropy) = (chain.options().precision.real(&point.t), larger(point.relative_entropy?, Real::zero()));
        Some(Sample { start, steps: point.t, t, first_entropy: first_entropy.clone(), entropy, tv: point.tv? })
    });
    Ok(samples.collect())
}

impl Sample {
    /// The same at the precision of `case`, if that is not the grid's.
    pub fn in_full(&self, case: &Case) -> Result<Option<Self>> {
        if case.precision() == Precision::Double {
            return Ok(None);
        }
        Ok(samples_from(case.powers()?, self.start, std::slice::from_ref(&self.steps))?.pop())
    }
}

fn times(case: &Case) -> Result<Vec<Exact>> {
    let rho = case.rho(Reversal::Multiplicative)?.upper;
    let scale = if rho.is_zero() { 0 } else { (-rho.log10() * std::f64::consts::LOG2_10).round() as i64 };
    let exponents = OCTAVES.filter_map(|octave| usize::try_from(scale + octave).ok());
    Ok(exponents.map(|exponent| (UBig::ONE << exponent).into()).collect())
}

fn starts(case: &Case) -> Result<Vec<usize>> {
    let law = case.law()?;
    let mut states: Vec<usize> = (0..law.len()).collect();
    if states.len() <= ALL_STARTS {
        return Ok(states);
    }
    let leaving: Vec<f64> = out_rates(&case.moves()?).iter().map(Real::log10).collect();
    states.sort_by(|&a, &b| leaving[a].total_cmp(&leaving[b]));
    states.truncate(STICKY_STARTS);
    states.extend([position_of_largest(&law), position_of_least(&law)]);
    states.sort_unstable();
    states.dedup();
    Ok(states)
}
