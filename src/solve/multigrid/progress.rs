//! Reports how an iteration is going, and ends one that is getting nowhere.

use crate::interrupt::checkpoint;
use crate::solve::plan::MULTIGRID_PATIENCE;
use crate::solve::refine::{Attempt, Setback};

pub struct Progress {
    what: &'static str,
    states: usize,
    /// The error when it last gained a digit, and the rounds since.
    mark: f64,
    idle: usize,
}

impl Progress {
    pub fn new(what: &'static str, states: usize) -> Self {
        Self { what, states, mark: f64::INFINITY, idle: 0 }
    }

    /// Notes the `error` before a round.
    pub fn record(&mut self, error: f64) -> Attempt<()> {
        checkpoint()?;
        log::info!("multigrid on {} states, for {}: off by {error:.0e}", self.states, self.what);
        (self.mark, self.idle) = if error <= self.mark / 10.0 { (error, 0) } else { (self.mark, self.idle + 1) };
        if error.is_finite() && self.idle < MULTIGRID_PATIENCE { Ok(()) } else { Err(Setback::Stalled) }
    }
}
