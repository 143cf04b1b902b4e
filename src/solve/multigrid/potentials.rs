//! Hitting times and committors, as the potentials of a grounded network. Each keeps its digits however small it is.

use rayon::prelude::*;

use super::gmres::gmres;
use super::hierarchy::Hierarchy;
use super::progress::Progress;
use super::routes::{Routes, error_bound};
use super::value::{Compensated, GRAIN, Value};
use crate::interrupt::checkpoint;
use crate::number::Wide;
use crate::solve::answer::Solver;
use crate::solve::refine::{Attempt, Setback, require_range};
use crate::solve::rounding::{ENTRY, MOVE, Rounding};

/// The bound that the iteration is run down to.
const TOLERANCE: f64 = 3e-12;
/// A correction is kept apart from the potentials once it is this small a part of them. Their sum then has the twenty
/// digits that the bound needs.
const SETTLED: f64 = 1e-5;
const MOST_GROWING_CYCLES: usize = 200;

/// Solves for potentials on one hierarchy.
pub struct Potentials<'a> {
    hierarchy: &'a Hierarchy,
    routes: Routes<'a>,
    /// What the rounding of the conductances leaves, by the model of an elimination.
    rounding: Rounding,
}

impl<'a> Potentials<'a> {
    /// The moves miss detailed balance by up to `imbalance` units of rounding.
    pub fn new(hierarchy: &'a Hierarchy, imbalance: f64) -> Self {
        let routes = Routes::new(hierarchy);
        let (path, others) = (routes.longest(), 2.0 * (hierarchy.is_ground.len() as f64).sqrt());
        let units = 2.0 * ENTRY + (MOVE + imbalance) * path + MOVE * others;
        Self { hierarchy, routes, rounding: Rounding::new(Solver::Multigrid, units) }
    }

    /// The u with Ku = `feed`·π off the ground, which has the values of `start` on it, where none is above 1.
    /// The error is a part of u + [`Value::FLOOR`]. It asks for more range unless the potentials' sizes are `resolved`.
    pub fn solve<V: Value>(
        &self,
        start: Vec<V>,
        feed: Wide,
        resolved: &dyn Fn(&[V]) -> bool,
    ) -> Attempt<(Vec<V>, Rounding)> {
        let sizes = self.sizes(start, feed)?;
        require_range(resolved(&sizes))?;
        let (potentials, rounding) = self.refine(sizes, feed)?;
        require_range(resolved(&potentials))?;
        Ok((potentials, rounding))
    }

    /// The factors that balance the flows of a skewed network, where those of the ground stay as they are.
    pub fn balance(&self) -> Attempt<(Vec<f64>, Rounding)> {
        self.refine(vec![1.0; self.hierarchy.is_ground.len()], Wide::ZERO)
    }

    /// The potentials, from a guess that has their sizes.
    fn refine<V: Value>(&self, mut potentials: Vec<V>, feed: Wide) -> Attempt<(Vec<V>, Rounding)> {
        let (hierarchy, cuts, fine) = (self.hierarchy, &self.hierarchy.cuts, self.hierarchy.fine());
        let mut progress = Progress::new("potentials", potentials.len());
        loop {
            let step = ratios(hierarchy.descend(&cuts.excess::<V, V>(fine, &potentials, feed)), &potentials);
            let change = step.iter().map(|ratio| ratio.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
            if change <= SETTLED {
                break;
            }
            progress.record(change)?;
            let correction = self.correction(&potentials, step, 0.03 * SETTLED / change)?;
            // An overestimate cannot be corrected to a much smaller number in one go.
            let lowest = V::from_f64(1e-6);
            potentials.par_iter_mut().zip(correction).with_min_len(GRAIN).for_each(|(potential, correction)| {
                let least = *potential * lowest;
                *potential = Some(*potential + correction).filter(|new| *new > least).unwrap_or(least);
            });
        }
        let base = cuts.excess::<V, Compensated<V>>(fine, &potentials, feed);
        let sensitivities = self.routes.sensitivities(&potentials);
        let (mut progress, mut rest) =
            (Progress::new("potentials", potentials.len()), vec![V::zero(); potentials.len()]);
        let mut excess = base.clone();
        loop {
            let bound = error_bound(&excess, &sensitivities);
            if bound <= TOLERANCE {
                let is_near = |(rest, potential): (&V, &V)| rest.abs() <= scale(*potential) * V::from_f64(0.1);
                if !rest.iter().zip(&potentials).all(is_near) {
                    return Err(Setback::Stalled);
                }
                add(&mut potentials, &rest);
                // The sensitivities were those of potentials within a tenth of these.
                return Ok((potentials, self.rounding + Rounding::measured(Solver::Multigrid, &(1.25 * bound), 53)));
            }
            progress.record(bound)?;
            let step = ratios(hierarchy.descend(&excess), &potentials);
            add(&mut rest, &self.correction(&potentials, step, 0.3 * TOLERANCE / bound)?);
            excess = cuts.excess::<V, V>(fine, &rest, Wide::ZERO);
            excess.iter_mut().zip(&base).for_each(|(excess, base)| add(excess, base));
        }
    }

    /// The size of each potential: cycles add what is positive of their corrections until no entry doubles.
    fn sizes<V: Value>(&self, mut potentials: Vec<V>, feed: Wide) -> Attempt<Vec<V>> {
        for _ in 0..MOST_GROWING_CYCLES {
            checkpoint()?;
            let excess = self.hierarchy.cuts.excess::<V, V>(self.hierarchy.fine(), &potentials, feed);
            let grow = |(potential, correction): (&mut V, V)| {
                let doubles = correction > scale(*potential);
                *potential += if correction > V::zero() { correction } else { V::zero() };
                doubles
            };
            let entries = potentials.par_iter_mut().zip(self.hierarchy.descend(&excess)).with_min_len(GRAIN);
            if !entries.map(grow).reduce(|| false, |one, other| one | other) {
                return Ok(potentials);
            }
        }
        Err(Setback::Stalled)
    }

    /// The correction that one cycle's `step` stands for, by GMRES on ratios to `sizes`.
    fn correction<V: Value>(&self, sizes: &[V], step: Vec<f64>, gain: f64) -> Attempt<Vec<V>> {
        let hierarchy = self.hierarchy;
        let values = |ratios: &[f64], sign: f64| -> Vec<V> {
            let entries = ratios.par_iter().zip(sizes).with_min_len(GRAIN);
            entries.map(|(&ratio, &size)| V::from_f64(sign * ratio) * scale(size)).collect()
        };
        let apply = |vector: &[f64]| {
            let excess = hierarchy.cuts.excess::<V, V>(hierarchy.fine(), &values(vector, -1.0), Wide::ZERO);
            ratios(hierarchy.descend(&excess), sizes)
        };
        Ok(values(&gmres(&apply, step, gain)?, 1.0))
    }
}

fn ratios<V: Value>(values: Vec<V>, sizes: &[V]) -> Vec<f64> {
    let ratio = |(value, &size): (V, &V)| if scale(size).is_zero() { 0.0 } else { (value / scale(size)).convert() };
    values.into_par_iter().zip(sizes).with_min_len(GRAIN).map(ratio).collect()
}

#[inline(always)]
fn scale<V: Value>(potential: V) -> V {
    potential + V::from_f64(V::FLOOR)
}

fn add<V: Value>(totals: &mut [V], terms: &[V]) {
    totals.par_iter_mut().zip(terms).with_min_len(GRAIN).for_each(|(total, term)| *total += term);
}
