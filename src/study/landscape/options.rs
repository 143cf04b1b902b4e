//! Which parts of a landscape are wanted.

use crate::chain::Facts;
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::spelling::switch;
use crate::study::StateSpace;

/// The work past which a part is left out unless it is asked for: some seconds on two cores.
const DEFAULT_WORK: f64 = 2e11;
/// What building and reading a chain costs for each of its states, in multiply-adds.
const WORK_PER_STATE: f64 = 1e5;
/// What the trees and paths of least resistance cost for each move, in exact fractions.
const WORK_PER_MOVE: f64 = 4e5;
/// The moves of each state in a mesh of triangles, as the count vectors of three actions make.
const MESH_MOVES: usize = 7;

/// What [`landscape`](super::landscape) computes.
#[derive(Clone, Debug)]
pub struct LandscapeOptions {
    /// The rule; by default log-linear learning.
    pub rule: Option<&'static RuleSpec>,
    /// How many of the best wells the passages are given for, and of the recurrent classes the resistances.
    pub passages: usize,
    /// Whether to compute every part, however long it takes.
    pub full: bool,
}

impl Default for LandscapeOptions {
    fn default() -> Self {
        Self { rule: None, passages: 10, full: false }
    }
}

impl LandscapeOptions {
    /// Refuses a part that takes too long: one that builds this many `chains`, and solves each so many times.
    pub(super) fn afford(&self, instance: &StateSpace, chains: usize, solves: usize) -> Result<()> {
        let facts = instance.chain.facts();
        let solve = (facts.inner_states.unwrap_or(facts.states) as f64).powi(3);
        self.allow(chains as f64 * (solves as f64 * solve + WORK_PER_STATE * facts.states as f64))
    }

    /// The same for one law. A chain with hardly more moves than a mesh is eliminated quickly.
    pub(super) fn afford_solving(&self, facts: &Facts) -> Result<()> {
        let states = facts.states as f64;
        self.allow(if facts.moves <= MESH_MOVES * facts.states { WORK_PER_STATE * states } else { states.powi(3) })
    }

    /// The same for trees or paths of least resistance among so many `moves`.
    pub(super) fn afford_moves(&self, moves: usize) -> Result<()> {
        self.allow(WORK_PER_MOVE * moves as f64)
    }

    fn allow(&self, work: f64) -> Result<()> {
        if self.full || work <= DEFAULT_WORK {
            return Ok(());
        }
        Err(Error::Limit(format!("left out, as it is slow on a game of this size\nhelp: pass {}", switch("full"))))
    }
}
