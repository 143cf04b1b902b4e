//! The compact forms from which a game's tables are filled when they are first needed.

use super::congestion::Congestion;
use super::coverage::{Coverage, Design};
use super::fill::Values;
use super::playable::Playable;
use super::polymatrix::Polymatrix;
use crate::game::shape::Shape;
use crate::number::Exact;

#[derive(Debug)]
pub(in crate::game) enum Form {
    /// Also graphical, max-cut and population games.
    Polymatrix(Polymatrix),
    Congestion(Congestion),
    Coverage(Coverage),
}

impl Form {
    pub fn playable(&self) -> &dyn Playable {
        match self {
            Self::Polymatrix(game) => game,
            Self::Congestion(game) => game,
            Self::Coverage(game) => game,
        }
    }

    /// Whether the form itself gives an exact potential. Its tables may still turn out to have one.
    pub fn has_potential(&self) -> bool {
        match self {
            Self::Polymatrix(game) => game.has_potential(),
            Self::Congestion(game) => game.has_potential(),
            Self::Coverage(_) => true,
        }
    }

    /// Whether every player's utility is the potential.
    pub fn has_common_utility(&self) -> bool {
        matches!(self, Self::Coverage(game) if game.design() == Design::Identical)
    }

    /// Φ, if [there is one](Self::has_potential).
    pub fn potential(&self, shape: &Shape) -> Values {
        match self {
            Self::Polymatrix(game) => game.potential_values(shape),
            Self::Congestion(game) => game.entry_values(shape, None),
            Self::Coverage(game) => game.potential_values(shape),
        }
    }

    pub fn utilities(&self, shape: &Shape, player: usize) -> Values {
        match self {
            Self::Polymatrix(game) => game.utility_values(shape, player),
            Self::Congestion(game) => game.entry_values(shape, Some(player)),
            Self::Coverage(game) => game.utility_values(shape, player),
        }
    }

    /// The welfare, unless it is best summed from the utilities.
    pub fn welfare(&self, shape: &Shape) -> Option<Values> {
        match self {
            Self::Polymatrix(game) => Some(game.welfare_values(shape)),
            Self::Congestion(_) => None,
            Self::Coverage(game) => Some(game.welfare_values(shape)),
        }
    }

    /// The largest range of one player's utilities.
    pub fn payoff_range(&self, shape: &Shape) -> Exact {
        let widest = match self {
            Self::Polymatrix(game) => game.neighbourhoods().map(|around| around.range()).max(),
            _ => (0..shape.players()).map(|player| self.utilities(shape, player).range()).max(),
        };
        widest.unwrap_or_default()
    }
}
