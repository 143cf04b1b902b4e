//! The β with the shortest convergence time.
//!
//! Just above the least ε-efficient β the curve creeps up to its target, and further up the wells
//! hold the chain for about e^{βζ} steps. The best β is most often within 1/ζ of the least, so the grid
//! is geometric in the distance from it. Smaller β are tried too: a curve can overshoot.

use super::family::Family;
use super::search::golden_minimum;
use crate::error::{Error, Result};
use crate::number::{Exact, IntoExact, Real, Scalar, position_of_least};
use crate::study::StateSpace;

/// The grid's points below the least β.
const LOWER_POINTS: u32 = 8;
/// The grid's first distance above it, in units of 1/range.
const FIRST_DISTANCE: f64 = 1.0 / 128.0;
/// Past this β·range a time can be vast, so a β is first asked if it converges in the best time so far.
const COSTLY_SPREAD: f64 = 64.0;
/// Below this time, whole steps are too coarse for the search to follow.
const COARSE_TIME: f64 = 1e6;

/// The best of the β that were tried. Of two with one time, the smaller is kept.
struct Search<'a> {
    family: &'a Family,
    best: Option<(Real, Exact)>,
}

/// The fastest β and its convergence time, given the `least` ε-efficient β if there is one.
pub(super) fn fastest_beta(family: &Family, least: Option<&Real>) -> Result<(Exact, Real)> {
    let least = least.cloned().unwrap_or_else(Real::zero);
    let (base, top) = (family.spread_of(&least), family.highest_spread(&least));
    let distances = std::iter::successors(Some(FIRST_DISTANCE), |distance| Some(2.0 * distance));
    let lower = (0..LOWER_POINTS).map(|point| base * f64::from(point) / f64::from(LOWER_POINTS));
    let mut grid: Vec<f64> =
        lower.chain(distances.map(|distance| base + distance).take_while(|&at| at <= top)).collect();
    grid.dedup();

    let (mut search, mut times) = (Search { family, best: None }, Vec::new());
    for &spread in &grid {
        times.push(search.time(spread, spread > COSTLY_SPREAD)?);
        if search.best.as_ref().is_some_and(|(time, _)| time.is_zero()) {
            break;
        }
    }
    let index = position_of_least(&times);
    if times.len() == grid.len() && times[index].is_finite() {
        let around = [grid[index.saturating_sub(1)], grid[(index + 1).min(grid.len() - 1)]];
        golden_minimum(around, |spread| search.time(spread, false))?;
    }
    let never = || Error::Undefined(format!("the chain converges at no β up to {:.3}", family.beta_of(top)));
    search.best.map(|(time, beta)| (beta, time)).ok_or_else(never)
}

impl Search<'_> {
    /// The time at this β·range, interpolated between steps; infinite if it never comes, or if it
    /// is `screened` out.
    fn time(&mut self, spread: f64, screened: bool) -> Result<Real> {
        let digits = 6 + spread.max(1.0).log10() as usize;
        let beta = format!("{:.digits$}", self.family.beta_of(spread)).as_str().into_exact()?;
        log::info!("convergence time at β = {:.digits$}", self.family.beta_of(spread));
        let (instance, allowed) = (self.family.at(beta.clone())?, self.family.precision().real(&self.family.allowed));
        // A curve that rests within rounding of its target, as when half of the mass is caught 2ε below the
        // maximum, would take about β·range digits to decide. Such a β is no gain on one that crosses clearly.
        let rounding = allowed.times_power_of_two(-(self.family.precision().bits() as i64) / 2);
        if let Some((best, _)) = self.best.as_ref().filter(|_| screened)
            && regret(&instance, best.to_exact())? > &allowed - rounding
        {
            return Ok(f64::INFINITY.into());
        }
        let time = match self.family.convergence_time(&instance) {
            Err(Error::Undefined(_)) => return Ok(f64::INFINITY.into()),
            time => time?,
        };
        if self.best.as_ref().is_none_or(|best| (&time, &beta) < (&best.0, &best.1)) {
            self.best = Some((time.clone(), beta));
        }
        if instance.chain.facts().continuous || !(1.0..COARSE_TIME).contains(&time.to_f64()) {
            return Ok(time);
        }
        let (before, after) = (regret(&instance, time.to_exact() - Exact::ONE)?, regret(&instance, time.to_exact())?);
        Ok(if before > after { time - (allowed - &after) / (before - after) } else { time })
    }
}

fn regret(instance: &StateSpace, t: Exact) -> Result<Real> {
    Ok(instance.objective()?.regret(&instance.chain.law_at(&instance.start, &t)?))
}
