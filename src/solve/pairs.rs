//! The mean time from every state to every other.

use super::answer::Solver;
use super::problem::Problem;
use super::refine::{Attempt, require_range};
use super::rounding::{self, Rounding};
use crate::limits;
use crate::linalg::AllPairs;
use crate::markov::{Arithmetic, out_rates};
use crate::number::largest;

/// H(a, b), with H(a, a) = 0, for an irreducible chain.
pub fn passage_times<S: Arithmetic>(problem: &Problem) -> Attempt<(AllPairs<S>, Rounding)> {
    let (states, size) = (problem.facts.states, problem.facts.states as f64);
    let (job, work) = (format!("finding the times between all {states} states"), 1.1 * size.powi(3) * S::COST);
    limits::require_work(&job, work)?;
    problem.afford(work)?;
    let rates = problem.entries::<S>()?;
    let times = AllPairs::new(&rates, S::from_exact(&1.into(), problem.bits()))?;
    if S::UNDERFLOWS {
        // A move that underflowed changes a time by at most its chance times the longest one.
        let fastest = largest(out_rates(&rates).iter().map(S::convert::<f64>).chain([1.0]));
        require_range(times.values().iter().all(|time| time.convert::<f64>() * fastest < 1e270))?;
    }
    // Each target sees every other state eliminated once, and the sums on the way down and up again halve.
    let units = 2.0 * rounding::ENTRY + rounding::MOVE * size + 4.0 * rounding::of_sum(states);
    Ok((times, Rounding::new(Solver::Elimination, units)))
}
