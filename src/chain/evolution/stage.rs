//! A stretch of time over which one chain stands for the whole.

use std::sync::{Arc, OnceLock};

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::Array2;

use super::ladder::Ladder;
use super::wells::Wells;
use super::window::Windows;
use crate::chain::Classes;
use crate::chain::transition::Transition;
use crate::chain::workspace::{Arithmetic, Problem, kept};
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::linalg::{LANES, Side, Sparse, block_of, vector_of};
use crate::number::{Big, Precision, Scalar, Wide};

/// Up to this size squaring is quicker than resolvents.
const LARGE: usize = 400;
/// The most work that goes into sparse steps: a few minutes.
const STEPPING_WORK: f64 = 1e13;
/// Where resolvents can take over, stepping until the law stops changing is tried for this long.
const PATIENCE: usize = 4096;
/// Plain steps that a resolvent's series may need before it. At large β the fast modes are far from
/// orthogonal, and make its terms grow; by this time they are gone.
const HEAD_START: u32 = 256;

/// From `from` on, P^t = enter · M^t · leave for a chain M on this stage's states.
pub(super) struct Stage<S: Arithmetic> {
    problem: Problem,
    pub from: UBig,
    pub enter: Option<Sparse<S>>,
    pub leave: Option<Sparse<S>>,
    /// One step of M. The chain on lines is one step behind, which is its `delay`.
    step: Transition<S>,
    delay: UBig,
    /// A step takes 2^`unit` ticks: exactly, or on average if steps come as a Poisson process.
    pub unit: usize,
    is_poisson: bool,
    pub is_frozen: bool,
    /// The moves of one step where nothing underflows, if they are not the problem's own.
    ranged: Option<Sparse<S::Wider>>,
    ladder: Ladder<S>,
    pub windows: Windows<S>,
    patience: OnceLock<usize>,
    period: OnceLock<UBig>,
    next: OnceLock<Option<Arc<Self>>>,
}

/// First to last.
pub(super) type Stages<S> = Vec<Arc<Stage<S>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Engine {
    Steps,
    Window(usize),
    Ladder,
}

impl<S: Arithmetic> Stage<S> {
    fn new(problem: &Problem, step: Sparse<S>, unit: usize, is_poisson: bool) -> Self {
        let has_real_modes = problem.facts.positive_spectrum || (problem.facts.reversible && is_poisson);
        Self {
            problem: problem.clone(),
            from: UBig::ZERO,
            enter: None,
            leave: None,
            delay: UBig::ZERO,
            unit,
            is_poisson,
            is_frozen: step.rows() == 1,
            ranged: None,
            ladder: Ladder::new(step.rows(), problem),
            windows: Windows::new(step.clone(), is_poisson, has_real_modes),
            step: Transition { factors: vec![step], speed: 0 },
            patience: OnceLock::new(),
            period: OnceLock::new(),
            next: OnceLock::new(),
        }
    }

    pub fn first(problem: &Problem, whole: &Transition<S>, unit: usize) -> Result<Self> {
        let stage = Self::new(problem, whole.core()?, unit, problem.facts.continuous);
        let [enter, leave] = &whole.factors[..] else { return Ok(stage) };
        Ok(Self { from: UBig::ONE, delay: UBig::ONE, enter: Some(enter.clone()), leave: Some(leave.clone()), ..stage })
    }

    fn matrix(&self) -> &Sparse<S> {
        &self.step.factors[0]
    }

    pub fn states(&self) -> usize {
        self.step.states()
    }

    pub fn is_large(&self) -> bool {
        self.states() > LARGE && self.problem.takes_shortcuts() && self.problem.options.precision == Precision::Double
    }

    pub fn local(&self, ticks: &UBig) -> UBig {
        ticks - &self.delay
    }

    pub fn head_start(&self) -> UBig {
        UBig::from(HEAD_START) << self.unit
    }

    /// `ticks` as a number of steps, roughly.
    pub fn steps(&self, ticks: &UBig) -> f64 {
        Wide::from_integer(ticks.as_ibig()).times_power_of_two(-(self.unit as i64)).to_f64()
    }

    /// A block on the states of the stage before, carried to this stage's states.
    pub fn lower(&self, side: Side, block: Array2<S>) -> Array2<S> {
        if side == Side::Row { &self.enter } else { &self.leave }
            .iter()
            .fold(block, |block, map| map.apply(side, block.view()))
    }

