//! Coverage games in a search: who can cover what, and how that is drawn, changed and simplified.
//!
//! What each user adds to each resource's worth is kept apart, as the game's one table of payoffs, so that those
//! numbers are moved and rounded like any others.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::resize::{Resize, chosen};
use crate::error::Result;
use crate::game::{Coverage, Design, Site};
use crate::number::Exact;

/// The users of a resource who may add to its worth. Later ones add nothing.
pub(super) const DEPTH: usize = 3;
const MOST_RESOURCES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cover {
    pub design: Design,
    /// Whether what the users of a resource add is taken in falling order.
    pub is_concave: bool,
    /// Each action of each player, with a bit for each resource that it covers.
    strategies: Vec<Vec<u8>>,
}

impl Cover {
    /// A game for players with these action `counts`, and its table, whose entries go up to `unit`.
    pub fn draw(
        counts: &[usize],
        design: Design,
        is_concave: bool,
        unit: i32,
        random: &mut ChaCha8Rng,
    ) -> (Self, Vec<i32>) {
        let resources = random.random_range(2..=(counts.len() + 3).min(MOST_RESOURCES));
        let (most, has_depth) = (random.random_range(1..=3), random.random_ratio(1, 3) || !is_concave);
        let mut set =
            |_| (0..random.random_range(1..=most)).fold(0, |set, _| set | 1 << random.random_range(0..resources));
        let strategies = counts.iter().map(|&count| (0..count).map(&mut set).collect()).collect();
        let levels = [1, 2, 4, unit][random.random_range(0..4)];
        let added = |place: usize| match place % DEPTH {
            0 => random.random_range(1..=levels) * (unit / levels),
            _ if has_depth => random.random_range(0..=levels) * (unit / levels),
            _ => 0,
        };
        (Self { design, is_concave, strategies }, (0..resources * DEPTH).map(added).collect())
    }

    /// The game in which the users of the resources add so much.
    pub fn game(&self, mut added: Vec<Exact>) -> Result<Coverage> {
        let resources = added.len() / DEPTH;
        let site = |(name, added): (char, &mut [Exact])| {
            if self.is_concave {
                added.sort_by(|one, other| other.cmp(one));
            }
            let mut values: Vec<Exact> =
                (1..=DEPTH).map(|users| added[..users].iter().fold(Exact::ZERO, |sum, x| sum + x)).collect();
            while values.len() > 1 && values[values.len() - 1] == values[values.len() - 2] {
                values.pop();
            }
            Site { name: name.into(), values }
        };
        let covered = |set: &u8| (0..resources).filter(|resource| set >> resource & 1 == 1).collect();
        let strategies = self.strategies.iter().map(|sets| sets.iter().map(covered).collect()).collect();
        Coverage::new(('a'..).zip(added.chunks_mut(DEPTH)).map(site).collect(), strategies, self.design)
    }

    /// How many resources its strategies name in all.
    pub fn length(&self) -> usize {
        self.strategies.iter().flatten().map(|set| set.count_ones() as usize).sum()
    }

    pub fn resized(&self, change: Resize) -> Self {
        let (mut all, players) = (self.strategies.clone(), self.strategies.len());
        match change {
            Resize::HoldPlayer(player, _) => _ = all.remove(player),
            Resize::AddPlayer(actions) => all.push(all[players - 1].iter().copied().cycle().take(actions).collect()),
            Resize::DropAction(who, action) => {
                all[chosen(who, players)].iter_mut().for_each(|sets| _ = sets.remove(action.min(sets.len() - 1)))
            }
            Resize::CopyAction(who, action) => {
                all[chosen(who, players)].iter_mut().for_each(|sets| sets.push(sets[action.min(sets.len() - 1)]))
            }
        }
        Self { strategies: all, ..*self }
    }

    /// Adds a resource to one strategy or takes it out, gives that strategy another's, or brings in a new resource.
    pub fn step(&mut self, table: &mut Vec<i32>, random: &mut ChaCha8Rng) {
        let resources = table.len() / DEPTH;
        let [(player, action), (other, hers)] = [(); 2].map(|()| {
            let player = random.random_range(0..self.strategies.len());
            (player, random.random_range(0..self.strategies[player].len()))
        });
        let (resource, copied) = (random.random_range(0..resources), self.strategies[other][hers]);
        let set = &mut self.strategies[player][action];
        match random.random_range(0..8) {
            0 if resources < MOST_RESOURCES => {
                table.extend_from_within(resource * DEPTH..(resource + 1) * DEPTH);
                *set = 1 << resources;
            }
            1 => *set = copied,
            2 | 3 => *set = 1 << resource,
            _ => *set ^= 1 << resource,
        }
    }

    /// The games with a resource less, and those in which one strategy covers one less.
    pub fn simpler(&self, table: &[i32]) -> Vec<(Self, Vec<i32>)> {
        let (resources, mut simpler) = (table.len() / DEPTH, Vec::new());
        for resource in (0..resources).filter(|_| resources > 1) {
            let (mut cover, below) = (self.clone(), (1u8 << resource) - 1);
            cover.strategies.iter_mut().flatten().for_each(|set| *set = *set & below | *set >> 1 & !below);
            simpler.push((cover, [&table[..resource * DEPTH], &table[(resource + 1) * DEPTH..]].concat()));
        }
        for (player, sets) in self.strategies.iter().enumerate() {
            for (action, set) in sets.iter().enumerate() {
                for resource in (0..resources).filter(|resource| set >> resource & 1 == 1) {
                    let mut cover = self.clone();
                    cover.strategies[player][action] ^= 1 << resource;
                    simpler.push((cover, table.to_vec()));
                }
            }
        }
        simpler
    }
}
