//! When the mean of an objective comes within a given regret of its maximum.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::curvature::Curvature;
use super::search::{Curve, Demand, Threshold, Time, sticky_start};
use crate::error::Error;
use crate::linalg::{Side, dot};
use crate::markov::{Arithmetic, Objective, Start, total_variation};
use crate::number::{Exact, Precision, largest};
use crate::solve::evolution::{Path, Timeline};
use crate::solve::plan::MOST_LOOKS;
use crate::solve::problem::Limit;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::{self, Rounding};

/// The regret of a chain against time, in units of the objective's range. A time that never comes is `None`.
pub struct Convergence<'a, S: Arithmetic> {
    timeline: &'a Timeline<S>,
    demand: &'a Demand<'a>,
    objective: &'a Objective,
    /// The level, in the objective's own units.
    allowed: Exact,
    threshold: Threshold<S>,
    regrets: Vec<S>,
    limit: Vec<S>,
    limit_rounding: Rounding,
    final_regret: S,
}

impl<'a, S: Arithmetic> Convergence<'a, S> {
    pub fn new(timeline: &'a Timeline<S>, limit: &Limit, objective: &'a Objective, demand: &'a Demand) -> Self {
        let (regrets, masses) = (objective.regrets(timeline.problem.bits()), limit.masses());
        Self {
            timeline,
            demand,
            objective,
            allowed: demand.level * objective.unit(),
            threshold: Threshold::new(timeline, demand),
            final_regret: dot(&masses, &regrets),
            regrets,
            limit: masses,
            limit_rounding: limit.rounding + rounding::of_sum(128),
        }
    }

    /// The least t at which the regret from `start` meets the level. It may rise again later.
    pub fn first_time(&self, start: &Start) -> Attempt<Option<Time>> {
        let (timeline, threshold) = (self.timeline, &self.threshold);
        let law = start.law(self.limit.len(), timeline.problem.bits())?;
        let at_start = threshold.decides(&dot(&law, &self.regrets), self.limit_rounding);
        if at_start.unwrap_or_else(|| self.objective.regret_at_start(start) <= self.allowed) {
            return Ok(Some(threshold.time(timeline, UBig::ZERO, Rounding::default())));
        }
        timeline.require_searchable(Side::Row)?;
        let path = Path::of_law(timeline, law, Some(&self.limit));
        let regrets = path.compact_function(self.regrets.clone());
        let mut curve = Curve {
            path,
            measure: &|path, ticks| Ok(dot(&path.compact_at(ticks)?, &regrets)),
            is_tied: &|_, ticks, _| self.is_tied(start, ticks),
            inherited: self.limit_rounding,
        };
        let mut now = timeline.beginning().clone();
        match self.scan(&mut curve, &mut now) {
            Err(Setback::Bits(_)) if self.only_approaches(&mut curve.path, &now)? => Ok(None),
            ticks => Ok(ticks?.map(|ticks| threshold.time(timeline, ticks, curve.rounding()))),
        }
    }

    fn is_tied(&self, start: &Start, ticks: &UBig) -> Attempt<bool> {
        Ok(self.demand.ties.regret_is(
            start,
            &self.timeline.exact_time(ticks.clone()),
            self.objective,
            &self.allowed,
        )?)
    }

    /// Whether the regret is shown to tend to the level, and has stayed above it until, at `now`, half of more
    /// digits than were asked for are spent. No finite computation can follow it further.
    fn only_approaches(&self, path: &mut Path<S>, now: &UBig) -> Attempt<bool> {
        let Precision::Digits(_) = self.timeline.problem.precision else { return Ok(false) };
        let near = S::one().times_power_of_two(-(self.timeline.problem.bits() as i64) / 2);
        Ok(self.timeline.problem.precision > self.demand.precision
            && total_variation(&path.at(&((now + UBig::ONE) << 1))?, &self.limit) <= near
            && self.ends_in_tie()?)
    }

    fn ends_in_tie(&self) -> Attempt<bool> {
        Ok(self.threshold.decides(&self.final_regret, self.limit_rounding).is_none()
            && self.demand.ties.final_regret_is(self.objective, &self.allowed)?)
    }

