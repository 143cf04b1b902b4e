//! M^t as a Chebyshev series in the resolvent R = σ(σ + I − M)⁻¹: a rational approximation with one
//! repeated pole (Andersson 1981).
//!
//! R is one elimination with leak σ, and serves a window of several octaves of t. The series is
//! right for modes that decay without oscillating. A mode that oscillates slowly makes its terms
//! grow, which is checked here; one that oscillates fast is dropped without a sign, so for a chain
//! that may have such modes the caller holds each window against the time before it.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use ndarray::{Array2, Axis};
use ndarray_linalg::Norm;

use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::linalg::{EliminationOrder, Factors, Side, Sparse, add_multiple, block_of, dot, vector_of};
use crate::markov::Arithmetic;
use crate::memo::MemoMap;
use crate::number::{largest, sum};
use crate::solve::answer::Solver;
use crate::solve::rounding::{Rounding, units};

const FIRST_OCTAVE: usize = 10;
const OCTAVES: usize = 5;
const LAST_STEPS: f64 = 1e250;
/// σt at the start of a window. The series then needs about as many terms at both ends.
const DECAY_AT_START: f64 = 8.0;
const NODES: usize = 192;
const MOST_TERMS: usize = 128;
const FULL_ACCURACY: f64 = 4e-14;
/// Terms whose norms sum to more than this amplify rounding too much.
const MOST_GROWTH: f64 = 4000.0;
/// The memory for resolvents, which each search through time asks for again.
const KEPT_BYTES: f64 = 4e8;

/// `[k][j]`: T_k at the Chebyshev node j.
static COSINES: LazyLock<Vec<Vec<f64>>> = LazyLock::new(|| {
    let angle = |k: usize, node: usize| PI * (k * (2 * node + 1) % (4 * NODES)) as f64 / (2 * NODES) as f64;
    (0..MOST_TERMS).map(|k| (0..NODES).map(|node| angle(k, node).cos()).collect()).collect()
});

pub struct ResolventSeries<S> {
    step: Sparse<S>,
    is_poisson: bool,
    has_real_modes: bool,
    may_eliminate: bool,
    order: OnceLock<Option<Arc<EliminationOrder>>>,
    factors: Mutex<Vec<(usize, Arc<Factors<S>>)>>,
    verdicts: MemoMap<usize, bool>,
    /// Each window's last series. A default curve follows its start twice, first to find where it ends.
    last: MemoMap<usize, Arc<Expansion<S>>>,
}

/// T_k(2R − I) applied to one vector, for each k that a window needs.
pub struct Expansion<S> {
    window: usize,
    side: Side,
    /// The time of that vector, in steps.
    begins: f64,
    terms: Vec<Vec<S>>,
    error: SeriesError,
}

/// What was measured of a series' error while its terms were made.
#[derive(Clone, Copy)]
struct SeriesError {
    /// The sum of the terms that were left out.
    truncation: f64,
    /// The sum of the terms' norms, each of which is rounded.
    growth: f64,
    /// The most that a solve changed the mass of a law, or the value of a constant, as a part of it.
    defect: f64,
}

impl SeriesError {
    /// The error at a time when σt is `decay`. The series is e^{σt(1 − 1/R)}, so a defect of R counts σt times.
    fn at(self, decay: f64) -> Rounding {
        let defect = units(&self.defect, 53).max(2.0);
        Rounding::new(
            Solver::ResolventSeries,
            units(&self.truncation, 53) + 4.0 * self.growth + (decay + 8.0) * 2.0 * defect,
        )
    }
}

/// The first time of window `index` is 2^this steps.
pub fn first_octave(index: usize) -> usize {
    FIRST_OCTAVE + OCTAVES * index
}

fn first_steps(index: usize) -> f64 {
    2f64.powi(first_octave(index) as i32)
}

impl<S: Arithmetic> ResolventSeries<S> {
    pub fn new(step: Sparse<S>, is_poisson: bool, has_real_modes: bool, may_eliminate: bool) -> Self {
        Self {
            step,
            is_poisson,
            has_real_modes,
            may_eliminate,
            order: OnceLock::new(),
            factors: Mutex::default(),
            verdicts: MemoMap::default(),
            last: MemoMap::default(),
        }
    }

