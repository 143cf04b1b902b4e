//! The chain that a rule makes on the count vectors of a symmetric game.

use super::any_choice::AnyChoice;
use super::choice::{Choice, Revision, require_law};
use super::rows::from_rows_in_parallel;
use crate::chain::{Facts, Source, Sparse};
use crate::error::{Error, Result};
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

pub(super) struct CountChain {
    game: SymmetricGame,
    rule: AnyChoice,
    clock: Clock,
    facts: Facts,
}

impl CountChain {
    pub fn new(game: SymmetricGame, rule: AnyChoice, clock: Clock) -> Result<Self> {
        let (counts, potential, guarantees) = (game.counts(), game.potential(), rule.guarantees());
        rule.rationality().map(|beta| beta.require_range(&(potential.max() - potential.min()))).transpose()?;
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
            ..Facts::default()
        };
        Ok(Self { game, rule, clock, facts })
    }

    fn state_weights<S: Scalar>(&self, bits: usize) -> Vec<S> {
        self.rule.rationality().map_or_else(Vec::new, |beta| beta.weights(self.game.potential().values(), bits))
    }

    /// Refuses a rule whose choice is somewhere no probability law.
    pub fn require_laws(&self) -> Result<()> {
        let weights = self.state_weights::<Wide>(0);
        for state in 0..self.facts.states {
            for (action, others, _) in self.revisions::<Wide>(state, 0) {
                let chances = self.chances(&weights, &others, action, 0)?.1;
                require_law(&chances, others.len(), self.facts.ergodic).map_err(|e| place(e, &others, action))?;
            }
        }
        Ok(())
    }

    /// The states that a player on `current` can make beside the counts `others`, and her chance of each.
    fn chances<S: Scalar>(
        &self,
        weights: &[S],
        others: &[usize],
        current: usize,
        bits: usize,
    ) -> Result<(Vec<usize>, Vec<S>)> {
        let line: Vec<usize> =
            (0..others.len()).map(|action| self.game.counts().state(&changed(others, action, 1))).collect();
        let utilities: Vec<&Exact> = line.iter().map(|&state| &self.game.potential().values()[state]).collect();
        let weights: Vec<S> = line.iter().filter_map(|&state| weights.get(state).cloned()).collect();
        let beta = &self.rule.rationality().map_or(Exact::ZERO, |beta| beta.value().clone());
        let chances = self.rule.chances(&Revision { utilities: &utilities, weights: &weights, current, beta, bits });
        Ok((line, chances.map_err(|error| place(error, others, current))?))
    }

    /// Where a player on `current` goes, and how likely, while the rest keep the counts `others`.
    fn choice<S: Scalar>(
        &self,
        weights: &[S],
        others: &[usize],
        current: usize,
        bits: usize,
    ) -> Result<Vec<(usize, S)>> {
        let (line, chances) = self.chances(weights, others, current, bits)?;
        Ok(line.into_iter().zip(chances).filter(|(_, chance)| !chance.is_zero()).collect())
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

fn place(error: Error, others: &[usize], action: usize) -> Error {
    error.at(format_args!("a player on action {} at the counts {:?}", action + 1, changed(others, action, 1)))
}

fn changed(vector: &[usize], action: usize, change: isize) -> Vec<usize> {
    let mut vector = vector.to_vec();
    vector[action] = vector[action].strict_add_signed(change);
    vector
}

impl Source for CountChain {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let (weights, Facts { states, moves, continuous, .. }) =
            (self.state_weights::<S::Ranged>(bits), self.facts.clone());
        from_rows_in_parallel([states, states, moves], || {
            |state, entries: &mut Vec<(usize, S)>| {
                let mut staying = S::Ranged::zero();
                for (action, others, frequency) in self.revisions::<S::Ranged>(state, bits) {
                    for (next, chance) in self.choice(&weights, &others, action, bits)? {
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
                Ok(())
            }
        })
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
        let put_back = from_rows_in_parallel([lines, states, entries], || {
            |line, row: &mut Vec<(usize, S)>| {
                let choice = self.choice(&weights, fewer.vector(line), 0, bits)?;
                row.extend(choice.into_iter().map(|(state, chance)| (state, chance.convert())));
                Ok(())
            }
        })?;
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
