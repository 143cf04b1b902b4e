//! The chain that a rule makes on the count vectors of a symmetric game.

use super::choice::Choice;
use crate::chain::{Facts, Source, Sparse};
use crate::error::Result;
use crate::game::{Counts, SymmetricGame};
use crate::number::{Exact, Scalar, Wide};

/// How often some player on action j revises.
#[derive(Clone)]
pub(super) enum Clock {
    /// With probability v_j/N in each step.
    Steps,
    /// At N times this rate, however many are on j.
    Rate(Exact),
}

pub(super) struct CountChain<R> {
    game: SymmetricGame,
    rule: R,
    clock: Clock,
    facts: Facts,
}

impl<R: Choice> CountChain<R> {
    pub fn new(game: SymmetricGame, rule: R, clock: Clock) -> Result<Self> {
        let (counts, potential, guarantees) = (game.counts(), game.potential(), rule.guarantees());
        rule.beta().require_range(&(potential.max() - potential.min()))?;
        let (states, players, actions) = (counts.states(), counts.players(), counts.actions());
        let lines = states * players / (players + actions - 1);
        let continuous = matches!(clock, Clock::Rate(_));
        let facts = Facts {
            states,
            moves: lines * actions * (actions - 1) + if continuous { 0 } else { states },
            inner_states: (guarantees.memoryless && !continuous && (2..actions).contains(&players)).then_some(lines),
            continuous,
            ergodic: guarantees.explores,
            reversible: guarantees.gibbs,
            positive_spectrum: guarantees.gibbs && guarantees.positive_spectrum && !continuous,
            gibbs: None,
        };
        Ok(Self { game, rule, clock, facts })
    }

    fn state_weights<S: Scalar>(&self, bits: usize) -> Vec<S> {
        self.rule.beta().weights(self.game.potential().values(), bits)
    }

    /// Refuses a rule whose choice is somewhere no probability law.
    pub fn require_laws(&self) -> Result<()> {
        let weights = self.state_weights::<Wide>(0);
        for state in 0..self.facts.states {
            for (action, others, _) in self.revisions::<Wide>(state, 0) {
                let place = || {
                    format!("a player on action {} at the counts {:?}", action + 1, self.game.counts().vector(state))
                };
                self.rule.require_law(&self.line(&weights, &others).1, action).map_err(|error| error.at(place()))?;
            }
        }
        Ok(())
    }

    /// The states that one player can make beside the counts `others`, and their weights.
    fn line<S: Scalar>(&self, weights: &[S], others: &[usize]) -> (Vec<usize>, Vec<S>) {
        let join = |action| self.game.counts().state(&changed(others, action, 1));
        (0..others.len()).map(join).map(|state| (state, weights[state].clone())).unzip()
    }

    /// Where a player on `current` goes, and how likely, while the rest keep the counts `others`.
    fn choice<S: Scalar>(&self, weights: &[S], others: &[usize], current: usize, bits: usize) -> Vec<(usize, S)> {
        let (line, on_line) = self.line(weights, others);
        line.into_iter()
            .zip(self.rule.choose(&on_line, current, bits))
            .filter(|(_, chance)| !chance.is_zero())
            .collect()
    }

    /// For each action that is in use: the action, the others' counts, and how often one on it revises.
    fn revisions<S: Scalar>(&self, state: usize, bits: usize) -> impl Iterator<Item = (usize, Vec<usize>, S)> {
        let counts = self.game.counts();
        counts.vector(state).iter().enumerate().filter(|(_, count)| **count > 0).map(move |(action, &count)| {
            let frequency = match &self.clock {
                Clock::Steps => S::from_exact(&(Exact::from(count) / Exact::from(counts.players())), bits),
                Clock::Rate(rate) => S::from_exact(&(rate * Exact::from(counts.players())), bits),
            };
            (action, changed(counts.vector(state), action, -1), frequency)
        })
    }
}

fn changed(vector: &[usize], action: usize, change: isize) -> Vec<usize> {
    let mut vector = vector.to_vec();
    vector[action] = vector[action].strict_add_signed(change);
    vector
}

impl<R: Choice> Source for CountChain<R> {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let (weights, Facts { states, moves, continuous, .. }) =
            (self.state_weights::<S::Ranged>(bits), self.facts.clone());
        Ok(Sparse::from_rows(states, states, moves, |state, entries| {
            let mut staying = S::Ranged::zero();
            for (action, others, frequency) in self.revisions::<S::Ranged>(state, bits) {
                for (next, chance) in self.choice(&weights, &others, action, bits) {
                    if next == state {
                        staying += chance * &frequency;
                    } else {
                        entries.push((next, (chance * &frequency).convert()));
                    }
                }
            }
            if !continuous && !staying.is_zero() {
                entries.push((state, staying.convert()));
            }
        }))
    }

    /// U takes a player out, which leaves the counts of the other N − 1; V puts her back.
    fn factors<S: Scalar>(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        let Some(lines) = self.facts.inner_states else { return Ok(None) };
        let (counts, states) = (self.game.counts(), self.facts.states);
        let (fewer, entries) = (Counts::new(counts.players() - 1, counts.actions())?, lines * counts.actions());
        let take_out = Sparse::from_rows(states, lines, entries, |state, row| {
            row.extend(self.revisions::<S>(state, bits).map(|(_, others, share)| (fewer.state(&others), share)));
        });
        let weights = self.state_weights::<S::Ranged>(bits);
        let put_back = Sparse::from_rows(lines, states, entries, |line, row| {
            let choice = self.choice(&weights, fewer.vector(line), 0, bits);
            row.extend(choice.into_iter().map(|(state, chance)| (state, chance.convert())));
        });
        Ok(Some([take_out, put_back]))
    }

    /// e^{βΦ}; in steps, times the number of profiles with those counts.
    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        let weights = self.facts.reversible.then(|| self.state_weights::<S>(bits))?;
        if self.facts.continuous {
            return Some(weights);
        }
        let sizes = self.game.counts().multiplicities().into_iter();
        Some(weights.into_iter().zip(sizes).map(|(weight, size)| weight * S::from_exact(&size.into(), bits)).collect())
    }
}
