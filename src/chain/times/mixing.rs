//! The mixing time: when the slowest start is close to μ.
//!
//! One start is followed until it has mixed. Then every other is shown to have mixed by that time,
//! or becomes the next to be followed. A start that has mixed stays mixed.

use dashu_int::UBig;

use super::Outcome;
use super::search::{Curve, Threshold, sticky_start};
use crate::chain::curve::{total_variation, total_variations};
use crate::chain::evolution::{Evolution, Path};
use crate::chain::workspace::{Arithmetic, Workspace, kept};
use crate::chain::{Chain, Law, Start};
use crate::error::{Error, Result};
use crate::linalg::{Side, Sparse, block_of, vector_of};
use crate::number::{Exact, Real, Scalar, exact_text, largest, position_of_largest};

/// The steps that a start is given to fall into a well.
const FALLING_STEPS: u64 = 256;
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
        self.decide("the chain never comes that close to its stationary law", |chain| {
            let law = chain.stationary()?;
            solve!(chain, |space| Search::new(space, &law, distance).and_then(Search::run))
        })
    }
}

struct Search<'a, S: Arithmetic> {
    evolution: &'a Evolution<S>,
    threshold: Threshold<S>,
    limit: Vec<S>,
    /// For each start, at least its distance from μ at the time reached.
    bounds: Vec<S>,
    /// The states that are heavier than all that they can move to, each with a bound on its
    /// distance [`FALLING_STEPS`] earlier.
    wells: Vec<(usize, S)>,
    followed: Vec<usize>,
}

impl<'a, S: Arithmetic> Search<'a, S> {
    fn new(space: &'a Workspace<S>, law: &Law, distance: &Exact) -> Result<Self> {
        let evolution = space.evolution()?;
        let (threshold, states) = (Threshold::new(evolution, distance), law.len());
        let wells = if states > FEW_STARTS && space.problem.takes_shortcuts() {
            local_maxima(&evolution.whole.factors, law)
        } else {
            Vec::new()
        };
        let wells = wells.into_iter().map(|well| (well, S::one())).collect();
        let search = Self {
            evolution,
            threshold,
            limit: law.iter().map(Real::cast).collect(),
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
        let needed = self.limit.iter().map(|mass| (self.threshold.level() + mass.cast::<f64>()).min(1.0));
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
        if work <= MOST_WORK || !self.evolution.problem.takes_shortcuts() {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "following {starts} starts until they mix needs about {work:.0e} operations; the limit is {MOST_WORK:.0e}"
        )))
    }

    /// Lowers the bounds of `starts`, and returns the one that is farthest from μ.
    fn measure(&mut self, starts: &[usize], ticks: &UBig, tolerance: f64) -> Result<Option<usize>> {
        if starts.is_empty() {
            return Ok(None);
        }
        let distances =
            self.evolution.measure_from(starts, ticks, tolerance, |laws| total_variations(laws, &self.limit))?;
        let farthest = starts[position_of_largest(&distances)];
        starts
            .iter()
            .zip(distances)
            .for_each(|(&start, distance)| self.bounds[start] = distance + S::from_f64(tolerance));
        Ok(Some(farthest).filter(|&start| self.is_suspect(start)))
    }

    /// A start that may not have mixed by `ticks`.
    fn slower_start(&mut self, ticks: &UBig) -> Result<Option<usize>> {
        let falling = self.evolution.ticks_of_steps(FALLING_STEPS);
        if !self.wells.is_empty() && *ticks > &falling * 2u8 {
            // In continuous time, twice as long is sure to hold that many steps.
            let earlier = ticks - falling * if self.evolution.problem.facts.continuous { 2u8 } else { 1 };
            if let Some(well) = self.slower_well(&earlier)? {
                return Ok(Some(well));
            }
            self.bound_through_wells();
        }
        let mut suspects: Vec<usize> = (0..self.bounds.len()).filter(|&start| self.is_suspect(start)).collect();
        suspects.sort_by(|&a, &b| self.bounds[b].cast::<f64>().total_cmp(&self.bounds[a].cast()));
        self.require_affordable(suspects.len(), ticks)?;
        let group = if self.evolution.problem.takes_shortcuts() { FEW_STARTS } else { self.bounds.len() };
        for (index, starts) in suspects.chunks(group).enumerate() {
            log::info!("mixing time: following {} more starts", suspects.len() - index * group);
            if let Some(slower) = self.measure(starts, ticks, 0.0)? {
                return Ok(Some(slower));
            }
        }
        Ok(None)
    }

    /// Bounds the wells' distances roughly at the time `earlier`, and returns one that is far from mixed.
    fn slower_well(&mut self, earlier: &UBig) -> Result<Option<usize>> {
        let is_open = |(_, bound): &&(usize, S)| !self.threshold.is_clearly_met(bound);
        let open: Vec<usize> = self.wells.iter().filter(is_open).map(|(well, _)| *well).collect();
        self.require_affordable(open.len(), earlier)?;
        let farthest = self.measure(&open, earlier, ROUGH)?;
        for (well, bound) in self.wells.iter_mut().filter(|(well, _)| open.binary_search(well).is_ok()) {
            *bound = self.bounds[*well].clone();
        }
        Ok(farthest.filter(|&well| !self.threshold.is_met(&(self.bounds[well].clone() - S::from_f64(2.0 * ROUGH)))))
    }

    /// The distance is convex in the start. So a start that falls into a well within the steps allowed
    /// is on average no farther than that well was those steps earlier, and one that does not is at most 1.
    fn bound_through_wells(&mut self) {
        let mut through = vec![S::one(); self.bounds.len()];
        for _ in 0..FALLING_STEPS {
            self.wells.iter().for_each(|(well, bound)| through[*well] = bound.clone());
            through = vector_of(self.evolution.whole.apply(Side::Column, block_of(through).view()));
        }
        self.bounds
            .iter_mut()
            .zip(through)
            .filter(|(bound, through)| through < bound)
            .for_each(|(bound, through)| *bound = through);
    }
}

fn local_maxima<S: Arithmetic>(factors: &[Sparse<S>], law: &Law) -> Vec<usize> {
    let masses: Vec<crate::number::Wide> = law.iter().map(Real::cast).collect();
    let heaviest_next = |masses: Vec<_>, factor: &Sparse<S>| -> Vec<_> {
        (0..factor.rows()).map(|row| largest(factor.row(row).map(|(next, _)| masses[next]))).collect()
    };
    let nearby = factors.iter().rev().fold(masses.clone(), heaviest_next);
    (0..masses.len()).filter(|&state| masses[state] >= nearby[state]).collect()
}
