//! The resolvent R = σ(σ + I − M)⁻¹ of a time scale's chain M, by elimination or by multigrid.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ndarray::{Array1, Array2};

use crate::linalg::{EliminationOrder, Factors, Side, Sparse, zeros};
use crate::markov::{Arithmetic, Transition};
use crate::number::{Scalar, Wide};
use crate::solve::multigrid::{self, Recycled};
use crate::solve::plan;
use crate::solve::problem::Problem;
use crate::solve::refine::{Attempt, Setback};

/// The factors of a leak below 2^−this could underflow.
const LAST_OCTAVE: usize = 825;
/// The memory for factors, which each search through time asks for again.
const KEPT_BYTES: f64 = 4e8;

/// Makes R for each leak σ = 2^−octave.
pub struct Resolvents<S> {
    /// M, unless it is too large to form.
    step: Option<Sparse<S>>,
    problem: Problem,
    order: OnceLock<Option<Arc<EliminationOrder>>>,
    factors: Mutex<Vec<(usize, Arc<Factors<S>>)>>,
    /// The chain that M is, or is the chain on lines of, if multigrid may be tried on it.
    whole: Option<Transition<S>>,
    has_stalled: AtomicBool,
}

/// R for one leak.
pub enum Resolvent<S> {
    Eliminated(Arc<Factors<S>>, S),
    Iterated(Box<Iteration<S>>),
}

/// R by multigrid, which moves laws but not functions.
pub struct Iteration<S> {
    resolvent: multigrid::Resolvent,
    /// What the solves so far have found, for each vector of the block.
    recycled: Vec<Recycled>,
    /// The whole chain is UV, where M is VU. Empty if M is the whole chain.
    factors: Vec<Sparse<S>>,
    leak: S,
}

impl<S: Arithmetic> Resolvents<S> {
    pub fn new(problem: &Problem, step: Option<Sparse<S>>) -> Self {
        let (order, factors, has_stalled) = Default::default();
        Self { step, problem: problem.clone(), order, factors, whole: None, has_stalled }
    }

    /// Says that M is the `whole` chain, or its chain on lines.
    pub fn allow_multigrid(&mut self, whole: &Transition<S>) {
        self.whole = plan::has_multigrid_resolvents(&self.problem.facts, self.problem.precision).then(|| whole.clone());
    }

    fn order(&self) -> Option<&Arc<EliminationOrder>> {
        let fresh = || EliminationOrder::new(self.step.as_ref()?).ok().filter(|order| order.require_fit::<S>().is_ok());
        self.order.get_or_init(|| plan::may_eliminate(&self.problem.facts).then(fresh)?.map(Arc::new)).as_ref()
    }

    fn order_for(&self, octave: usize) -> Option<&Arc<EliminationOrder>> {
        (octave <= LAST_OCTAVE).then(|| self.order())?
    }

    pub fn may_iterate(&self) -> bool {
        self.whole.is_some() && !self.has_stalled.load(Ordering::Relaxed)
    }

    pub fn exist(&self, octave: usize) -> bool {
        self.may_iterate() || self.order_for(octave).is_some()
    }

    /// The work of a series for `width` vectors: by elimination, and by multigrid.
    fn works(&self, octave: usize, width: usize) -> [f64; 2] {
        let by_elimination = |order: &Arc<EliminationOrder>| {
            order.work::<S>() + plan::eliminated_series_work(order.entries(), width) * S::COST
        };
        let by_multigrid = self.may_iterate().then(|| plan::multigrid_series_work(self.problem.facts.moves, width));
        [self.order_for(octave).map(by_elimination), by_multigrid].map(|work| work.unwrap_or(f64::INFINITY))
    }

    pub fn work(&self, octave: usize, width: usize) -> f64 {
        let [by_elimination, by_multigrid] = self.works(octave, width);
        by_elimination.min(by_multigrid)
    }

    /// Whether multigrid is the quicker for `width` vectors.
    pub fn iterate(&self, octave: usize, side: Side, width: usize) -> bool {
        let [by_elimination, by_multigrid] = self.works(octave, width);
        side == Side::Row && by_multigrid < by_elimination
    }

