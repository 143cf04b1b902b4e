//! Finding out that a matrix is reversible, and its law with that.
//!
//! Weights follow from π(y) = π(x)P(x,y)/P(y,x) along a tree, and every other pair of moves is held against them.

use super::answer::Solver;
use super::rounding::{ENTRY, MOVE, Rounding, longest_path, units};
use crate::linalg::Sparse;
use crate::markov::{membership, moves_of};
use crate::number::{Scalar, Wide, position_of_largest, sum};

/// The most units by which two flows may differ, and still be taken for equal but for rounding.
const MOST_IMBALANCE: f64 = 512.0;

/// Weights that the moves among some states are in detailed balance with.
pub struct Balance {
    /// Zero at the other states. Sets that no move joins have unrelated scales.
    pub weights: Vec<Wide>,
    /// The most by which a flow misses the flow back, in units of rounding.
    pub imbalance: f64,
}

impl Balance {
    /// `None` if the moves among the states `inside` are not reversible.
    pub fn of(moves: &Sparse<Wide>, inside: &[bool]) -> Option<Self> {
        let among = |state: usize| moves_of(moves, state).filter(|(next, chance)| inside[*next] && !chance.is_zero());
        let back = |from: usize, to: usize| among(from).find(|(next, _)| *next == to).map(|(_, chance)| chance);
        let (mut weights, mut queue) = (vec![Wide::ZERO; inside.len()], std::collections::VecDeque::new());
        let (mut worst, mut unmatched) = (0.0f64, 0isize);
        let rank = |state: usize| (moves.slices(state).0.len(), state);
        for root in (0..inside.len()).filter(|&state| inside[state]) {
            if weights[root].is_zero() {
                weights[root] = Wide::one();
                queue.push_back(root);
            }
            while let Some(state) = queue.pop_front() {
                for (next, chance) in among(state) {
                    let flow = weights[state] * chance;
                    if weights[next].is_zero() {
                        weights[next] = flow / back(next, state)?;
                        queue.push_back(next);
                    }
                    // Each pair is checked once, by a search of the shorter row.
                    if rank(next) < rank(state) {
                        worst = worst.max(units(&(weights[next] * back(next, state)? / flow - Wide::one()), 53));
                    }
                    unmatched += if rank(next) < rank(state) { -1 } else { 1 };
                }
                if worst > MOST_IMBALANCE {
                    return None;
                }
            }
        }
        (unmatched == 0).then_some(Self { weights, imbalance: worst })
    }
}

/// The law of an irreducible chain with its relative error, if it is reversible. It is exact for moves that are off by
/// the imbalance, which adds up along a path as the rounding of an elimination does.
pub fn balanced_law(moves: &Sparse<Wide>) -> Option<(Vec<Wide>, Rounding)> {
    let states = moves.rows();
    let Balance { weights, imbalance } = Balance::of(moves, &vec![true; states])?;
    let path = longest_path(moves, &weights, &membership(states, &[position_of_largest(&weights)]));
    let units = 2.0 * ENTRY + (MOVE + imbalance) * path as f64 + 2.0 * MOVE * (states as f64).sqrt();
    let total = sum(weights.iter().copied());
    Some((weights.into_iter().map(|weight| weight / total).collect(), Rounding::new(Solver::Balance, units)))
}

/// The most states at one distance from where a search began: about the size of a separator.
pub fn widest_front(moves: &Sparse<Wide>) -> usize {
    let (mut is_seen, mut widest) = (vec![false; moves.rows()], 0);
    for root in 0..moves.rows() {
        let mut front = if std::mem::replace(&mut is_seen[root], true) { Vec::new() } else { vec![root] };
        while !front.is_empty() {
            widest = widest.max(front.len());
            let reached = front.iter().flat_map(|&state| moves.row(state)).map(|(next, _)| next);
            front = reached.filter(|&next| !std::mem::replace(&mut is_seen[next], true)).collect();
        }
    }
    widest
}
