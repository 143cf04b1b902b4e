//! The games whose states are count vectors.

use crate::error::Result;
use crate::game::{Counts, Moves, PopulationGame, Potential, SymmetricGame};
use crate::number::Exact;

/// A game in which it only matters how many players take each action.
#[derive(Clone, Debug)]
pub enum CountGame {
    /// Every player's utility is Φ.
    Symmetric(SymmetricGame),
    /// A population, with its count vectors.
    Population(PopulationGame, Counts),
}

impl CountGame {
    /// Refuses a population with too many count vectors.
    pub fn of_population(game: &PopulationGame) -> Result<Self> {
        Ok(Self::Population(game.clone(), game.counts()?.clone()))
    }

    /// The count vectors and their numbering.
    pub fn counts(&self) -> &Counts {
        match self {
            Self::Symmetric(game) => game.counts(),
            Self::Population(_, counts) => counts,
        }
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, action: usize) -> String {
        match self {
            Self::Symmetric(game) => game.action_name(action),
            Self::Population(game, _) => game.action_name(action),
        }
    }

    /// Φ on the count vectors, or why there is none.
    pub fn potential(&self) -> Result<&Potential> {
        match self {
            Self::Symmetric(game) => Ok(game.potential()),
            Self::Population(game, _) => game.potential_game().map(SymmetricGame::potential),
        }
    }

    /// The moves that all players share, if they are constrained.
    pub fn moves(&self) -> Option<&Moves> {
        if let Self::Population(game, _) = self { game.moves() } else { None }
    }

    pub(crate) fn payoff_range(&self) -> Exact {
        match self {
            Self::Symmetric(game) => game.potential().max() - game.potential().min(),
            Self::Population(game, _) => game.payoff_range(),
        }
    }
}
