//! Rounds of short climbs, from new games and from the best so far.
//!
//! The climbs of a round run side by side. Each has a random stream of its own, and their results are merged in order,
//! so the number of threads changes nothing.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::archive::{Archive, Elite, Target, Trial};
use super::candidate::{Bulk, Candidate};
use super::space::Space;
use crate::error::Result;

/// The games of a round.
pub(super) const ROUND: usize = 1024;
/// The climbs of a round that looks widely, and of one that follows narrow ridges.
pub(super) const CLIMBS: [usize; 2] = [16, 4];
/// The fewest games that a climb is worth.
const SHORTEST: usize = 32;
/// How often a step is drawn again when it leads nowhere new, or out of the space.
const REDRAWS: usize = 30;

pub(super) struct Search<'a> {
    pub spaces: &'a [Space<'a>],
    pub archive: Archive,
    targets: Vec<Target>,
    ceiling: Option<Bulk>,
    seed: u64,
    /// The climbs so far, which number the random streams.
    climbs: u64,
}

/// Where a climb begins.
pub(super) enum Outset {
    /// At the best of some new games.
    Fresh(Target),
    From(Target, Candidate),
    /// The same, and it keeps to the size of that game.
    AtSize(Target, Candidate),
}

impl<'a> Search<'a> {
    pub fn new(spaces: &'a [Space<'a>], seed: u64) -> Self {
        // A loose comparison of a chain may be the false one, so each is aimed at by itself.
        let links = |space: usize| (0..spaces[space].claim.links().max(1)).map(move |link| Target { space, link });
        let targets = (0..spaces.len()).flat_map(links).collect();
        Self { spaces, archive: Archive::default(), targets, ceiling: None, seed, climbs: 0 }
    }

    /// From now on, only games that are smaller than `ceiling` are tried.
    pub fn keep_below(&mut self, ceiling: Bulk) {
        self.ceiling = Some(ceiling);
        self.archive.keep_below(ceiling);
    }

    /// One round of so many `games` in so many `climbs`, with the `given` outsets first.
    pub fn round(&mut self, games: usize, climbs: usize, given: Vec<Outset>) -> Result<()> {
        let mut outsets = given;
        let mut random = self.stream();
        while outsets.len() < climbs.min(games.div_ceil(SHORTEST)) {
            let parent = (outsets.len() % 4 != 3).then(|| self.parent(&mut random)).flatten();
            outsets.push(match parent {
                Some(Trial { target, candidate, .. }) => Outset::From(target, candidate),
                None => Outset::Fresh(self.targets[random.random_range(0..self.targets.len())]),
            });
        }
        self.run(games, outsets)
    }

    /// Spreads so many `games` evenly over the best game of each size, whose slacks can then be compared.
    pub fn level(&mut self, games: usize) -> Result<()> {
        let mut best: Vec<&Trial> = self.archive.applicable().collect();
        best.sort_by_key(|trial| trial.candidate.payoffs.layout.size());
        best.dedup_by_key(|trial| trial.candidate.payoffs.layout.size());
        if best.is_empty() {
            return self.round(games, CLIMBS[0], Vec::new());
        }
        let outsets = best.into_iter().map(|trial| Outset::AtSize(trial.target, trial.candidate.clone())).collect();
        self.run(games, outsets)
    }

    fn run(&mut self, games: usize, mut outsets: Vec<Outset>) -> Result<()> {
        outsets.truncate(games.div_ceil(SHORTEST));
        let count = outsets.len();
        let length = |place: usize| games / count + usize::from(place < games % count);
        let climb = |(place, outset)| {
            let (spaces, random, archive) = (self.spaces, self.stream(), Archive::default());
            (Climb { spaces, random, archive, ceiling: self.ceiling, left: length(place) }, outset)
        };
        let climbs: Vec<(Climb<'_>, Outset)> = outsets.into_iter().enumerate().map(climb).collect();
        let found = climbs.into_par_iter().with_max_len(1).map(|(climb, outset)| climb.run(outset));
        found.collect::<Result<Vec<Archive>>>()?.into_iter().for_each(|archive| self.archive.merge(archive));
        Ok(())
    }

    fn stream(&mut self) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(self.climbs);
        self.climbs += 1;
        random
    }

    /// An elite to climb from: the better, the less tried and the cheaper to measure, the likelier.
    fn parent(&mut self, random: &mut ChaCha8Rng) -> Option<Trial> {
        let elites = self.archive.ranked();
        let weight = |(rank, Elite { trial, failures }): (usize, &&Elite)| {
            let states = trial.candidate.payoffs.layout.states() as f64;
            let cost = (1.0 + states / 16.0) * (1.0 + trial.candidate.coldness() / 100.0);
            1.0 / (cost * (rank as f64 + 1.0).powf(1.5) * f64::from(1 + failures).powi(2))
        };
        let weights: Vec<f64> = elites.iter().enumerate().map(weight).collect();
        let mut left = random.random::<f64>() * weights.iter().sum::<f64>();
        let place = weights.iter().position(|weight| {
            left -= weight;
            left <= 0.0
        });
        let trial = elites.get(place.unwrap_or(0))?.trial.clone();
        self.archive.note_climb(&trial.niche());
        Some(trial)
    }
}

struct Climb<'a> {
    spaces: &'a [Space<'a>],
    random: ChaCha8Rng,
    archive: Archive,
    ceiling: Option<Bulk>,
    /// The games that it may still try.
    left: usize,
}

impl Climb<'_> {
    /// Takes every step that is no worse, so that plateaus are crossed.
    fn run(mut self, outset: Outset) -> Result<Archive> {
        let keeps_size = matches!(outset, Outset::AtSize(..));
        let (target, mut best, mut draws) = match outset {
            Outset::Fresh(target) => (target, None, (self.left / 2).min(SHORTEST)),
            Outset::From(target, candidate) | Outset::AtSize(target, candidate) => {
                (target, self.measure(target, Some(candidate))?, 0)
            }
        };
        // Half of the climbs follow the slope between whole numbers, and the others find the edge of each step.
        let (space, is_smooth) = (&self.spaces[target.space], self.random.random());
        while self.left > 0 {
            let from = best.as_ref().filter(|_| draws == 0).map(|best: &Trial| &best.candidate);
            let mut steps = (0..REDRAWS).filter_map(|_| match from {
                Some(from) => space.nearby(from, keeps_size, &mut self.random).filter(|next| !next.is_same(from)),
                None => space.draw(&mut self.random),
            });
            let next = steps.find(|next| space.admits(next) && self.ceiling.is_none_or(|most| next.bulk() < most));
            let rank = |trial: &Trial| if is_smooth { trial.strain.smooth_rank() } else { trial.strain.rank() };
            if let Some(next) = self.measure(target, next)?
                && best.as_ref().is_none_or(|best| rank(&next) <= rank(best))
            {
                best = Some(next);
            }
            draws = draws.saturating_sub(1);
        }
        Ok(self.archive)
    }

    /// Spends one game of the climb, even if there is no `candidate`.
    fn measure(&mut self, target: Target, candidate: Option<Candidate>) -> Result<Option<Trial>> {
        self.left -= 1;
        let Some(candidate) = candidate else { return Ok(None) };
        self.archive.tried += 1;
        Ok(match self.spaces[target.space].strain(&candidate, target.link)? {
            Ok(strain) => Some(Trial { target, candidate, strain }).inspect(|trial| self.archive.offer(trial)),
            Err(error) => {
                self.archive.failure.get_or_insert(error);
                None
            }
        })
    }
}