    /// The way back: a block on the states of the last of `stages`, carried to those of the whole chain.
    pub fn lift(stages: &[Arc<Self>], side: Side, block: Array2<S>) -> Array2<S> {
        let maps = stages.iter().rev().flat_map(|stage| if side == Side::Row { &stage.leave } else { &stage.enter });
        maps.fold(block, |block, map| map.apply(side, block.view()))
    }

    /// For how many steps it is worth stepping in the hope that the law stops changing; 0 if there is none.
    pub fn patience(&self) -> usize {
        *self.patience.get_or_init(|| {
            let affordable = (STEPPING_WORK / self.step_work(1)) as usize;
            let steps = if self.step.require_eliminable().is_ok() { PATIENCE } else { affordable };
            if self.is_large() && self.step.gap_at_most() * steps as f64 > 50.0 { steps } else { 0 }
        })
    }

    /// The next stage, if it could begin by `ticks`.
    pub fn successor(&self, ticks: &UBig) -> Result<Option<Arc<Self>>> {
        // The error of taking the fast states as instant is their time over t.
        let margin = self.problem.bits() + 3;
        if self.is_frozen || ticks.bit_len() <= self.unit + margin || !self.problem.takes_shortcuts() {
            return Ok(None);
        }
        let next = kept(&self.next, || {
            if !(self.is_poisson || self.forgets_parity()) {
                return Ok(None);
            }
            self.step.require_eliminable()?;
            let rates = self.ranged.clone().map_or_else(|| Transition::new(&self.problem)?.core(), Ok)?;
            let wells = Wells::<S::Wider>::new(&rates)?;
            let step = Transition::<S::Wider>::uniformised(&wells.rates, 0);
            let [ranged] = &step.factors[..] else { unreachable!("a chain given by rates has one factor") };
            let unit = self.unit + step.speed.unsigned_abs() as usize;
            Ok(Some(Arc::new(Self {
                from: UBig::ONE << (self.unit + margin + wells.settling_bits),
                enter: Some(wells.enter.map(Scalar::convert)),
                leave: Some(wells.leave.map(Scalar::convert)),
                is_frozen: (0..ranged.rows()).all(|well| ranged.row(well).all(|(next, _)| next == well)),
                ranged: Some(ranged.clone()),
                ..Self::new(&self.problem, ranged.map(Scalar::convert), unit, true)
            })))
        });
        next.cloned()
    }

    /// Whether from every state the chain is soon likely to pause for a step. Then nothing
    /// oscillates for long, and late times cannot tell steps from a Poisson process.
    fn forgets_parity(&self) -> bool {
        let (matrix, mut chances) = (self.matrix().map(S::convert::<f64>), self.step.holding());
        (0..64).any(|_| {
            let later = vector_of(matrix.apply(Side::Column, block_of(chances.clone()).view()));
            chances.iter_mut().zip(later).for_each(|(chance, later)| *chance = chance.max(later));
            chances.iter().all(|&chance| chance > 1e-5)
        })
    }

    fn step_work(&self, width: usize) -> f64 {
        let vectors = if width < LANES { width as f64 } else { width as f64 / 4.0 };
        (self.matrix().stored() as f64 * vectors + 200.0) * Sparse::<S>::COST
    }

    /// The engine for `width` vectors at the time `ticks`.
    pub fn engine(&self, ticks: &UBig, width: usize) -> Engine {
        let window = self.is_large().then(|| self.windows.index(self.steps(ticks))).flatten();
        window.map_or_else(|| self.safe_engine(ticks, width), Engine::Window)
    }

    /// The cheaper of the two engines that work for any chain.
    pub fn safe_engine(&self, ticks: &UBig, width: usize) -> Engine {
        let steps = self.steps(ticks);
        let stepping = steps * self.step_work(width) < self.ladder.work(steps, width) || !self.ladder.fits();
        if stepping && self.problem.takes_shortcuts() { Engine::Steps } else { Engine::Ladder }
    }

    pub fn work(&self, ticks: &UBig, width: usize) -> f64 {
        match self.engine(ticks, width) {
            Engine::Steps => self.steps(ticks) * self.step_work(width),
            Engine::Window(_) => self.windows.work(width),
            Engine::Ladder => self.ladder.work(self.steps(ticks), width),
        }
    }

    /// Refuses a tie for which one vector would take long to reach `ticks`.
    pub fn require_worth_waiting(&self, ticks: &UBig) -> Result<()> {
        let squaring = ticks.bit_len().saturating_sub(self.unit) as f64 * self.ladder.squaring_work();
        // Steps that stand in for squarings are not worth more than those are.
        self.problem.require_worth_waiting(squaring.min(16.0 * self.steps(ticks) * self.step_work(1)))
    }

