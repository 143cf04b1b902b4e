//! A stretch of time in which a law does not move, shown with one solve.
//!
//! For w = vR, one step changes w by σ(w − v). So for 1/σ steps, v stays within 2‖w − v‖ of w. At large β a game with
//! few different barriers spends most octaves of time like this.

use ndarray::Array2;

use super::resolvent::Resolvents;
use super::resolvent_series::distance;
use crate::linalg::Side;
use crate::markov::Arithmetic;
use crate::solve::answer::Solver;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// A law that changes by no more than this has not moved.
pub const STILL: f64 = 4e-13;

/// What is known of a law's course from some time on. Times are in steps.
pub struct Plateau<S> {
    origin: (Array2<S>, Rounding),
    /// It is this law, with this error, up to the time 2^`holds`.
    level: (Array2<S>, Rounding),
    holds: usize,
    /// By the time 2^this it may have moved.
    fails: Option<usize>,
}

impl<S: Arithmetic> Plateau<S> {
    /// From the `origin` at the time 2^`begins`.
    pub fn new(begins: usize, origin: (Array2<S>, Rounding)) -> Self {
        Self { level: origin.clone(), origin, holds: begins, fails: None }
    }

    /// The law and its error, if the plateau lasts to the time 2^`octave`. It is tried well past that, as later times follow.
    pub fn until(&mut self, octave: usize, resolvents: &Resolvents<S>) -> Attempt<Option<(Array2<S>, Rounding)>> {
        while self.holds < octave {
            let tried = match self.fails {
                None => 2 * octave,
                Some(fails) if fails > octave => (octave + fails) / 2,
                Some(_) => return Ok(None),
            };
            let (origin, rounding) = &self.origin;
            let solved = resolvents
                .at(tried, Side::Row, 1)
                .and_then(|mut resolvent| resolvent.apply(Side::Row, origin, STILL / 8.0));
            let moved = match solved {
                Ok((level, miss)) => Some((distance(Side::Row, &level, origin) + miss, miss, level)),
                Err(failure @ Setback::Failed(_)) => return Err(failure),
                Err(_) => None,
            };
            match moved.filter(|(change, ..)| *change <= STILL) {
                Some((change, miss, level)) => {
                    self.level = (level, *rounding + Rounding::measured(Solver::Multigrid, &(2.0 * change + miss), 53));
                    self.holds = tried;
                }
                None => self.fails = Some(tried),
            }
        }
        Ok(Some(self.level.clone()))
    }
}
