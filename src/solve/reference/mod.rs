//! The second opinion: textbook methods on the full matrix, which use no structure and no formula for the law.
//!
//! They share only arithmetic and dense products with the fast solvers. Run them in [`Wide`](crate::number::Wide) or
//! [`Big`](crate::number::Big), in which nothing underflows. Each counts its roundings; here the count gives a
//! likely error, and in `certify` a proved one.

pub(super) mod clock;
pub(super) mod counted;
pub(super) mod elimination;
pub(super) mod graph;
pub(super) mod network;
pub(super) mod norm;
pub(super) mod powers;
pub(super) mod search;
pub(super) mod squares;
#[cfg(test)]
mod tests;

use ndarray::ArrayView2;

pub use self::counted::Estimate;
use self::counted::{Counted, likely_error};
use self::graph::Graph;
pub use self::powers::Powers;
use crate::error::Result;
use crate::linalg::{Kernel, Sparse};
use crate::markov::Reversal;
use crate::memo::Memo;

/// A chain, as its full matrix.
pub struct Dense<S> {
    moves: Sparse<S>,
    continuous: bool,
    bits: usize,
    graph: Graph,
    law: Memo<Counted<Vec<S>>>,
    powers: Memo<Powers<S>>,
}

impl<S: Kernel> Dense<S> {
    /// The chain with the `moves` that its source gave at a precision of `bits`.
    pub fn new(moves: Sparse<S>, continuous: bool, bits: usize) -> Self {
        let graph = Graph::new(&moves, continuous);
        Self { moves, continuous, bits, graph, law: Memo::default(), powers: Memo::default() }
    }

    /// The stationary law. Undefined if there are several closed classes.
    pub fn law(&self) -> Result<Estimate<Vec<S>>> {
        Ok(self.estimate(self.counted_law()?.clone()))
    }

    /// The law on one closed `class`, whose states ascend. It has an entry for every state of the chain.
    pub fn class_law(&self, class: &[usize]) -> Result<Estimate<Vec<S>>> {
        Ok(self.estimate(elimination::law(&self.moves, class)?))
    }

    /// The mean time from each state to the first of `targets`; `None` where they may never be reached.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Estimate<Vec<Option<S>>>> {
        Ok(self.estimate(elimination::hitting_times(&self.moves, &self.graph, targets)?))
    }

    /// The mean visits from the law `start` to each state before those `inside`, which ascend, are left.
    pub fn visits(&self, inside: &[usize], start: &[S]) -> Result<Estimate<Vec<S>>> {
        let visits = elimination::visits(&self.moves, inside, start)?;
        Ok(self.estimate(Counted { sensitivity: visits.sensitivity + 4.0, ..visits }))
    }

    /// `[group][state]`: the chance that from `state` the first of the disjoint `groups` to be entered is `group`.
    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Estimate<Vec<Vec<S>>>> {
        Ok(self.estimate(elimination::first_hit(&self.moves, &self.graph, groups)?))
    }

    /// 1 − the second eigenvalue of (P + P*)/2 or of PP*. In continuous time, the gap of −(Q + Q*)/2.
    pub fn gap(&self, of: Reversal) -> Result<Estimate<S>> {
        self.graph.require_gap(of == Reversal::Multiplicative)?;
        Ok(self.estimate(network::gap(&self.moves, self.counted_law()?, of, self.bits)?))
    }

    /// The powers of the matrix, which are kept.
    pub fn powers(&self) -> Result<&Powers<S>> {
        self.powers.get(|| Powers::new(&self.moves, self.continuous, self.bits))
    }

    fn counted_law(&self) -> Result<&Counted<Vec<S>>> {
        self.law.get(|| elimination::law(&self.moves, self.graph.only_class()?))
    }

    fn estimate<T>(&self, Counted { value, roundings, sensitivity }: Counted<T>) -> Estimate<T> {
        Estimate { value, error: likely_error(roundings, sensitivity, self.bits) }
    }
}

/// ‖`matrix`‖₂, for entries that are taken as exact.
pub fn spectral_norm<S: Kernel>(matrix: ArrayView2<S>, bits: usize) -> Result<Estimate<S>> {
    elimination::require_room::<S>(matrix.nrows().max(matrix.ncols()), 40.0, 5.0)?;
    let norm = norm::spectral_norm(matrix, bits)?;
    Ok(Estimate { value: norm.value, error: likely_error(norm.roundings, 0.0, bits) })
}
