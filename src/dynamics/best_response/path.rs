//! One path of best responses, which needs no table of the game.

use crate::error::Result;
use crate::game::Playable;
use crate::interrupt;
use crate::number::{Exact, position_of_largest};

/// One player's change to a best response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who moves.
    pub player: usize,
    /// Her new action.
    pub action: usize,
    /// What she gains, which is positive.
    pub gain: Exact,
}

/// Why a path ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nobody can do better.
    Equilibrium,
    /// The last so many moves lead back to where they began, and would repeat for ever.
    Cycle(usize),
    /// The moves allowed are used up.
    Stopped,
}

/// The players take turns in order, and each who can do better moves to her first best response among the
/// actions that she can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// The actions after the last move.
    pub end: Vec<usize>,
    /// Why it ends there.
    pub outcome: Outcome,
}

impl Path {
    /// The path from the actions `start`, one for each player, of at most `most_moves` moves.
    pub fn follow(game: &dyn Playable, start: &[usize], most_moves: usize) -> Result<Self> {
        let (counts, mut position) = (game.counts(), game.position(start));
        let all: Vec<usize> = (0..counts.iter().copied().max().unwrap_or(0)).collect();
        let mut path = Self { moves: Vec::new(), end: start.to_vec(), outcome: Outcome::Stopped };
        // Brent's method: a cycle comes back to the profile saved after a power of two of passes.
        let (mut saved, mut saved_moves) = (start.to_vec(), 0);
        for pass in 1usize.. {
            interrupt::checkpoint()?;
            let moves_before = path.moves.len();
            for (player, &count) in counts.iter().enumerate() {
                let reach = game.moves().map_or(&all[..count], |moves| moves.reach(player, path.end[player]));
                let utilities: Vec<Exact> = reach.iter().map(|&action| position.utility(player, action)).collect();
                let best = position_of_largest(&utilities);
                let (action, gain) = (reach[best], &utilities[best] - position.utility(player, path.end[player]));
                if gain.is_zero() {
                    continue;
                }
                if path.moves.len() == most_moves {
                    return Ok(path);
                }
                position.switch(player, action);
                path.end[player] = action;
                path.moves.push(Move { player, action, gain });
            }
            if path.moves.len() == moves_before {
                path.outcome = Outcome::Equilibrium;
                break;
            } else if path.end == saved {
                path.outcome = Outcome::Cycle(path.moves.len() - saved_moves);
                break;
            } else if pass.is_power_of_two() {
                (saved, saved_moves) = (path.end.clone(), path.moves.len());
            }
        }
        Ok(path)
    }
}
