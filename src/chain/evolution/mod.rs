//! μ^t = μ^0 P^t, at any t.
//!
//! Time is counted in whole ticks: steps, or in continuous time an interval too short to notice.
//! It is cut into [`Stage`]s. The first is the chain itself, or its chain on lines. Each later one
//! is the chain on the wells of the one before, and takes over once the rest is too fast to matter.
//! Within a stage a law is moved by sparse steps, by resolvents or by squaring.

mod ladder;
mod leg;
mod path;
mod stage;
mod wells;
mod window;

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

pub(super) use path::Path;
use stage::{Engine, Stage, Stages};

use super::transition::Transition;
use super::workspace::{Arithmetic, Problem};
use crate::error::{Error, Result};
use crate::linalg::{LANES, Side, Sparse, random_vector, zeros};
use crate::number::{Big, Exact, Real, exact_text};

/// In continuous time a step has this many more bits of ticks than the arithmetic has.
const TICK_BITS: usize = 32;
/// The most laws that are moved as one block.
const WIDEST: usize = 1024;

pub(super) struct Evolution<S: Arithmetic> {
    pub problem: Problem,
    pub whole: Transition<S>,
    first: Arc<Stage<S>>,
    /// One unit of time is 2^this ticks.
    tick_bits: i64,
}