    /// Moves a block on by `ticks`, within `tolerance`.
    pub fn advance_once(&self, side: Side, block: Array2<S>, ticks: &UBig, tolerance: f64) -> Result<Array2<S>> {
        if let Engine::Window(index) = self.engine(ticks, block.ncols())
            && self.windows.verdict(index) == Some(true)
        {
            let evaluate = |block: &Array2<S>, ticks: &UBig| {
                self.windows.evaluate(index, side, block, self.steps(ticks), tolerance)
            };
            if let Some(laws) = evaluate(&block, ticks)? {
                return Ok(laws);
            }
            let head = self.take_steps(side, block.clone(), &self.head_start())?;
            if let Some(laws) = evaluate(&head, &(ticks - self.head_start()))? {
                return Ok(laws);
            }
        }
        self.advance(self.safe_engine(ticks, block.ncols()), side, block, ticks)
    }

    /// Moves `block` on by `ticks`, with one of the safe engines.
    pub fn advance(&self, engine: Engine, side: Side, block: Array2<S>, ticks: &UBig) -> Result<Array2<S>> {
        if self.is_frozen {
            return Ok(block);
        }
        if engine == Engine::Steps {
            return self.take_steps(side, block, ticks);
        }
        Ok(self.climb(side, vec![(block, ticks.clone())])?.remove(0))
    }

    /// Moves each block on by its own ticks, in one pass up the ladder.
    pub fn climb(&self, side: Side, jobs: Vec<(Array2<S>, UBig)>) -> Result<Vec<Array2<S>>> {
        let split = |(block, ticks): (Array2<S>, UBig)| {
            let (rest, steps) = ticks.split_bits(self.unit);
            Ok((self.take_steps(side, block, &rest)?, steps))
        };
        let one_step = || {
            if !self.is_poisson {
                return Ok(self.matrix().to_dense());
            }
            let identity =
                Array2::from_shape_fn((self.states(), self.states()), |(from, to)| S::count(usize::from(from == to)));
            self.take_steps(Side::Column, identity, &(UBig::ONE << self.unit))
        };
        let mut jobs: Vec<_> = jobs.into_iter().map(split).collect::<Result<_>>()?;
        if !(self.is_poisson || self.problem.facts.ergodic) {
            let period = || self.period.get_or_init(|| Classes::of(self.matrix()).period());
            jobs.iter_mut().try_for_each(|(_, steps)| self.ladder.shorten(steps, period, &one_step))?;
        }
        self.ladder.advance(side, jobs, &one_step)
    }

    pub fn keeps_every_power(&self, ticks: &UBig) -> bool {
        self.ladder.keeps(ticks.bit_len().saturating_sub(self.unit))
    }

    fn take_steps(&self, side: Side, mut block: Array2<S>, ticks: &UBig) -> Result<Array2<S>> {
        let steps = self.steps(ticks);
        if steps > 1.0 && steps * self.step_work(block.ncols()) > STEPPING_WORK * S::COST.sqrt() {
            let states = self.states();
            return Err(Error::Limit(format!(
                "{states} states are too many to eliminate or square, and {steps:.1e} steps too many to take"
            )));
        }
        if self.is_poisson && !ticks.is_zero() {
            // In parts, since e^−mean must not underflow.
            let parts = (steps / 256.0).ceil().max(1.0) as usize;
            let bits = self.problem.bits();
            let whole = Big::from_parts(ticks.clone().into(), -(self.unit as isize), bits + 16);
            let mean: S = (whole / Big::count(parts)).with_bits(bits).convert();
            return (0..parts).try_fold(block, |block, _| self.poisson_steps(side, block, &mean));
        }
        for _ in 0..steps as usize {
            checkpoint()?;
            block = self.step.apply(side, block.view());
        }
        Ok(block)
    }

    /// Uniformisation: the mean of M^k over a Poisson number k of steps.
    fn poisson_steps(&self, side: Side, mut block: Array2<S>, mean: &S) -> Result<Array2<S>> {
        let (mut total, mut weight, mut weights) = (block.clone(), S::one(), S::one());
        for steps in 1.. {
            checkpoint()?;
            weight = weight * mean / S::count(steps);
            if weight < weights.times_power_of_two(-4 - self.problem.bits() as i64) {
                break;
            }
            block = self.step.apply(side, block.view());
            total.zip_mut_with(&block, |total, entry| *total += weight.clone() * entry);
            weights += &weight;
        }
        Ok(total.mapv_into(|entry| entry / &weights))
    }
}