    /// Moves `now` on through windows in which the curve is shown to stay above the level, up to where it meets it.
    fn scan(&self, curve: &mut Curve<S>, now: &mut UBig) -> Attempt<Option<UBig>> {
        let (timeline, threshold, bits) = (self.timeline, &self.threshold, self.timeline.problem.bits());
        if threshold.outcome(curve, now)?.ok_or_else(|| threshold.unclear())? {
            return Ok(Some(now.clone()));
        }
        let (mut value, mut octave, mut looks) = ((curve.measure)(&mut curve.path, now)?, 0, 0);
        // The earliest time that is known not to be clearly above the level.
        let (mut curvature, mut barrier) = (Curvature::new(0, bits), None::<UBig>);
        let mut origin = now.clone();
        while let Some(step) = timeline.step_octave(now)? {
            if step != curvature.step {
                origin = now.clone();
                curvature = Curvature::new(step, bits);
                octave = octave.max(curvature.first);
            }
            curve.path.pin(now);
            let (next, slack) = (&*now + (UBig::ONE << octave), threshold.slack(now));
            let is_least = octave == 0 || UBig::ONE << octave <= slack;
            if barrier.as_ref().is_some_and(|barrier| next >= *barrier) {
                if is_least {
                    let end = next + slack;
                    let is_met = threshold.outcome(curve, &end)? == Some(true);
                    return if is_met {
                        threshold.bisect(curve, now.clone(), end).map(Some)
                    } else {
                        Err(threshold.unclear())
                    };
                }
                octave -= 1;
                continue;
            }
            let later = (curve.measure)(&mut curve.path, &next)?;
            if threshold.decides(&later, curve.rounding()) != Some(false) {
                barrier = Some(next);
                continue;
            }
            let room = if later < value { &later } else { &value }.clone() - &threshold.level;
            if !curvature.is_within(&mut curve.path, now, octave, &room)? {
                octave -= 1;
                continue;
            }
            let is_new_octave = next.bit_len() > now.bit_len();
            (*now, value, looks) = (next, later, looks + usize::from(!is_new_octave));
            if curve.path.has_settled(now)? || is_new_octave && self.is_hopeless(curve, now)? {
                break;
            }
            if looks > MOST_LOOKS {
                let cause = format!(
                    "the expected potential still hovers near its threshold after it was computed at {MOST_LOOKS} times"
                );
                return Err(Error::Limit(cause).into());
            }
            // A window that begins at a multiple of its length is the cheapest to reach, and windows double no faster than that.
            octave += usize::from(octave < curvature.first || (&*now - &origin).trailing_zeros() > Some(octave));
        }
        Ok(None)
    }

    /// The regret stays within the total variation of its limit, and that never rises.
    fn is_hopeless(&self, curve: &mut Curve<S>, now: &UBig) -> Attempt<bool> {
        if self.threshold.is_met(&self.final_regret) {
            return Ok(false);
        }
        let least = self.final_regret.clone() - total_variation(&curve.path.at(now)?, &self.limit);
        Ok(self.threshold.decides(&least, curve.rounding() + self.limit_rounding) == Some(false))
    }

    /// The least t at which the regret meets the level from every start; it then does ever after.
    pub fn lasting_time(&self) -> Attempt<Option<Time>> {
        let (timeline, threshold) = (self.timeline, &self.threshold);
        let ends_in_tie = match threshold.decides(&self.final_regret, self.limit_rounding) {
            Some(false) => return Ok(None),
            Some(true) => false,
            None if self.ends_in_tie()? => true,
            None => return Err(threshold.unclear()),
        };
        timeline.require_searchable(Side::Column)?;
        let is_tied = |path: &mut Path<S>, ticks: &UBig, error: &S| {
            for (start, regret) in path.at(ticks)?.into_iter().enumerate() {
                if !threshold.is_met(&(regret + error)) && !self.is_tied(&Start::State(start), ticks)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut curve = Curve {
            path: Path::of_function(timeline, self.regrets.clone()),
            measure: &|path, ticks| path.at(ticks).map(largest),
            is_tied: &is_tied,
            inherited: Rounding { units: 0.0, ..self.limit_rounding },
        };
        // The regrets' stationary mean is the level, so their largest is above it until they are all equal on the
        // closed class. If that ever comes, it comes within as many steps as there are states.
        let steps = timeline.ticks_of_steps(self.limit.len() as u64);
        let is_irreducible = self.limit.iter().all(|mass| !mass.is_zero());
        if ends_in_tie && is_irreducible && threshold.outcome(&mut curve, &steps)? != Some(true) {
            return Ok(None);
        }
        let needed = self.regrets.iter().map(|regret| (threshold.level() / regret.convert::<f64>()).min(1.0));
        match threshold.lasting_time(&mut curve, sticky_start(timeline, needed).1) {
            Err(Setback::Bits(_)) if ends_in_tie && timeline.problem.precision > self.demand.precision => Ok(None),
            ticks => Ok(Some(threshold.time(timeline, ticks?, curve.rounding()))),
        }
    }
}
