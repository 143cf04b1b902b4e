//! What a test of sample paths reports.

use serde::Serialize;

use crate::number::Real;

/// The outcome of a test of sample paths against P.
#[derive(Clone, Debug, Serialize)]
pub struct PathFit {
    /// The number of paths.
    pub runs: usize,
    /// The number of their steps.
    pub steps: u64,
    /// How many of the steps changed the state.
    pub changes: u64,
    /// How many states the steps began in. Nothing is learnt of the others.
    pub visited_states: usize,
    /// How many states there are.
    pub states: usize,
    /// The chance that paths of P fit as badly; only an upper bound if the test rejects.
    pub p_value: Real,
    /// The chance that the test rejects paths of P.
    pub significance: f64,
    /// The steps that P does not allow, if there are any.
    pub impossible: Option<Impossible>,
    /// If the test rejects, the kinds of step that are clearly too frequent or too rare, the clearest first.
    pub patterns: Vec<Pattern>,
}

/// The steps that have the chance 0.
#[derive(Clone, Debug, Serialize)]
pub struct Impossible {
    /// How many there are.
    pub steps: u64,
    /// The path with the first, counted from 1.
    pub run: usize,
    /// Its place in that path, where step 1 leaves the start.
    pub step: usize,
    /// The state that it leaves.
    pub from: String,
    /// The state that it enters.
    pub to: String,
    /// The players, counted from 1, whose actions it changes.
    pub players: Vec<usize>,
}

/// A kind of step, counted over all states.
#[derive(Clone, Debug, Serialize)]
pub struct Pattern {
    /// What happens in it, such as `player 2 changes her action`.
    pub event: String,
    /// How often that happened. For `likely moves are made`, each move counts by its log-probability.
    pub count: f64,
    /// How often it happens on average under P, from the states that were visited.
    pub mean_count: f64,
    /// The difference, in standard deviations.
    pub deviations: f64,
}
