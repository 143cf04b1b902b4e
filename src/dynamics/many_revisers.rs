//! The steps in which every player has a turn. An entry of P is then a product of one chance for each player.

use std::convert::identity;
use std::sync::Arc;

use super::choice::Choice;
use super::revisers::{Chooser, Revisers};
use super::rows::from_rows_in_parallel;
use crate::chain::Sparse;
use crate::error::Result;
use crate::limits;
use crate::number::{Exact, Scalar, Wide};

pub(super) struct ManyRevisers {
    pub revisers: Arc<Revisers>,
    /// Each player's chance to revise, if all look at the old profile. Otherwise each sees the moves before hers.
    pub at_once: Option<Exact>,
}

impl ManyRevisers {
    /// The most entries of P. Where some actions may have no chance, as under best response, they are counted.
    pub fn count_moves(&self) -> Result<usize> {
        let (shape, states) = (self.revisers.shape(), self.revisers.shape().profiles());
        if self.revisers.choice.guarantees().explores {
            return Ok((0..shape.players()).map(|player| self.moves_on_a_line(player)).product());
        }
        let (chooser, mut counts) = (self.revisers.chooser::<Wide>(0), vec![1; states]);
        for player in (0..shape.players()).rev() {
            let turn = self.turn::<Wide, Wide>(&chooser, player, [states, 0], identity)?;
            let seen = |profile, next| if self.at_once.is_some() { profile } else { next };
            counts = (0..states).map(|from| turn.row(from).map(|(to, _)| counts[seen(from, to)]).sum()).collect();
        }
        Ok(counts.into_iter().sum())
    }

    /// The number of the first player's lines, if a round forgets where on her line it began.
    pub fn count_lines(&self) -> Option<usize> {
        let shape = self.revisers.shape();
        let forgets = self.at_once.is_none() && self.revisers.is_memoryless() && shape.counts()[0] > 1;
        forgets.then(|| shape.profiles() / shape.counts()[0])
    }

    pub fn moves<S: Scalar>(&self, entries: usize, bits: usize) -> Result<Sparse<S>> {
        self.first_rows(self.revisers.shape().profiles(), entries, bits)
    }

    /// U takes a profile to the first player's line through it, one of `lines`; V plays the round from there.
    pub fn factors<S: Scalar>(&self, lines: usize, bits: usize) -> Result<[Sparse<S>; 2]> {
        let states = self.revisers.shape().profiles();
        let job = format_args!("a round from each of {lines} lines to {states} profiles");
        limits::require_memory(job, (lines * states) as f64 * (4 + size_of::<S>() + bits / 8) as f64)?;
        let one = S::from_exact(&Exact::ONE, bits);
        let to_line = Sparse::from_rows(states, lines, states, |profile, row| row.push((profile % lines, one.clone())));
        Ok([to_line, self.first_rows(lines, lines * states, bits)?])
    }

    pub fn moves_on_a_line(&self, player: usize) -> usize {
        (0..self.revisers.shape().counts()[player]).map(|action| self.revisers.reach(player, action).len()).sum()
    }

    /// K_i, or (1 − p)I + pK_i if she revises with the probability p, at the profile that is `seen` in each of the `rows`.
    pub fn turn<S: Scalar, T: Scalar>(
        &self,
        chooser: &Chooser<S>,
        player: usize,
        [rows, bits]: [usize; 2],
        seen: impl Fn(usize) -> usize + Sync,
    ) -> Result<Sparse<T>> {
        let (shape, seen) = (self.revisers.shape(), &seen);
        let entries = rows * self.moves_on_a_line(player) / shape.counts()[player];
        let job = format_args!("holding {entries} moves of player {}", player + 1);
        limits::require_memory(job, entries as f64 * (4 + size_of::<T>() + bits / 8) as f64)?;
        let sometimes = self.at_once.as_ref().filter(|probability| **probability < Exact::ONE);
        let sometimes = &sometimes.map(|p| [p, &(Exact::ONE - p)].map(|chance| S::from_exact(chance, bits)));
        from_rows_in_parallel([rows, shape.profiles(), entries], || {
            let mut revise = chooser.reviser();
            move |row, entries: &mut Vec<(usize, T)>| {
                let profile = seen(row);
                let chances = revise(profile, player)?.each().map(|(next, chance)| match sometimes {
                    Some([revises, rests]) if next == profile => (next, chance * revises + rests),
                    Some([revises, _]) => (next, chance * revises),
                    None => (next, chance),
                });
                let possible = chances.filter(|(_, chance)| !chance.is_zero());
                entries.extend(possible.map(|(next, chance)| (next, chance.convert())));
                Ok(())
            }
        })
    }

    /// The first `rows` of P, which have so many `entries`. Each player moves once, so no two paths end alike.
    fn first_rows<S: Scalar>(&self, rows: usize, entries: usize, bits: usize) -> Result<Sparse<S>> {
        let (shape, chooser) = (self.revisers.shape(), self.revisers.chooser::<S::Ranged>(bits));
        let movers = (0..shape.players()).filter(|&player| shape.counts()[player] > 1);
        let turns: &Vec<Sparse<S::Ranged>> = &movers
            .map(|player| self.turn(&chooser, player, [shape.profiles(), bits], identity))
            .collect::<Result<_>>()?;
        from_rows_in_parallel([rows, shape.profiles(), entries], || {
            let (mut paths, mut longer) = (Vec::new(), Vec::new());
            move |start, entries: &mut Vec<(usize, S)>| {
                paths.push((start, S::Ranged::from_exact(&Exact::ONE, bits)));
                for turn in turns {
                    for (profile, chance) in paths.drain(..) {
                        let seen = if self.at_once.is_some() { start } else { profile };
                        longer.extend(turn.row(seen).map(|(next, own)| (profile + next - seen, chance.clone() * own)));
                    }
                    std::mem::swap(&mut paths, &mut longer);
                }
                entries.extend(paths.drain(..).map(|(profile, chance)| (profile, chance.convert())));
                Ok(())
            }
        })
    }
}
