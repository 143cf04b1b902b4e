//! Games that are played one profile at a time.

use crate::error::{Error, Result};
use crate::game::moves::Moves;
use crate::limits;
use crate::number::Exact;

/// A game that can be played one profile at a time, with no table.
pub trait Playable: Sync {
    /// Each player's number of actions.
    fn counts(&self) -> Vec<usize>;

    /// The game with the players at `actions`, ready to be moved about.
    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_>;

    /// A potential of the utilities at `actions`, if one is known.
    fn potential_at(&self, actions: &[usize]) -> Option<Exact>;

    /// The welfare at `actions`: the sum of the utilities, unless the game has its own.
    fn welfare_at(&self, actions: &[usize]) -> Exact {
        total_utility(&*self.position(actions), actions)
    }

    /// The players' moves, if any are constrained.
    fn moves(&self) -> Option<&Moves> {
        None
    }

    /// The name of an action; unnamed actions count from 1.
    fn name(&self, _player: usize, action: usize) -> String {
        (action + 1).to_string()
    }
}

/// One profile of a [`Playable`] game.
pub trait Position {
    /// The utility that `player` would have from `action`, if the others kept theirs.
    fn utility(&self, player: usize, action: usize) -> Exact;

    /// Moves `player` to `action`.
    fn switch(&mut self, player: usize, action: usize);
}

/// Σ_i U_i at a `position` whose players take these `actions`.
pub(super) fn total_utility(position: &dyn Position, actions: &[usize]) -> Exact {
    actions.iter().enumerate().fold(Exact::ZERO, |total, (player, &action)| total + position.utility(player, action))
}

/// The entry for `actions` in a `table` over the profiles of players with these action `counts`.
pub(super) fn entry(table: &[Exact], counts: impl IntoIterator<Item = usize>, actions: &[usize]) -> Exact {
    table[counts.into_iter().zip(actions).fold(0, |profile, (count, action)| profile * count + action)].clone()
}

/// Refuses no player, and too many for a game that is not held as tables.
pub(crate) fn require_compact_players(players: usize) -> Result<()> {
    match players {
        0 => Err(Error::Input("a game needs at least one player".into())),
        1..=limits::COMPACT_PLAYERS => Ok(()),
        _ => Err(Error::Limit(format!("the game has {players} players; the limit is {}", limits::COMPACT_PLAYERS))),
    }
}
