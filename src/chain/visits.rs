//! Where a chain has been before a set of states is entered.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use super::moves::Moves;
use super::passage::FirstHit;
use super::stationary::Stationary;
use crate::error::Result;
use crate::markov::{Arithmetic, Start, membership, reaching};
use crate::number::{Real, Scalar, sum};
use crate::solve::answer::{Answer, Solver};
use crate::solve::certify::Certifier;
use crate::solve::goal::Method;
use crate::solve::passage::visits;
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::Attempt;
use crate::solve::workspace::Workspace;

/// The mean number of visits to each state before the first of `targets`, counting the start; in continuous time, the
/// mean time there. `None` for a state that may be visited for ever.
#[derive(Clone, Copy, Debug)]
pub struct Visits<'a> {
    /// The law at time 0.
    pub start: &'a Start,
    /// The states that end the count.
    pub targets: &'a [usize],
}

/// The chance that the stationary chain, seen at each state, was more lately in `source` than in `targets`.
/// Undefined unless every state reaches every other.
#[derive(Clone, Copy, Debug)]
pub struct BackwardCommittor<'a> {
    /// Where it is 1.
    pub source: &'a [usize],
    /// Other states, where it is 0.
    pub targets: &'a [usize],
}

/// The visits from a start to the states `inside`, all of which can be left for good.
struct Counting<'a> {
    start: &'a Start,
    inside: Vec<usize>,
}

impl Question for Visits<'_> {
    type Value = Vec<Option<Real>>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        let (states, is_target) = (chain.states(), chain.approach(self.targets)?.targets);
        let closed = chain.kept_classes()?.closed.iter().map(|class| &class.states);
        let is_trap = membership(states, closed.filter(|class| !class.iter().any(|&state| is_target[state])).flatten());
        let mut is_reached: Vec<bool> = self.start.law::<Real>(states, 0)?.iter().map(|mass| !mass.is_zero()).collect();
        if is_trap.contains(&true) {
            is_reached.iter_mut().zip(&is_target).for_each(|(is_reached, is_target)| *is_reached &= !is_target);
            is_reached = reaching(chain.pattern()?.transpose(), &is_reached, &is_target);
        }
        let inside = (0..states).filter(|&state| !is_target[state] && !is_trap[state]).collect();
        let finite = |(state, visits): (usize, Real)| (!(is_trap[state] && is_reached[state])).then_some(visits);
        let counted = chain.run(&Counting { start: self.start, inside })?;
        Ok(counted.map(|visits| visits.into_iter().enumerate().map(finite).collect()))
    }
}

impl Job for Counting<'_> {
    type Value = Vec<Real>;

    fn task(&self) -> Task {
        Task::Passage
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Vec<Real>>> {
        let states = at.chain.states();
        let (visits, rounding) = visits(space, membership(states, &self.inside), &self.start.law(states, at.bits())?)?;
        at.relative(rounding, || visits.into_iter().map(|mean| at.round(mean)).collect())
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Vec<Real>>> {
        let visits = dense.visits(&self.inside, &self.start.law(at.chain.states(), at.bits())?)?;
        at.of_dense(visits, |visits| visits.into_iter().map(|mean| at.round(mean)).collect())
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Vec<Real>>) -> Attempt<Answer<Vec<Real>>> {
        at.enclosed(self.task(), &estimate.value, certifier.visits(&self.inside, self.start)?)
    }
}

impl Question for BackwardCommittor<'_> {
    type Value = Vec<Real>;

    /// The part of μ(a) that came last from the source is the flow out of it, times the visits to a that follow.
    fn answer(&self, chain: &Chain) -> Result<Answer<Vec<Real>>> {
        chain.require_irreducible()?;
        if chain.facts().reversible && chain.goal().method == Method::Auto && !chain.goal().certify {
            let groups = [self.source.to_vec(), self.targets.to_vec()];
            return Ok(chain.solve(FirstHit { groups: &groups })?.map(|mut chances| chances.swap_remove(0)));
        }
        let (states, ends) = (chain.states(), [self.source, self.targets].concat());
        let (is_end, is_source) = (chain.approach(&ends)?.targets, membership(states, self.source));
        chain.derive(|inputs| {
            let (law, moves) = (inputs.read(Stationary, 2)?, inputs.read(Moves, 1)?);
            let inflow = |state: usize| {
                let arrivals = moves.transpose().row(state).filter(|(from, _)| is_source[*from] && !is_end[state]);
                sum(arrivals.map(|(from, chance)| &law[from] * chance))
            };
            let inflows: Vec<Real> = (0..states).map(inflow).collect();
            let (total, start) =
                (sum(inflows.iter().cloned()), Start::Weights(inflows.iter().map(Real::to_exact).collect()));
            let visits = match total.is_zero() {
                true => vec![None; states],
                false => inputs.read(Visits { start: &start, targets: &ends }, 1)?,
            };
            [self.source.len(), states].into_iter().for_each(|terms| inputs.count_sum(terms));
            let chance = |(state, visits): (usize, Option<Real>)| {
                let chance = visits.map_or(Real::zero(), |visits| visits * &total / &law[state]);
                inputs.at.round(if is_source[state] || chance > Real::one() { Real::one() } else { chance })
            };
            Ok(visits.into_iter().enumerate().map(chance).collect())
        })
    }
}
