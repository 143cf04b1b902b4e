//! A bound on how far a mean of μ^t can dip between two times.
//!
//! Let D_j(t) = ‖μ^t − 2μ^{t+s} + μ^{t+2s}‖₁ for s = 2^j. P contracts in ℓ1, so D_j never rises with t, and a value
//! that was measured at any earlier time still bounds it. The mean of a function with values in [0, 1] is within
//! D_j/4 of its chord at the middle of a window of 2^{j+1} ticks. Halving again and again, it is within
//! (D_0 + … + D_{k−1})/4 of its chord everywhere in a window of 2^k.

use dashu_int::UBig;

use crate::markov::Arithmetic;
use crate::number::{Scalar, Wide, sum};
use crate::solve::evolution::Path;
use crate::solve::refine::Attempt;

/// What is known of each D_j.
pub struct Curvature {
    /// A step takes 2^this ticks.
    pub step: usize,
    /// Over fewer octaves than this the law moves along a line, to within rounding.
    pub first: usize,
    bits: usize,
    /// From `first` on: the least bound on D_j that was measured, and when it last was.
    measured: Vec<Option<(Wide, UBig)>>,
}

impl Curvature {
    /// For steps of 2^`step` ticks, which come as a Poisson process if they take more than one.
    pub fn new(step: usize, bits: usize) -> Self {
        Self { step, first: step.saturating_sub(bits / 2 + 2), bits, measured: Vec::new() }
    }

    /// Each D_j below `octave`. Where nothing less was measured it is at most 4, and 4 times the one before.
    fn bounds(&self, octave: usize) -> Vec<Wide> {
        let (most, mut last) =
            (Wide::count(4), Wide::one().times_power_of_two(2 * (self.first as i64 - self.step as i64)));
        let bound = |index: usize| {
            let measured = self.measured.get(index).and_then(Option::as_ref).map_or(most, |(bound, _)| *bound);
            last = [most, measured]
                .into_iter()
                .fold(last * most, |least, bound| if bound < least { bound } else { least });
            last
        };
        (0..octave.saturating_sub(self.first)).map(bound).collect()
    }

    /// Whether over 2^`octave` ticks from `now` no mean falls more than `room` below its chord. It measures
    /// again, largest first, the bounds that are too large and out of date.
    pub fn is_within<S: Arithmetic>(
        &mut self,
        path: &mut Path<S>,
        now: &UBig,
        octave: usize,
        room: &S,
    ) -> Attempt<bool> {
        let allowed = room.convert::<Wide>() * Wide::count(4);
        self.measured.resize(self.measured.len().max(octave.saturating_sub(self.first)), None);
        loop {
            let bounds = self.bounds(octave);
            let is_fresh = |index: &usize| self.measured[*index].as_ref().is_some_and(|(_, when)| when == now);
            let (fresh, stale): (Vec<usize>, Vec<usize>) = (0..bounds.len()).partition(is_fresh);
            if sum(bounds.iter().copied()) <= allowed {
                return Ok(true);
            }
            let largest =
                stale.into_iter().reduce(|most, index| if bounds[index] > bounds[most] { index } else { most });
            let Some(index) = largest.filter(|_| sum(fresh.iter().map(|&index| bounds[index])) <= allowed) else {
                return Ok(false);
            };
            let stride = UBig::ONE << (self.first + index);
            let (first, middle) = (path.compact_at(now)?, path.compact_at(&(now + &stride))?);
            let terms = path.compact_at(&(now + (stride << 1)))?.into_iter().zip(first).zip(middle);
            let size: Wide =
                sum(terms.map(|((last, first), middle)| (last - &middle - (middle - first)).abs())).convert();
            // What is within rounding is no motion, or no window could ever be cleared next to the level.
            let size = if size > path.rounding().size(self.bits) { size } else { Wide::ZERO };
            self.measured[index] = Some((size, now.clone()));
        }
    }
}
