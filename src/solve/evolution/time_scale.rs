//! A stretch of time over which one chain stands for the whole.

use std::sync::{Arc, OnceLock};

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::Array2;

use super::powers::Powers;
use super::resolvent::Resolvents;
use super::resolvent_series::{ResolventSeries, leak_octave};
use super::wells::Wells;
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::linalg::{LANES, Side, Sparse, block_of, vector_of};
use crate::markov::{Arithmetic, Classes, Transition, breadth};
use crate::memo::Memo;
use crate::number::{Big, Scalar, Wide};
use crate::solve::answer::Solver;
use crate::solve::plan::{self, STEPPING_WORK};
use crate::solve::problem::Problem;
use crate::solve::refine::Attempt;
use crate::solve::rounding::{self, Rounding, units};

/// Plain steps that a resolvent's series may need before it. At large β the fast modes are far from
/// orthogonal, and make its terms grow; by this time they are gone.
const HEAD_START: u32 = 256;
/// The most moves of a step in stages that are multiplied out, for resolvents and squares.
const FORMED_MOVES: usize = 1 << 27;

/// From `from` on, P^t = enter · M^t · leave for a chain M on this time scale's states.
pub struct TimeScale<S: Arithmetic> {
    problem: Problem,
    pub from: UBig,
    pub enter: Option<Sparse<S>>,
    pub leave: Option<Sparse<S>>,
    /// One step of M. The chain on lines is one step behind, which is its `delay`.
    step: Transition<S>,
    /// M itself, unless it is in stages and too large to form. It can then only be stepped.
    matrix: Option<Sparse<S>>,
    delay: UBig,
    /// A step takes 2^`unit` ticks: exactly, or on average if steps come as a Poisson process.
    pub unit: usize,
    is_poisson: bool,
    pub is_frozen: bool,
    /// The moves of one step where nothing underflows, if they are not the problem's own.
    ranged: Option<Sparse<S::Wider>>,
    powers: Powers<S>,
    pub series: ResolventSeries<S>,
    /// The error of standing in for the whole chain.
    inherited: Rounding,
    step_rounding: OnceLock<f64>,
    breadth: OnceLock<usize>,
    patience: OnceLock<usize>,
    period: OnceLock<UBig>,
    next: Memo<Option<Arc<Self>>>,
}

/// How a vector was moved within a time scale, from which its error follows.
#[derive(Clone, Copy, Default)]
pub struct History {
    steps: f64,
    /// The products with a power, and the octaves of the highest.
    pub products: usize,
    octaves: usize,
    series: Rounding,
}

impl History {
    pub fn then_series(self, series: Rounding) -> Self {
        Self { series: self.series + series, ..self }
    }
}

/// A block of vectors, and how it was moved.
pub type Moved<S> = (Array2<S>, History);

/// First to last.
pub type TimeScales<S> = Vec<Arc<TimeScale<S>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Steps,
    /// With the index of its window.
    Series(usize),
    Powers,
}

impl<S: Arithmetic> TimeScale<S> {
    fn new(problem: &Problem, step: Transition<S>, matrix: Option<Sparse<S>>, unit: usize, is_poisson: bool) -> Self {
        let has_real_modes = problem.facts.positive_spectrum || (problem.facts.reversible && is_poisson);
        Self {
            problem: problem.clone(),
            from: UBig::ZERO,
            enter: None,
            leave: None,
            delay: UBig::ZERO,
            unit,
            is_poisson,
            is_frozen: step.states() == 1,
            ranged: None,
            powers: Powers::new(step.states(), problem.bits()),
            series: ResolventSeries::new(Resolvents::new(problem, matrix.clone()), is_poisson, has_real_modes),
            inherited: Rounding {
                units: rounding::ENTRY + problem.facts.extra_roundings as f64,
                ..Rounding::default()
            },
            step_rounding: OnceLock::new(),
            breadth: OnceLock::new(),
            step,
            matrix,
            patience: OnceLock::new(),
            period: OnceLock::new(),
            next: Memo::default(),
        }
    }

