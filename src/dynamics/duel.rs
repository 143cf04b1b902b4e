//! A population in which only two actions are played: a mutant's and the residents'.

use crate::game::PopulationGame;
use crate::number::Exact;

/// The mutant's action comes first.
pub(super) struct Duel<'a> {
    pub size: usize,
    matrix: [[&'a Exact; 2]; 2],
}

impl<'a> Duel<'a> {
    /// Between two `actions` of `game`, among `size` agents.
    pub fn new(game: &'a PopulationGame, actions: [usize; 2], size: usize) -> Self {
        Self { size, matrix: actions.map(|own| actions.map(|other| game.entry(own, other))) }
    }

    /// The payoff of a mutant (`side` 0) or of a resident (1), where so many are `mutants`. Nobody meets herself.
    pub fn payoff(&self, side: usize, mutants: usize) -> Exact {
        let row = self.matrix[side];
        (row[0] * Exact::from(mutants) + row[1] * Exact::from(self.size - mutants) - row[side])
            / Exact::from(self.size - 1)
    }
}
