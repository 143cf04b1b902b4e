//! The chain that users hold, and what is kept of the work on it.

use std::convert::Infallible;
use std::sync::Arc;

use crate::error::Result;
use crate::linalg::Sparse;
use crate::markov::source::AnySource;
use crate::markov::{Classes, Facts, Law, Reversal, Source};
use crate::memo::{Memo, MemoMap};
use crate::number::{Big, Exact, Precision, Real, Wide};
use crate::solve::answer::Answer;
use crate::solve::certify::Certifier;
use crate::solve::goal::Goal;
use crate::solve::identity::Identity;
use crate::solve::log_sobolev::LogSobolev;
use crate::solve::problem::Problem;
use crate::solve::workspace::Workspace;

/// A finite Markov chain. Nothing is computed until it is asked for; what is costly is then kept,
/// and clones share it. What does not exist is [`Error::Undefined`](crate::Error::Undefined), with the reason.
#[derive(Clone)]
pub struct Chain {
    pub(super) shared: Arc<Shared>,
    goal: Goal,
    /// Whether the goal's digits were raised by the program, so that their work is limited.
    pub(super) has_budget: bool,
}

pub(super) struct Shared {
    source: Arc<dyn AnySource>,
    facts: Facts,
    classes: Memo<Classes>,
    identity: Identity,
    pub double: Workspace<f64>,
    pub wide: Workspace<Wide>,
    big: MemoMap<(Precision, bool), Arc<Workspace<Big>>>,
    certifiers: MemoMap<usize, Arc<Certifier>>,
    pub laws: MemoMap<Goal, Answer<Law>>,
    pub gaps: MemoMap<(Goal, Reversal), Answer<Real>>,
    pub log_sobolev: MemoMap<(Goal, Reversal), Answer<LogSobolev>>,
    pub mixing_times: MemoMap<(Goal, Exact), Answer<Real>>,
}

impl Chain {
    /// The chain of `source`, with the default goal.
    pub fn new(source: impl Source) -> Self {
        let facts = source.facts();
        Self::of(Arc::new(source), facts)
    }

    pub(super) fn of(source: Arc<dyn AnySource>, facts: Facts) -> Self {
        let problem = Problem::new(source.clone(), facts.clone());
        let shared = Shared {
            identity: Identity::new(source.clone(), facts.clone()),
            source,
            facts,
            classes: Memo::default(),
            double: Workspace::new(problem.clone()),
            wide: Workspace::new(problem),
            big: MemoMap::default(),
            certifiers: MemoMap::default(),
            laws: MemoMap::default(),
            gaps: MemoMap::default(),
            log_sobolev: MemoMap::default(),
            mixing_times: MemoMap::default(),
        };
        Self { shared: Arc::new(shared), goal: Goal::default(), has_budget: false }
    }

    /// The same chain, answering to another `goal`. They share what is kept.
    #[must_use]
    pub fn with_goal(&self, goal: Goal) -> Self {
        Self { goal, ..self.clone() }
    }

    /// The same chain at a `precision` that the program needs. Unless digits were asked for, their work is limited.
    pub(crate) fn refined(&self, precision: Precision) -> Self {
        let has_budget = self.has_budget || self.goal.precision == Precision::Double && precision != Precision::Double;
        Self { has_budget, ..self.with_goal(Goal { precision, ..self.goal }) }
    }

    /// How right its answers must be, and how they are found.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// What is known of the chain without computing.
    pub fn facts(&self) -> &Facts {
        &self.shared.facts
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.facts().states
    }

    /// The closed classes with their periods, and the transient states.
    pub fn classes(&self) -> Result<Classes> {
        self.kept_classes().cloned()
    }

    pub(super) fn kept_classes(&self) -> Result<&Classes> {
        self.shared.classes.get(|| {
            Ok(if self.facts().ergodic { Classes::ergodic(self.states()) } else { Classes::of(self.pattern()?) })
        })
    }

    /// The moves of a chain that is not known to be ergodic. Those that underflow are still listed.
    pub(super) fn pattern(&self) -> Result<&Sparse<f64>> {
        Ok(&self.shared.double.transition()?.factors[0])
    }

    pub(crate) fn source(&self) -> Arc<dyn AnySource> {
        self.shared.source.clone()
    }

    pub(super) fn problem(&self) -> Problem {
        Problem { precision: self.goal.precision, has_budget: self.has_budget, ..self.shared.double.problem.clone() }
    }

    /// The workspace for a goal in digits.
    pub(super) fn big(&self) -> Arc<Workspace<Big>> {
        let fresh = || Ok::<_, Infallible>(Arc::new(Workspace::new(self.problem())));
        let Ok(space) = self.shared.big.get((self.goal.precision, self.has_budget), fresh);
        space
    }

    /// What tests equalities about this chain.
    pub(crate) fn identity(&self) -> &Identity {
        &self.shared.identity
    }

    /// What proves enclosures of its quantities at `bits`.
    pub(crate) fn certifier(&self, bits: usize) -> Arc<Certifier> {
        let fresh = || Ok::<_, Infallible>(Arc::new(Certifier::new(self.source(), self.facts().clone(), bits)));
        let Ok(certifier) = self.shared.certifiers.get(bits, fresh);
        certifier
    }

    /// From outside the pool, each of a large job's many small parallel steps would wait for a thread to wake.
    pub(super) fn in_pool<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        if self.states() > 128 { rayon::scope(|_| job()) } else { job() }
    }
}

impl std::fmt::Debug for Chain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Chain").field("states", &self.states()).field("goal", &self.goal).finish()
    }
}
