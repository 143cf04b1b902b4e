//! One vector followed through time.

use dashu_int::UBig;
use ndarray::Array2;

use super::propagator::{Propagator, Purpose};
use super::time_scale::{TimeScale, TimeScales};
use super::timeline::Timeline;
use crate::linalg::{Side, block_of, vector_of};
use crate::markov::Arithmetic;
use crate::solve::refine::Attempt;
use crate::solve::rounding::{ENTRY, Rounding};

/// A law νP^t or a function P^t f, at any times. Times near those before are the cheapest.
pub struct Path<'a, S: Arithmetic> {
    timeline: &'a Timeline<S>,
    side: Side,
    origin: Vec<S>,
    /// One for each time scale that has been reached.
    propagators: Vec<Propagator<S>>,
}

impl<'a, S: Arithmetic> Path<'a, S> {
    fn new(timeline: &'a Timeline<S>, side: Side, origin: Vec<S>, limit: Option<&[S]>) -> Self {
        let lower = |vector: &[S]| timeline.first.lower(side, block_of(vector.to_vec()));
        let first = Propagator::new(timeline.first.clone(), side, vector_of(lower(&origin)), limit.map(lower));
        Self { timeline, side, origin, propagators: vec![first] }
    }

    /// The law that starts as `start`. Its `limit`, if known, lets a mild chain stop early.
    pub fn of_law(timeline: &'a Timeline<S>, start: Vec<S>, limit: Option<&[S]>) -> Self {
        Self::new(timeline, Side::Row, start, limit)
    }

    /// The mean of `function`, with values in [0, 1], from each start.
    pub fn of_function(timeline: &'a Timeline<S>, function: Vec<S>) -> Self {
        Self::new(timeline, Side::Column, function, None)
    }

    /// The same path, for another `purpose` than a search.
    pub fn serving(mut self, purpose: Purpose) -> Self {
        self.propagators[0].purpose = purpose;
        self
    }

    /// The time scales that have begun, and the vector on the states of the last.
    fn inner(&mut self, ticks: &UBig) -> Attempt<(TimeScales<S>, Array2<S>)> {
        let first = &self.timeline.first;
        if *ticks < first.from {
            return Ok((Vec::new(), block_of(self.origin.clone())));
        }
        if let Some(limit) = self.propagators[0].settled_by(&first.local(ticks))? {
            return Ok((vec![first.clone()], limit));
        }
        let scales = self.timeline.scales(ticks)?;
        while let Some(scale) = scales.get(self.propagators.len()) {
            let origin = scale.lower(self.side, self.propagators[self.propagators.len() - 1].origin.clone());
            let mut propagator = Propagator::new(scale.clone(), self.side, vector_of(origin), None);
            propagator.purpose = self.propagators[0].purpose;
            self.propagators.push(propagator);
        }
        let propagator = &mut self.propagators[scales.len() - 1];
        Ok((scales, propagator.at(&propagator.scale.local(ticks))?))
    }

    pub fn at(&mut self, ticks: &UBig) -> Attempt<Vec<S>> {
        let (scales, vector) = self.inner(ticks)?;
        Ok(vector_of(TimeScale::lift(&scales, self.side, vector)))
    }

    /// A law on the fewest states that tell all of it, which are the lines if the chain has those. It is not for
    /// a time before the [`beginning`](Timeline::beginning).
    pub fn compact_at(&mut self, ticks: &UBig) -> Attempt<Vec<S>> {
        let (scales, vector) = self.inner(ticks)?;
        Ok(vector_of(TimeScale::lift(&scales[1..], self.side, vector)))
    }

    /// `function` on those states, so that it has the same mean.
    pub fn compact_function(&self, function: Vec<S>) -> Vec<S> {
        vector_of(self.timeline.first.lower(Side::Column, block_of(function)))
    }

    /// Whether this vector has stopped changing by `ticks`.
    pub fn has_settled(&mut self, ticks: &UBig) -> Attempt<bool> {
        let first = &self.timeline.first;
        Ok(*ticks >= first.from && self.propagators[0].settled_by(&first.local(ticks))?.is_some())
    }

    /// The next time of [`Timeline::after`]; `None` if this vector has stopped changing.
    pub fn after(&mut self, ticks: &UBig) -> Attempt<Option<UBig>> {
        if self.has_settled(ticks)? { Ok(None) } else { Ok(self.timeline.after(ticks)?) }
    }

    /// Keeps the vector at `ticks` at hand, since later times will be reached from there.
    pub fn pin(&mut self, ticks: &UBig) {
        for propagator in self.propagators.iter_mut().filter(|propagator| propagator.scale.from <= *ticks) {
            propagator.pinned = Some(propagator.scale.local(ticks));
        }
    }

    /// The largest error of any vector so far: in ℓ1 for a law, and in each entry for a function.
    pub fn rounding(&self) -> Rounding {
        self.propagators.iter().fold(Rounding::default(), |most, propagator| most.max(propagator.rounding)) + ENTRY
    }
}
