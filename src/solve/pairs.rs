//! The mean time from every state to every other.

use ndarray::{Array1, Array2};

use super::answer::Solver;
use super::problem::Problem;
use super::refine::{Attempt, require_range};
use super::rounding::{self, Rounding};
use crate::limits;
use crate::linalg::{all_pairs, zeros};
use crate::markov::Arithmetic;
use crate::number::largest;

/// H(a, b), with H(a, a) = 0, for an irreducible chain.
pub fn passage_times<S: Arithmetic>(problem: &Problem) -> Attempt<(Array2<S>, Rounding)> {
    let (states, size) = (problem.facts.states, problem.facts.states as f64);
    let (job, work) = (format!("finding the times between all {states} states"), 1.1 * size.powi(3) * S::COST);
    limits::require_work(&job, work)?;
    problem.afford(work)?;
    let (rates, mut times) = (problem.entries::<S>()?.to_dense(), zeros::<S>(states, states));
    let one = S::from_exact(&1.into(), problem.bits());
    all_pairs(rates.view(), Array1::from_elem(states, one).view(), times.view_mut())?;
    if S::UNDERFLOWS {
        // A move that underflowed changes a time by at most its chance times the longest one.
        let fastest = largest(rates.diag().iter().map(|rate| rate.convert::<f64>().abs()).chain([1.0]));
        require_range(times.iter().all(|time| time.convert::<f64>() * fastest < 1e270))?;
    }
    // Each target sees every other state eliminated once, and the sums on the way down and up again halve.
    let units = 2.0 * rounding::ENTRY + rounding::MOVE * size + 4.0 * rounding::of_sum(states);
    Ok((times, Rounding::new(Solver::Elimination, units)))
}
