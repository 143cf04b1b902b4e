//! The time scales of a chain, and blocks of laws moved through them.

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::propagator::Propagator;
use super::time_scale::{Engine, History, Moved, TimeScale, TimeScales};
use crate::error::{Error, Result};
use crate::linalg::{LANES, Side, Sparse, random_vector, zeros};
use crate::markov::{Arithmetic, Transition};
use crate::number::{Big, Exact, Real, exact_text};
use crate::solve::plan;
use crate::solve::problem::Problem;
use crate::solve::refine::Attempt;
use crate::solve::rounding::Rounding;

/// In continuous time a step has this many more bits of ticks than the arithmetic has.
const TICK_BITS: usize = 32;
/// The most laws that are moved as one block.
const WIDEST: usize = 1024;

pub struct Timeline<S: Arithmetic> {
    pub problem: Problem,
    pub whole: Transition<S>,
    pub(super) first: Arc<TimeScale<S>>,
    /// One unit of time is 2^this ticks.
    tick_bits: i64,
}

impl<S: Arithmetic> Timeline<S> {
    pub fn new(problem: &Problem, whole: &Transition<S>) -> Result<Self> {
        let unit = if problem.facts.continuous { problem.bits() + TICK_BITS } else { 0 };
        let first = Arc::new(TimeScale::first(problem, whole, unit)?);
        Ok(Self { problem: problem.clone(), whole: whole.clone(), first, tick_bits: unit as i64 + whole.speed })
    }

    pub fn ticks(&self, time: &Exact) -> Result<UBig> {
        let ticks = time * self.ticks_per_unit();
        let whole = UBig::try_from(ticks.floor()).ok().filter(|_| ticks.is_int() || self.problem.facts.continuous);
        let need = if *time < Exact::ZERO { "cannot be negative" } else { "must be a whole number of steps" };
        whole.ok_or_else(|| Error::Input(format!("the time {} {need}", exact_text(time))))
    }

    pub fn exact_time(&self, ticks: UBig) -> Exact {
        Exact::from(ticks) / self.ticks_per_unit()
    }

    pub fn time(&self, ticks: UBig) -> Real {
        Big::from_parts(ticks.into(), -self.tick_bits as isize, self.problem.bits() + TICK_BITS).into()
    }

    fn ticks_per_unit(&self) -> Exact {
        let power = Exact::from(UBig::ONE << self.tick_bits.unsigned_abs() as usize);
        if self.tick_bits >= 0 { power } else { Exact::ONE / power }
    }

    /// The ticks in a number of `steps` of the whole chain.
    pub fn ticks_of_steps(&self, steps: u64) -> UBig {
        UBig::from(steps) << self.first.unit
    }

    /// The time scales that have begun by `ticks`, first to last.
    pub(super) fn scales(&self, ticks: &UBig) -> Result<TimeScales<S>> {
        let (mut scales, mut next) = (Vec::new(), Some(self.first.clone()));
        while let Some(scale) = next.filter(|scale| scale.from <= *ticks) {
            next = scale.successor(ticks)?;
            scales.push(scale);
        }
        Ok(scales)
    }

    /// The next power of two, past the octaves in which next to nothing moves. `None` if nothing will ever move again.
    pub fn after(&self, ticks: &UBig) -> Result<Option<UBig>> {
        let octave = self.step_octave(ticks)?.map(|step| ticks.bit_len().max(step.saturating_sub(8)));
        Ok(octave.map(|octave| UBig::ONE << octave))
    }

    /// At the time `ticks`, a step of what still moves takes 2^this ticks. `None` if nothing does.
    pub fn step_octave(&self, ticks: &UBig) -> Result<Option<usize>> {
        Ok(self.scales(ticks)?.last().map_or(Some(0), |scale| (!scale.is_frozen).then_some(scale.unit)))
    }

    /// The time from which the first time scale holds: 1 for a chain on lines, else 0.
    pub fn beginning(&self) -> &UBig {
        &self.first.from
    }

    /// Refuses at once a search through time if a vector of this `side` can only be stepped, and the chain is slow.
    pub fn require_searchable(&self, side: Side) -> Result<()> {
        let is_reached = self.first.patience() > 0 || side == Side::Row && self.first.is_iterated();
        if is_reached { Ok(()) } else { plan::require_eliminable(&self.problem.facts) }
    }

    /// Whether each window of time takes its own series by multigrid, so that a search should not visit them all.
    pub fn has_dear_windows(&self) -> bool {
        self.first.patience() == 0 && self.first.series.resolvents.may_iterate()
    }

    /// Holds the resolvents at `ticks` against a random function, so that any start may use them.
    pub fn vet_series(&self, ticks: &UBig) -> Attempt<()> {
        let Some(scale) = self.scales(ticks)?.pop() else { return Ok(()) };
        if let Engine::Series(index) = scale.engine(&scale.local(ticks), 1)
            && scale.series.verdict(index).is_none()
        {
            let mut probe = Propagator::new(scale.clone(), Side::Column, random_vector(scale.states(), 0), None);
            probe.expand(index)?;
            probe.verdicts().for_each(|(index, verdict)| scale.series.record(index, verdict));
        }
        Ok(())
    }

