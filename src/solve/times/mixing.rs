//! The mixing time: when the slowest start is close to μ.
//!
//! One start is followed until it has mixed. Then every other is shown to have mixed by that time,
//! or becomes the next to be followed. A start that has mixed stays mixed.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::low_rank::distance_bounds;
use super::search::{Curve, Demand, Threshold, Time, sticky_start};
use crate::error::{Error, Result};
use crate::linalg::{Side, Sparse, block_of, vector_of};
use crate::markov::{Arithmetic, Law, Start, total_variation, total_variations};
use crate::number::{Real, Scalar, Wide, largest};
use crate::solve::answer::Solver;
use crate::solve::evolution::{Path, Timeline};
use crate::solve::plan::{self, FEW_STARTS, FOLLOWING_WORK};
use crate::solve::problem::Limit;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// The steps that a start is given to fall into a well.
const LEADS: [u64; 12] = [256, 192, 144, 108, 80, 60, 44, 32, 24, 16, 8, 0];
/// The same where no other bound is left, so that all but 1e-9 of a start must have fallen.
const ONLY_LEAD: u64 = 1024;
/// The numbers of modes that are tried in turn, to bound the starts that the wells do not.
const RANKS: [usize; 3] = [32, 128, 384];
const FEW_MODES: usize = 8;
/// Past this many steps the shorter leads gain nothing over the longest.
const LONG: u64 = 1 << 19;
/// The error allowed in a bound on a well's distance.
const ROUGH: f64 = 1e-3;

/// The least t at which every start is within the demanded distance of the `limit`; a lower bound if they are too many.
pub fn mixing_time<S: Arithmetic>(timeline: &Timeline<S>, limit: &Limit, demand: &Demand) -> Attempt<Time> {
    timeline.require_searchable(Side::Row)?;
    Search::new(timeline, limit, demand).run()
}

struct Search<'a, S: Arithmetic> {
    timeline: &'a Timeline<S>,
    demand: &'a Demand<'a>,
    threshold: Threshold<S>,
    limit: Vec<S>,
    limit_rounding: Rounding,
    /// What has had a part in the answer.
    rounding: Rounding,
    /// For each start, at least its distance from μ at the time reached.
    bounds: Vec<S>,
    /// The states that are heavier than all that they can move to, each with bounds on its
    /// distance some [`LEADS`] before the time reached.
    wells: BTreeMap<usize, Vec<(u64, S)>>,
    followed: Vec<usize>,
}

impl<'a, S: Arithmetic> Search<'a, S> {
    fn new(timeline: &'a Timeline<S>, limit: &Limit, demand: &'a Demand) -> Self {
        let states = limit.law.len();
        let wells = if states > FEW_STARTS { local_maxima(&timeline.whole.factors, &limit.law) } else { Vec::new() };
        Self {
            timeline,
            demand,
            threshold: Threshold::new(timeline, demand),
            limit: limit.masses(),
            limit_rounding: limit.rounding,
            rounding: limit.rounding,
            bounds: vec![S::one(); states],
            wells: wells.into_iter().map(|well| (well, Vec::new())).collect(),
            followed: Vec::new(),
        }
    }

    fn run(mut self) -> Attempt<Time> {
        let needed = self.limit.iter().map(|mass| (self.threshold.level() + mass.convert::<f64>()).min(1.0));
        let (mut start, mut ticks) = sticky_start(self.timeline, needed);
        if let Some((slowest, _)) = self.demand.slowest {
            start = slowest;
        }
        loop {
            ticks = self.follow(start, ticks)?;
            self.followed.push(start);
            // Starts that only the wells can bound are allowed the steps that they take to fall into one.
            let slack = self.threshold.slack(&ticks);
            let fall = self.timeline.ticks_of_steps(if self.has_only_wells() { 2 * ONLY_LEAD } else { 0 });
            let end = &ticks + &slack + if &fall << 1 > slack { fall } else { UBig::ZERO };
            let latest = match self.slower_start(&end) {
                Ok(Some(slower)) => {
                    start = slower;
                    continue;
                }
                Ok(None) => (end > slack + &ticks).then(|| self.timeline.time(end)),
                Err(Setback::Failed(Error::Limit(_))) if !self.timeline.problem.has_budget => {
                    Some(f64::INFINITY.into())
                }
                Err(setback) => return Err(setback),
            };
            return Ok(Time { latest, ..self.threshold.time(self.timeline, ticks, self.rounding) });
        }
    }

    /// Whether the chain is slow and too large to eliminate, so that starts are bounded through the wells or not at all.
    fn has_only_wells(&self) -> bool {
        self.timeline.has_dear_windows() && !plan::may_eliminate(&self.timeline.problem.facts)
    }

