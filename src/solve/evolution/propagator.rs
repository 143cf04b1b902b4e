//! One vector's course through one time scale, with what makes the next time cheap to reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::{Array2, Zip, s};

use super::plateau::{Plateau, STILL};
use super::resolvent_series::{Expansion, FULL_ACCURACY, KEPT_BYTES, distance, first_octave, leak_octave, magnitude};
use super::time_scale::{Engine, History, Moved, TimeScale};
use crate::limits;
use crate::linalg::{Side, block_of};
use crate::markov::Arithmetic;
use crate::number::sum;
use crate::solve::refine::Attempt;
use crate::solve::rounding::{Rounding, units};

/// The earlier vectors that are kept, for a search that turns back.
const MARKS_BEHIND: usize = 4;
const STEPS_PER_CHECK: usize = 32;
/// Within this of its limit a vector has stopped changing.
const SETTLED: f64 = 2e-13;
/// A series that misses the time before it by more than their errors, or than this, has dropped a mode.
const SEAM: f64 = 1.5e-12;
/// A mark that has been through this many more products than a fresh start needs is not built on: their rounding adds up.
const SPARE_PRODUCTS: usize = 48;

/// What the vectors are for, which decides how right they must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be reported, and so to keep the promise.
    Report,
    /// To be held against a threshold, which matters only where they come near it.
    Search,
    /// To choose the times of a curve.
    Survey,
}

/// The error of a series that serves a survey.
const ROUGH: f64 = 1e-5;

/// Times are the time scale's own, in ticks.
pub struct Propagator<S: Arithmetic> {
    pub scale: Arc<TimeScale<S>>,
    side: Side,
    pub origin: Array2<S>,
    /// The limit of a law, if it is known. A function tends to a constant.
    limit: Option<Array2<S>>,
    /// The vector after the head start of the windows.
    head: Option<Moved<S>>,
    marks: BTreeMap<UBig, Moved<S>>,
    /// The time of a mark that is kept whatever is asked for after it.
    pub pinned: Option<UBig>,
    pub purpose: Purpose,
    /// The largest error of any vector so far.
    pub rounding: Rounding,
    /// By window; `None` where the series failed.
    expansions: BTreeMap<usize, Option<Arc<Expansion<S>>>>,
    /// By the window that each begins in. Only multigrid looks for them, since one solve is then far cheaper than a series.
    plateaus: BTreeMap<usize, Plateau<S>>,
    /// The work of the series by multigrid so far.
    iterated: f64,
    /// How many steps have been watched, and the distance from the limit then; `None` once hope is gone.
    watched: Option<(usize, f64)>,
    settled: Option<(UBig, Array2<S>)>,
}

impl<S: Arithmetic> Propagator<S> {
    pub fn new(scale: Arc<TimeScale<S>>, side: Side, origin: Vec<S>, limit: Option<Array2<S>>) -> Self {
        let watched = (scale.patience() > 0 && (side == Side::Column || limit.is_some())).then_some((0, f64::INFINITY));
        Self {
            scale,
            side,
            origin: block_of(origin),
            limit,
            head: None,
            marks: BTreeMap::new(),
            pinned: None,
            purpose: Purpose::Search,
            rounding: Rounding::default(),
            expansions: BTreeMap::new(),
            plateaus: BTreeMap::new(),
            iterated: 0.0,
            watched,
            settled: None,
        }
    }

