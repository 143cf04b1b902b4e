//! M^t as a Chebyshev series in the resolvent R = σ(σ + I − M)⁻¹.
//!
//! R is one elimination with leak σ, and serves a window of several octaves of t. The series is
//! right for modes that decay without oscillating. A mode that oscillates slowly makes its terms
//! grow, which is checked here; one that oscillates fast is dropped without a sign, so for a chain
//! that may have such modes the caller holds each window against the time before it.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use ndarray::{Array2, Axis};
use ndarray_linalg::Norm;

use crate::chain::workspace::Arithmetic;
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::linalg::{Factors, Plan, Side, Sparse, add_multiple, dot, vector_of};
use crate::number::largest;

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

pub(super) struct Windows<S> {
    step: Sparse<S>,
    is_poisson: bool,
    has_real_modes: bool,
    plan: OnceLock<Option<Arc<Plan>>>,
    factors: Mutex<Vec<(usize, Arc<Factors<S>>)>>,
    verdicts: Mutex<BTreeMap<usize, bool>>,
    /// Each window's last series. A default curve follows its start twice, first to find where it ends.
    last: Mutex<BTreeMap<usize, Arc<Expansion<S>>>>,
}

/// T_k(2R − I) applied to one vector, for each k that a window needs.
pub(super) struct Expansion<S> {
    window: usize,
    side: Side,
    /// The time of that vector, in steps.
    begins: f64,
    terms: Vec<Vec<S>>,
}

/// The first time of window `index` is 2^this steps.
pub(super) fn first_octave(index: usize) -> usize {
    FIRST_OCTAVE + OCTAVES * index
}

fn first_steps(index: usize) -> f64 {
    2f64.powi(first_octave(index) as i32)
}

impl<S: Arithmetic> Windows<S> {
    pub fn new(step: Sparse<S>, is_poisson: bool, has_real_modes: bool) -> Self {
        Self {
            step,
            is_poisson,
            has_real_modes,
            plan: OnceLock::new(),
            factors: Mutex::default(),
            verdicts: Mutex::default(),
            last: Mutex::default(),
        }
    }

    fn plan(&self) -> Option<&Arc<Plan>> {
        let order =
            || Plan::is_worth_trying(self.step.rows(), self.step.stored()).then(|| Plan::new(&self.step).ok())?;
        self.plan.get_or_init(|| order().filter(|plan| plan.require_fit::<S>().is_ok()).map(Arc::new)).as_ref()
    }

    /// The window that serves a time of `steps`, if one does. Each includes its last time.
    pub fn index(&self, steps: f64) -> Option<usize> {
        let index = (0..).find(|&index| steps <= first_steps(index + 1))?;
        (steps > first_steps(0) && steps < LAST_STEPS && self.plan().is_some()).then_some(index)
    }

    pub fn work(&self, width: usize) -> f64 {
        self.plan().map_or(f64::INFINITY, |plan| 60.0 * plan.entries() * width.max(12) as f64 * S::COST)
    }

