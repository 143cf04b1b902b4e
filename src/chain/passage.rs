//! When, and where, a set of states is first entered.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use crate::error::{Error, Result};
use crate::limits;
use crate::markov::{Arithmetic, Start, complement, membership, reaching};
use crate::number::{Real, Scalar, sum};
use crate::solve::answer::{Answer, Solver};
use crate::solve::certify::Certifier;
use crate::solve::passage::{Approach, chances, mean_time, mean_times};
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::Attempt;
use crate::solve::workspace::Workspace;

/// The mean time from `start` to the first of `targets`. Undefined if they may never be reached.
#[derive(Clone, Copy, Debug)]
pub struct HittingTime<'a> {
    /// The law at time 0.
    pub start: &'a Start,
    /// The states to reach.
    pub targets: &'a [usize],
}

/// The mean time from each state to the first of `targets`; `None` where they may never be reached.
#[derive(Clone, Copy, Debug)]
pub struct HittingTimes<'a> {
    /// The states to reach.
    pub targets: &'a [usize],
}

/// `[group][state]`: the chance that from `state` the first of the `groups` to be entered is `group`.
#[derive(Clone, Copy, Debug)]
pub struct FirstHit<'a> {
    /// Disjoint sets of states. With the closed classes, the answers are the absorption probabilities.
    pub groups: &'a [Vec<usize>],
}

impl Question for HittingTime<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        let approach = chain.approach(self.targets)?;
        let law: Vec<Real> = self.start.law(chain.states(), 0)?;
        if law.iter().zip(&approach.may_miss).any(|(mass, &may_miss)| may_miss && !mass.is_zero()) {
            return Err(Error::Undefined("from the start, the chain may never reach the target".into()));
        }
        chain.run(&(*self, approach))
    }
}

impl Job for (HittingTime<'_>, Approach) {
    type Value = Real;

    fn task(&self) -> Task {
        Task::HittingTime
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        let (time, rounding) = mean_time(space, solver, &self.1, &self.0.start.law(at.chain.states(), at.bits())?)?;
        at.relative(rounding, || at.round(time))
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Real>> {
        let law: Vec<S> = self.0.start.law(at.chain.states(), at.bits())?;
        let mean =
            |times: Vec<Option<S>>| sum(times.into_iter().zip(law).filter_map(|(time, mass)| Some(time? * mass)));
        at.of_dense(dense.hitting_times(self.0.targets)?, |times| at.round(mean(times)))
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Real>) -> Attempt<Answer<Real>> {
        at.enclosed_one(self.task(), &estimate.value, certifier.hitting_time(self.0.start, self.0.targets)?)
    }
}

impl Question for HittingTimes<'_> {
    type Value = Vec<Option<Real>>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        chain.run(&(*self, chain.approach(self.targets)?))
    }
}

impl Job for (HittingTimes<'_>, Approach) {
    type Value = Vec<Option<Real>>;

    fn task(&self) -> Task {
        Task::Passage
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Self::Value>> {
        let (times, rounding) = mean_times(space, solver, &self.1)?;
        let pairs = times.into_iter().zip(&self.1.may_miss);
        at.relative(rounding, || pairs.map(|(time, may_miss)| (!may_miss).then(|| at.round(time))).collect())
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Self::Value>> {
        let rounded = |times: Vec<Option<S>>| times.into_iter().map(|time| time.map(|time| at.round(time))).collect();
        at.of_dense(dense.hitting_times(self.0.targets)?, rounded)
    }

    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Self::Value>,
    ) -> Attempt<Answer<Self::Value>> {
        let enclosures = certifier.hitting_times(self.0.targets)?.into_iter().flatten();
        Ok(at.enclosed(self.task(), estimate.value.iter().flatten(), enclosures)?.map(|times| {
            let mut times = times.into_iter();
            estimate.value.iter().map(|time| time.as_ref().and_then(|_| times.next())).collect()
        }))
    }
}

impl Question for FirstHit<'_> {
    type Value = Vec<Vec<Real>>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        let (groups, states) = (self.groups.len(), chain.states());
        let job = format_args!("the chances of entering {groups} sets from {states} states");
        limits::require_memory(job, 80.0 * groups as f64 * states as f64)?;
        chain.run(&(*self, chain.approach(&self.groups.concat())?))
    }
}

impl Job for (FirstHit<'_>, Approach) {
    type Value = Vec<Vec<Real>>;

    fn task(&self) -> Task {
        Task::Passage
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Self::Value>> {
        let (chances, rounding) = chances(space, solver, &self.1, self.0.groups)?;
        at.relative(rounding, || at.round_rows(chances))
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Self::Value>> {
        at.of_dense(dense.first_hit(self.0.groups)?, |chances| at.round_rows(chances))
    }

    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Self::Value>,
    ) -> Attempt<Answer<Self::Value>> {
        let enclosures = certifier.first_hit(self.0.groups)?.into_iter().flatten();
        let chances = at.enclosed(self.task(), estimate.value.iter().flatten(), enclosures)?;
        Ok(chances.map(|chances| chances.chunks(at.chain.states()).map(<[Real]>::to_vec).collect()))
    }
}

impl Context {
    fn round_rows<S: Scalar>(&self, rows: Vec<Vec<S>>) -> Vec<Vec<Real>> {
        rows.into_iter().map(|row| row.into_iter().map(|entry| self.round(entry)).collect()).collect()
    }
}

impl Chain {
    /// The mean time from `start` to the first of `targets`. Undefined if they may never be reached.
    pub fn hitting_time(&self, start: &Start, targets: &[usize]) -> Result<Real> {
        Ok(self.solve(HittingTime { start, targets })?.value)
    }

    /// The mean time from each state to the first of `targets`; `None` where they may never be reached.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Option<Real>>> {
        Ok(self.solve(HittingTimes { targets })?.value)
    }

    /// `[group][state]`: the chance that from `state` the first of the disjoint `groups` to be
    /// entered is `group`. With the closed classes as groups, these are the absorption probabilities.
    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Vec<Vec<Real>>> {
        Ok(self.solve(FirstHit { groups })?.value)
    }

    pub(super) fn approach(&self, targets: &[usize]) -> Result<Approach> {
        let states = self.states();
        if let Some(target) = targets.iter().find(|&&target| target >= states) {
            return Err(Error::Input(format!("the target is state {target}, but the states are 0 to {}", states - 1)));
        }
        let (is_empty, targets) = (targets.is_empty(), membership(states, targets));
        let (reaches, may_miss) = if self.kept_classes()?.is_irreducible() {
            (vec![!is_empty; states], vec![is_empty; states])
        } else {
            let reaches = reaching(self.pattern()?, &targets, &targets);
            (reaches.clone(), reaching(self.pattern()?, &complement(&reaches), &targets))
        };
        let inside = reaches.iter().zip(&targets).map(|(reaches, target)| *reaches && !target).collect();
        Ok(Approach { targets, inside, may_miss })
    }
}
