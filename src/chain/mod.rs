//! Markov chains: laws, classes, evolution, gaps and times. Nothing here knows games.
#![allow(unused)]

mod approx;
mod law;
mod matrix;
mod objective;
mod source;
mod start;

pub use crate::linalg::Sparse;
pub use law::Law;
pub(crate) use matrix::{Listing, StateNames, require_square, require_states};
pub use matrix::{Matrix, MatrixOptions};
pub use objective::Objective;
pub use source::{Facts, Source};
pub use start::Start;

use crate::error::Result;
use crate::number::{Exact, Precision, Real};
use std::sync::Arc;

/// Whether shortcuts are taken. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The planner chooses from the chain's size and structure.
    #[default]
    Auto,
    /// Plain elimination and squaring of the full matrix; no formula for the law is used.
    Dense,
}

/// How a chain's quantities are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// How many digits are kept.
    pub precision: Precision,
    /// Whether shortcuts are taken.
    pub method: Method,
}

/// A closed class: states that reach each other and no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// Its states, ascending.
    pub states: Vec<usize>,
    /// Its period; 1 in continuous time.
    pub period: usize,
}

/// How the states fall into classes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classes {
    /// The closed classes, in the order of their first states.
    pub closed: Vec<Class>,
    /// The states that are left for good, ascending.
    pub transient: Vec<usize>,
}

/// A reversible chain made from P, whose gap and log-Sobolev constant can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reversal {
    /// (P + P*)/2, which is P itself when that is reversible.
    Additive,
    /// PP*.
    Multiplicative,
}

/// Two numbers between which a quantity lies.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Bracket {
    /// The lower end.
    pub lower: Real,
    /// The upper end.
    pub upper: Real,
}

/// Bounds on a log-Sobolev constant ρ.
#[derive(Clone, Debug, PartialEq)]
pub struct LogSobolev {
    /// The best bounds that hold for any chain.
    pub bracket: Bracket,
    /// The best upper bound from test functions alone, which does not rest on 2ρ ≤ λ.
    pub tested_upper: Real,
}

/// The state of a chain at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The time.
    pub t: Exact,
    /// The mean of the objective, if there is one.
    pub expected_potential: Option<Real>,
    /// ½‖μ^t − μ‖₁, if μ is unique.
    pub tv: Option<Real>,
    /// Σ μ^t log(μ^t/μ), if μ is unique and has no zero.
    pub relative_entropy: Option<Real>,
    /// The mass on the objective's maximisers, if there is one.
    pub optimal_mass: Option<Real>,
    /// μ^t, if it was asked for.
    pub law: Option<Law>,
}

/// A finite Markov chain. Nothing is computed until it is asked for; what is costly is then kept,
/// and clones share it. What does not exist is `Err(Error::Undefined(reason))`.
#[derive(Clone)]
pub struct Chain {
    source: Arc<dyn source::AnySource>,
    facts: Facts,
    options: Options,
}

#[allow(missing_docs)]
impl Chain {
    pub fn new(source: impl Source) -> Self {
        Self { facts: source.facts(), source: Arc::new(source), options: Options::default() }
    }
    /// The same chain, computed another way. Nothing kept is shared.
    pub fn with_options(&self, options: Options) -> Self {
        Self { options, ..self.clone() }
    }
    pub fn options(&self) -> Options {
        self.options
    }
    pub fn facts(&self) -> &Facts {
        &self.facts
    }
    pub fn states(&self) -> usize {
        self.facts.states
    }
    /// The entries of P, the diagonal included; in continuous time, of the generator.
    pub fn moves(&self) -> Result<Sparse<Real>> {
        todo!()
    }
    /// The same as doubles; refused if an entry would underflow.
    pub fn transition_matrix(&self) -> Result<ndarray::Array2<f64>> {
        todo!()
    }
    pub fn classes(&self) -> Result<Classes> {
        todo!()
    }
    /// Undefined with several closed classes.
    pub fn stationary(&self) -> Result<Law> {
        todo!()
    }
    /// One law for each closed class, over that class's own states.
    pub fn class_laws(&self) -> Result<Vec<Law>> {
        todo!()
    }
    /// `[group][state]`: the chance that from `state` the first of the `groups` to be entered is `group`.
    /// With the closed classes as groups, these are the absorption probabilities.
    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Vec<Vec<Real>>> {
        todo!()
    }
    /// Undefined if the targets may never be reached.
    pub fn hitting_time(&self, start: &Start, targets: &[usize]) -> Result<Real> {
        todo!()
    }
    /// From each state; `None` where the targets may never be reached.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Option<Real>>> {
        todo!()
    }
    pub fn gap(&self) -> Result<Real> {
        todo!()
    }
    pub fn gap_pp_star(&self) -> Result<Real> {
        todo!()
    }
    /// L1, L2 and U1 to U3, padded for rounding. L3 needs the game, so the caller adds it.
    pub fn log_sobolev(&self, of: Reversal) -> Result<LogSobolev> {
        todo!()
    }
    pub fn law_at(&self, start: &Start, t: &Exact) -> Result<Law> {
        todo!()
    }
    /// One point for each of `times`, in their order.
    pub fn curve(
        &self,
        start: &Start,
        times: &[Exact],
        objective: Option<&Objective>,
        keep_laws: bool,
    ) -> Result<Vec<Point>> {
        todo!()
    }
    /// A time, within a small factor of the least, by which the law from `start` has all but stopped
    /// changing: the end of a default curve. Cheaper than the mixing time; exists for every chain.
    pub fn settling_time(&self, start: &Start) -> Result<Exact> {
        todo!()
    }
    /// The least t at which every start is within ¼ of μ. Undefined if that never comes.
    pub fn mixing_time(&self) -> Result<Real> {
        todo!()
    }
    /// The least t at which every start is within `distance` of μ.
    pub fn mixing_time_to(&self, distance: &Exact) -> Result<Real> {
        todo!()
    }
    /// The least t at which the regret from `start` is at most `allowed`. Undefined if that never comes.
    pub fn convergence_time(&self, start: &Start, objective: &Objective, allowed: &Exact) -> Result<Real> {
        todo!()
    }
    /// The least t at which that holds from every start; it then holds ever after.
    pub fn worst_convergence_time(&self, objective: &Objective, allowed: &Exact) -> Result<Real> {
        todo!()
    }
    /// The start whose regret at `t` is largest, and that regret. It never rises with t, so it is also
    /// the largest regret over all starts and all later times. One vector's cost, at any t.
    pub fn worst_regret(&self, objective: &Objective, t: &Exact) -> Result<(usize, Real)> {
        todo!()
    }
    /// ‖μ₁ − μ₂‖₂.
    pub fn stationary_distance(&self, other: &Self) -> Result<Real> {
        todo!()
    }
    /// ‖P₁ − P₂‖₂.
    pub fn matrix_distance(&self, other: &Self) -> Result<Real> {
        todo!()
    }
}
