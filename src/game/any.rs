//! A game in the form in which it was written.

use super::{Congestion, Game, MaxCut, Playable, SymmetricGame};
use crate::error::Result;

/// A game as tables, or in a compact form whose tables may be too large to hold.
#[derive(Clone, Debug)]
pub enum AnyGame {
    /// One table of payoffs for each player.
    Table(Game),
    /// A potential on count vectors.
    Symmetric(SymmetricGame),
    /// Resources, and the sets of them that each player can use.
    Congestion(Congestion),
    /// A weighted graph.
    MaxCut(MaxCut),
}

impl AnyGame {
    /// The game as tables; refused if it has too many profiles.
    pub fn tabulate(&self) -> Result<Game> {
        match self {
            Self::Table(game) => Ok(game.clone()),
            Self::Symmetric(game) => game.tabulate(),
            Self::Congestion(game) => game.tabulate(),
            Self::MaxCut(game) => game.tabulate(),
        }
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Table(game) => &game.notes,
            Self::Symmetric(game) => &game.notes,
            Self::Congestion(game) => &game.notes,
            Self::MaxCut(game) => &game.notes,
        }
    }

    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        match &mut self {
            Self::Table(game) => game.notes.extend(notes),
            Self::Symmetric(game) => game.notes.extend(notes),
            Self::Congestion(game) => game.notes.extend(notes),
            Self::MaxCut(game) => game.notes.extend(notes),
        }
        self
    }

    /// The game, to be played one profile at a time.
    pub fn playable(&self) -> &dyn Playable {
        match self {
            Self::Table(game) => game,
            Self::Symmetric(game) => game,
            Self::Congestion(game) => game,
            Self::MaxCut(game) => game,
        }
    }
}

impl From<Game> for AnyGame {
    fn from(game: Game) -> Self {
        Self::Table(game)
    }
}

impl From<MaxCut> for AnyGame {
    fn from(game: MaxCut) -> Self {
        Self::MaxCut(game)
    }
}
