//! Games that are played one profile at a time, and their tables.

use crate::error::{Error, Result};
use crate::game::{Game, Sense, Shape};
use crate::number::Exact;
use crate::{interrupt, limits};

/// A game that can be played one profile at a time, with no table.
pub trait Playable {
    /// Each player's number of actions.
    fn counts(&self) -> Vec<usize>;

    /// The game with the players at `actions`, ready to be moved about.
    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_>;

    /// A potential of the utilities at `actions`, if one is known.
    fn potential_at(&self, actions: &[usize]) -> Option<Exact>;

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

/// Refuses too many players for a game that is not held as tables.
pub(crate) fn require_compact_players(players: usize) -> Result<()> {
    match players {
        ..=limits::COMPACT_PLAYERS => Ok(()),
        _ => Err(Error::Limit(format!("the game has {players} players; the limit is {}", limits::COMPACT_PLAYERS))),
    }
}

/// The tables of `game`, with its potential if it knows one.
pub(super) fn tabulate(game: &impl Playable, sense: Sense) -> Result<Game> {
    let shape = Shape::new(game.counts()).map_err(|error| error.at("tabulating"))?;
    let entries = (shape.players() + 2) as f64 * shape.profiles() as f64;
    limits::require_memory("tabulating the game", entries * size_of::<Exact>() as f64)?;
    let mut actions = vec![0; shape.players()];
    let (mut position, mut potential) = (game.position(&actions), game.potential_at(&actions));
    let (mut tables, mut potentials) = (vec![Vec::new(); shape.players()], Vec::new());
    for profile in 0..shape.profiles() {
        interrupt::checkpoint()?;
        for (player, action) in actions.iter_mut().enumerate() {
            let before = std::mem::replace(action, shape.action(profile, player));
            if before != *action {
                potential =
                    potential.map(|phi| phi + position.utility(player, *action) - position.utility(player, before));
                position.switch(player, *action);
            }
        }
        for (player, table) in tables.iter_mut().enumerate() {
            let utility = position.utility(player, actions[player]);
            table.push(if sense == Sense::Costs { -utility } else { utility });
        }
        potentials.extend(potential.clone());
    }
    let tabulated = Game::from_payoffs(shape, sense, tables)?;
    if potentials.is_empty() { Ok(tabulated) } else { tabulated.with_potential(potentials) }
}

impl Playable for Game {
    fn counts(&self) -> Vec<usize> {
        self.shape().counts().to_vec()
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        Box::new(InTables { game: self, profile: self.shape().profile(actions) })
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        Some(self.potential().ok()?.values()[self.shape().profile(actions)].clone())
    }

    fn name(&self, player: usize, action: usize) -> String {
        self.action_name(player, action)
    }
}

struct InTables<'a> {
    game: &'a Game,
    profile: usize,
}

impl Position for InTables<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        self.game.utilities(player)[self.game.shape().line(self.profile, player).profile(action)].clone()
    }

    fn switch(&mut self, player: usize, action: usize) {
        self.profile = self.game.shape().line(self.profile, player).profile(action);
    }
}
