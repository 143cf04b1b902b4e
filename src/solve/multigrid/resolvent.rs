//! The resolvent R = σ(σ + I − P)⁻¹ of a reversible chain, applied to measures.
//!
//! R is stochastic, so the ℓ1 norm of a residual bounds that of the error.

use std::sync::Arc;

use super::basis::{add_combination, length, overlaps, rescale, total};
use super::currents::Levelled;
use super::gmres::gmres;
use super::hierarchy::Hierarchy;
use super::network::Network;
use super::progress::Progress;
use crate::number::Wide;
use crate::solve::plan::RECYCLED_BYTES;
use crate::solve::refine::Attempt;

/// The ℓ1 rounding of a residual, as a part of the currents that it was summed from.
const ROUNDING: f64 = f64::EPSILON / 2.0;

/// R for one leak σ.
pub struct Resolvent {
    hierarchy: Hierarchy,
}

/// What earlier solves with one [`Resolvent`] found, from which a later one takes its first guess.
#[derive(Default)]
pub struct Recycled {
    /// Orthonormal measures, and what the cycle must be given to drain each.
    measures: Vec<Vec<f64>>,
    inputs: Vec<Vec<f64>>,
}

/// What one cycle makes of an input: `image` is `measure` times R, but for `rounding`.
struct Pair {
    measure: Vec<f64>,
    image: Vec<f64>,
}

impl Resolvent {
    /// In continuous time `leak` is a rate, and R is σ(σ − Q)⁻¹.
    pub fn new(network: Arc<Network>, leak: Wide) -> Attempt<Self> {
        let is_ground = vec![false; network.nodes()];
        Ok(Self { hierarchy: Hierarchy::new(network, is_ground, leak)? })
    }

    /// `measure` times R, and a bound on its ℓ1 error. That is about `tolerance`, or as near as rounding allows:
    /// some 1e-14 of the measure's own norm. The measure may have either sign.
    pub fn apply(&self, measure: &[f64], tolerance: f64, recycled: &mut Recycled) -> Attempt<(Vec<f64>, f64)> {
        let (states, mut progress) = (measure.len(), Progress::new("a resolvent", measure.len()));
        let (mut missing, mut image, mut rounding) = (measure.to_vec(), vec![0.0; states], 0.0);
        let mut take = |input: &[f64], missing: &mut [f64]| {
            let coefficients = self.hierarchy.ascend(input);
            rounding += ROUNDING * 4.0 * coefficients.iter().map(|level| total(level, f64::abs)).sum::<f64>();
            let pair = self.pair(&coefficients);
            add_combination(missing, -1.0, &[&pair.measure], &[1.0]);
            add_combination(&mut image, 1.0, &[pair.image], &[1.0]);
            (pair.measure, rounding)
        };
        let mut floor = ROUNDING * total(measure, f64::abs);
        if !recycled.measures.is_empty() {
            let mut guess = vec![0.0; states];
            add_combination(&mut guess, 1.0, &recycled.inputs, &overlaps(&recycled.measures, measure));
            floor += take(&guess, &mut missing).1;
        }
        let mut found = [vec![0.0; states], vec![0.0; states]];
        let mut missed = total(&missing, f64::abs);
        while missed > tolerance.max(floor) {
            progress.record(missed)?;
            let apply = |input: &[f64]| self.pair(&self.hierarchy.ascend(input)).measure;
            let input = gmres(&apply, missing.clone(), 0.3 * tolerance.max(floor) / missed)?;
            let (drained, rounding) = take(&input, &mut missing);
            found.iter_mut().zip([drained, input]).for_each(|(sum, new)| add_combination(sum, 1.0, &[new], &[1.0]));
            (missed, floor) = (total(&missing, f64::abs), floor.max(rounding));
        }
        recycled.keep(found);
        Ok((image, missed + floor))
    }

    fn pair(&self, coefficients: &Levelled<f64>) -> Pair {
        let fine = self.hierarchy.fine();
        let [mut measure, image] = self.hierarchy.cuts.spread(fine, coefficients, fine.leak);
        add_combination(&mut measure, 1.0, &[&image], &[1.0]);
        Pair { measure, image }
    }
}

impl Recycled {
    fn keep(&mut self, [mut measure, mut input]: [Vec<f64>; 2]) {
        let before = length(&measure);
        if before == 0.0 || (16 * measure.len() * (self.measures.len() + 1)) as f64 > RECYCLED_BYTES {
            return;
        }
        let known = overlaps(&self.measures, &measure);
        add_combination(&mut measure, -1.0, &self.measures, &known);
        add_combination(&mut input, -1.0, &self.inputs, &known);
        let after = length(&measure);
        if after > 0.01 * before {
            [&mut measure, &mut input].into_iter().for_each(|vector| rescale(vector, after.recip()));
            self.measures.push(measure);
            self.inputs.push(input);
        }
    }
}