    fn of_matrix(problem: &Problem, matrix: Sparse<S>, unit: usize, is_poisson: bool) -> Self {
        Self::new(problem, Transition::of([matrix.clone()]), Some(matrix), unit, is_poisson)
    }

    pub fn first(problem: &Problem, whole: &Transition<S>, unit: usize) -> Result<Self> {
        if whole.is_staged() {
            let matrix = (problem.facts.moves <= FORMED_MOVES).then(|| whole.core()).transpose()?;
            return Ok(Self::new(problem, whole.clone(), matrix, unit, false));
        }
        let mut scale = Self::of_matrix(problem, whole.core()?, unit, problem.facts.continuous);
        scale.series.resolvents.allow_multigrid(whole);
        let [enter, leave] = &whole.factors[..] else { return Ok(scale) };
        Ok(Self { from: UBig::ONE, delay: UBig::ONE, enter: Some(enter.clone()), leave: Some(leave.clone()), ..scale })
    }

    fn matrix(&self) -> Result<&Sparse<S>> {
        self.matrix.as_ref().ok_or_else(|| {
            let moves = self.problem.facts.moves;
            Error::Limit(format!("so late a time needs all {moves} moves of a step; the limit is {FORMED_MOVES}"))
        })
    }

    pub fn states(&self) -> usize {
        self.step.states()
    }

    pub fn is_large(&self) -> bool {
        plan::iterates(self.states(), self.problem.precision)
    }

    pub fn local(&self, ticks: &UBig) -> UBig {
        ticks - &self.delay
    }

    pub fn head_start(&self) -> UBig {
        UBig::from(HEAD_START) << self.unit
    }

    /// `ticks` as a number of steps, roughly.
    pub fn steps(&self, ticks: &UBig) -> f64 {
        self.wide_steps(ticks).to_f64()
    }

    pub fn wide_steps(&self, ticks: &UBig) -> Wide {
        Wide::from_integer(ticks.as_ibig()).times_power_of_two(-(self.unit as i64))
    }

    /// Whether multigrid is the only way to late times. It then reaches them all, with no chain on the wells.
    pub fn is_iterated(&self) -> bool {
        self.series.resolvents.may_iterate() && !plan::may_eliminate(&self.problem.facts)
    }

    /// A block on the states of the time scale before, carried to this time scale's states.
    pub fn lower(&self, side: Side, block: Array2<S>) -> Array2<S> {
        if side == Side::Row { &self.enter } else { &self.leave }
            .iter()
            .fold(block, |block, map| map.apply(side, block.view()))
    }

    /// The way back: a block on the states of the last of `time scales`, carried to those of the whole chain.
    pub fn lift(scales: &[Arc<Self>], side: Side, block: Array2<S>) -> Array2<S> {
        let maps = scales.iter().rev().flat_map(|scale| if side == Side::Row { &scale.leave } else { &scale.enter });
        maps.fold(block, |block, map| map.apply(side, block.view()))
    }

    /// For how many steps it is worth stepping in the hope that the law stops changing; 0 if there is none.
    pub fn patience(&self) -> usize {
        let has_resolvents = self.matrix.is_some() && plan::may_eliminate(&self.problem.facts) || self.is_iterated();
        let patience = || plan::patience(has_resolvents, self.step_work(1), self.step.gap_at_most());
        if self.is_large() { *self.patience.get_or_init(patience) } else { 0 }
    }

    /// The units of rounding in one sparse step.
    fn step_rounding(&self) -> f64 {
        *self
            .step_rounding
            .get_or_init(|| 1.5 * self.step.factors.len() as f64 + units(&self.step.defect(), self.problem.bits()))
    }

