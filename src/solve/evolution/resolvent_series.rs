//! M^t as a Chebyshev series in the resolvent R = σ(σ + I − M)⁻¹: a rational approximation with one
//! repeated pole (Andersson 1981).
//!
//! One R serves a window of several octaves of t. The series is
//! right for modes that decay without oscillating. A mode that oscillates slowly makes its terms
//! grow, which is checked here; one that oscillates fast is dropped without a sign, so for a chain
//! that may have such modes the caller holds each window against the time before it.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use ndarray::{Array2, Axis};
use ndarray_linalg::Norm;
use rayon::prelude::*;

use super::resolvent::{Resolvent, Resolvents};
use crate::interrupt::checkpoint;
use crate::linalg::{Side, add_multiple, block_of, dot, vector_of};
use crate::markov::Arithmetic;
use crate::memo::MemoMap;
use crate::number::{Scalar, Wide, largest, sum};
use crate::solve::answer::Solver;
use crate::solve::plan;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::{Rounding, units};

const FIRST_OCTAVE: usize = 10;
const OCTAVES: usize = 5;
/// σt is 2^this at the start of a window. The series then needs about as many terms at both ends.
const DECAY_OCTAVES: usize = 3;
const DECAY_AT_START: f64 = (1 << DECAY_OCTAVES) as f64;
const NODES: usize = 192;
const MOST_TERMS: usize = 128;
pub const FULL_ACCURACY: f64 = 4e-14;
/// Terms whose norms sum to more than this amplify rounding too much.
const MOST_GROWTH: f64 = 4000.0;
/// The memory for the series of one vector.
pub const KEPT_BYTES: usize = 400_000_000;
/// The entries of a sum that one thread takes at a time. They stay in its cache.
const CHUNK: usize = 1 << 14;

/// `[k][j]`: T_k at the Chebyshev node j.
static COSINES: LazyLock<Vec<Vec<f64>>> = LazyLock::new(|| {
    let angle = |k: usize, node: usize| PI * (k * (2 * node + 1) % (4 * NODES)) as f64 / (2 * NODES) as f64;
    (0..MOST_TERMS).map(|k| (0..NODES).map(|node| angle(k, node).cos()).collect()).collect()
});

pub struct ResolventSeries<S> {
    pub resolvents: Resolvents<S>,
    is_poisson: bool,
    has_real_modes: bool,
    verdicts: MemoMap<usize, bool>,
    /// Each window's last series. A default curve follows its start twice, first to find where it ends.
    last: MemoMap<usize, Arc<Expansion<S>>>,
}

/// T_k(2R − I) applied to one vector, for each k that a window needs.
pub struct Expansion<S> {
    window: usize,
    side: Side,
    /// The time of that vector, in steps.
    begins: Wide,
    terms: Vec<Vec<S>>,
    error: SeriesError,
}

impl<S> Expansion<S> {
    pub fn bytes(&self) -> usize {
        self.terms.len() * size_of_val(&self.terms[0][..])
    }
}

/// What was measured of a series' error while its terms were made.
struct SeriesError {
    /// The sum of the terms that were left out.
    truncation: f64,
    /// The sum of the terms' norms, each of which is rounded.
    growth: f64,
    /// The most that an elimination changed the mass of a law, or the value of a constant, as a part of it.
    defect: f64,
    /// How far each solve by multigrid may be off.
    misses: Vec<f64>,
}

impl SeriesError {
    /// The error with these `coefficients`, at a time when σt is `decay`. The series is e^{σt(1 − 1/R)}, so a defect
    /// of R counts σt times.
    fn at(&self, decay: f64, coefficients: &[f64]) -> Rounding {
        let own = Rounding::new(Solver::ResolventSeries, units(&self.truncation, 53) + 4.0 * self.growth);
        if self.misses.is_empty() {
            return own + (decay + 8.0) * 2.0 * units(&self.defect, 53).max(2.0);
        }
        let missed: f64 = self.misses.iter().zip(influences(coefficients)).map(|(miss, weight)| miss * weight).sum();
        own + Rounding::measured(Solver::Multigrid, &missed, 53)
    }
}

/// How many times the error of each solve enters a series. That of solve k enters term j through U_{j−k−1}(2R − I),
/// which on a slow mode is j − k. Together they count σt times.
fn influences(coefficients: &[f64]) -> Vec<f64> {
    let later =
        |k: usize| (1..).zip(&coefficients[k + 1..]).map(|(lag, size)| f64::from(lag) * size.abs()).sum::<f64>();
    (0..coefficients.len()).map(|k| if k == 0 { 2.0 } else { 4.0 } * later(k)).collect()
}

