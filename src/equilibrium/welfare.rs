//! Welfare, and the prices of anarchy and stability.

use crate::game::Game;
use crate::number::Exact;

/// Σ_i U_i(s) for each profile s. In a game of costs it is the total cost, negated.
pub(crate) fn welfare(game: &Game) -> Vec<Exact> {
    let total = |profile| (0..game.shape().players()).fold(Exact::ZERO, |sum, i| sum + &game.utilities(i)[profile]);
    (0..game.shape().profiles()).map(total).collect()
}

/// The factor, at least 1, by which the welfare `reached` falls short of the `optimum`:
/// optimum/reached for gains, reached/optimum for losses. `None` unless both have one strict sign.
pub(crate) fn price(optimum: &Exact, reached: &Exact) -> Option<Exact> {
    if *reached > Exact::ZERO {
        Some(optimum / reached)
    } else if *optimum < Exact::ZERO {
        Some(reached / optimum)
    } else {
        None
    }
}