    /// The error, in ℓ1 for a law, of a vector with this `history` at the time `ticks`.
    pub fn rounding(&self, ticks: &UBig, History { steps, products, octaves, series }: History) -> Rounding {
        let mut total = self.inherited + series;
        if steps > 0.0 {
            total = total + Rounding::new(Solver::Steps, steps * self.step_rounding());
        }
        if products > 0 {
            let units = self.powers.rounding(octaves) + products as f64 * self.powers.product_rounding();
            total = total + Rounding::new(Solver::Squaring, units);
        }
        if products == 0 && series.units == 0.0 {
            return total;
        }
        // Moves that are all off one way shift a travelling law by t of their errors, and it is √t wide.
        let moves = *self.breadth.get_or_init(|| {
            self.matrix.as_ref().filter(|_| self.is_large()).map_or(self.states(), |matrix| 2 * breadth(matrix))
        });
        total + rounding::MOVE * self.steps(ticks).sqrt().min(moves as f64)
    }

    /// The next time scale, if it could begin by `ticks`.
    pub fn successor(&self, ticks: &UBig) -> Result<Option<Arc<Self>>> {
        // The error of taking the fast states as instant is their time over t.
        let margin = self.problem.bits() + 3;
        if self.is_frozen || self.is_iterated() || ticks.bit_len() <= self.unit + margin {
            return Ok(None);
        }
        let next = self.next.get(|| {
            if !(self.is_poisson || self.forgets_parity()?) {
                return Ok(None);
            }
            plan::require_eliminable(&self.problem.facts)?;
            let rates = self.ranged.clone().map_or_else(|| self.problem.transition()?.core(), Ok)?;
            let wells = Wells::<S::Wider>::new(&self.problem, &rates)?;
            let step = Transition::<S::Wider>::uniformised(&wells.rates, 0);
            let [ranged] = &step.factors[..] else { unreachable!("a chain given by rates has one factor") };
            let unit = self.unit + step.speed.unsigned_abs() as usize;
            Ok(Some(Arc::new(Self {
                from: UBig::ONE << (self.unit + margin + wells.settling_bits),
                enter: Some(wells.enter.map(Scalar::convert)),
                leave: Some(wells.leave.map(Scalar::convert)),
                is_frozen: (0..ranged.rows()).all(|well| ranged.row(well).all(|(next, _)| next == well)),
                ranged: Some(ranged.clone()),
                inherited: self.inherited + wells.rounding,
                ..Self::of_matrix(&self.problem, ranged.map(Scalar::convert), unit, true)
            })))
        });
        next.cloned()
    }

    /// Whether from every state the chain is soon likely to pause for a step. Then nothing
    /// oscillates for long, and late times cannot tell steps from a Poisson process.
    fn forgets_parity(&self) -> Result<bool> {
        let (matrix, mut chances) = (self.matrix()?.map(S::convert::<f64>), self.step.holding());
        Ok((0..64).any(|_| {
            let later = vector_of(matrix.apply(Side::Column, block_of(chances.clone()).view()));
            chances.iter_mut().zip(later).for_each(|(chance, later)| *chance = chance.max(later));
            chances.iter().all(|&chance| chance > 1e-5)
        }))
    }

    fn step_work(&self, width: usize) -> f64 {
        let vectors = if width < LANES { width as f64 } else { width as f64 / 4.0 };
        (self.step.stored() as f64 * vectors + 200.0) * Sparse::<S>::COST
    }

    /// The engine for `width` vectors at the time `ticks`.
    pub fn engine(&self, ticks: &UBig, width: usize) -> Engine {
        let window = self.is_large().then(|| self.series.index(self.wide_steps(ticks))).flatten();
        window.map_or_else(|| self.safe_engine(ticks, width), Engine::Series)
    }

