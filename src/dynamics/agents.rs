//! The players of a game on count vectors under one choice: what one of them does when she revises.

use super::any_choice::AnyChoice;
use super::choice::{Choice, Revision, require_law};
use super::count_game::CountGame;
use super::revisers::sometimes;
use super::trial::Trial;
use crate::error::{Error, Result};
use crate::game::{Counts, Table};
use crate::number::{Exact, Scalar, Wide};
use crate::{interrupt, limits};

pub(super) struct Agents {
    pub game: CountGame,
    pub choice: AnyChoice,
    pub trial: Trial,
    /// What the choice reads as utilities: Φ by state where that serves, or else each action's payoff, line by line.
    utilities: Table,
    reads_potential: bool,
}

/// The number of count vectors of the other N − 1 players. Each is a line: the states that one player can make.
pub(super) fn count_lines(counts: &Counts) -> usize {
    counts.states() * counts.players() / (counts.players() + counts.actions() - 1)
}

impl Agents {
    pub fn new(game: CountGame, choice: AnyChoice, trial: Trial) -> Result<Self> {
        choice.rationality().map(|beta| beta.require_range(&game.payoff_range())).transpose()?;
        let (utilities, reads_potential) = match &game {
            CountGame::Population(population, counts) if choice.sees_levels() || !population.has_potential() => {
                // The states with a player on the first action come first, and are one for each line.
                let (lines, actions) = (count_lines(counts), counts.actions());
                limits::require_memory(
                    "the payoffs at every count vector",
                    (lines * actions * size_of::<Exact>()) as f64,
                )?;
                ((0..lines).flat_map(|line| population.payoffs(counts.vector(line), 0)).collect(), false)
            }
            _ => (game.potential()?.values().clone(), true),
        };
        Ok(Self { game, choice, trial, utilities, reads_potential })
    }

    /// e^{βU} for each of the utilities; none, if the choice has no β.
    pub fn weights<S: Scalar>(&self, bits: usize) -> Vec<S> {
        self.choice.rationality().map_or_else(Vec::new, |beta| beta.weights(&self.utilities, bits))
    }

    /// The actions that a player can take after `action`, ascending.
    pub fn reach(&self, action: usize) -> Vec<usize> {
        self.game
            .moves()
            .map_or_else(|| (0..self.game.counts().actions()).collect(), |moves| moves.reach(0, action).into())
    }

    /// The state after a player at the count `vector` has gone `from` one action `to` another.
    pub fn after(&self, vector: &mut [usize], from: usize, to: usize) -> usize {
        vector[from] -= 1;
        vector[to] += 1;
        let state = self.game.counts().state(vector);
        vector[to] -= 1;
        vector[from] += 1;
        state
    }

    /// Each action that a player on `action` can take at `state`, with its chance.
    pub fn revise<S: Scalar>(
        &self,
        weights: &[S],
        state: usize,
        action: usize,
        bits: usize,
    ) -> Result<Vec<(usize, S)>> {
        let (reach, chances) = self.chances(weights, state, action, bits)?;
        Ok(reach.into_iter().zip(chances).filter(|(_, chance)| !chance.is_zero()).collect())
    }

    fn chances<S: Scalar>(
        &self,
        weights: &[S],
        state: usize,
        action: usize,
        bits: usize,
    ) -> Result<(Vec<usize>, Vec<S>)> {
        let (mut vector, reach) = (self.game.counts().vector(state).to_vec(), self.reach(action));
        let line = self.after(&mut vector, action, 0) * vector.len();
        let place = |&to: &usize| if self.reads_potential { self.after(&mut vector, action, to) } else { line + to };
        let places: Vec<usize> = reach.iter().map(place).collect();
        let utilities: Vec<&Exact> = places.iter().map(|&place| &self.utilities[place]).collect();
        let weights: Vec<S> = places.iter().filter_map(|&place| weights.get(place).cloned()).collect();
        let beta = self.choice.rationality().map_or(const { &Exact::ZERO }, |beta| beta.value());
        let current = reach.partition_point(|&other| other < action);
        let chances = self.choice.chances(&Revision { utilities: &utilities, weights: &weights, current, beta, bits });
        let mut chances = chances.map_err(|error| self.place(error, state, action))?;
        if let Some(moves) = self.game.moves().filter(|_| self.has_symmetric_trials()) {
            sometimes(&mut chances, current, &(Exact::from(reach.len()) / Exact::from(moves.widest(0))), bits);
        }
        Ok((reach, chances))
    }

    pub fn has_symmetric_trials(&self) -> bool {
        self.choice.guarantees().tries_one_action && self.trial == Trial::Symmetric
    }

    /// The actions that are played at `state`, each with its count.
    pub fn played(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        self.game.counts().vector(state).iter().copied().enumerate().filter(|(_, count)| *count > 0)
    }

    /// Refuses a choice that is somewhere no probability law.
    pub fn require_laws(&self) -> Result<()> {
        let (weights, explores) = (self.weights::<Wide>(0), self.choice.guarantees().explores);
        for state in 0..self.game.counts().states() {
            interrupt::checkpoint()?;
            for (action, _) in self.played(state) {
                let (reach, chances) = self.chances(&weights, state, action, 0)?;
                require_law(&chances, reach.len(), explores).map_err(|error| self.place(error, state, action))?;
            }
        }
        Ok(())
    }

    fn place(&self, error: Error, state: usize, action: usize) -> Error {
        let (action, vector) = (self.game.action_name(action), self.game.counts().vector(state));
        error.at(format_args!("a player on action {action} at the counts {vector:?}"))
    }
}
