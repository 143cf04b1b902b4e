//! One vector's course through one stage, with what makes the next time cheap to reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use ndarray::{Array2, Zip, s};

use super::stage::{Engine, Stage};
use super::window::{Expansion, first_octave, magnitude};
use crate::chain::workspace::Arithmetic;
use crate::error::Result;
use crate::linalg::{Side, block_of};
use crate::number::sum;

/// The earlier vectors that are kept, for a search that turns back.
const MARKS_BEHIND: usize = 4;
const STEPS_PER_CHECK: usize = 32;
/// Within this of its limit a vector has stopped changing.
const SETTLED: f64 = 2e-13;
/// How closely a window must meet the time before it. On 16,384 states rounding leaves a tenth of this.
const SEAM: f64 = 1.5e-12;

/// Times are the stage's own, in ticks.
pub(super) struct Leg<S: Arithmetic> {
    pub stage: Arc<Stage<S>>,
    side: Side,
    pub origin: Array2<S>,
    /// The limit of a law, if it is known. A function tends to a constant.
    limit: Option<Array2<S>>,
    /// The vector after the head start of the windows.
    head: Option<Array2<S>>,
    marks: BTreeMap<UBig, Array2<S>>,
    /// By window; `None` where the series failed.
    expansions: BTreeMap<usize, Option<Arc<Expansion<S>>>>,
    /// How many steps have been watched, and the distance from the limit then; `None` once hope is gone.
    watched: Option<(usize, f64)>,
    settled: Option<(UBig, Array2<S>)>,
}

impl<S: Arithmetic> Leg<S> {
    pub fn new(stage: Arc<Stage<S>>, side: Side, origin: Vec<S>, limit: Option<Array2<S>>) -> Self {
        let watched = (stage.patience() > 0 && (side == Side::Column || limit.is_some())).then_some((0, f64::INFINITY));
        Self {
            stage,
            side,
            origin: block_of(origin),
            limit,
            head: None,
            marks: BTreeMap::new(),
            expansions: BTreeMap::new(),
            watched,
            settled: None,
        }
    }

    /// The limit, if a mild chain has reached it by `ticks`. It is stepped while that looks quicker.
    pub fn settled_by(&mut self, ticks: &UBig) -> Result<Option<Array2<S>>> {
        while let Some((steps, before)) = self.watched {
            let (steps, time) = (steps + STEPS_PER_CHECK, UBig::from(steps + STEPS_PER_CHECK) << self.stage.unit);
            if time > *ticks {
                break;
            }
            let vector = self.by_engine(Engine::Steps, &time)?;
            let distance = self.note_distance(&time, &vector);
            let steps_left = STEPS_PER_CHECK as f64 * (distance / SETTLED).ln() / (before / distance).ln().max(0.0);
            let is_hopeful = distance > SETTLED
                && (steps <= 4 * STEPS_PER_CHECK || steps as f64 + steps_left <= self.stage.patience() as f64);
            self.watched = is_hopeful.then_some((steps, distance));
        }
        Ok(self.settled.as_ref().filter(|(time, _)| time <= ticks).map(|(_, limit)| limit.clone()))
    }

    /// How far `vector` is from the limit, if that is known. Once it is there, it stays.
    fn note_distance(&mut self, ticks: &UBig, vector: &Array2<S>) -> f64 {
        let first = vector.slice(s![..1, ..]);
        let constant = first.broadcast(vector.dim()).filter(|_| self.side == Side::Column);
        let Some(limit) = self.limit.as_ref().map(|limit| limit.view()).or(constant) else { return f64::INFINITY };
        let distance = magnitude(self.side, &Zip::from(vector).and(limit).map_collect(|own, end| own.clone() - end));
        if distance <= SETTLED {
            log::info!("{} states have mixed after {:.3e} steps", self.stage.states(), self.stage.steps(ticks));
            self.settled = Some((ticks.clone(), limit.to_owned()));
        }
        distance
    }