    fn order(&self) -> Option<&Arc<EliminationOrder>> {
        let fresh = || EliminationOrder::new(&self.step).ok().filter(|order| order.require_fit::<S>().is_ok());
        self.order.get_or_init(|| self.may_eliminate.then(fresh)?.map(Arc::new)).as_ref()
    }

    /// The window that serves a time of `steps`, if one does. Each includes its last time.
    pub fn index(&self, steps: f64) -> Option<usize> {
        let index = (0..).find(|&index| steps <= first_steps(index + 1))?;
        (steps > first_steps(0) && steps < LAST_STEPS && self.order().is_some()).then_some(index)
    }

    pub fn work(&self, width: usize) -> f64 {
        self.order().map_or(f64::INFINITY, |order| 60.0 * order.entries() * width.max(12) as f64 * S::COST)
    }

    /// Whether the window is right from every start, if that is known.
    pub fn verdict(&self, index: usize) -> Option<bool> {
        let recorded = self.verdicts.lock().get(&index).copied();
        recorded.or(self.has_real_modes.then_some(true))
    }

    pub fn record(&self, index: usize, verdict: bool) {
        self.verdicts.lock().insert(index, verdict);
    }

    fn factors(&self, index: usize) -> Result<Arc<Factors<S>>> {
        let kept = || self.factors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, factors)) = kept().iter().find(|(found, _)| *found == index) {
            return Ok(factors.clone());
        }
        let (order, states) = (self.order().expect("a window has an order"), self.step.rows());
        log::info!("resolvent of {states} states for times from 2^{} steps", first_octave(index));
        let room = (KEPT_BYTES / (order.entries() * S::BYTES)).max(1.0) as usize;
        let mut earlier = kept();
        // The first ones stay, as the next search begins there. The last three take turns.
        while earlier.len() >= room {
            earlier.remove(room.saturating_sub(3));
        }
        drop(earlier);
        let leak = vec![S::from_f64(DECAY_AT_START / first_steps(index)); states];
        let factors = Arc::new(Factors::new(order.clone(), &self.step, &leak, vec![true; states], None)?);
        kept().push((index, factors.clone()));
        Ok(factors)
    }

    /// The first `count` coefficients of the function that takes an eigenvalue of 2R − I to that of M^`steps`.
    fn coefficients(&self, index: usize, steps: f64, count: usize) -> Vec<f64> {
        let power = |node: usize| {
            let decay =
                DECAY_AT_START / first_steps(index) * (PI * (2 * node + 1) as f64 / (4 * NODES) as f64).tan().powi(2);
            (steps * if self.is_poisson { -decay } else { (-decay.min(0.5)).ln_1p() }).exp()
        };
        let values: Vec<f64> = (0..NODES).map(power).collect();
        let weight = |k: usize| if k == 0 { 1.0 } else { 2.0 } / NODES as f64;
        COSINES[..count].iter().enumerate().map(|(k, cosines)| weight(k) * dot(cosines, &values)).collect()
    }

    /// Passes T_k(2R − I)·`block` to `take` for k = 0, 1, …, until a series whose coefficients are at
    /// most `sizes` is within `tolerance`. `None` if it does not get there.
    fn terms(
        &self,
        index: usize,
        side: Side,
        block: &Array2<S>,
        sizes: &[f64],
        tolerance: f64,
        mut take: impl FnMut(usize, &Array2<S>),
    ) -> Result<Option<SeriesError>> {
        let (factors, leak) = (self.factors(index)?, DECAY_AT_START / first_steps(index));
        let (mut older, mut term, mut growth) = (block.mapv(|_| S::zero()), block.clone(), 0.0);
        let miss = |after: S, before: &S| (after * S::from_f64(leak) - before).abs().convert::<f64>();
        let mut defect = 0.0;
        if side == Side::Column {
            let solved = factors.solve(side, block_of(vec![S::one(); block.nrows()]).view());
            defect = largest(solved.into_iter().map(|value| miss(value, &S::one())));
        }
        for k in 0..sizes.len() - 4 {
            checkpoint()?;
            take(k, &term);
            let size = magnitude(side, &term);
            growth += size;
            if growth.is_nan() || growth > MOST_GROWTH {
                break;
            }
            if size.max(1.0) * largest(sizes[k + 1..k + 5].iter().map(|size| size.abs())) <= tolerance {
                // The terms that are left out sum to a few times the first of them.
                return Ok(Some(SeriesError { truncation: 8.0 * tolerance, growth, defect }));
            }
            let doubled = if k == 0 { 1.0 } else { 2.0 };
            let (scale, doubled) = (S::from_f64(2.0 * doubled * leak), S::from_f64(doubled));
            let mut next = factors.solve(side, term.view());
            if side == Side::Row {
                let [before, after] = [&term, &next].map(|block| sum(block.column(0).iter().cloned()));
                defect = f64::max(defect, miss(after, &before) / size.max(1.0));
            }
            ndarray::Zip::from(&mut next).and(&term).and(&older).for_each(|next, term, older| {
                *next = next.clone() * &scale - term.clone() * &doubled - older;
            });
            older = std::mem::replace(&mut term, next);
        }
        log::info!("the resolvent's series does not converge for times from 2^{} steps", first_octave(index));
        Ok(None)
    }

    /// The series for all the times of a window, from one `vector` at the time `begins`.
    pub fn expand(
        &self,
        index: usize,
        side: Side,
        vector: &Array2<S>,
        begins: f64,
    ) -> Result<Option<Arc<Expansion<S>>>> {
        let last = || self.last.lock();
        let is_same = |known: &&Arc<Expansion<S>>| {
            (known.side, known.begins) == (side, begins) && known.terms[0].iter().eq(vector)
        };
        if let Some(known) = last().get(&index).filter(is_same) {
            return Ok(Some(known.clone()));
        }
        let [early, late] =
            [index, index + 1].map(|end| self.coefficients(index, first_steps(end) - begins, MOST_TERMS));
        let sizes: Vec<f64> = early.iter().zip(late).map(|(early, late)| early.abs().max(late.abs())).collect();
        let mut terms = Vec::new();
        let error =
            self.terms(index, side, vector, &sizes, FULL_ACCURACY, |_, term| terms.push(vector_of(term.clone())))?;
        let expansion = error.map(|error| Arc::new(Expansion { window: index, side, begins, terms, error }));
        Ok(expansion.inspect(|expansion| drop(last().insert(index, expansion.clone()))))
    }

    /// The vector at the time `steps`.
    pub fn sum(&self, Expansion { window, begins, terms, error, .. }: &Expansion<S>, steps: f64) -> (Vec<S>, Rounding) {
        let mut total = vec![S::zero(); terms[0].len()];
        for (coefficient, term) in self.coefficients(*window, steps - begins, terms.len()).into_iter().zip(terms) {
            add_multiple(&mut total, &S::from_f64(coefficient), term);
        }
        (total, error.at(DECAY_AT_START * steps / first_steps(*window)))
    }

    /// A block after `steps`, within `tolerance`.
    pub fn evaluate(
        &self,
        index: usize,
        side: Side,
        block: &Array2<S>,
        steps: f64,
        tolerance: f64,
    ) -> Result<Option<(Array2<S>, Rounding)>> {
        let (coefficients, mut total) = (self.coefficients(index, steps, MOST_TERMS), block.mapv(|_| S::zero()));
        let add = |k: usize, term: &Array2<S>| {
            let coefficient = S::from_f64(coefficients[k]);
            total.zip_mut_with(term, |total, entry| *total += coefficient.clone() * entry);
        };
        let error = self.terms(index, side, block, &coefficients, (tolerance / 8.0).max(FULL_ACCURACY), add)?;
        Ok(error.map(|error| (total, error.at(DECAY_AT_START * steps / first_steps(index)))))
    }
}

/// The largest norm of a vector of `block`: ℓ1 for laws, ℓ∞ for functions. NaN stays NaN.
pub fn magnitude<S: Arithmetic>(side: Side, block: &Array2<S>) -> f64 {
    let entries = block.map(S::convert::<f64>);
    match entries.norm_l1() {
        total if total.is_nan() => total,
        _ if side == Side::Row => entries.abs().sum_axis(Axis(0)).norm_max(),
        _ => entries.norm_max(),
    }
}
