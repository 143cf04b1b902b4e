//! Showing that two numbers are equal, which no number of digits can.
//!
//! Moves, laws and hitting times are computed as [`Residue`]s, and a difference of them is tested for zero, with a
//! derived chance of error. Eigenvalues, and laws at a positive continuous time, are not of that kind.

mod generator;
mod krylov;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use dashu_base::BitTest;
use dashu_int::UBig;

use self::generator::{Generator, Vector};
use super::reference::clock::Clock;
use super::reference::graph::Graph;
use crate::error::{Error, Result};
use crate::limits;
use crate::markov::Start;
use crate::markov::source::{AnySource, SourceIn};
use crate::markov::{Facts, Sparse};
use crate::memo::Memo;
use crate::number::{Enclosed, Equality, Exact, Field, LEAST_BITS, MOST_BITS, Residue, Scalar, sum};

/// What one move costs to build, and a multiply-add of residues, where a multiply-add of doubles costs 1.
const MOVE_WORK: f64 = 1e6;
const PRODUCT_WORK: f64 = 1e4;
const MOVE_BYTES: f64 = 500.0;

/// Tests equalities about one chain. `bits` is the size of the prime, which [`each_vanishes`] chooses.
pub struct Identity {
    source: Arc<dyn AnySource>,
    facts: Facts,
    /// By the bits of their field.
    images: Mutex<BTreeMap<usize, Arc<Image>>>,
}

struct Image {
    moves: Sparse<Residue>,
    generator: Generator,
    law: Memo<Vector>,
}

/// Whether each of the numbers that `differences(bits)` gives is zero. It is called again if a larger prime is needed.
pub fn each_vanishes(differences: impl Fn(usize) -> Result<Vec<Residue>>) -> Result<Vec<Equality>> {
    let mut values = differences(LEAST_BITS)?;
    let unknown = values.iter().filter(|value| value.vanishes() == Equality::Unknown);
    if let Some(bits) =
        unknown.map(Residue::bits_needed).filter(|bits| (LEAST_BITS + 1..=MOST_BITS).contains(bits)).max()
    {
        values = differences(bits)?;
    }
    Ok(values.iter().map(Residue::vanishes).collect())
}

/// Whether all of them are. A test that does not apply, or is past a limit, gives [`Equality::Unknown`].
pub fn all_vanish(differences: impl Fn(usize) -> Result<Vec<Residue>>) -> Result<Equality> {
    let telling = |bits| {
        let values = differences(bits)?;
        let different = values.iter().find(|value| value.vanishes() == Equality::Different).cloned();
        Ok(different.map_or(values, |value| vec![value]))
    };
    match each_vanishes(telling) {
        Ok(each) => Ok(each.into_iter().fold(Equality::Equal { failure: 0.0 }, Equality::and)),
        Err(Error::Accuracy(_) | Error::Limit(_)) => Ok(Equality::Unknown),
        Err(error) => Err(error),
    }
}

/// The work of [`Identity::moves`], counted like [`limits::WORK`]. The works below come on top of it.
pub fn moves_work(facts: &Facts) -> f64 {
    MOVE_WORK * facts.moves as f64
}

/// The work of [`Identity::hitting_times`].
pub fn solving_work(facts: &Facts) -> f64 {
    PRODUCT_WORK * 4.0 * facts.states as f64 * (facts.moves + 2 * facts.states) as f64
}

/// The work of [`Identity::law`].
pub fn law_work(facts: &Facts) -> f64 {
    if facts.reversible { MOVE_WORK * facts.states as f64 } else { solving_work(facts) }
}

/// The work of [`Identity::law_at`], after so many `steps`.
pub fn steps_work(facts: &Facts, steps: &UBig) -> f64 {
    match usize::try_from(steps).ok().filter(|&steps| steps <= 4 * facts.states) {
        Some(steps) => PRODUCT_WORK * steps as f64 * facts.moves as f64,
        None => {
            let (octaves, states) = (steps.bit_len() as f64, facts.states as f64);
            (solving_work(facts) + PRODUCT_WORK * 2.0 * octaves * states * states) * (1.0 + octaves / 256.0).powi(2)
        }
    }
}

impl Identity {
    pub fn new(source: Arc<dyn AnySource>, facts: Facts) -> Self {
        Self { source, facts, images: Mutex::default() }
    }

    /// Whether two chains have the same matrix, or the same rates.
    pub fn same_matrix(&self, other: &Self) -> Result<Equality> {
        if (self.facts.states, self.facts.continuous) != (other.facts.states, other.facts.continuous) {
            return Ok(Equality::Different);
        }
        all_vanish(|bits| {
            let (own, theirs, mut differences) = (self.moves(bits)?, other.moves(bits)?, Vec::new());
            for state in 0..own.rows() {
                let mut row: BTreeMap<usize, Residue> =
                    own.row(state).map(|(next, rate)| (next, rate.clone())).collect();
                theirs.row(state).for_each(|(next, rate)| *row.entry(next).or_insert_with(Residue::zero) -= rate);
                row.remove(&state);
                differences.extend(row.into_values());
            }
            Ok(differences)
        })
    }

