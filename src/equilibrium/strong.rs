//! Strong Nash equilibria: no coalition can deviate so that one member gains and none loses.

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::game::{Game, Shape};
use crate::{interrupt, limits};

/// Players who can leave a profile together, so that one of them gains and none loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Coalition {
    /// The members, ascending. One of them may keep her action and gain from the others' moves.
    pub players: Vec<usize>,
    /// The profile that they move to.
    pub to: usize,
}

/// For each of the pure Nash `equilibria`, a smallest coalition that breaks it; `None` if it is strong.
pub(crate) fn breaking_coalitions(game: &Game, equilibria: &[usize]) -> Result<Vec<Option<Coalition>>> {
    if equilibria.is_empty() {
        return Ok(Vec::new());
    }
    let ranks = Ranks::new(game);
    let open = equilibria.iter().filter(|&&profile| !ranks.is_ideal(profile)).count();
    let (pairs, limit) = (open as f64 * game.shape().profiles() as f64, limits::COALITION_PAIRS);
    if pairs > limit {
        let pairs = limits::size_past(pairs, limit);
        return Err(Error::Limit(format!(
            "testing {open} equilibria against every coalition compares {pairs} pairs of profiles; \
             the limit is {limit:.0e}"
        )));
    }
    equilibria.par_iter().map(|&from| interrupt::checkpoint().map(|()| ranks.smallest_coalition(from))).collect()
}

/// For each profile and player, how many of her distinct payoffs are better: exact, and quick to compare.
struct Ranks<'a> {
    shape: &'a Shape,
    ranks: Vec<u32>,
}

impl<'a> Ranks<'a> {
    fn new(game: &'a Game) -> Self {
        let shape = game.shape();
        let mut ranks = vec![0; shape.profiles() * shape.players()];
        let mut order: Vec<usize> = (0..shape.profiles()).collect();
        for player in 0..shape.players() {
            let utilities = game.utilities(player);
            order.par_sort_unstable_by(|&a, &b| utilities[b].cmp(&utilities[a]));
            for (rank, tied) in order.chunk_by(|&a, &b| utilities[a] == utilities[b]).enumerate() {
                tied.iter().for_each(|profile| ranks[profile * shape.players() + player] = rank as u32);
            }
        }
        Self { shape, ranks }
    }

    fn of(&self, profile: usize) -> &[u32] {
        &self.ranks[profile * self.shape.players()..][..self.shape.players()]
    }

    fn is_ideal(&self, profile: usize) -> bool {
        self.of(profile).iter().all(|&rank| rank == 0)
    }

    fn smallest_coalition(&self, from: usize) -> Option<Coalition> {
        if self.is_ideal(from) {
            return None;
        }
        let actions = self.shape.actions(from);
        let mut smallest: Option<Coalition> = None;
        for to in 0..self.shape.profiles() {
            let Some(players) = self.members(from, &actions, to) else { continue };
            // Nobody breaks a Nash equilibrium alone.
            if players.len() <= 2 {
                return Some(Coalition { players, to });
            }
            if smallest.as_ref().is_none_or(|smallest| players.len() < smallest.players.len()) {
                smallest = Some(Coalition { players, to });
            }
        }
        smallest
    }

    /// The fewest players who can and would move from `from`, which has these `actions`, to `to`.
    fn members(&self, from: usize, actions: &[usize], to: usize) -> Option<Vec<usize>> {
        let (before, after) = (self.of(from), self.of(to));
        let moves = |player: &usize| self.shape.action(to, *player) != actions[*player];
        let gains = |player: &usize| after[*player] < before[*player];
        let everyone = 0..actions.len();
        let gainer = everyone.clone().find(gains)?;
        if everyone.clone().any(|player| after[player] > before[player] && moves(&player)) {
            return None;
        }
        let needs_gainer = !everyone.clone().filter(gains).any(|player| moves(&player));
        Some(everyone.filter(|player| moves(player) || (needs_gainer && *player == gainer)).collect())
    }
}