/// The first time of window `index` is 2^this steps.
pub fn first_octave(index: usize) -> usize {
    FIRST_OCTAVE + OCTAVES * index
}

/// Its leak is 2^−this.
pub fn leak_octave(index: usize) -> usize {
    first_octave(index) - DECAY_OCTAVES
}

/// σt in window `index`, at a time of `steps`.
fn decay(index: usize, steps: Wide) -> f64 {
    steps.times_power_of_two(-(leak_octave(index) as i64)).to_f64()
}

impl<S: Arithmetic> ResolventSeries<S> {
    pub fn new(resolvents: Resolvents<S>, is_poisson: bool, has_real_modes: bool) -> Self {
        Self { resolvents, is_poisson, has_real_modes, verdicts: MemoMap::default(), last: MemoMap::default() }
    }

    /// The window that serves a time of `steps`, if one does. Each includes its last time.
    pub fn index(&self, steps: Wide) -> Option<usize> {
        let octave = usize::try_from(steps.exponent - i64::from(steps.mantissa == 1.0)).ok()?;
        Some(octave.checked_sub(FIRST_OCTAVE)? / OCTAVES).filter(|&index| self.resolvents.exist(leak_octave(index)))
    }

    /// Whether the window is right from every start, if that is known.
    pub fn verdict(&self, index: usize) -> Option<bool> {
        let recorded = self.verdicts.lock().get(&index).copied();
        recorded.or(self.has_real_modes.then_some(true))
    }

    pub fn record(&self, index: usize, verdict: bool) {
        self.verdicts.lock().insert(index, verdict);
    }

    /// The first `count` coefficients of the function that takes an eigenvalue of 2R − I to that of M^t, where σt is `decay`.
    fn coefficients(&self, index: usize, decay: f64, count: usize) -> Vec<f64> {
        // With a leak so small, steps cannot be told from a Poisson process.
        let leak = 0.5f64.powi(if self.is_poisson { 200 } else { leak_octave(index).min(200) as i32 });
        let power = |node: usize| {
            let rate = leak * (PI * (2 * node + 1) as f64 / (4 * NODES) as f64).tan().powi(2);
            (decay / leak * (-rate.min(0.5)).ln_1p()).exp()
        };
        let values: Vec<f64> = (0..NODES).map(power).collect();
        let weight = |k: usize| if k == 0 { 1.0 } else { 2.0 } / NODES as f64;
        COSINES[..count].iter().enumerate().map(|(k, cosines)| weight(k) * dot(cosines, &values)).collect()
    }

    /// Passes T_k(2R − I)·`block` to `take` for k = 0, 1, …, until a series whose coefficients are at
    /// most `sizes` is within `tolerance`. `None` if it does not get there. Where multigrid falls short and
    /// elimination can take over, it starts again from k = 0.
    fn terms(
        &self,
        index: usize,
        (side, block): (Side, &Array2<S>),
        sizes: &[f64],
        tolerance: f64,
        take: &mut dyn FnMut(usize, &Array2<S>),
    ) -> Attempt<Option<SeriesError>> {
        let (octave, width) = (leak_octave(index), block.ncols());
        let is_iterated = self.resolvents.iterate(octave, side, width);
        let mut run = || recur(self.resolvents.at(octave, side, width)?, (side, block), sizes, tolerance, take);
        let outcome = run();
        let falls_short = match &outcome {
            Ok(Some(error)) => tolerance <= FULL_ACCURACY && plan::is_near_promise(error.at(0.0, sizes).units),
            Ok(None) => false,
            Err(setback) => matches!(setback, Setback::Stalled | Setback::Range),
        };
        if is_iterated && falls_short && self.resolvents.stop_iterating(octave) { run() } else { outcome }
    }

    /// The series for all the times of a window, from one `vector` at the time `begins`.
    pub fn expand(
        &self,
        index: usize,
        (side, vector): (Side, &Array2<S>),
        begins: Wide,
        tolerance: f64,
    ) -> Attempt<Option<Arc<Expansion<S>>>> {
        let is_same = |known: &&Arc<Expansion<S>>| {
            (known.side, known.begins) == (side, begins) && known.terms[0].iter().eq(vector)
        };
        if let Some(known) = self.last.lock().get(&index).filter(is_same) {
            return Ok(Some(known.clone()));
        }
        let [early, late] = [1.0, f64::from(1 << OCTAVES)]
            .map(|end| self.coefficients(index, end * DECAY_AT_START - decay(index, begins), MOST_TERMS));
        let sizes: Vec<f64> = early.iter().zip(late).map(|(early, late)| early.abs().max(late.abs())).collect();
        let mut terms = Vec::new();
        let mut take = |k: usize, term: &Array2<S>| {
            terms.truncate(k);
            terms.push(vector_of(term.clone()));
        };
        let Some(error) = self.terms(index, (side, vector), &sizes, tolerance, &mut take)? else { return Ok(None) };
        let (expansion, mut last) =
            (Arc::new(Expansion { window: index, side, begins, terms, error }), self.last.lock());
        if tolerance <= FULL_ACCURACY && (last.len() + 1) * expansion.bytes() <= KEPT_BYTES {
            last.insert(index, expansion.clone());
        }
        Ok(Some(expansion))
    }