    /// Whether two chains have the same stationary law. Only the cheaper one is solved for.
    pub fn same_law(&self, other: &Self) -> Result<Equality> {
        if self.facts.states != other.facts.states {
            return Ok(Equality::Different);
        }
        let (solved, tested) =
            if law_work(&self.facts) <= law_work(&other.facts) { (self, other) } else { (other, self) };
        all_vanish(|bits| tested.imbalance(&solved.law_vector(bits)?, bits))
    }

    /// For each state b, whether μ^t(b) = μ(b).
    pub fn stationary_entries_at(&self, start: &Start, time: &Exact) -> Result<Vec<Equality>> {
        each_vanishes(|bits| {
            Ok(self.law_at(start, time, bits)?.iter().zip(self.law(bits)?).map(|(a, b)| a - b).collect())
        })
    }

    /// Whether Σ `now`(b)·μ^t(b) + Σ `limit`(b)·μ(b) is `value`. Either list may be empty, and is then not paid for.
    pub fn linear_form_is(
        &self,
        start: &Start,
        time: &Exact,
        now: &[Exact],
        limit: &[Exact],
        value: &Exact,
    ) -> Result<Equality> {
        all_vanish(|bits| {
            let mean = |law: Vec<Residue>, of: &[Exact]| {
                sum(law.into_iter().zip(of).map(|(mass, weight)| mass * Residue::from_exact(weight, bits)))
            };
            let now = if now.is_empty() { Residue::zero() } else { mean(self.law_at(start, time, bits)?, now) };
            let limit = if limit.is_empty() { Residue::zero() } else { mean(self.law(bits)?, limit) };
            Ok(vec![now + limit - Residue::from_exact(value, bits)])
        })
    }

    /// The moves, as the source lists them.
    pub fn moves(&self, bits: usize) -> Result<Sparse<Residue>> {
        Ok(self.image(bits)?.moves.clone())
    }

    /// The stationary law. Like the next two it has residues alone, which cannot be compared by order.
    pub fn law(&self, bits: usize) -> Result<Vec<Residue>> {
        Ok(self.law_vector(bits)?.residues(Field::of(bits)))
    }

    /// μ^t.
    pub fn law_at(&self, start: &Start, time: &Exact, bits: usize) -> Result<Vec<Residue>> {
        let no_residue = || Error::Accuracy("no test of equality applies to a law in continuous time".into());
        Ok(self.law_after(start, &self.steps(time)?.ok_or_else(no_residue)?, bits)?.residues(Field::of(bits)))
    }

    /// The mean time from each state to the first of `targets`; `None` where they may never be reached.
    pub fn hitting_times(&self, targets: &[usize], bits: usize) -> Result<Vec<Option<Residue>>> {
        require_work(solving_work(&self.facts))?;
        let (image, mut inside) = (self.image(bits)?, vec![false; self.facts.states]);
        let approach = image.generator.graph.approach(targets)?;
        approach.inside.iter().for_each(|&state| inside[state] = !approach.may_miss[state]);
        let times = image.generator.mean_times(&inside)?.residues(Field::of(bits));
        Ok(times.into_iter().zip(approach.may_miss).map(|(time, may_miss)| (!may_miss).then_some(time)).collect())
    }

    /// `None` for a positive continuous time.
    fn steps(&self, time: &Exact) -> Result<Option<UBig>> {
        if self.facts.continuous && *time > Exact::ZERO { Ok(None) } else { Clock::DISCRETE.steps(time).map(Some) }
    }

    fn law_after(&self, start: &Start, steps: &UBig, bits: usize) -> Result<Vector> {
        require_work(steps_work(&self.facts, steps))?;
        let start = Vector::of(Field::of(bits), &start.law(self.facts.states, bits)?)?;
        self.image(bits)?.generator.law_after(&start, steps)
    }

    /// What is zero if `law` is the one stationary law.
    fn imbalance(&self, law: &Vector, bits: usize) -> Result<Vec<Residue>> {
        let generator = &self.image(bits)?.generator;
        generator.graph.only_class()?;
        Ok(generator.imbalance(law).residues(generator.field))
    }

    fn law_vector(&self, bits: usize) -> Result<Vector> {
        require_work(law_work(&self.facts))?;
        let image = self.image(bits)?;
        let solve = || {
            let weights = SourceIn::<Residue>::weights(&*self.source, bits);
            let weights = weights.and_then(|weights| Vector::of(Field::of(bits), &weights).ok());
            image.generator.law(weights, || require_work(solving_work(&self.facts)))
        };
        image.law.get(solve).cloned()
    }

    fn image(&self, bits: usize) -> Result<Arc<Image>> {
        let (field, images) = (Field::of(bits), || self.images.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(image) = images().get(&field.bits) {
            return Ok(image.clone());
        }
        limits::require_memory("a test of equality", MOVE_BYTES * self.facts.moves as f64)?;
        let build = || {
            let moves: Sparse<Residue> = SourceIn::moves(&*self.source, field.bits)?;
            let generator = Generator::new(field, &moves, Graph::new(&moves, self.facts.continuous))?;
            Ok(Arc::new(Image { moves, generator, law: Memo::default() }))
        };
        let undecided = || Error::Accuracy("the rule compares numbers that are too close to order".into());
        let image = Enclosed::decided(build)?.ok_or_else(undecided)?;
        Ok(images().entry(field.bits).or_insert(image).clone())
    }
}

fn require_work(work: f64) -> Result<()> {
    limits::require_work("a test of equality", work)
}
