//! The spectral gap, as the least λ > 0 with Ku = λπ(u − ū), on a network that is grounded at one state.
//!
//! The transposed cycle turns a measure w into a function u, which is held as a sum over aggregates. The measures
//! Ku and πu then keep their digits in ℓ1 however small the gap is, and Davidson's method runs on those.

use super::basis::{add_combination, total};
use super::currents::Levelled;
use super::davidson::{Estimate, SearchSpace};
use super::hierarchy::Hierarchy;
use super::progress::Progress;
use crate::interrupt::checkpoint;
use crate::linalg::random_vector;
use crate::number::{Scalar, Wide, largest, sum};
use crate::solve::answer::Solver;
use crate::solve::plan::SEARCH_BYTES;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::{ENTRY, Rounding};

/// The residual that the iteration is run down to, as a part of the mode.
const TOLERANCE: f64 = 2.5e-13;
/// A slower mode, too close to have been told apart, is taken to be at least this part of the one that was found.
const LEAST_SHARE: f64 = 1.0 / 16.0;
const WORST_ERROR: f64 = 8e-12;
/// How often the residual is computed afresh, and found too large, before another method takes over.
const CHECKS: usize = 4;
/// The vectors of the first search space, and of the largest. Eigenvalues that cluster need room.
const ROOM: [usize; 2] = [16, 160];
/// The part of the mode down to which it shows the eigenfunction.
const RESOLVED: f64 = 1e-9;

/// The gap with its relative error.
pub fn gap(hierarchy: &Hierarchy) -> Attempt<(Wide, Rounding)> {
    let (fine, rate) = (hierarchy.fine(), Wide::one() / hierarchy.slowest);
    let (states, whole) = (fine.network.nodes(), sum(fine.network.masses.iter().copied()));
    let share = |(mass, &is_ground): (&Wide, &bool)| if is_ground { 0.0 } else { (mass / whole).to_f64() };
    let law: Vec<f64> = fine.network.masses.iter().zip(fine.is_ground).map(share).collect();
    let images = |coefficients: &Levelled<f64>| {
        let [currents, mut weighted] = hierarchy.cuts.spread(fine, coefficients, rate);
        let mean = total(&weighted, |entry| entry);
        add_combination(&mut weighted, -mean, &[&law], &[1.0]);
        [currents, weighted]
    };
    // Each aggregate starts with about its own mean time, so that a slow one is seen however small its basin.
    let mut random = random_vector::<f64>(hierarchy.links.iter().map(Vec::len).sum(), 0).into_iter();
    let coefficient = |random: f64| random.signum() + random;
    let start = hierarchy.links.iter().map(|level| random.by_ref().take(level.len()).map(coefficient).collect());
    let [_, mut input] = images(&start.collect());

    let most_room = ((SEARCH_BYTES / (24 * states) as f64) as usize).clamp(2 * ROOM[0], ROOM[1]);
    let (mut space, mut room, mut progress) = (SearchSpace::default(), ROOM[0], Progress::new("the gap", states));
    let (mut checks, mut missed_before, mut tolerance) = (0, 1.0, TOLERANCE);
    loop {
        checkpoint()?;
        let pair = images(&hierarchy.ascend(&input));
        let is_new = space.extend(input, pair);
        if space.size() == 0 {
            return Err(Setback::Stalled);
        }
        let estimate = space.estimate();
        let missed = total(&estimate.residual, f64::abs) / total(&estimate.mode, f64::abs);
        // Recombined vectors drift from their images, so only a residual that was computed afresh counts.
        if space.size() == 1 && missed <= WORST_ERROR {
            let (gap, error) = (rate / Wide::from_f64(estimate.value), error(hierarchy, &estimate, missed));
            if error <= WORST_ERROR && gap > Wide::ZERO && gap <= hierarchy.gap_at_most * Wide::from_f64(1.0 + 1e-6) {
                // The gap is a least ratio of sums of conductances and of masses, and so no worse than those.
                return Ok((gap, Rounding::measured(Solver::Multigrid, &error, 53) + 4.0 * ENTRY));
            }
            tolerance /= 3.0;
        }
        if !is_new || (missed <= tolerance && space.size() > 1) {
            checks += 1;
            if checks > CHECKS {
                return Err(Setback::Stalled);
            }
            input = std::mem::take(&mut space).into_best();
            continue;
        }
        if space.size() >= room {
            progress.record(missed)?;
            if missed > missed_before / 30.0 && room < most_room {
                room = most_room.min(room + room / 2);
            } else {
                space.shrink(room / 3);
            }
            missed_before = missed;
        }
        input = estimate.residual;
    }
}

/// If f is the eigenfunction, the relative error is exactly ⟨f, residual⟩/⟨f, mode⟩. Here f is taken as the mode
/// over π, and as the largest of those values where the mode is too small to show it.
fn error(hierarchy: &Hierarchy, Estimate { mode, residual, .. }: &Estimate, missed: f64) -> f64 {
    let (fine, least) = (hierarchy.fine(), RESOLVED * largest(mode.iter().map(|entry| entry.abs())));
    // Both measures sum to 0, which gives their entries at the ground.
    let at_ground = [mode, residual].map(|measure| -total(measure, |entry| entry));
    let (mut highest, mut norm, mut seen, mut unseen) = (Wide::ZERO, Wide::ZERO, Wide::ZERO, 0.0);
    for (state, mass) in fine.network.masses.iter().enumerate() {
        let [mode, residual] =
            if fine.is_ground[state] { at_ground } else { [mode[state], residual[state]] }.map(f64::abs);
        let residual = residual + 16.0 * f64::EPSILON * mode;
        if mode > least {
            let value = Wide::from_f64(mode) / mass;
            highest = largest([highest, value]);
            norm += value * Wide::from_f64(mode);
            seen += value * Wide::from_f64(residual);
        } else {
            unseen += residual;
        }
    }
    ((seen + highest * Wide::from_f64(unseen)) / norm).to_f64() + missed / LEAST_SHARE
}