    pub fn at(&mut self, ticks: &UBig) -> Result<Array2<S>> {
        if let Some(limit) = self.settled_by(ticks)? {
            return Ok(limit);
        }
        let is_near_mark = self
            .marks
            .range(..=ticks)
            .next_back()
            .is_some_and(|(mark, _)| self.stage.steps(&(ticks - mark)) <= STEPS_PER_CHECK as f64);
        if is_near_mark && self.stage.is_large() {
            return self.by_engine(Engine::Steps, ticks);
        }
        if let Engine::Window(index) = self.stage.engine(ticks, 1)
            && self.expand(index)?
            && let Some(Some(expansion)) = self.expansions.get(&index)
        {
            let vector = self.by_series(expansion, ticks);
            self.note_distance(ticks, &vector);
            return Ok(vector);
        }
        self.by_engine(self.stage.safe_engine(ticks, 1), ticks)
    }

    /// Makes the series for a window, and returns whether it can be used.
    pub fn expand(&mut self, index: usize) -> Result<bool> {
        if let Some(known) = self.expansions.get(&index) {
            return Ok(known.is_some());
        }
        let (stage, start) = (self.stage.clone(), UBig::ONE << (first_octave(index) + self.stage.unit));
        let before = if stage.windows.verdict(index) == Some(true) { None } else { Some(self.at(&start)?) };
        let head = match self.head.take() {
            Some(head) => head,
            None => stage.advance(Engine::Steps, self.side, self.origin.clone(), &stage.head_start())?,
        };
        let meets_before = |expansion: &Arc<Expansion<S>>| {
            let after = self.by_series(expansion, &start);
            let seam = before.as_ref().map(|before| magnitude(self.side, &(after - before)));
            seam.inspect(|seam| log::info!("the series meets the time before it within {seam:.1e}"))
                .is_none_or(|seam| seam <= SEAM)
        };
        let expansion =
            stage.windows.expand(index, self.side, &head, stage.steps(&stage.head_start()))?.filter(meets_before);
        self.head = Some(head);
        Ok(self.expansions.entry(index).or_insert(expansion).is_some())
    }

    /// Each window that was tried, and whether its series could be used.
    pub fn verdicts(&self) -> impl Iterator<Item = (usize, bool)> {
        self.expansions.iter().map(|(&index, expansion)| (index, expansion.is_some()))
    }

    /// Where the ladder is too large to keep whole, reaches all of `times` in one pass.
    pub fn prepare(&mut self, mut times: Vec<UBig>) -> Result<()> {
        times.retain(|ticks| !self.stage.keeps_every_power(ticks) && self.stage.engine(ticks, 1) == Engine::Ladder);
        let vectors =
            self.stage.climb(self.side, times.iter().map(|ticks| (self.origin.clone(), ticks.clone())).collect())?;
        self.marks.extend(times.into_iter().zip(vectors));
        Ok(())
    }

    /// A law with its sum put back to 1. Rounding in the rows' sums adds up over thousands of steps, or a long series.
    fn normalised(&self, vector: Array2<S>) -> Array2<S> {
        if self.side == Side::Column {
            return vector;
        }
        let scale = S::one() / sum(vector.iter().cloned());
        vector.mapv_into(|mass| mass * &scale)
    }

    fn by_series(&self, expansion: &Expansion<S>, ticks: &UBig) -> Array2<S> {
        self.normalised(block_of(self.stage.windows.sum(expansion, self.stage.steps(ticks))))
    }

    fn by_engine(&mut self, engine: Engine, ticks: &UBig) -> Result<Array2<S>> {
        self.stage.require_worth_waiting(ticks)?;
        let (elapsed, before) = match self.marks.range(..=ticks).next_back() {
            Some((mark, vector)) => (ticks - mark, vector.clone()),
            None => (ticks.clone(), self.origin.clone()),
        };
        let vector = self.normalised(self.stage.advance(engine, self.side, before, &elapsed)?);
        while self.marks.range(..ticks).nth(MARKS_BEHIND).is_some() {
            self.marks.pop_first();
        }
        self.marks.insert(ticks.clone(), vector.clone());
        Ok(vector)
    }
}
