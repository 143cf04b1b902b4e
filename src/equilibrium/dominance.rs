//! Iterated removal of strictly dominated actions, which no Nash or correlated equilibrium plays.

use std::cell::Cell;

use super::vectors::spread;
use crate::error::Result;
use crate::game::{Game, Sense, Shape};
use crate::interrupt;
use crate::number::Exact;

/// Removal only saves time, so it stops after this many comparisons for each payoff, or a second's worth.
const COMPARISONS_PER_PAYOFF: usize = 8;
const LEAST_COMPARISONS: usize = 50_000_000;

/// A game on the actions that are left. It has the same Nash and correlated equilibria, but it may have
/// fewer coarse correlated ones.
pub(super) struct Undominated<'a> {
    pub game: Game,
    whole: &'a Shape,
    actions: Vec<Vec<usize>>,
}

impl<'a> Undominated<'a> {
    pub fn new(game: &'a Game) -> Result<Self> {
        let (whole, players) = (game.shape(), 0..game.shape().players());
        let budget = Cell::new(LEAST_COMPARISONS + COMPARISONS_PER_PAYOFF * whole.players() * whole.profiles());
        let mut actions: Vec<Vec<usize>> = whole.counts().iter().map(|&count| (0..count).collect()).collect();
        let mut unchanged = 0;
        for player in players.clone().cycle() {
            let kept = undominated(game, &actions, player, &budget)?;
            unchanged = if kept.len() == actions[player].len() { unchanged + 1 } else { 1 };
            actions[player] = kept;
            if unchanged == whole.players() || budget.get() == 0 {
                break;
            }
        }
        let shape = Shape::new(actions.iter().map(Vec::len).collect())?;
        if shape == *whole {
            return Ok(Self { game: game.clone(), whole, actions });
        }
        let kept = profiles(whole, &actions);
        let table = |player| kept.iter().map(|&profile| game.utilities(player)[profile].clone()).collect();
        Ok(Self { game: Game::from_payoffs(shape, Sense::Utilities, players.map(table).collect())?, whole, actions })
    }

    /// A strategy of `player` in the whole game, from her `chances` in this one.
    pub fn whole_strategy(&self, player: usize, chances: Vec<Exact>) -> Vec<Exact> {
        spread(chances, &self.actions[player], self.whole.counts()[player])
    }

    /// A weight for each profile of the whole game, from the `weights` of this one's.
    pub fn whole_weights<T: Clone + Default>(&self, weights: Vec<T>) -> Vec<T> {
        spread(weights, &profiles(self.whole, &self.actions), self.whole.profiles())
    }
}

/// The profiles in which each player takes one of her `actions`, ascending.
fn profiles(shape: &Shape, actions: &[Vec<usize>]) -> Vec<usize> {
    actions.iter().zip(shape.counts()).fold(vec![0], |earlier, (own, count)| {
        earlier.iter().flat_map(|profile| own.iter().map(move |action| profile * count + action)).collect()
    })
}

/// Those of the `actions` of `player` that no other is found to beat against all the others' `actions`.
fn undominated(game: &Game, actions: &[Vec<usize>], player: usize, budget: &Cell<usize>) -> Result<Vec<usize>> {
    let (shape, utilities, own) = (game.shape(), game.utilities(player), &actions[player]);
    let mut others = actions.to_vec();
    others[player] = vec![0];
    let lines: Vec<_> = profiles(shape, &others).into_iter().map(|profile| shape.line(profile, player)).collect();
    let payoff = |line: usize, action: usize| &utilities[lines[line].profile(action)];
    let beats = |a: usize, b: usize| {
        let wins = (0..lines.len()).take_while(|&line| payoff(line, a) > payoff(line, b)).count();
        budget.set(budget.get().saturating_sub(wins + 1));
        wins == lines.len()
    };
    // An action comes after all that beat it, so it need only meet those that were kept.
    let mut order = own.clone();
    order.sort_by(|&a, &b| payoff(0, b).cmp(payoff(0, a)));
    let mut kept: Vec<usize> = Vec::new();
    for tied in order.chunk_by(|&a, &b| payoff(0, a) == payoff(0, b)) {
        interrupt::checkpoint()?;
        let is_beaten = |action| budget.get() > 0 && kept.iter().rev().any(|&other| beats(other, action));
        let unbeaten: Vec<usize> = tied.iter().copied().filter(|&action| !is_beaten(action)).collect();
        kept.extend(unbeaten);
    }
    kept.sort_unstable();
    Ok(kept)
}
