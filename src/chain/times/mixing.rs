//! The mixing time: when the slowest start is close to μ.
//!
//! One start is followed until it has mixed. Then every other is shown to have mixed by that time,
//! or becomes the next to be followed. A start that has mixed stays mixed.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::low_rank::distance_bounds;
use super::search::{Curve, Threshold, sticky_start};
use super::{Demand, Outcome};
use crate::chain::curve::{total_variation, total_variations};
use crate::chain::evolution::{Evolution, Path};
use crate::chain::workspace::{Arithmetic, Workspace, kept};
use crate::chain::{Chain, Law, Start};
use crate::error::{Error, Result};
use crate::linalg::{Side, Sparse, block_of, vector_of};
use crate::number::{Exact, Real, Scalar, exact_text, largest};

/// The steps that a start is given to fall into a well.
const LEADS: [u64; 12] = [256, 192, 144, 108, 80, 60, 44, 32, 24, 16, 8, 0];
/// The numbers of modes that are tried in turn, to bound the starts that the wells do not.
const RANKS: [usize; 3] = [32, 128, 384];
/// Past this many steps the shorter leads gain nothing over the longest.
const LONG: u64 = 1 << 19;
/// The error allowed in a bound on a well's distance.
const ROUGH: f64 = 1e-3;
/// Up to this many starts are simply all followed.
const FEW_STARTS: usize = 256;
/// The most work that goes into following starts: a few minutes.
const MOST_WORK: f64 = 4e13;

impl Chain {
    /// The least t at which every start is within ¼ of μ in total variation. Undefined if that never comes.
    pub fn mixing_time(&self) -> Result<Real> {
        kept(&self.kept.answers.mixing_time, || self.mixing_time_to(&(Exact::ONE / Exact::from(4)))).cloned()
    }

    /// The least t at which every start is within `distance` of μ.
    pub fn mixing_time_to(&self, distance: &Exact) -> Result<Real> {
        if *distance <= Exact::ZERO {
            return Err(Error::Input(format!("the distance is {}, but it must be positive", exact_text(distance))));
        }
        self.require_mixing()?;
        self.decide(distance, "the chain never comes that close to its stationary law", |chain, demand| {
            let law = chain.stationary()?;
            solve!(chain, |space| Search::new(space, &law, demand).and_then(Search::run))
        })
    }
}

struct Search<'a, S: Arithmetic> {
    evolution: &'a Evolution<S>,
    threshold: Threshold<S>,
    limit: Vec<S>,
    /// For each start, at least its distance from μ at the time reached.
    bounds: Vec<S>,
    /// The states that are heavier than all that they can move to, each with bounds on its
    /// distance some [`LEADS`] before the time reached.
    wells: BTreeMap<usize, Vec<(u64, S)>>,
    followed: Vec<usize>,
}

impl<'a, S: Arithmetic> Search<'a, S> {
    fn new(space: &'a Workspace<S>, law: &Law, demand: &Demand) -> Result<Self> {
        let evolution = space.evolution()?;
        let (threshold, states) = (Threshold::new(evolution, demand), law.len());
        let wells = if states > FEW_STARTS && space.problem.takes_shortcuts() {
            local_maxima(&evolution.whole.factors, law)
        } else {
            Vec::new()
        };
        let wells = wells.into_iter().map(|well| (well, Vec::new())).collect();
        let search = Self {
            evolution,
            threshold,
            limit: law.iter().map(Real::convert).collect(),
            bounds: vec![S::one(); states],
            wells,
            followed: Vec::new(),
        };
        if evolution.whole.require_eliminable().is_err() {
            search.require_affordable(states, &evolution.ticks_of_steps(8))?;
        }
        Ok(search)
    }

    fn run(mut self) -> Result<Outcome> {
        let needed = self.limit.iter().map(|mass| (self.threshold.level() + mass.convert::<f64>()).min(1.0));
        let (mut start, mut ticks) = sticky_start(self.evolution, needed);
        loop {
            self.evolution.certify(&ticks)?;
            let path = Path::of_law(self.evolution, Start::State(start).law(self.limit.len(), 0)?, None);
            let mut curve = Curve { path, measure: &|path, ticks| Ok(total_variation(&path.at(ticks)?, &self.limit)) };
            let Outcome::At(mixed) = self.threshold.lasting_time(&mut curve, ticks)? else {
                return Ok(Outcome::Unclear);
            };
            ticks = mixed;
            self.followed.push(start);
            match self.slower_start(&(self.threshold.slack(&ticks) + &ticks))? {
                Some(slower) => start = slower,
                None => return Ok(Outcome::At(self.evolution.time(ticks))),
            }
        }
    }

    fn is_suspect(&self, start: usize) -> bool {
        !self.threshold.is_clearly_met(&self.bounds[start]) && !self.followed.contains(&start)
    }

