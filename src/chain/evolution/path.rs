//! One vector followed through time.

use dashu_int::UBig;
use ndarray::Array2;

use super::Evolution;
use super::leg::Leg;
use super::stage::{Stage, Stages};
use crate::chain::curve::total_variation;
use crate::chain::workspace::Arithmetic;
use crate::error::Result;
use crate::linalg::{Side, block_of, dot, vector_of};

/// A law νP^t or a function P^t f, at any times. Times near those before are the cheapest.
pub struct Path<'a, S: Arithmetic> {
    evolution: &'a Evolution<S>,
    side: Side,
    origin: Vec<S>,
    /// One for each stage that has been reached.
    legs: Vec<Leg<S>>,
    /// A function whose mean is asked for, then the same on the states of each stage.
    observed: Vec<Vec<S>>,
    /// False for the chain of a rule, and once a step hardly moves the law.
    may_go_round: bool,
}

impl<'a, S: Arithmetic> Path<'a, S> {
    fn new(evolution: &'a Evolution<S>, side: Side, origin: Vec<S>, limit: Option<&[S]>) -> Self {
        let lower = |vector: &[S]| evolution.first.lower(side, block_of(vector.to_vec()));
        let first = Leg::new(evolution.first.clone(), side, vector_of(lower(&origin)), limit.map(lower));
        let may_go_round = !evolution.problem.facts.ergodic;
        Self { evolution, side, origin, legs: vec![first], observed: Vec::new(), may_go_round }
    }

    /// The law that starts as `start`. Its `limit`, if known, lets a mild chain stop early.
    pub fn of_law(evolution: &'a Evolution<S>, start: Vec<S>, limit: Option<&[S]>) -> Self {
        Self::new(evolution, Side::Row, start, limit)
    }

    /// The mean of `function`, with values in [0, 1], from each start.
    pub fn of_function(evolution: &'a Evolution<S>, function: Vec<S>) -> Self {
        Self::new(evolution, Side::Column, function, None)
    }

    /// Sets the function whose [`mean`](Self::mean) is taken.
    pub fn observing(self, function: Vec<S>) -> Self {
        Self { observed: vec![function], ..self }
    }

    /// The stages that have begun, and the vector on the states of the last.
    fn inner(&mut self, ticks: &UBig) -> Result<(Stages<S>, Array2<S>)> {
        let first = &self.evolution.first;
        if *ticks < first.from {
            return Ok((Vec::new(), block_of(self.origin.clone())));
        }
        if let Some(limit) = self.legs[0].settled_by(&first.local(ticks))? {
            return Ok((vec![first.clone()], limit));
        }
        let stages = self.evolution.stages(ticks)?;
        while let Some(stage) = stages.get(self.legs.len()) {
            let origin = stage.lower(self.side, self.legs[self.legs.len() - 1].origin.clone());
            self.legs.push(Leg::new(stage.clone(), self.side, vector_of(origin), None));
        }
        let leg = &mut self.legs[stages.len() - 1];
        Ok((stages, leg.at(&leg.stage.local(ticks))?))
    }

    pub fn at(&mut self, ticks: &UBig) -> Result<Vec<S>> {
        let (stages, vector) = self.inner(ticks)?;
        Ok(vector_of(Stage::lift(&stages, self.side, vector)))
    }

    pub fn mean(&mut self, ticks: &UBig) -> Result<S> {
        let (stages, law) = self.inner(ticks)?;
        for (above, stage) in stages.iter().enumerate().skip(self.observed.len() - 1) {
            self.observed.push(vector_of(stage.lower(Side::Column, block_of(self.observed[above].clone()))));
        }
        Ok(dot(&vector_of(law), &self.observed[stages.len()]))
    }

    /// The next time on the grid of [`Evolution::after`]; `None` if this vector has stopped changing.
    pub fn after(&mut self, ticks: &UBig, fineness: usize) -> Result<Option<UBig>> {
        let first = &self.evolution.first;
        let has_settled = *ticks >= first.from && self.legs[0].settled_by(&first.local(ticks))?.is_some();
        if has_settled { Ok(None) } else { self.evolution.after(ticks, fineness) }
    }

    /// If the law moves too fast for a look at `now` and one at `later`, as a matrix's does while it goes round a
    /// cycle: a time up to which it moves by at most `room` in total variation. Its speed never rises.
    pub fn within_reach(&mut self, now: &UBig, later: &UBig, room: f64) -> Result<Option<UBig>> {
        let evolution = self.evolution;
        let stride = self.may_go_round.then(|| evolution.first.steps(&(later - now)));
        let Some(stride) = stride.filter(|&stride| stride > 1.0) else { return Ok(None) };
        let law = self.at(now)?;
        let next = vector_of(evolution.whole.apply(Side::Row, block_of(law.clone()).view()));
        let speed: f64 = total_variation(&law, &next).convert();
        self.may_go_round = speed > 1e-9;
        let is_too_fast = self.may_go_round && speed * stride > room.max(0.5);
        Ok(is_too_fast.then(|| now + evolution.ticks_of_steps((room / speed).max(1.0) as u64)))
    }

    /// Announces the times that will be asked for.
    pub fn prepare(&mut self, times: &[UBig]) -> Result<()> {
        if self.evolution.problem.takes_shortcuts() { Ok(()) } else { self.legs[0].prepare(times.to_vec()) }
    }
}
