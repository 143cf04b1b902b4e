//! The parts of a list of equilibria.

use serde::Serialize;

use super::Concept;
use crate::chain::Law;
use crate::equilibrium::Coalition;
use crate::game::Game;
use crate::number::Real;

/// The name of each player's action.
pub type Profile = Vec<String>;

/// A pure Nash equilibrium.
#[derive(Clone, Debug, Serialize)]
pub struct PureDetail {
    /// The actions.
    pub profile: Profile,
    /// The sum of the utilities.
    pub welfare: Real,
    /// Each player's utility.
    pub payoffs: Vec<Real>,
    /// Φ, if there is one.
    pub potential: Option<Real>,
    /// Whether it maximises the potential, or the welfare if there is no potential.
    pub efficient: bool,
    /// Whether no profile has a higher welfare.
    pub optimal_welfare: bool,
    /// Whether no coalition breaks it, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strong: Option<bool>,
}

/// A profile, and players who can leave it together so that one gains and none loses.
#[derive(Clone, Debug, Serialize)]
pub struct Breach {
    /// The profile that they leave.
    pub profile: Profile,
    /// The players, numbered from 1.
    pub coalition: Vec<usize>,
    /// The profile that they move to.
    pub to: Profile,
}

impl Breach {
    pub(super) fn new(game: &Game, from: usize, coalition: &Coalition) -> Self {
        let players = coalition.players.iter().map(|player| player + 1).collect();
        Self { profile: game.profile_names(from), coalition: players, to: game.profile_names(coalition.to) }
    }
}

/// What is known of a mixed equilibrium, besides its strategies.
#[derive(Clone, Debug, Serialize)]
pub struct MixedDetail {
    /// The expected sum of the utilities.
    pub welfare: Real,
    /// Whether the strategies are an equilibrium exactly as they are written.
    pub exact: bool,
    /// The most that a player gains by deviating from them as they are written.
    pub regret: Real,
}

/// The extremes of welfare over the correlated, or the coarse correlated, equilibria.
#[derive(Clone, Debug, Serialize)]
pub struct Correlated {
    /// One of the highest welfare.
    pub best: ValuedLaw,
    /// One of the lowest welfare.
    pub worst: ValuedLaw,
}

/// A distribution over profiles that is an equilibrium.
#[derive(Clone, Debug, Serialize)]
pub struct ValuedLaw {
    /// The expected sum of the utilities.
    pub welfare: Real,
    /// The most that a player gains by deviating, computed exactly: zero, or the solver's rounding.
    pub violation: Real,
    /// The probabilities, in profile order.
    pub law: Law,
}

/// How the equilibria of one concept compare with the optimal welfare.
#[derive(Clone, Debug, Serialize)]
pub struct Prices {
    /// The concept.
    pub concept: Concept,
    /// The welfare of its best equilibrium.
    pub best_welfare: Real,
    /// The welfare of its worst.
    pub worst_welfare: Real,
    /// The factor by which the worst falls short of the optimum.
    pub anarchy: Option<Real>,
    /// The factor by which the best does.
    pub stability: Option<Real>,
}
