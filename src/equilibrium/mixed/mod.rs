//! Mixed Nash equilibria: all the extreme ones of two players, and some of more.

mod bimatrix;
mod newton;
mod search;
mod tracing;
mod vertices;

use super::dominance::Undominated;
use crate::error::{Error, Result};
use crate::game::{Game, Shape};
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
    fn pure(shape: &Shape, profile: usize) -> Self {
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

/// Mixed Nash equilibria, the pure ones among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mixed {
    /// At least one equilibrium. Those that use the fewest actions come first.
    pub equilibria: Vec<MixedEquilibrium>,
    /// Whether these are all the extreme equilibria, of which every other is a mixture.
    pub complete: bool,
}

/// Every extreme equilibrium of one or two players, exactly; for more players, those that a search finds.
/// An enumeration past [`limits::PIVOTING`] is refused.
pub fn mixed(game: &Game) -> Result<Mixed> {
    let (shape, left) = (game.shape(), Undominated::new(game)?);
    let mut equilibria = match shape.players() {
        1 => {
            let best = left.game.shape();
            require_listable(shape, best.profiles())?;
            (0..best.profiles()).map(|profile| MixedEquilibrium::pure(best, profile)).collect()
        }
        2 => {
            // The pure equilibria are extreme, and quick to count.
            require_listable(shape, super::pure(&left.game).len())?;
            bimatrix::extreme_equilibria(&left.game)?
        }
        _ => search::some_equilibria(&left.game)?,
    };
    require_listable(shape, equilibria.len())?;
    for (player, strategy) in equilibria.iter_mut().flat_map(|found| found.strategies.iter_mut().enumerate()) {
        *strategy = left.whole_strategy(player, std::mem::take(strategy));
    }
    equilibria.sort_by(|a, b| b.strategies.cmp(&a.strategies));
    equilibria.sort_by_cached_key(|found| found.strategies.iter().flatten().filter(|chance| !chance.is_zero()).count());
    Ok(Mixed { equilibria, complete: shape.players() <= 2 })
}

/// The most equilibria whose probabilities fit in a list.
fn most_listed(shape: &Shape) -> usize {
    limits::LISTED_PROBABILITIES / shape.counts().iter().sum::<usize>()
}

/// Refuses a list of so many `equilibria` if it would hold too many probabilities.
fn require_listable(shape: &Shape, equilibria: usize) -> Result<()> {
    let (most, limit) = (most_listed(shape), limits::LISTED_PROBABILITIES);
    if equilibria <= most {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "there are at least {equilibria} equilibria; the limit is {most}, for a list of {limit} probabilities"
    )))
}
