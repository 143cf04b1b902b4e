//! The chance of having reached a set by each time.

use std::sync::Arc;

use super::curve::Curve;
use super::handle::Chain;
use super::job::Question;
use crate::error::Result;
use crate::linalg::Sparse;
use crate::markov::source::{AnySource, SourceIn};
use crate::markov::{Facts, Objective, Start};
use crate::number::{Exact, Real, Scalar, largest};
use crate::solve::answer::{Answer, ErrorBound};

/// For each of `times`, the chance of having been at one of `targets` by then. Its error is absolute.
#[derive(Clone, Copy, Debug)]
pub struct Reached<'a> {
    /// The law at time 0.
    pub start: &'a Start,
    /// Whole numbers of steps, unless time is continuous.
    pub times: &'a [Exact],
    /// The states to reach.
    pub targets: &'a [usize],
}

/// A chain that stays at the first target that it enters.
struct Stopped {
    source: Arc<dyn AnySource>,
    is_target: Vec<bool>,
}

impl<S: Scalar> SourceIn<S> for Stopped
where
    dyn AnySource: SourceIn<S>,
{
    fn moves(&self, bits: usize) -> Result<Sparse<S>> {
        let (moves, states) = (SourceIn::<S>::moves(&*self.source, bits)?, self.is_target.len());
        Ok(Sparse::from_rows(states, states, moves.stored(), |state, entries| match self.is_target[state] {
            true => entries.push((state, S::from_exact(&Exact::ONE, bits))),
            false => entries.extend(moves.row(state).map(|(next, chance)| (next, chance.clone()))),
        }))
    }

    fn factors(&self, _: usize) -> Result<Option<[Sparse<S>; 2]>> {
        Ok(None)
    }

    fn weights(&self, _: usize) -> Option<Vec<S>> {
        None
    }
}

impl AnySource for Stopped {}

impl Question for Reached<'_> {
    type Value = Vec<Real>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Vec<Real>>> {
        if self.targets.is_empty() {
            return Ok(chain.exactly_zero().map(|zero| vec![zero; self.times.len()]));
        }
        let (is_target, Facts { states, moves, continuous, .. }) =
            (chain.approach(self.targets)?.targets, chain.facts());
        let objective = Objective::new(is_target.iter().map(|&is| Exact::from(u8::from(is))).collect::<Arc<[Exact]>>());
        let facts = Facts { states: *states, moves: *moves, continuous: *continuous, ..Facts::default() };
        let mut stopped =
            Chain::of(Arc::new(Stopped { source: chain.source(), is_target }), facts).with_goal(chain.goal());
        stopped.has_budget = chain.has_budget;
        let curve = stopped.solve(Curve {
            start: self.start,
            times: self.times,
            objective: Some(&objective),
            keep_laws: false,
        })?;
        let error = ErrorBound::Absolute(largest(curve.value.iter().map(|point| point.errors.optimal_mass.clone())));
        let one = chain.goal().precision.count(1);
        let capped = |mass: Real| if mass > one { one.clone() } else { mass };
        Ok(Answer {
            error,
            ..curve.map(|points| points.into_iter().filter_map(|point| point.optimal_mass).map(capped).collect())
        })
    }
}