    /// Leaves multigrid for good if elimination can take over, and returns whether it can.
    pub fn stop_iterating(&self, octave: usize) -> bool {
        self.order_for(octave).inspect(|_| self.has_stalled.store(true, Ordering::Relaxed)).is_some()
    }

    /// R for blocks of `width` vectors.
    pub fn at(&self, octave: usize, side: Side, width: usize) -> Attempt<Resolvent<S>> {
        let leak = S::one().times_power_of_two(-(octave as i64));
        let Some(whole) = self.whole.as_ref().filter(|_| self.iterate(octave, side, width)) else {
            return Ok(Resolvent::Eliminated(self.factors(octave, &leak)?, leak));
        };
        log::info!("resolvent of {} states by multigrid, with a leak of 2^-{octave}", whole.states());
        let resolvent =
            self.problem.multigrid.resolvent(Wide::one().times_power_of_two(whole.speed - octave as i64))?;
        let recycled = (0..width).map(|_| Recycled::default()).collect();
        let factors = if whole.factors.len() > 1 { whole.factors.clone() } else { Vec::new() };
        Ok(Resolvent::Iterated(Box::new(Iteration { resolvent, recycled, factors, leak })))
    }

    fn factors(&self, octave: usize, leak: &S) -> Attempt<Arc<Factors<S>>> {
        let kept = || self.factors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, factors)) = kept().iter().find(|(found, _)| *found == octave) {
            return Ok(factors.clone());
        }
        plan::require_eliminable(&self.problem.facts)?;
        let (order, step) = self.order_for(octave).zip(self.step.as_ref()).ok_or(Setback::Stalled)?;
        let states = step.rows();
        log::info!("resolvent of {states} states by elimination, with a leak of 2^-{octave}");
        let (room, mut earlier) = ((KEPT_BYTES / (order.entries() * S::BYTES)).max(1.0) as usize, kept());
        // The first ones stay, as the next search begins there. The last three take turns.
        while earlier.len() >= room {
            earlier.remove(room.saturating_sub(3));
        }
        drop(earlier);
        let factors =
            Arc::new(Factors::new(order.clone(), step, &vec![leak.clone(); states], vec![true; states], None)?);
        kept().push((octave, factors.clone()));
        Ok(factors)
    }
}

impl<S: Arithmetic> Resolvent<S> {
    /// R applied to each vector of `block`, and how far an iteration that aims at `tolerance` may have left one off.
    pub fn apply(&mut self, side: Side, block: &Array2<S>, tolerance: f64) -> Attempt<(Array2<S>, f64)> {
        match self {
            Self::Eliminated(factors, leak) => {
                Ok((factors.solve(side, block.view()).mapv_into(|entry| entry * &*leak), 0.0))
            }
            Self::Iterated(iteration) => iteration.apply(block, tolerance),
        }
    }
}

impl<S: Arithmetic> Iteration<S> {
    /// On lines, R is (σI + VR'U)/(1 + σ), where R' is the resolvent of the whole chain.
    fn apply(&mut self, block: &Array2<S>, tolerance: f64) -> Attempt<(Array2<S>, f64)> {
        let [draw_line, draw_state] = &self.factors.clone()[..] else { return self.on_states(block, tolerance) };
        let (moved, miss) = self.on_states(&draw_state.apply(Side::Row, block.view()), tolerance)?;
        let (mut moved, total) = (draw_line.apply(Side::Row, moved.view()), S::one() + &self.leak);
        moved.zip_mut_with(block, |moved, stayed| *moved = (self.leak.clone() * stayed + &*moved) / &total);
        Ok((moved, miss + 4.0 * f64::EPSILON))
    }

    fn on_states(&mut self, block: &Array2<S>, tolerance: f64) -> Attempt<(Array2<S>, f64)> {
        let (mut images, mut worst) = (zeros(block.nrows(), block.ncols()), 0.0);
        for ((law, mut image), recycled) in
            block.columns().into_iter().zip(images.columns_mut()).zip(&mut self.recycled)
        {
            let law: Vec<f64> = law.iter().map(S::convert).collect();
            let (found, miss) = self.resolvent.apply(&law, tolerance, recycled)?;
            image.assign(&found.into_iter().map(S::from_f64).collect::<Array1<S>>());
            worst = miss.max(worst);
        }
        Ok((images, worst))
    }
}