    /// The first time from `earliest` on at which `start` has mixed.
    fn follow(&mut self, start: usize, earliest: UBig) -> Attempt<UBig> {
        self.timeline.vet_series(&earliest)?;
        let is_tied = |path: &mut Path<S>, ticks: &UBig, error: &S| {
            let side = |(mass, limit): (S, &S)| Some(mass - limit).filter(|excess| excess.abs() > *error);
            let above: Vec<_> = path.at(ticks)?.into_iter().zip(&self.limit).map(side).collect();
            let above: Vec<_> = above.into_iter().map(|excess| excess.map(|excess| excess > S::zero())).collect();
            Ok(self.demand.ties.distance_is(
                start,
                &self.timeline.exact_time(ticks.clone()),
                &above,
                self.demand.level,
            )?)
        };
        let mut curve = Curve {
            path: Path::of_law(self.timeline, Start::State(start).law(self.limit.len(), 0)?, None),
            measure: &|path, ticks| Ok(total_variation(&path.at(ticks)?, &self.limit)),
            is_tied: &is_tied,
            inherited: self.limit_rounding,
        };
        let ticks = self.threshold.lasting_time(&mut curve, earliest)?;
        self.rounding = self.rounding.max(curve.rounding());
        Ok(ticks)
    }

    /// Whether a `bound` on a distance, which allows for the error of the law but not of its limit, meets the level.
    fn has_mixed(&self, bound: &S) -> bool {
        self.threshold.is_met(&(self.limit_rounding.size::<S>(self.timeline.problem.bits()) + bound))
    }

    fn is_suspect(&self, start: usize) -> bool {
        !self.has_mixed(&self.bounds[start]) && !self.followed.contains(&start)
    }

