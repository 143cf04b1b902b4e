//! Fewer moves with the same least-resistance trees, where one player weighs one trial action against her own.
//!
//! Her move from a to b has the resistance (U(a) − U(b))⁺. So has the path through the actions that rank between them,
//! and leaving the move out changes no tree's and no path's least resistance. It does change the limit law.

use super::revisers::Revisers;
use crate::chain::Sparse;
use crate::error::Result;
use crate::limits;
use crate::number::{Exact, Leading, Scalar};

/// The moves between the profiles of a line that are next to each other in the mover's ranking.
pub(super) fn ranked_moves(revisers: &Revisers) -> Result<Sparse<Leading>> {
    let (shape, states) = (revisers.shape(), revisers.shape().profiles());
    let count = 2 * shape.players() * states;
    limits::require_trees(count)?;
    let mut rows = vec![Vec::new(); states];
    for (player, beta) in revisers.betas.iter().enumerate() {
        let utility = revisers.game.gains(player);
        for line in shape.lines(player) {
            let mut ranked: Vec<usize> = line.profiles().collect();
            ranked.sort_by_key(|&profile| &utility[profile]);
            for &[worse, better] in ranked.array_windows() {
                let chance = |gain: &Exact| Leading::exp_of_product(beta.value(), gain, 0);
                rows[worse].push((better, chance(&Exact::ZERO)));
                rows[better].push((worse, chance(&(&utility[worse] - &utility[better]))));
            }
        }
    }
    Ok(Sparse::from_rows(states, states, count, |state, row| row.extend(std::mem::take(&mut rows[state]))))
}
