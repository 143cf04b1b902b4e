//! Pure Nash equilibria.

use crate::game::{Game, Line};
use crate::number::Exact;

/// The most that `player` can get on `line`.
pub(crate) fn best_on_line(game: &Game, player: usize, line: Line) -> &Exact {
    let utilities = game.utilities(player);
    line.profiles().map(|profile| &utilities[profile]).max().expect("every player has an action")
}

/// The profiles s with U_i(s) ≥ U_i(b, s_−i) for every player i and action b, ascending.
pub fn pure(game: &Game) -> Vec<usize> {
    let shape = game.shape();
    let mut stable = vec![true; shape.profiles()];
    for player in 0..shape.players() {
        for line in shape.lines(player) {
            if line.profiles().any(|profile| stable[profile]) {
                let best = best_on_line(game, player, line);
                line.profiles().for_each(|profile| stable[profile] &= game.utilities(player)[profile] == *best);
            }
        }
    }
    (0..shape.profiles()).filter(|&profile| stable[profile]).collect()
}
