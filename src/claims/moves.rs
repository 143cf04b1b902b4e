//! What claims read off the entries of the transition matrix.

use super::formula::{infinity, quotient, smaller};
use super::{Case, Effort};
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Real, Scalar};

/// Two states, of which at least one moves to the other.
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub forth: Real,
    pub back: Real,
}

/// Each pair of distinct states with a move between them, once.
pub(super) fn edges(moves: &Sparse<Real>) -> Vec<Edge> {
    let entries = (0..moves.rows()).flat_map(|a| moves.row(a).map(move |(b, chance)| (a, b, chance)));
    let mut entries: Vec<_> = entries.filter(|(a, b, chance)| a != b && !chance.is_zero()).collect();
    entries.sort_unstable_by_key(|&(a, b, _)| (a.min(b), a.max(b)));
    let pairs = entries.chunk_by(|&(a, b, _), &(c, d, _)| (a, b) == (d, c));
    let edge = |pair: &[(usize, usize, &Real)]| {
        let back = pair.get(1).map_or_else(Real::zero, |entry| entry.2.clone());
        Edge { from: pair[0].0, to: pair[0].1, forth: pair[0].2.clone(), back }
    };
    pairs.map(edge).collect()
}

/// The larger of two opposite flows over the smaller.
pub(super) fn imbalance(forth: &Real, back: &Real) -> Real {
    if forth > back { quotient(forth, back) } else { quotient(back, forth) }
}

/// The largest μ_a P_ab / (μ_b P_ba) for μ ∝ `weights`, and its two states. `None` if nothing moves.
pub(super) fn worst_imbalance(moves: &Sparse<Real>, weights: &[Real]) -> Option<(Real, [usize; 2])> {
    let of_edge =
        |Edge { from, to, forth, back }| (imbalance(&(&weights[from] * forth), &(&weights[to] * back)), [from, to]);
    edges(moves).into_iter().map(of_edge).reduce(|worst, next| if next.0 > worst.0 { next } else { worst })
}

impl Case {
    pub(super) fn moves(&self) -> Result<Sparse<Real>> {
        let limit = if self.effort() == Effort::Tie { limits::TIE_MOVES } else { limits::CLAIM_MOVES };
        let count = self.chain().facts().moves;
        if count > limit {
            return Err(Error::Limit(format!("the chain has {count} moves; claims read at most {limit}")));
        }
        self.kept().moves.get(|| self.chain().moves()).cloned()
    }

    /// P_aa for each state.
    pub(super) fn holding(&self) -> Result<Vec<Real>> {
        let moves = self.moves()?;
        let holding = |a: usize| moves.row(a).find(|(b, _)| *b == a).map_or_else(Real::zero, |(_, p)| p.clone());
        Ok((0..moves.rows()).map(holding).collect())
    }

    /// h = min P_aa.
    pub(super) fn least_holding(&self) -> Result<Real> {
        Ok(self.holding()?.into_iter().fold(Real::one(), smaller))
    }

    /// p = min(1, N·min P_ab), over the profiles b that differ from a in at most one action.
    /// Every built-in rule gives each of them a positive probability, which is the lower half of Eq 7.
    pub(super) fn p_min(&self) -> Result<Real> {
        let measure = || {
            let (moves, play) = (self.moves()?, self.play()?);
            let entries = (0..moves.rows()).flat_map(|a| moves.row(a).map(move |(b, chance)| (a, b, chance)));
            let least = entries.map(|(a, b, chance)| chance / Real::count(play.movers(a, b))).fold(infinity(), smaller);
            Ok(smaller(self.count(self.players()?) * least, Real::one()))
        };
        self.kept().p_min.get(measure).cloned()
    }
}
