//! A step in which every player has a turn, as a product of one sparse matrix for each turn.
//!
//! Between two turns a state holds the new actions of those who have moved, and the old actions that someone will
//! still read. In a round that is one action of each player. Where all move at once, an old action is kept until the
//! last neighbour has moved, so the states are few if the graph of who influences whom is narrow.

use super::choice::Choice;
use super::many_revisers::ManyRevisers;
use super::rows::from_rows_in_parallel;
use crate::chain::{Sparse, Stages};
use crate::error::Result;
use crate::game::{Incentives, Shape};
use crate::limits;
use crate::number::{Exact, Scalar};

pub(super) struct Staging<'a> {
    step: &'a ManyRevisers,
    /// The players who have a choice.
    movers: Vec<usize>,
    /// The players whose old actions are kept before each mover's turn, and after the last.
    kept: Vec<Vec<usize>>,
}

impl<'a> Staging<'a> {
    pub fn new(step: &'a ManyRevisers) -> Self {
        let (revisers, counts) = (&step.revisers, step.revisers.shape().counts());
        let movers: Vec<usize> = (0..counts.len()).filter(|&player| counts[player] > 1).collect();
        let forgets = revisers.is_memoryless() && step.at_once.as_ref().is_none_or(Exact::is_one);
        let sees_gains = step.at_once.is_some() && !revisers.choice.sees_levels();
        let graph = sees_gains.then(|| Incentives::Tables(&revisers.game).graph().ok()).flatten();
        let reads = |reader: usize, other: usize| match &graph {
            _ if reader == other => !forgets,
            Some(graph) => graph.joins(reader, other),
            None => step.at_once.is_some() || other > reader,
        };
        let still_read = |turn: usize| {
            let is_read = |&other: &usize| movers[turn..].iter().any(|&reader| reads(reader, other));
            movers.iter().copied().filter(is_read).collect()
        };
        Self { kept: (0..=movers.len()).map(still_read).collect(), step, movers }
    }

    /// The entries of all the stages.
    pub fn entries(&self) -> f64 {
        let of_turn = |(turn, &player): (usize, &usize)| {
            let reach = self.step.moves_on_a_line(player) as f64 / self.shape().counts()[player] as f64;
            self.ways(&self.movers[..turn]) as f64 * self.ways(&self.kept[turn]) as f64 * reach
        };
        self.shape().profiles() as f64 + self.movers.iter().enumerate().map(of_turn).sum::<f64>()
    }

    pub fn stages<S: Scalar>(&self, bits: usize) -> Result<Stages<S>> {
        let (shape, states, entries) = (self.shape(), self.shape().profiles(), self.entries());
        let job = format_args!("holding a step of {states} profiles in factors with {entries:.2e} entries");
        // Each factor is also kept transposed.
        limits::require_memory(job, 2.0 * entries * (8 + size_of::<S>() + bits / 8) as f64)?;
        let (chooser, one) = (self.step.revisers.chooser::<S::Ranged>(bits), S::from_exact(&Exact::ONE, bits));
        let mut places: Vec<usize> = (0..states).map(|profile| self.number(0, profile)).collect();
        let width = self.ways(&self.kept[0]);
        let mut factors = vec![Sparse::from_rows(states, width, states, |at, row| row.push((places[at], one.clone())))];
        let mut holding = vec![1.0; states];
        for (turn, &player) in self.movers.iter().enumerate() {
            let (moved, actions) = (self.ways(&self.movers[..turn]), shape.counts()[player]);
            let (old, later) = (self.old_profiles(turn), self.ways(&self.kept[turn + 1]));
            let rows = moved * old.len();
            // Who moves at once with the others sees none of their new actions, and so has fewer questions.
            let questions = if self.step.at_once.is_some() { old.len() } else { rows };
            let seen = |row: usize| row / old.len() * (states / moved) + old[row % old.len()];
            let answers: Sparse<S> = self.step.turn(&chooser, player, [questions, bits], seen)?;
            let rests: Vec<usize> = old.iter().map(|&profile| self.number(turn + 1, profile)).collect();
            let column = |row: usize, action| (row / old.len() * actions + action) * later + rests[row % old.len()];
            let size = [rows, moved * actions * later, answers.stored() * (rows / questions)];
            let stage = from_rows_in_parallel(size, || {
                |row, entries: &mut Vec<(usize, S)>| {
                    let entry = |(next, chance): (usize, &S)| (column(row, shape.action(next, player)), chance.clone());
                    entries.extend(answers.row(row % questions).map(entry));
                    Ok(())
                }
            })?;
            for (profile, (place, chance)) in places.iter_mut().zip(&mut holding).enumerate() {
                let (columns, chances) = stage.slices(*place);
                *place = column(*place, shape.action(profile, player));
                *chance *= columns.binary_search(&(*place as u32)).map_or(0.0, |found| chances[found].convert());
            }
            factors.push(stage);
        }
        Ok(Stages { factors, holding })
    }

    fn shape(&self) -> &Shape {
        self.step.revisers.shape()
    }

    /// The number of ways in which these `players` can act.
    fn ways(&self, players: &[usize]) -> usize {
        players.iter().map(|&player| self.shape().counts()[player]).product()
    }

    /// The number of what is kept of `profile` before a `turn`.
    fn number(&self, turn: usize, profile: usize) -> usize {
        let shape = self.shape();
        self.kept[turn]
            .iter()
            .fold(0, |number, &player| number * shape.counts()[player] + shape.action(profile, player))
    }

    /// For each such number, the profile in which all other players take their first actions.
    fn old_profiles(&self, turn: usize) -> Vec<usize> {
        self.kept[turn].iter().fold(vec![0], |profiles, &player| {
            profiles.into_iter().flat_map(|profile| self.shape().line(profile, player).profiles()).collect()
        })
    }
}