    fn require_affordable(&self, starts: usize, ticks: &UBig) -> Result<()> {
        let work = self.evolution.work(ticks, starts)?;
        self.evolution.problem.require_worth_waiting(work)?;
        if work <= MOST_WORK || !self.evolution.problem.takes_shortcuts() {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "following {starts} starts until they mix needs about {work:.0e} operations; the limit is {MOST_WORK:.0e}"
        )))
    }

    /// The distances of `starts` at `times`, raised by the `tolerance` that they are computed to.
    fn distances(&self, starts: &[usize], times: &[UBig], tolerance: f64) -> Result<Vec<Vec<S>>> {
        self.require_affordable(starts.len(), &times[0])?;
        let raised = |laws: &_| {
            total_variations(laws, &self.limit).into_iter().map(|distance| distance + S::from_f64(tolerance)).collect()
        };
        self.evolution.measure_from(starts, times, tolerance, raised)
    }

    /// The suspect among `starts` with the largest bound.
    fn farthest(&self, starts: &[usize]) -> Option<usize> {
        let suspects = starts.iter().copied().filter(|&start| self.is_suspect(start));
        suspects.reduce(|farthest, start| if self.bounds[start] > self.bounds[farthest] { start } else { farthest })
    }

    /// A start that may not have mixed by `ticks`.
    fn slower_start(&mut self, ticks: &UBig) -> Result<Option<usize>> {
        if !self.wells.is_empty() && *ticks > self.evolution.ticks_of_steps(LEADS[LEADS.len() - 3]) {
            if let Some(well) = self.slower_well(ticks)? {
                return Ok(Some(well));
            }
            self.bound_through_wells();
        }
        let by_resolvent = self.evolution.uses_resolvent(ticks)?;
        for rank in RANKS {
            if by_resolvent && self.suspects().len() > 5 * rank {
                log::info!("mixing time: bounding every start through {rank} modes");
                self.require_affordable(2 * rank, ticks)?;
                self.tighten(distance_bounds(self.evolution, &self.limit, ticks, rank)?);
            }
        }
        let mut suspects = self.suspects();
        suspects.sort_by(|&a, &b| self.bounds[b].convert::<f64>().total_cmp(&self.bounds[a].convert()));
        self.require_affordable(suspects.len(), ticks)?;
        let group = if self.evolution.problem.takes_shortcuts() { FEW_STARTS } else { self.bounds.len() };
        // A series that may be a little off is much shorter.
        let tolerances: &[f64] = if by_resolvent { &[ROUGH, 0.0] } else { &[0.0] };
        for (index, starts) in suspects.chunks(group).enumerate() {
            log::info!("mixing time: following {} more starts", suspects.len() - index * group);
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

    fn suspects(&self) -> Vec<usize> {
        (0..self.bounds.len()).filter(|&start| self.is_suspect(start)).collect()
    }

    /// Bounds the wells' distances shortly before `ticks`, and returns a well that is far from mixed.
    fn slower_well(&mut self, ticks: &UBig) -> Result<Option<usize>> {
        // In continuous time, twice as long is sure to hold the longest lead's steps.
        let is_continuous = self.evolution.problem.facts.continuous;
        let lead_ticks = |steps: u64| self.evolution.ticks_of_steps(if is_continuous { 2 * steps } else { steps });
        let count = if is_continuous || *ticks > lead_ticks(LONG) { 1 } else { LEADS.len() };
        let leads: Vec<u64> = LEADS[..count].iter().copied().filter(|&lead| lead_ticks(lead) < *ticks).collect();
        let open: Vec<usize> =
            self.wells.keys().copied().filter(|&well| !self.threshold.is_clearly_met(&self.bounds[well])).collect();
        if leads.is_empty() || open.is_empty() {
            return Ok(None);
        }
        let times: Vec<UBig> = leads.iter().map(|&lead| ticks - lead_ticks(lead)).collect();
        for (&well, distances) in open.iter().zip(self.distances(&open, &times, ROUGH)?) {
            self.bounds[well] = distances[distances.len() - 1].clone();
            self.wells.insert(well, leads.iter().copied().zip(distances).collect());
        }
        Ok(self
            .farthest(&open)
            .filter(|&well| !self.threshold.is_met(&(self.bounds[well].clone() - S::from_f64(2.0 * ROUGH)))))
    }

    /// The distance is convex in the start. So a start that falls into a well after s steps is on
    /// average no farther than that well was s steps earlier, and one that does not is at most 1.
    fn bound_through_wells(&mut self) {
        let mut through = vec![S::one(); self.bounds.len()];
        for steps in (1..=self.wells.values().flatten().map(|(lead, _)| *lead).max().unwrap_or(0)).rev() {
            for (&well, bounds) in &self.wells {
                bounds.iter().rfind(|(lead, _)| *lead >= steps).inspect(|(_, bound)| through[well] = bound.clone());
            }
            through = vector_of(self.evolution.whole.apply(Side::Column, block_of(through).view()));
        }
        self.tighten(through);
    }

    fn tighten(&mut self, bounds: Vec<S>) {
        self.bounds.iter_mut().zip(bounds).filter(|(old, new)| new < old).for_each(|(old, new)| *old = new);
    }
}

fn local_maxima<S: Arithmetic>(factors: &[Sparse<S>], law: &Law) -> Vec<usize> {
    let masses: Vec<crate::number::Wide> = law.iter().map(Real::convert).collect();
    let heaviest_next = |masses: Vec<_>, factor: &Sparse<S>| -> Vec<_> {
        (0..factor.rows()).map(|row| largest(factor.row(row).map(|(next, _)| masses[next]))).collect()
    };
    let nearby = factors.iter().rev().fold(masses.clone(), heaviest_next);
    (0..masses.len()).filter(|&state| masses[state] >= nearby[state]).collect()
}
