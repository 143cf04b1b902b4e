//! The model of rounding from which estimated errors follow.
//!
//! Errors are counted in units of 2^−bits, the most that one operation rounds off. Rounding is not taken
//! to cancel: along a path of equal moves, or in a sum of equal terms, it leans one way and adds up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::answer::{Answer, Basis, ErrorBound, Solver, Solvers, Trace};
use crate::linalg::Sparse;
use crate::markov::moves_of;
use crate::number::{Real, Scalar, Wide};

/// The error of an entry of P, or of a law that a formula gives: a weight, a pairwise sum and a few products.
pub const ENTRY: f64 = 24.0;
/// What each move of a path adds to the error at its end: two entries, and the pivot between them.
pub const MOVE: f64 = 4.0;

/// The error of a sum of non-negative `terms`, taken one after another.
pub fn of_sum(terms: usize) -> f64 {
    4.0 + terms as f64 / 4.0
}

/// An error, and the methods that left it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounding {
    pub units: f64,
    pub solvers: Solvers,
}

impl Rounding {
    pub fn new(solver: Solver, units: f64) -> Self {
        Self { units, solvers: solver.into() }
    }

    /// An `error` that `solver` has measured at `bits`.
    pub fn measured<S: Scalar>(solver: Solver, error: &S, bits: usize) -> Self {
        Self::new(solver, units(error, bits))
    }

    pub fn max(self, other: Self) -> Self {
        Self { units: self.units.max(other.units), solvers: self.solvers | other.solvers }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { units: self.units * factor, ..self }
    }

    /// The error as a number.
    pub fn size<S: Scalar>(self, bits: usize) -> S {
        S::from_f64(self.units.min(f64::MAX)).times_power_of_two(-(bits as i64))
    }

    /// An answer that these methods found, with an `error` that follows from this one.
    pub fn answer<T>(self, value: T, error: ErrorBound, bits: usize) -> Answer<T> {
        Answer { value, error, basis: Basis::Estimated, trace: Trace { solvers: self.solvers, bits } }
    }

    /// The relative error of an earlier `answer`, in the units of `bits`.
    pub fn of<T>(answer: &Answer<T>, bits: usize) -> Self {
        Self { units: units(&answer.error.absolute(&Real::one()), bits), solvers: answer.trace.solvers }
    }
}

impl std::ops::Add for Rounding {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { units: self.units + other.units, solvers: self.solvers | other.solvers }
    }
}

impl std::ops::Add<f64> for Rounding {
    type Output = Self;

    fn add(self, units: f64) -> Self {
        Self { units: self.units + units, ..self }
    }
}

/// `error` in the units of `bits`. What is no number counts as infinite.
pub fn units<S: Scalar>(error: &S, bits: usize) -> f64 {
    let units = error.convert::<Wide>().times_power_of_two(bits as i64).to_f64().abs();
    if units.is_nan() { f64::INFINITY } else { units }
}

/// The most moves on a path of least resistance to a state that `leaves`, where a move's resistance is 1
/// over its flow, `visits` times its rate. Errors in the rates reach an answer along such paths.
pub fn longest_path<S: Scalar>(rates: &Sparse<S>, visits: &[S], leaves: &[bool]) -> usize {
    // Dijkstra's algorithm. Resistances within 0.1% count as equal, and the shorter path goes first.
    let key = |resistance: Wide| (resistance.log2().clamp(-1e15, 1e15) * 1024.0) as i64;
    let mut queue: BinaryHeap<_> =
        (0..leaves.len()).filter(|&state| leaves[state]).map(|state| Reverse((i64::MIN, 0, state))).collect();
    let mut resistances: Vec<Option<Wide>> = leaves.iter().map(|leaves| leaves.then_some(Wide::ZERO)).collect();
    let (mut is_done, mut longest) = (vec![false; leaves.len()], 0);
    while let Some(Reverse((_, moves, state))) = queue.pop() {
        let Some(resistance) = resistances[state].filter(|_| !std::mem::replace(&mut is_done[state], true)) else {
            continue;
        };
        longest = longest.max(moves);
        for (before, rate) in moves_of(rates.transpose(), state).filter(|(before, _)| !is_done[*before]) {
            let flow: Wide = visits[before].convert::<Wide>() * rate.convert::<Wide>();
            let through = resistance + Wide::one() / flow;
            if !flow.is_zero() && resistances[before].is_none_or(|known| through < known) {
                resistances[before] = Some(through);
                queue.push(Reverse((key(through), moves + 1, before)));
            }
        }
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_counts_only_if_it_carries_flow() {
        let path = |shortcut: f64| {
            let rates = Sparse::from_rows(100, 100, 0, |state, row| {
                row.extend(state.checked_sub(1).map(|before| (before, 0.5)));
                row.extend((state > 1).then_some((0, shortcut)));
            });
            longest_path(&rates, &[1.0; 100], &crate::markov::membership(100, &[0]))
        };
        assert_eq!((path(1e-30), path(0.5)), (99, 1));
    }
}
