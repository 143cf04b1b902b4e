//! Pure Nash equilibria.

use crate::game::{Counts, Game, Line};
use crate::number::Exact;

/// The most that `player` can get on `line`.
pub(crate) fn best_on_line(game: &Game, player: usize, line: Line) -> &Exact {
    best(game.utilities(player), line)
}

fn best(table: &[Exact], line: Line) -> &Exact {
    line.profiles().map(|profile| &table[profile]).max().expect("every player has an action")
}

/// The profiles s with U_i(s) ≥ U_i(b, s_−i) for every player i and action b, ascending. Constraints on the moves
/// belong to the dynamics, and play no part.
pub fn pure(game: &Game) -> Vec<usize> {
    let shape = game.shape();
    let mut stable = vec![true; shape.profiles()];
    for player in 0..shape.players() {
        let gains = game.gains(player);
        for line in shape.lines(player) {
            if line.profiles().any(|profile| stable[profile]) {
                let best = best(gains, line);
                line.profiles().for_each(|profile| stable[profile] &= gains[profile] == *best);
            }
        }
    }
    (0..shape.profiles()).filter(|&profile| stable[profile]).collect()
}

/// The profiles at which nobody has a better action within one of her [moves](Game::moves), ascending. They include
/// the [pure] equilibria.
pub fn restricted(game: &Game) -> Vec<usize> {
    let (shape, Some(moves)) = (game.shape(), game.moves()) else { return pure(game) };
    let stays = |profile: usize, player: usize| {
        let (gains, line) = (game.gains(player), shape.line(profile, player));
        moves.reach(player, shape.action(profile, player)).iter().all(|&to| gains[line.profile(to)] <= gains[profile])
    };
    (0..shape.profiles()).filter(|&profile| (0..shape.players()).all(|player| stays(profile, player))).collect()
}

/// The count vectors that are pure equilibria, if one who plays `own` gets `payoff(vector, own, action)` from an action.
pub(crate) fn pure_counts(counts: &Counts, payoff: impl Fn(&[usize], usize, usize) -> Exact) -> Vec<usize> {
    let stays = |vector: &[usize], own: usize| {
        let present = payoff(vector, own, own);
        (0..counts.actions()).all(|action| payoff(vector, own, action) <= present)
    };
    let is_stable = |vector: &[usize]| (0..counts.actions()).all(|own| vector[own] == 0 || stays(vector, own));
    (0..counts.states()).filter(|&state| is_stable(counts.vector(state))).collect()
}