    /// The cheaper of the two engines that work for any chain.
    pub fn safe_engine(&self, ticks: &UBig, width: usize) -> Engine {
        let steps = self.steps(ticks);
        let (stepping, squaring) = (steps * self.step_work(width), self.powers.work(steps, width));
        let prefers_steps =
            || plan::prefers_steps(stepping, steps * self.step_rounding(), squaring, self.problem.precision);
        if !self.powers.fits() || self.matrix.is_none() || prefers_steps() { Engine::Steps } else { Engine::Powers }
    }

    /// Whether a series that left this `rounding` at `ticks` is given up for squaring, which is quicker than more digits.
    pub fn prefers_squaring(&self, ticks: &UBig, rounding: Rounding) -> bool {
        plan::is_near_promise(rounding.units)
            && self.powers.fits()
            && self.powers.work(self.steps(ticks), 1) <= STEPPING_WORK
    }

    pub fn work(&self, ticks: &UBig, width: usize) -> f64 {
        match self.engine(ticks, width) {
            Engine::Steps => self.steps(ticks) * self.step_work(width),
            Engine::Series(index) => self.series.resolvents.work(leak_octave(index), width),
            Engine::Powers => self.powers.work(self.steps(ticks), width),
        }
    }

    /// Refuses to take one vector to `ticks` past the budget.
    pub fn afford(&self, ticks: &UBig) -> Result<()> {
        let squaring = ticks.bit_len().saturating_sub(self.unit) as f64 * self.powers.squaring_work();
        // Steps that stand in for squarings are not worth more than those are.
        self.problem.afford(squaring.min(16.0 * self.steps(ticks) * self.step_work(1)))
    }

    /// Moves a block on by `ticks`, within `tolerance`.
    pub fn advance_once(&self, side: Side, moved: Moved<S>, ticks: &UBig, tolerance: f64) -> Attempt<Moved<S>> {
        if let Engine::Series(index) = self.engine(ticks, moved.0.ncols())
            && self.series.verdict(index) == Some(true)
        {
            for head_start in [UBig::ZERO, self.head_start()] {
                let (head, history) = self.advance(Engine::Steps, side, moved.clone(), &head_start)?;
                let steps = self.wide_steps(&(ticks - head_start));
                if let Some((block, rounding)) = self.series.evaluate(index, (side, &head), steps, tolerance)? {
                    return Ok((block, history.then_series(rounding)));
                }
            }
        }
        self.advance(self.safe_engine(ticks, moved.0.ncols()), side, moved, ticks)
    }

    /// Moves a block on by `ticks`, with one of the safe engines.
    pub fn advance(&self, engine: Engine, side: Side, (block, before): Moved<S>, ticks: &UBig) -> Attempt<Moved<S>> {
        if self.is_frozen {
            return Ok((block, before));
        }
        if engine == Engine::Steps {
            let history = History { steps: before.steps + self.steps(ticks), ..before };
            return Ok((self.take_steps(side, block, ticks)?, history));
        }
        let one_step = || {
            if !self.is_poisson {
                return Ok(self.matrix()?.to_dense());
            }
            let identity =
                Array2::from_shape_fn((self.states(), self.states()), |(from, to)| S::count(usize::from(from == to)));
            self.take_steps(Side::Column, identity, &(UBig::ONE << self.unit))
        };
        let (rest, mut steps) = ticks.clone().split_bits(self.unit);
        if !(self.is_poisson || self.problem.facts.ergodic) {
            let matrix = self.matrix()?;
            let period = || self.period.get_or_init(|| Classes::of(matrix).period());
            self.powers.shorten(&mut steps, period, &one_step)?;
        }
        let (block, before) = self.advance(Engine::Steps, side, (block, before), &rest)?;
        let (block, products) = self.powers.advance(side, block, &steps, &one_step)?;
        let (products, octaves) = (before.products + products, before.octaves.max(steps.bit_len()));
        Ok((block, History { products, octaves, ..before }))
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

    /// Uniformisation (Jensen 1953): the mean of M^k over a Poisson number k of steps.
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
