//! The best candidate of each kind that a search has met (Mouret and Clune's MAP-Elites).
//!
//! A bound is often an equality on some trivial games, and a search that kept only its best would stay with those.

use std::collections::BTreeMap;

use super::candidate::{Bulk, Candidate};
use crate::claims::Strain;
use crate::error::Error;

/// A margin must fall by this much for a climb to count as progress.
const PROGRESS: f64 = 2e-3;

/// What a climb aims at: one comparison of a claim, for the rule of one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    pub space: usize,
    pub link: usize,
}

/// A candidate, with how it fared.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub target: Target,
    pub candidate: Candidate,
    pub strain: Strain,
}

/// A kind of candidate: its target, its size, whether each player has a table of her own, and how cold it is.
pub(super) type Niche = (Target, [usize; 2], bool, usize);

impl Trial {
    pub fn niche(&self) -> Niche {
        let Candidate { payoffs, .. } = &self.candidate;
        let coldness = self.candidate.coldness();
        let band = [1.5, 6.0, 30.0].into_iter().filter(|&edge| coldness > edge).count();
        (self.target, payoffs.layout.size(), payoffs.tables.len() > 1, band)
    }
}

pub(super) struct Elite {
    pub trial: Trial,
    /// The climbs from it that have led nowhere.
    pub failures: u32,
}

#[derive(Default)]
pub(super) struct Archive {
    elites: BTreeMap<Niche, Elite>,
    /// The number of games that were tried.
    pub tried: usize,
    /// Why the first game that had no strain had none.
    pub failure: Option<Error>,
}

impl Archive {
    pub fn offer(&mut self, trial: &Trial) {
        let niche = trial.niche();
        let failures = match self.elites.get(&niche) {
            Some(old) if trial.strain.rank() >= old.trial.strain.rank() => return,
            Some(old) if !trial.strain.is_below(&old.trial.strain, PROGRESS) => old.failures,
            _ => 0,
        };
        self.elites.insert(niche, Elite { trial: trial.clone(), failures });
    }

    pub fn merge(&mut self, other: Self) {
        other.elites.values().for_each(|elite| self.offer(&elite.trial));
        self.tried += other.tried;
        self.failure = self.failure.take().or(other.failure);
    }

    /// Forgets the games that are not smaller than `ceiling`, which would keep smaller ones out of their niches.
    pub fn keep_below(&mut self, ceiling: Bulk) {
        self.elites.retain(|_, elite| elite.trial.candidate.bulk() < ceiling);
    }

    /// Counts a climb from `niche` as a failure, until a better candidate shows otherwise.
    pub fn note_climb(&mut self, niche: &Niche) {
        self.elites.get_mut(niche).into_iter().for_each(|elite| elite.failures += 1);
    }

    /// The nearest to a violation first.
    pub fn ranked(&self) -> Vec<&Elite> {
        let mut elites: Vec<&Elite> = self.elites.values().collect();
        elites.sort_by_key(|elite| elite.trial.strain.rank());
        elites
    }

    /// Those that meet the hypotheses, in the same order.
    pub fn applicable(&self) -> impl Iterator<Item = &Trial> {
        self.ranked().into_iter().map(|elite| &elite.trial).filter(|trial| trial.strain.applies())
    }
}