    /// Whether the time `ticks` is reached by a series in a resolvent.
    pub fn uses_resolvent(&self, ticks: &UBig) -> Result<bool> {
        Ok(self
            .scales(ticks)?
            .last()
            .is_some_and(|scale| matches!(scale.engine(&scale.local(ticks), 1), Engine::Series(_))))
    }

    /// The work of following `starts` states to `ticks`.
    pub fn work(&self, ticks: &UBig, starts: usize) -> Result<f64> {
        let within = self.scales(ticks)?.last().map_or(0.0, |scale| scale.work(&scale.local(ticks), starts));
        Ok(within + 40.0 * (starts * self.whole.states()) as f64 * S::COST)
    }

    /// `[start][time]`: `measure` of the law from each of `starts` at each of `times`, which ascend and
    /// are close together, raised by the error of that law. The laws may be off by `tolerance`. `measure` gives
    /// a number for each law of a block, and changes by no more than the law does in ℓ1.
    pub fn measure_from(
        &self,
        starts: &[usize],
        times: &[UBig],
        tolerance: f64,
        measure: impl Fn(&Array2<S>) -> Vec<S> + Sync,
    ) -> Attempt<Vec<Vec<S>>> {
        self.vet_series(&times[0])?;
        let scales = self.scales(&times[0])?;
        let Some(scale) = scales.last() else {
            let measured = starts.chunks(LANES).flat_map(|starts| measure(&self.point_masses(starts, &[])));
            return Ok(measured.map(|value| vec![value; times.len()]).collect());
        };
        let measure_lanes = |mut moved: Moved<S>| -> Attempt<Vec<Vec<S>>> {
            let mut measured = vec![Vec::new(); moved.0.ncols()];
            for (index, ticks) in times.iter().enumerate() {
                if index > 0 {
                    moved = scale.advance_once(Side::Row, moved, &(ticks - &times[index - 1]), 0.0)?;
                }
                let laws = TimeScale::lift(&scales, Side::Row, moved.0.clone());
                let error: S = scale.rounding(ticks, moved.1).size(self.problem.bits());
                measured.iter_mut().zip(measure(&laws)).for_each(|(values, value)| values.push(value + &error));
            }
            Ok(measured)
        };
        let follow = |starts: &[usize]| -> Attempt<Vec<Vec<S>>> {
            let masses = (self.point_masses(starts, &scales), History::default());
            let (block, history) = scale.advance_once(Side::Row, masses, &scale.local(&times[0]), tolerance)?;
            let lanes = block.axis_chunks_iter(Axis(1), LANES).map(|lanes| lanes.as_standard_layout().into_owned());
            self.each(lanes.map(|lanes| (lanes, history)).collect(), measure_lanes)
        };
        // Sparse steps are quickest on narrow blocks, and products on wide ones.
        let is_stepped = scale.engine(&scale.local(&times[0]), starts.len()) == Engine::Steps;
        self.each(starts.chunks(if is_stepped { LANES } else { WIDEST }).collect(), follow)
    }

    /// Each vector of `block` after `ticks`, and their error.
    pub fn advance(&self, side: Side, block: Array2<S>, ticks: &UBig) -> Attempt<(Array2<S>, Rounding)> {
        self.vet_series(ticks)?;
        let scales = self.scales(ticks)?;
        let Some(last) = scales.last() else { return Ok((block, Rounding::default())) };
        let lowered = scales.iter().fold(block, |block, scale| scale.lower(side, block));
        let (moved, history) = last.advance_once(side, (lowered, History::default()), &last.local(ticks), 0.0)?;
        Ok((TimeScale::lift(&scales, side, moved), last.rounding(ticks, history)))
    }

    /// The results of all `jobs` in order: on every core, unless they are too small or would hold too much.
    fn each<T: Send, U: Send>(
        &self,
        jobs: Vec<T>,
        run: impl Fn(T) -> Attempt<Vec<U>> + Send + Sync,
    ) -> Attempt<Vec<U>> {
        let is_parallel = self.first.is_large() && self.whole.states() <= 1 << 18;
        let results: Attempt<Vec<Vec<U>>> =
            if is_parallel { jobs.into_par_iter().map(run).collect() } else { jobs.into_iter().map(run).collect() };
        Ok(results?.into_iter().flatten().collect())
    }

    /// The laws with all mass on each of `starts`, on the states of the last of `time scales`.
    fn point_masses(&self, starts: &[usize], scales: &[Arc<TimeScale<S>>]) -> Array2<S> {
        let mut entries = scales.iter().filter_map(|scale| scale.enter.as_ref());
        let first = entries.next();
        let mut block = zeros(first.map_or(self.whole.states(), Sparse::width), starts.len());
        for (index, &start) in starts.iter().enumerate() {
            match first {
                Some(first) => first.row(start).for_each(|(state, mass)| block[(state, index)] = mass.clone()),
                None => block[(start, index)] = S::one(),
            }
        }
        entries.fold(block, |block, enter| enter.apply(Side::Row, block.view()))
    }
}
