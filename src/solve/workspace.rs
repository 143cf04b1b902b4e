//! What has been built for a chain in one arithmetic.

use super::evolution::Timeline;
use super::problem::Problem;
use super::reference::Dense;
use crate::error::Result;
use crate::markov::{Arithmetic, Transition};
use crate::memo::Memo;

pub struct Workspace<S: Arithmetic> {
    pub problem: Problem,
    transition: Memo<Transition<S>>,
    timeline: Memo<Timeline<S>>,
    dense: Memo<Dense<S>>,
}

impl<S: Arithmetic> Workspace<S> {
    pub fn new(problem: Problem) -> Self {
        Self { problem, transition: Memo::default(), timeline: Memo::default(), dense: Memo::default() }
    }

    pub fn transition(&self) -> Result<&Transition<S>> {
        self.transition.get(|| self.problem.transition())
    }

    pub fn dense(&self) -> Result<&Dense<S>> {
        let (Problem { source, facts, .. }, bits) = (&self.problem, self.problem.bits());
        let job = format_args!("the full matrix of {} states", facts.states);
        crate::limits::require_memory(job, (facts.states as f64).powi(2) * S::BYTES)?;
        self.dense.get(|| Ok(Dense::new(S::source(&**source).moves(bits)?, facts.continuous, bits)))
    }

    pub fn timeline(&self) -> Result<&Timeline<S>> {
        self.timeline.get(|| Timeline::new(&self.problem, self.transition()?))
    }
}