    /// Whether the window is right from every start, if that is known.
    pub fn verdict(&self, index: usize) -> Option<bool> {
        let recorded = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner).get(&index).copied();
        recorded.or(self.has_real_modes.then_some(true))
    }

    pub fn record(&self, index: usize, verdict: bool) {
        self.verdicts.lock().unwrap_or_else(PoisonError::into_inner).insert(index, verdict);
    }

    fn factors(&self, index: usize) -> Result<Arc<Factors<S>>> {
        let kept = || self.factors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, factors)) = kept().iter().find(|(found, _)| *found == index) {
            return Ok(factors.clone());
        }
        let (plan, states) = (self.plan().expect("a window has a plan"), self.step.rows());
        log::info!("resolvent of {states} states for times from 2^{} steps", first_octave(index));
        let room = (KEPT_BYTES / (plan.entries() * S::BYTES)).max(1.0) as usize;
        let mut earlier = kept();
        // The first ones stay, as the next search begins there. The last three take turns.
        while earlier.len() >= room {
            earlier.remove(room.saturating_sub(3));
        }
        drop(earlier);
        let leak = vec![S::from_f64(DECAY_AT_START / first_steps(index)); states];
        let factors = Arc::new(Factors::new(plan.clone(), &self.step, &leak, vec![true; states], None)?);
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
    /// most `sizes` is within `tolerance`. Returns whether it got there.
    fn terms(
        &self,
        index: usize,
        side: Side,
        block: &Array2<S>,
        sizes: &[f64],
        tolerance: f64,
        mut take: impl FnMut(usize, &Array2<S>),
    ) -> Result<bool> {
        let (factors, leak) = (self.factors(index)?, DECAY_AT_START / first_steps(index));
        let (mut older, mut term, mut growth) = (block.mapv(|_| S::zero()), block.clone(), 0.0);
        for k in 0..sizes.len() - 4 {
            checkpoint()?;
            take(k, &term);
            let size = magnitude(side, &term);
            growth += size;
            if growth.is_nan() || growth > MOST_GROWTH {
                break;
            }
            if size.max(1.0) * largest(sizes[k + 1..k + 5].iter().map(|size| size.abs())) <= tolerance {
                return Ok(true);
            }
            let doubled = if k == 0 { 1.0 } else { 2.0 };
            let (scale, doubled) = (S::from_f64(2.0 * doubled * leak), S::from_f64(doubled));
            let mut next = factors.solve(side, term.view());
            ndarray::Zip::from(&mut next).and(&term).and(&older).for_each(|next, term, older| {
                *next = next.clone() * &scale - term.clone() * &doubled - older;
            });
            older = std::mem::replace(&mut term, next);
        }
        log::info!("the resolvent's series does not converge for times from 2^{} steps", first_octave(index));
        Ok(false)
    }

    /// The series for all the times of a window, from one `vector` at the time `begins`.
    pub fn expand(
        &self,
        index: usize,
        side: Side,
        vector: &Array2<S>,
        begins: f64,
    ) -> Result<Option<Arc<Expansion<S>>>> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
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
        let converged =
            self.terms(index, side, vector, &sizes, FULL_ACCURACY, |_, term| terms.push(vector_of(term.clone())))?;
        let expansion = converged.then(|| Arc::new(Expansion { window: index, side, begins, terms }));
        Ok(expansion.inspect(|expansion| drop(last().insert(index, expansion.clone()))))
    }

    /// The vector at the time `steps`.
    pub fn sum(&self, Expansion { window, begins, terms, .. }: &Expansion<S>, steps: f64) -> Vec<S> {
        let mut total = vec![S::zero(); terms[0].len()];
        for (coefficient, term) in self.coefficients(*window, steps - begins, terms.len()).into_iter().zip(terms) {
            add_multiple(&mut total, &S::from_f64(coefficient), term);
        }
        total
    }

    /// A block after `steps`, within `tolerance`.
    pub fn evaluate(
        &self,
        index: usize,
        side: Side,
        block: &Array2<S>,
        steps: f64,
        tolerance: f64,
    ) -> Result<Option<Array2<S>>> {
        let (coefficients, mut total) = (self.coefficients(index, steps, MOST_TERMS), block.mapv(|_| S::zero()));
        let add = |k: usize, term: &Array2<S>| {
            let coefficient = S::from_f64(coefficients[k]);
            total.zip_mut_with(term, |total, entry| *total += coefficient.clone() * entry);
        };
        // The terms that are left out sum to a few times the first of them.
        Ok(self.terms(index, side, block, &coefficients, (tolerance / 8.0).max(FULL_ACCURACY), add)?.then_some(total))
    }
}

/// The largest norm of a vector of `block`: ℓ1 for laws, ℓ∞ for functions. NaN stays NaN.
pub(super) fn magnitude<S: Arithmetic>(side: Side, block: &Array2<S>) -> f64 {
    let entries = block.map(S::convert::<f64>);
    match entries.norm_l1() {
        total if total.is_nan() => total,
        _ if side == Side::Row => entries.abs().sum_axis(Axis(0)).norm_max(),
        _ => entries.norm_max(),
    }
}
