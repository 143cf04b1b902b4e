//! A game in the form in which it was written.

use super::{Game, SymmetricGame};
use crate::error::Result;

/// A game as tables, or in a compact form whose tables may be too large to hold.
#[derive(Clone, Debug)]
pub enum AnyGame {
    /// One table of payoffs for each player.
    Table(Game),
    /// A potential on count vectors.
    Symmetric(SymmetricGame),
}

impl AnyGame {
    /// The game as tables; refused if it has too many profiles.
    pub fn tabulate(&self) -> Result<Game> {
        match self {
            Self::Table(game) => Ok(game.clone()),
            Self::Symmetric(game) => game.tabulate(),
        }
    }
}

impl From<Game> for AnyGame {
    fn from(game: Game) -> Self {
        Self::Table(game)
    }
}