    /// The vector at the time `steps`.
    pub fn sum(
        &self,
        Expansion { window, begins, terms, error, .. }: &Expansion<S>,
        steps: Wide,
    ) -> (Vec<S>, Rounding) {
        let coefficients = self.coefficients(*window, decay(*window, steps - begins), terms.len());
        let mut total = vec![S::zero(); terms[0].len()];
        total.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, total)| {
            for (&coefficient, term) in coefficients.iter().zip(terms) {
                add_multiple(total, &S::from_f64(coefficient), &term[chunk * CHUNK..]);
            }
        });
        (total, error.at(decay(*window, steps), &coefficients))
    }

    /// A block after `steps`, within `tolerance`.
    pub fn evaluate(
        &self,
        index: usize,
        (side, block): (Side, &Array2<S>),
        steps: Wide,
        tolerance: f64,
    ) -> Attempt<Option<(Array2<S>, Rounding)>> {
        let coefficients = self.coefficients(index, decay(index, steps), MOST_TERMS);
        let mut total = block.mapv(|_| S::zero());
        let mut add = |k: usize, term: &Array2<S>| {
            let coefficient = S::from_f64(coefficients[k]);
            if k == 0 {
                total.fill(S::zero());
            }
            total.zip_mut_with(term, |total, entry| *total += coefficient.clone() * entry);
        };
        let error = self.terms(index, (side, block), &coefficients, (tolerance / 8.0).max(FULL_ACCURACY), &mut add)?;
        Ok(error.map(|error| (total, error.at(decay(index, steps), &coefficients))))
    }
}

/// Chebyshev's recurrence, for [`ResolventSeries::terms`].
fn recur<S: Arithmetic>(
    mut resolvent: Resolvent<S>,
    (side, block): (Side, &Array2<S>),
    sizes: &[f64],
    tolerance: f64,
    take: &mut dyn FnMut(usize, &Array2<S>),
) -> Attempt<Option<SeriesError>> {
    let (mut older, mut term) = (block.mapv(|_| S::zero()), block.clone());
    // The terms that are left out sum to a few times the first of them.
    let mut error = SeriesError { truncation: 8.0 * tolerance, growth: 0.0, defect: 0.0, misses: Vec::new() };
    let miss = |after: S, before: &S| (after - before).abs().convert::<f64>();
    let is_iterated = matches!(resolvent, Resolvent::Iterated(..));
    if side == Side::Column {
        let (solved, _) = resolvent.apply(side, &block_of(vec![S::one(); block.nrows()]), 0.0)?;
        error.defect = largest(solved.into_iter().map(|value| miss(value, &S::one())));
    }
    for (k, influence) in influences(sizes).into_iter().enumerate().take(sizes.len() - 4) {
        checkpoint()?;
        take(k, &term);
        let size = magnitude(side, &term);
        error.growth += size;
        if error.growth.is_nan() || error.growth > MOST_GROWTH {
            break;
        }
        if size.max(1.0) * largest(sizes[k + 1..k + 5].iter().map(|size| size.abs())) <= tolerance {
            return Ok(Some(error));
        }
        // A late solve counts for little, and may be rough.
        let (mut next, missed) = resolvent.apply(side, &term, (tolerance / 2.0 / influence).min(0.01))?;
        if is_iterated {
            error.misses.push(missed);
        } else if side == Side::Row {
            let [before, after] = [&term, &next].map(|block| sum(block.column(0).iter().cloned()));
            error.defect = error.defect.max(miss(after, &before) / size.max(1.0));
        }
        let doubled = S::count(if k == 0 { 1 } else { 2 });
        ndarray::Zip::from(&mut next).and(&term).and(&older).for_each(|next, term, older| {
            *next = (next.clone() + &*next - term) * &doubled - older;
        });
        older = std::mem::replace(&mut term, next);
    }
    log::info!("the resolvent's series does not converge");
    Ok(None)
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

/// The [`magnitude`] of a difference.
pub fn distance<S: Arithmetic>(side: Side, one: &Array2<S>, other: &Array2<S>) -> f64 {
    magnitude(side, &(one - other))
}
