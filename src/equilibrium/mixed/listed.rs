//! A mixed equilibrium, and how many of them a list may hold.

use crate::error::{Error, Result};
use crate::game::Shape;
use crate::limits;
use crate::number::Exact;

/// One mixed strategy for each player, from which nobody gains by deviating.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MixedEquilibrium {
    /// Each player's probabilities, which sum to exactly 1.
    pub strategies: Vec<Vec<Exact>>,
    /// The most that a player gains by deviating from exactly these strategies. It is zero unless they
    /// are rounded, as they may be with three or more players, whose equilibria can be irrational.
    pub regret: Exact,
}

impl MixedEquilibrium {
    pub(super) fn pure(shape: &Shape, profile: usize) -> Self {
        let certain = |(chosen, &count)| (0..count).map(|action| u8::from(action == chosen).into()).collect();
        let strategies = shape.actions(profile).into_iter().zip(shape.counts()).map(certain).collect();
        Self { strategies, regret: Exact::ZERO }
    }

    /// The mean of `values`, one for each profile of `shape`.
    pub fn mean(&self, shape: &Shape, values: &[Exact]) -> Exact {
        self.mean_after(shape, values, 0, 0)
    }

    /// The mean once the players before `player` have chosen as in `profile`.
    fn mean_after(&self, shape: &Shape, values: &[Exact], player: usize, profile: usize) -> Exact {
        let Some(strategy) = self.strategies.get(player) else { return values[profile].clone() };
        let played = shape.line(profile, player).profiles().zip(strategy).filter(|(_, chance)| !chance.is_zero());
        played.fold(Exact::ZERO, |sum, (next, chance)| sum + chance * self.mean_after(shape, values, player + 1, next))
    }
}

/// The most equilibria whose probabilities fit in a list.
pub(super) fn most_listed(shape: &Shape) -> usize {
    limits::LISTED_PROBABILITIES / shape.counts().iter().sum::<usize>()
}

/// Refuses a list of so many `equilibria` if it would hold too many probabilities.
pub(super) fn require_listable(shape: &Shape, equilibria: usize) -> Result<()> {
    let (most, limit) = (most_listed(shape), limits::LISTED_PROBABILITIES);
    if equilibria <= most {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "there are at least {equilibria} equilibria; the limit is {most}, for a list of {limit} probabilities"
    )))
}