    /// The limit, if a mild chain has reached it by `ticks`. It is stepped while that looks quicker.
    pub fn settled_by(&mut self, ticks: &UBig) -> Attempt<Option<Array2<S>>> {
        while let Some((steps, before)) = self.watched {
            let (steps, time) = (steps + STEPS_PER_CHECK, UBig::from(steps + STEPS_PER_CHECK) << self.scale.unit);
            if time > *ticks {
                break;
            }
            let vector = self.by_engine(Engine::Steps, &time)?;
            let distance = self.note_distance(&time, &vector);
            let steps_left = STEPS_PER_CHECK as f64 * (distance / SETTLED).ln() / (before / distance).ln().max(0.0);
            let is_hopeful = distance > SETTLED
                && (steps <= 4 * STEPS_PER_CHECK || steps as f64 + steps_left <= self.scale.patience() as f64);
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
        if distance <= SETTLED && self.settled.as_ref().is_none_or(|(time, _)| ticks < time) {
            log::info!("{} states have mixed after {:.3e} steps", self.scale.states(), self.scale.steps(ticks));
            self.rounding = self.rounding + units(&distance, 53);
            self.settled = Some((ticks.clone(), limit.to_owned()));
        }
        distance
    }

    pub fn at(&mut self, ticks: &UBig) -> Attempt<Array2<S>> {
        if let Some(limit) = self.settled_by(ticks)? {
            return Ok(limit);
        }
        let is_near_mark = self
            .marks
            .range(..=ticks)
            .next_back()
            .is_some_and(|(mark, _)| self.scale.steps(&(ticks - mark)) <= STEPS_PER_CHECK as f64);
        if is_near_mark && self.scale.is_large() {
            return self.by_engine(Engine::Steps, ticks);
        }
        if let Engine::Series(index) = self.scale.engine(ticks, 1)
            && let Some((vector, rounding)) = self.in_window(index, ticks)?
            && !(self.purpose == Purpose::Report && self.scale.prefers_squaring(ticks, rounding))
        {
            self.rounding = self.rounding.max(rounding);
            self.note_distance(ticks, &vector);
            return Ok(vector);
        }
        self.by_engine(self.scale.safe_engine(ticks, 1), ticks)
    }

    /// The vector at a time in window `index`, unless its series fails.
    fn in_window(&mut self, index: usize, ticks: &UBig) -> Attempt<Option<(Array2<S>, Rounding)>> {
        if !self.expansions.contains_key(&index)
            && let Some((_, plateau)) = self.plateaus.range_mut(..index).next_back()
            && let Some(level) = plateau.until(ticks.bit_len() - self.scale.unit, &self.scale.series.resolvents)?
        {
            return Ok(Some(level));
        }
        self.expand(index)?;
        Ok(self.expansions[&index].as_ref().map(|expansion| self.by_series(expansion, ticks)))
    }

    /// Makes the series for a window, and returns whether it can be used.
    pub fn expand(&mut self, index: usize) -> Attempt<bool> {
        if let Some(known) = self.expansions.get(&index) {
            return Ok(known.is_some());
        }
        let (scale, start) = (self.scale.clone(), UBig::ONE << (first_octave(index) + self.scale.unit));
        let before = if scale.series.verdict(index) == Some(true) { None } else { Some(self.at(&start)?) };
        let (head, history) = match self.head.take() {
            Some(head) => head,
            None => scale.advance(Engine::Steps, self.side, self.beginning(), &scale.head_start())?,
        };
        let (resolvents, leak) = (&scale.series.resolvents, leak_octave(index));
        let is_iterated = resolvents.iterate(leak, self.side, 1);
        if is_iterated {
            self.iterated += resolvents.work(leak, 1);
            limits::require_work(
                format_args!("following {} states through so many octaves", scale.states()),
                self.iterated,
            )?;
        }
        let tolerance = if is_iterated && self.purpose == Purpose::Survey { ROUGH } else { FULL_ACCURACY };
        let expansion =
            scale.series.expand(index, (self.side, &head), scale.wide_steps(&scale.head_start()), tolerance)?;
        self.head = Some((head, history));
        let meets_before = |expansion: &Arc<Expansion<S>>| {
            let Some(before) = &before else { return true };
            let (after, rounding) = self.by_series(expansion, &start);
            let seam = distance(self.side, &after, before);
            log::info!("the series meets the time before it within {seam:.1e}");
            seam <= (rounding + self.rounding).size::<f64>(53).min(SEAM)
        };
        let expansion = expansion.filter(meets_before);
        if let Some(expansion) = &expansion {
            self.make_room(index, expansion.bytes());
            if is_iterated && self.purpose != Purpose::Survey {
                self.look_for_plateau(index, expansion);
            }
        }
        Ok(self.expansions.entry(index).or_insert(expansion).is_some())
    }

    /// Drops the series farthest from window `index`. One stays, for a search that looks across the seam.
    fn make_room(&mut self, index: usize, bytes: usize) {
        let mut kept: Vec<usize> = self.verdicts().filter_map(|(window, is_used)| is_used.then_some(window)).collect();
        kept.sort_by_key(|window| window.abs_diff(index));
        kept.iter().skip((KEPT_BYTES / bytes).max(1)).for_each(|window| drop(self.expansions.remove(window)));
    }

    fn look_for_plateau(&mut self, index: usize, expansion: &Expansion<S>) {
        let at = |window: usize| self.by_series(expansion, &(UBig::ONE << (first_octave(window) + self.scale.unit)));
        let (first, (last, _)) = (at(index), at(index + 1));
        if distance(self.side, &first.0, &last) <= STILL {
            self.plateaus.insert(index, Plateau::new(first_octave(index), first));
        }
    }

    fn beginning(&self) -> Moved<S> {
        (self.origin.clone(), History::default())
    }

    /// Each window that was tried, and whether its series could be used.
    pub fn verdicts(&self) -> impl Iterator<Item = (usize, bool)> {
        self.expansions.iter().map(|(&index, expansion)| (index, expansion.is_some()))
    }

    /// A law with its sum put back to 1. Rounding in the rows' sums adds up over thousands of steps, or a long series.
    fn normalised(&self, vector: Array2<S>) -> Array2<S> {
        if self.side == Side::Column {
            return vector;
        }
        let scale = S::one() / sum(vector.iter().cloned());
        vector.mapv_into(|mass| mass * &scale)
    }

    fn by_series(&self, expansion: &Expansion<S>, ticks: &UBig) -> (Array2<S>, Rounding) {
        let (vector, rounding) = self.scale.series.sum(expansion, self.scale.wide_steps(ticks));
        let head = self.head.as_ref().map_or(History::default(), |(_, history)| *history);
        (self.normalised(block_of(vector)), self.scale.rounding(ticks, head.then_series(rounding)))
    }

    fn by_engine(&mut self, engine: Engine, ticks: &UBig) -> Attempt<Array2<S>> {
        self.scale.afford(ticks)?;
        let is_usable = |(_, (_, history)): &(&UBig, &Moved<S>)| {
            engine == Engine::Steps || history.products <= SPARE_PRODUCTS + ticks.count_ones()
        };
        let (elapsed, before) = match self.marks.range(..=ticks).next_back().filter(is_usable) {
            Some((mark, moved)) => (ticks - mark, moved.clone()),
            None => (ticks.clone(), self.beginning()),
        };
        let (vector, history) = self.scale.advance(engine, self.side, before, &elapsed)?;
        let vector = self.normalised(vector);
        self.rounding = self.rounding.max(self.scale.rounding(ticks, history));
        let behind = self.marks.range(..ticks).rev().skip(MARKS_BEHIND).map(|(mark, _)| mark);
        let stale: Vec<UBig> = behind.filter(|&mark| Some(mark) != self.pinned.as_ref()).cloned().collect();
        stale.iter().for_each(|mark| drop(self.marks.remove(mark)));
        self.marks.insert(ticks.clone(), (vector.clone(), history));
        Ok(vector)
    }
}
