//! Mixed Nash equilibria: all the extreme ones of two players, and some of more.

mod bimatrix;
mod listed;
mod newton;
mod search;
mod tracing;
mod vertices;

use super::dominance::Undominated;
use crate::error::Result;
use crate::game::Game;
pub use listed::MixedEquilibrium;
use listed::require_listable;

/// Mixed Nash equilibria, the pure ones among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mixed {
    /// At least one equilibrium. Those that use the fewest actions come first.
    pub equilibria: Vec<MixedEquilibrium>,
    /// Whether these are all the extreme equilibria, of which every other is a mixture.
    pub complete: bool,
}

/// Every extreme equilibrium of one or two players, exactly; for more players, those that a search finds.
/// An enumeration past [`limits::PIVOTING`](crate::limits::PIVOTING) is refused.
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