impl<S: Arithmetic> Evolution<S> {
    pub fn new(problem: &Problem, whole: &Transition<S>) -> Result<Self> {
        let unit = if problem.facts.continuous { problem.bits() + TICK_BITS } else { 0 };
        let first = Arc::new(Stage::first(problem, whole, unit)?);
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

    /// A bound on the absolute error of what is measured on a law.
    pub fn noise(&self) -> S {
        S::one().times_power_of_two(if self.first.is_large() { 13 } else { 10 } - self.problem.bits() as i64)
    }

    /// The stages that have begun by `ticks`, first to last.
    fn stages(&self, ticks: &UBig) -> Result<Stages<S>> {
        let (mut stages, mut next) = (Vec::new(), Some(self.first.clone()));
        while let Some(stage) = next.filter(|stage| stage.from <= *ticks) {
            next = stage.successor(ticks)?;
            stages.push(stage);
        }
        Ok(stages)
    }

    /// The next time on a grid with 2^`fineness` times in each octave, which skips the octaves in
    /// which next to nothing moves. `None` if nothing will ever move again.
    pub fn after(&self, ticks: &UBig, fineness: usize) -> Result<Option<UBig>> {
        if let Some(stage) = self.stages(ticks)?.last() {
            if stage.is_frozen {
                return Ok(None);
            }
            if ticks.bit_len() + 8 <= stage.unit {
                return Ok(Some(UBig::ONE << (stage.unit - 8)));
            }
        }
        let stride = ticks.bit_len().saturating_sub(1 + fineness);
        Ok(Some(((ticks >> stride) + UBig::ONE) << stride))
    }

    /// Refuses at once a search through time on a chain that can only be stepped, and is slow.
    pub fn require_searchable(&self) -> Result<()> {
        if self.first.patience() > 0 { Ok(()) } else { self.whole.require_eliminable() }
    }

    /// Holds the resolvents at `ticks` against a random function, so that any start may use them.
    pub fn certify(&self, ticks: &UBig) -> Result<()> {
        let Some(stage) = self.stages(ticks)?.pop() else { return Ok(()) };
        if let Engine::Window(index) = stage.engine(&stage.local(ticks), 1)
            && stage.windows.verdict(index).is_none()
        {
            let mut probe = leg::Leg::new(stage.clone(), Side::Column, random_vector(stage.states(), 0), None);
            probe.expand(index)?;
            probe.verdicts().for_each(|(index, verdict)| stage.windows.record(index, verdict));
        }
        Ok(())
    }

    /// Whether the time `ticks` is reached by a series in a resolvent.
    pub fn uses_resolvent(&self, ticks: &UBig) -> Result<bool> {
        Ok(self
            .stages(ticks)?
            .last()
            .is_some_and(|stage| matches!(stage.engine(&stage.local(ticks), 1), Engine::Window(_))))
    }

    /// The work of following `starts` states to `ticks`.
    pub fn work(&self, ticks: &UBig, starts: usize) -> Result<f64> {
        let within = self.stages(ticks)?.last().map_or(0.0, |stage| stage.work(&stage.local(ticks), starts));
        Ok(within + 40.0 * (starts * self.whole.states()) as f64 * S::COST)
    }

    /// `[start][time]`: `measure` of the law from each of `starts` at each of `times`, which ascend and
    /// are close together. The laws may be off by `tolerance`. `measure` gives a number for each law of a block.
    pub fn measure_from(
        &self,
        starts: &[usize],
        times: &[UBig],
        tolerance: f64,
        measure: impl Fn(&Array2<S>) -> Vec<S> + Sync,
    ) -> Result<Vec<Vec<S>>> {
        self.certify(&times[0])?;
        let stages = self.stages(&times[0])?;
        let Some(stage) = stages.last() else {
            let measured = starts.chunks(LANES).flat_map(|starts| measure(&self.point_masses(starts, &[])));
            return Ok(measured.map(|value| vec![value; times.len()]).collect());
        };
        let measure_lanes = |mut block: Array2<S>| -> Result<Vec<Vec<S>>> {
            let mut measured = vec![Vec::new(); block.ncols()];
            for (index, ticks) in times.iter().enumerate() {
                if index > 0 {
                    block = stage.advance_once(Side::Row, block, &(ticks - &times[index - 1]), 0.0)?;
                }
                let laws = Stage::lift(&stages, Side::Row, block.clone());
                measured.iter_mut().zip(measure(&laws)).for_each(|(values, value)| values.push(value));
            }
            Ok(measured)
        };
        let follow = |starts: &[usize]| -> Result<Vec<Vec<S>>> {
            let block = stage.advance_once(
                Side::Row,
                self.point_masses(starts, &stages),
                &stage.local(&times[0]),
                tolerance,
            )?;
            let lanes = block.axis_chunks_iter(Axis(1), LANES).map(|lanes| lanes.as_standard_layout().into_owned());
            self.each(lanes.collect(), measure_lanes)
        };
        // Sparse steps are quickest on narrow blocks, and products on wide ones.
        let is_stepped = stage.engine(&stage.local(&times[0]), starts.len()) == Engine::Steps;
        self.each(starts.chunks(if is_stepped { LANES } else { WIDEST }).collect(), follow)
    }

    /// Each vector of `block` after `ticks`.
    pub fn advance(&self, side: Side, block: Array2<S>, ticks: &UBig) -> Result<Array2<S>> {
        self.certify(ticks)?;
        let stages = self.stages(ticks)?;
        let Some(last) = stages.last() else { return Ok(block) };
        let lowered = stages.iter().fold(block, |block, stage| stage.lower(side, block));
        let moved = last.advance_once(side, lowered, &last.local(ticks), 0.0)?;
        Ok(Stage::lift(&stages, side, moved))
    }

    /// The results of all `jobs` in order: on every core, unless they are too small or would hold too much.
    fn each<T: Send, U: Send>(&self, jobs: Vec<T>, run: impl Fn(T) -> Result<Vec<U>> + Send + Sync) -> Result<Vec<U>> {
        let is_parallel = self.first.is_large() && self.whole.states() <= 1 << 18;
        let results: Result<Vec<Vec<U>>> =
            if is_parallel { jobs.into_par_iter().map(run).collect() } else { jobs.into_iter().map(run).collect() };
        Ok(results?.into_iter().flatten().collect())
    }

    /// The laws with all mass on each of `starts`, on the states of the last of `stages`.
    fn point_masses(&self, starts: &[usize], stages: &[Arc<Stage<S>>]) -> Array2<S> {
        let mut entries = stages.iter().filter_map(|stage| stage.enter.as_ref());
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
