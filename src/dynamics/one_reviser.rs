//! The steps in which one player revises: P = Σ q_i K_i.

use std::sync::Arc;

use rayon::prelude::*;

use super::choice::Choice;
use super::dissection::dissection;
use super::revisers::Revisers;
use super::rows::from_rows_in_parallel;
use crate::chain::Sparse;
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::{Exact, Scalar};

/// The fewest profiles that pay for waking another thread.
const PARALLEL_PROFILES: usize = 1024;

pub(super) struct OneReviser {
    pub revisers: Arc<Revisers>,
    /// q_i, the chance that player i is the one.
    pub shares: Vec<Exact>,
}

impl OneReviser {
    /// The most entries of P.
    pub fn count_moves(&self) -> usize {
        let (revisers, states) = (&self.revisers, self.revisers.shape().profiles());
        let of_player = |(player, &actions): (usize, &usize)| {
            states / actions * (0..actions).map(|action| revisers.reach(player, action).len() - 1).sum::<usize>()
        };
        states + revisers.shape().counts().iter().enumerate().map(of_player).sum::<usize>()
    }

    /// The number of lines of all players, if P passes through them and they are fewer than the profiles.
    pub fn count_lines(&self) -> Option<usize> {
        let shape = self.revisers.shape();
        let lines = shape.counts().iter().map(|actions| shape.profiles() / actions).sum();
        (self.revisers.is_memoryless() && lines < shape.profiles()).then_some(lines)
    }

    pub fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let shape = self.revisers.shape();
        if self.revisers.is_memoryless() && self.revisers.choice.guarantees().explores {
            let arrivals = &self.arrivals::<S>(bits)?;
            return self.gather(|| {
                move |profile, player| {
                    Ok(shape.line(profile, player).profiles().map(move |next| (next, arrivals[player][next].clone())))
                }
            });
        }
        let (chooser, shares) = (self.revisers.chooser::<S::Ranged>(bits), &self.shares_in::<S::Ranged>(bits));
        self.gather(|| {
            let mut revise = chooser.reviser();
            move |profile, player| {
                let possible = revise(profile, player)?.each().filter(|(_, chance)| !chance.is_zero());
                Ok(possible.map(move |(next, chance)| (next, (chance * &shares[player]).convert())))
            }
        })
    }

    /// U draws a player, and so one of the `lines`; V draws a profile on that line.
    pub fn factors<S: Scalar>(&self, lines: usize, bits: usize) -> Result<[Sparse<S>; 2]> {
        let (shape, chooser) = (self.revisers.shape(), self.revisers.chooser::<S::Ranged>(bits));
        let (states, players) = (shape.profiles(), shape.players());
        let starts: Vec<(usize, usize)> =
            (0..players).flat_map(|player| shape.lines(player).map(move |line| (line.profile(0), player))).collect();
        let draw_profile = from_rows_in_parallel([lines, states, states * players], || {
            let (mut revise, starts) = (chooser.reviser(), &starts);
            move |line: usize, entries: &mut Vec<(usize, S)>| {
                let possible = revise(starts[line].0, starts[line].1)?.each().filter(|(_, chance)| !chance.is_zero());
                entries.extend(possible.map(|(profile, chance)| (profile, chance.convert())));
                Ok(())
            }
        })?;
        let firsts: Vec<usize> = (0..players).map(|player| starts.partition_point(|line| line.1 < player)).collect();
        let shares = self.shares_in::<S>(bits);
        let draw_line = Sparse::from_rows(states, lines, states * players, |profile, entries| {
            let line = |player: usize| firsts[player] + shape.line_number(profile, player);
            entries.extend((0..players).map(|player| (line(player), shares[player].clone())));
        });
        Ok([draw_line, draw_profile])
    }

    fn shares_in<S: Scalar>(&self, bits: usize) -> Vec<S> {
        self.shares.iter().map(|share| S::from_exact(share, bits)).collect()
    }

    /// `[player][profile]`: the chance of a step to `profile` by `player`, from anywhere on her line.
    fn arrivals<S: Scalar>(&self, bits: usize) -> Result<Vec<Vec<S>>> {
        let (shape, chooser) = (self.revisers.shape(), self.revisers.chooser::<S::Ranged>(bits));
        let of_player = |(player, share): (usize, S::Ranged)| {
            checkpoint()?;
            let (mut revise, mut chances) = (chooser.reviser(), vec![S::zero(); shape.profiles()]);
            for line in shape.lines(player) {
                for (next, chance) in revise(line.profile(0), player)?.each() {
                    chances[next] = (chance * &share).convert();
                }
            }
            Ok(chances)
        };
        let fewest = if shape.profiles() < PARALLEL_PROFILES { shape.players() } else { 1 };
        self.shares_in(bits).into_par_iter().enumerate().with_min_len(fewest).map(of_player).collect()
    }

    /// P, from the `steps(profile, player)` that have a chance.
    fn gather<S: Scalar, Steps, Listed>(&self, steps: impl Fn() -> Steps + Sync) -> Result<Sparse<S>>
    where
        Steps: FnMut(usize, usize) -> Result<Listed>,
        Listed: Iterator<Item = (usize, S)>,
    {
        let shape = self.revisers.shape();
        let matrix = from_rows_in_parallel([shape.profiles(), shape.profiles(), self.count_moves()], || {
            let mut steps = steps();
            move |profile, entries: &mut Vec<(usize, S)>| {
                let mut staying = None;
                for player in 0..shape.players() {
                    for (next, chance) in steps(profile, player)? {
                        if next == profile {
                            *staying.get_or_insert_with(S::zero) += chance;
                        } else {
                            entries.push((next, chance));
                        }
                    }
                }
                entries.extend(staying.map(|chance| (profile, chance)));
                Ok(())
            }
        })?;
        Ok(matrix.with_dissection(dissection(shape)))
    }
}
