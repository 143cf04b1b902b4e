//! The spectral gap, as the least λ > 0 with Ku = λπ(u − ū), on a network that is grounded at one state.
//!
//! The transposed cycle turns a measure w into a function u, which is held as a sum over aggregates. The measures
//! Ku and πu then keep their digits in ℓ1 however small the gap is, and Davidson's method runs on those.

use super::basis::{add_combination, total};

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
/// The most searches for the least eigenvalue.
const SEARCHES: usize = 3;
/// A measure whose mass is this part of its norm counts as having one sign.
const ONE_SIGNED: f64 = 0.9;
/// The part of the mode down to which it shows the eigenfunction.
const RESOLVED: f64 = 1e-9;

/// What one search has converged to. It need not be the least eigenvalue.
struct Found {
    gap: Wide,
    error: f64,
    /// π times the eigenfunction, less its value at the ground.
    grounded: Vec<f64>,
    /// Whether the search was slow. A restart may then have dropped a slower mode that it had not yet made out.
    was_slow: bool,
}

/// The gap with its relative error. Unless the first search is quick, and finds a function that is least at the ground,
/// the least eigenvalue must be found twice, from different starts.
pub fn gap(hierarchy: &Hierarchy) -> Attempt<(Wide, Rounding)> {
    let fine = hierarchy.fine();
    let whole = sum(fine.network.masses.iter().copied());
    let share = |(mass, &is_ground): (&Wide, &bool)| if is_ground { 0.0 } else { (mass / whole).to_f64() };
    let law: Vec<f64> = fine.network.masses.iter().zip(fine.is_ground).map(share).collect();
    let nodes: usize = hierarchy.links.iter().map(Vec::len).sum();
    let (mut random, mut least) = (random_vector::<f64>(nodes + SEARCHES, 0), None::<Found>);
    for _ in 0..SEARCHES {
        // Each aggregate starts with about its own mean time, so that a slow one is seen however small its basin.
        random.rotate_left(1);
        let mut coefficients = random.iter().map(|random| 1.2 + random);
        let start = hierarchy.links.iter().map(|level| coefficients.by_ref().take(level.len()).collect()).collect();
        let [_, mut start] = hierarchy.cuts.spread(fine, &start, Wide::one() / hierarchy.slowest);
        if let Some(Found { grounded, .. }) = &least {
            // The absolute value of a function has no more energy, and less if the function changes sign.
            let factor = total(&start, f64::abs) / total(grounded, f64::abs);
            start.iter_mut().zip(grounded).for_each(|(start, entry)| *start += factor * entry.abs());
        }
        centre(&mut start, &law);
        let found = search(hierarchy, &law, start)?;
        let is_sure = match &least {
            Some(least) => (found.gap / least.gap).to_f64().ln().abs() <= found.error + least.error,
            None => {
                let balance = total(&found.grounded, |entry| entry).abs() / total(&found.grounded, f64::abs);
                !found.was_slow && balance >= ONE_SIGNED
            }
        };
        if is_sure {
            // The gap is a least ratio of sums of conductances and of masses, and so no worse than those.
            return Ok((found.gap, Rounding::measured(Solver::Multigrid, &found.error, 53) + 4.0 * ENTRY));
        }
        least = least.filter(|least| least.gap < found.gap).or(Some(found));
    }
    Err(Setback::Stalled)
}

/// Takes away the multiple of the `law` that leaves a `measure` without mass. Neither has an entry at the ground.
fn centre(measure: &mut [f64], law: &[f64]) {
    let mass = total(measure, |entry| entry);
    add_combination(measure, -mass, &[law], &[1.0]);
}

fn search(hierarchy: &Hierarchy, law: &[f64], mut input: Vec<f64>) -> Attempt<Found> {
    let (fine, states, rate) = (hierarchy.fine(), law.len(), Wide::one() / hierarchy.slowest);
    let most_room = ((SEARCH_BYTES / (24 * states) as f64) as usize).clamp(2 * ROOM[0], ROOM[1]);
    let (mut space, mut room, mut progress) = (SearchSpace::default(), ROOM[0], Progress::new("the gap", states));
    let (mut checks, mut missed_before, mut tolerance) = (0, 1.0, TOLERANCE);
    loop {
        checkpoint()?;
        let [currents, mut weighted] = hierarchy.cuts.spread(fine, &hierarchy.ascend(&input), rate);
        let grounded = if space.size() == 0 { weighted.clone() } else { Vec::new() };
        centre(&mut weighted, law);
        let is_new = space.extend(input, [currents, weighted]);
        if space.size() == 0 {
            return Err(Setback::Stalled);
        }
        let estimate = space.estimate();
        let missed = total(&estimate.residual, f64::abs) / total(&estimate.mode, f64::abs);
        // Recombined vectors drift from their images, so only a residual that was computed afresh counts.
        if !grounded.is_empty() && missed <= WORST_ERROR {
            let (gap, error) = (rate / Wide::from_f64(estimate.value), error(hierarchy, &estimate, missed));
            if error <= WORST_ERROR && gap > Wide::ZERO && gap <= hierarchy.gap_at_most * Wide::from_f64(1.0 + 1e-6) {
                return Ok(Found { gap, error, grounded, was_slow: room > ROOM[0] });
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