    fn require_affordable(&self, starts: usize, ticks: &UBig) -> Result<()> {
        let work = self.timeline.work(ticks, starts)?;
        self.timeline.problem.afford(work)?;
        if work <= FOLLOWING_WORK {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "following {starts} starts until they mix needs about {} operations; the limit is {FOLLOWING_WORK:.0e}",
            crate::limits::size_past(work, FOLLOWING_WORK)
        )))
    }

    /// The distances of `starts` at `times`, raised by their errors, which may be near `tolerance`.
    fn distances(&self, starts: &[usize], times: &[UBig], tolerance: f64) -> Attempt<Vec<Vec<S>>> {
        self.require_affordable(starts.len(), &times[0])?;
        let limit = &self.limit;
        self.timeline.measure_from(starts, times, tolerance, |laws| total_variations(laws, limit))
    }

    /// The suspect among `starts` with the largest bound.
    fn farthest(&self, starts: &[usize]) -> Option<usize> {
        let suspects = starts.iter().copied().filter(|&start| self.is_suspect(start));
        suspects.reduce(|farthest, start| if self.bounds[start] > self.bounds[farthest] { start } else { farthest })
    }

    /// A start that may not have mixed by `ticks`.
    fn slower_start(&mut self, ticks: &UBig) -> Attempt<Option<usize>> {
        let by_resolvent = self.timeline.uses_resolvent(ticks)?;
        let has_modes = by_resolvent && !self.has_only_wells();
        if has_modes && self.followed.len() == 1 && self.wells.len() > plan::MANY_WELLS {
            self.bound_through_modes(ticks, FEW_MODES)?;
        }
        if !self.wells.is_empty() && *ticks > self.timeline.ticks_of_steps(LEADS[LEADS.len() - 3]) {
            if let Some(well) = self.slower_well(ticks)? {
                return Ok(Some(well));
            }
            self.bound_through_wells();
        }
        for rank in RANKS {
            if has_modes && self.suspects().len() > 5 * rank {
                self.bound_through_modes(ticks, rank)?;
            }
        }
        let mut suspects = self.suspects();
        suspects.sort_by(|&a, &b| self.bounds[b].convert::<f64>().total_cmp(&self.bounds[a].convert()));
        self.require_affordable(suspects.len(), ticks)?;
        // A series that may be a little off is much shorter.
        let tolerances: &[f64] = if by_resolvent { &[ROUGH, 0.0] } else { &[0.0] };
        for (index, starts) in suspects.chunks(FEW_STARTS).enumerate() {
            log::info!("mixing time: following {} more starts", suspects.len() - index * FEW_STARTS);
            for &tolerance in tolerances {
                let open: Vec<usize> = starts.iter().copied().filter(|&start| self.is_suspect(start)).collect();
                let distances = self.distances(&open, std::slice::from_ref(ticks), tolerance)?;
                open.iter().zip(distances.concat()).for_each(|(&start, distance)| self.bounds[start] = distance);
            }
            if let Some(slower) = self.farthest(starts) {
                return Ok(Some(slower));
            }
        }
        Ok(None)
    }

    fn bound_through_modes(&mut self, ticks: &UBig, rank: usize) -> Attempt<()> {
        log::info!("mixing time: bounding every start through {rank} modes");
        self.require_affordable(2 * rank, ticks)?;
        self.rounding = self.rounding + Rounding::new(Solver::RandomProbes, 0.0);
        self.tighten(distance_bounds(self.timeline, &self.limit, ticks, rank)?);
        Ok(())
    }

    fn suspects(&self) -> Vec<usize> {
        (0..self.bounds.len()).filter(|&start| self.is_suspect(start)).collect()
    }

    /// Bounds the wells' distances shortly before `ticks`, and returns a well that is far from mixed.
    fn slower_well(&mut self, ticks: &UBig) -> Attempt<Option<usize>> {
        // In continuous time, twice as long is sure to hold the longest lead's steps.
        let is_continuous = self.timeline.problem.facts.continuous;
        let lead_ticks = |steps: u64| self.timeline.ticks_of_steps(if is_continuous { 2 * steps } else { steps });
        let is_useful = |&lead: &u64| lead == LEADS[0] || *ticks <= lead_ticks(LONG) && (lead == 0 || !is_continuous);
        let leads = if self.has_only_wells() { vec![ONLY_LEAD] } else { LEADS.into_iter().filter(is_useful).collect() };
        let leads: Vec<u64> = leads.into_iter().filter(|&lead| lead_ticks(lead) < *ticks).collect();
        let open: Vec<usize> = self.wells.keys().copied().filter(|&well| !self.has_mixed(&self.bounds[well])).collect();
        if leads.is_empty() || open.is_empty() {
            return Ok(None);
        }
        let times: Vec<UBig> = leads.iter().map(|&lead| ticks - lead_ticks(lead)).collect();
        self.measure_wells(&open, &leads, &times, ROUGH)?;
        let is_far = |well: &usize| !self.threshold.is_met(&(self.bounds[*well].clone() - S::from_f64(2.0 * ROUGH)));
        if let Some(well) = self.farthest(&open).filter(is_far) {
            return Ok(Some(well));
        }
        if !self.has_only_wells() {
            return Ok(None);
        }
        let near: Vec<usize> = open.into_iter().filter(|&well| !self.has_mixed(&self.bounds[well])).collect();
        self.measure_wells(&near, &leads, &times, 0.0)?;
        Ok(self.farthest(&near))
    }

    fn measure_wells(&mut self, wells: &[usize], leads: &[u64], times: &[UBig], tolerance: f64) -> Attempt<()> {
        for (&well, distances) in wells.iter().zip(self.distances(wells, times, tolerance)?) {
            self.bounds[well] = distances[distances.len() - 1].clone();
            self.wells.insert(well, leads.iter().copied().zip(distances).collect());
        }
        Ok(())
    }

    /// The distance is convex in the start. So a start that falls into a well after s steps is on
    /// average no farther than that well was s steps earlier, and one that does not is at most 1.
    fn bound_through_wells(&mut self) {
        let mut through = vec![S::one(); self.bounds.len()];
        for steps in (1..=self.wells.values().flatten().map(|(lead, _)| *lead).max().unwrap_or(0)).rev() {
            for (&well, bounds) in &self.wells {
                bounds.iter().rfind(|(lead, _)| *lead >= steps).inspect(|(_, bound)| through[well] = bound.clone());
            }
            through = vector_of(self.timeline.whole.apply(Side::Column, block_of(through).view()));
        }
        self.tighten(through);
    }

    fn tighten(&mut self, bounds: Vec<S>) {
        self.bounds.iter_mut().zip(bounds).filter(|(old, new)| new < old).for_each(|(old, new)| *old = new);
    }
}

fn local_maxima<S: Arithmetic>(factors: &[Sparse<S>], law: &Law) -> Vec<usize> {
    let masses: Vec<Wide> = law.iter().map(Real::convert).collect();
    let heaviest_next = |masses: Vec<_>, factor: &Sparse<S>| -> Vec<_> {
        (0..factor.rows()).map(|row| largest(factor.row(row).map(|(next, _)| masses[next]))).collect()
    };
    let nearby = factors.iter().rev().fold(masses.clone(), heaviest_next);
    (0..masses.len()).filter(|&state| masses[state] >= nearby[state]).collect()
}
