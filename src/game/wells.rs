//! The wells of a potential and the barriers between them.
//!
//! Profiles are added in falling order of Φ, and each is joined to the best profile of every line
//! through it. A region that appears on its own is a well, and a profile that joins two regions is
//! the highest pass between them. This takes O(nN + n log n) time.

use std::cmp::Ordering;

use petgraph::unionfind::UnionFind;
use rayon::slice::ParallelSliceMut;

use super::routes::{Lines, Routes};
use super::{Game, Moves, PopulationGame, SymmetricGame};
use crate::error::{Error, Result};
use crate::number::Exact;

/// A plateau of Φ, often a single profile, from which no unilateral move gains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Well {
    /// Its profiles, ascending.
    pub profiles: Vec<usize>,
    /// Φ on them.
    pub potential: Exact,
    /// Its potential less the highest pass to a better or equal well; `None` if there is no such well.
    pub barrier: Option<Exact>,
    /// A better or equal well beyond that pass.
    beyond: Option<usize>,
}

/// Two regions that join as the level of Φ falls. Each is named by its first well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Merge {
    /// The well that stands for both regions from now on.
    pub kept: usize,
    /// The other well, which is no better.
    pub absorbed: usize,
    /// Φ at the pass between them.
    pub level: Exact,
}

/// The wells of a potential, best first, and the tree in which they merge.
#[derive(Clone, Debug)]
pub(crate) struct Wells {
    wells: Vec<Well>,
    merges: Vec<Merge>,
    routes: Routes,
    well_of: Vec<Option<u32>>,
}

impl Wells {
    /// The wells of the potential of `game`, under its moves.
    pub fn of(game: &Game) -> Result<Self> {
        let lines = Lines::Profiles(game.shape().clone(), connected(game.moves())?);
        Ok(Self::along(lines, game.potential()?.values()))
    }

    /// The wells among the count vectors of a symmetric game, which then stand in for profiles.
    pub fn of_counts(game: &SymmetricGame) -> Self {
        Self::along(Lines::Counts(game.counts().clone(), None), game.potential().values())
    }

    /// The wells among the count vectors of a population, under its moves.
    pub fn of_population(game: &PopulationGame) -> Result<Self> {
        let lines = Lines::Counts(game.counts()?.clone(), connected(game.moves())?);
        Ok(Self::along(lines, game.potential_game()?.potential().values()))
    }

    fn along(lines: Lines, values: &[Exact]) -> Self {
        let mut flood = Flood::new(lines.count(), values);
        for level in falling_order(values).chunk_by(|a, b| values[*a] == values[*b]) {
            for &profile in level {
                lines.through(profile, |line| flood.enter(profile as u32, line));
            }
            flood.open_wells(level);
        }
        let Flood { wells, merges, links, well_of, .. } = flood;
        Self { wells, merges, routes: Routes::new(lines, &links), well_of }
    }

    /// The wells, by falling potential and then by first profile.
    pub fn all(&self) -> &[Well] {
        &self.wells
    }

    /// The merges, by falling level. There is one fewer than there are wells.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// ζ = max over a, b of min(Φ_a, Φ_b) − the highest pass from a to b; zero with one well.
    /// It can exceed every well's barrier: two equal wells may be close, and both far from a better one.
    pub fn largest_barrier(&self) -> Exact {
        self.merges.iter().map(|merge| &self.wells[merge.absorbed].potential - &merge.level).max().unwrap_or_default()
    }

    /// Unilateral moves from well number `well` over its pass to a better or equal well.
    pub fn escape_path(&self, well: usize) -> Option<Vec<usize>> {
        let from = &self.wells[well];
        let path = self.routes.between(from.profiles[0], self.wells[from.beyond?].profiles[0]);
        let well_at = |profile: &usize| self.well_of[*profile].map(|index| index as usize);
        let is_goal = |other: usize| other != well && self.wells[other].potential >= from.potential;
        let last = path.iter().position(|profile| well_at(profile).is_some_and(is_goal))?;
        let first = path[..last].iter().rposition(|profile| well_at(profile) == Some(well))?;
        Some(self.routes.shorten(&path[first..=last]))
    }
}

fn connected(moves: Option<&Moves>) -> Result<Option<Moves>> {
    if moves.is_none_or(Moves::is_connected) {
        return Ok(moves.cloned());
    }
    Err(Error::Undefined("the moves do not connect all of a player's actions, so some barriers are infinite".into()))
}

/// The profiles by falling value. Rounding keeps order, so only equal doubles are compared exactly.
fn falling_order(values: &[Exact]) -> Vec<usize> {
    let mut keyed: Vec<(f64, usize)> = values.iter().map(|value| value.to_f64().value()).zip(0..).collect();
    let exactly = |a: &Exact, b: &Exact| if a == b { Ordering::Equal } else { a.cmp(b) };
    keyed.par_sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| exactly(&values[b.1], &values[a.1])));
    keyed.into_iter().map(|(_, profile)| profile).collect()
}

/// The connected regions of the profiles that have been added so far.
struct Flood<'a> {
    values: &'a [Exact],
    /// The first profile to be added on each line.
    tops: Vec<Option<u32>>,
    regions: UnionFind<u32>,
    /// At the representative of a region, its first well; `None` while the region is new.
    leaders: Vec<Option<u32>>,
    well_of: Vec<Option<u32>>,
    wells: Vec<Well>,
    merges: Vec<Merge>,
    /// The moves that joined two regions. They form a tree whose paths go over the highest passes.
    links: Vec<(u32, u32)>,
}

impl<'a> Flood<'a> {
    fn new(lines: usize, values: &'a [Exact]) -> Self {
        Self {
            values,
            tops: vec![None; lines],
            regions: UnionFind::new(values.len()),
            leaders: vec![None; values.len()],
            well_of: vec![None; values.len()],
            wells: Vec::new(),
            merges: Vec::new(),
            links: Vec::with_capacity(values.len()),
        }
    }

    fn enter(&mut self, profile: u32, line: usize) {
        let top = *self.tops[line].get_or_insert(profile);
        let roots = [profile, top].map(|member| self.regions.find_mut(member));
        if !self.regions.union(roots[0], roots[1]) {
            return;
        }
        self.links.push((profile, top));
        let leader = match roots.map(|root| self.leaders[root as usize]) {
            [Some(a), Some(b)] => {
                self.merge(a.min(b) as usize, a.max(b) as usize, &self.values[profile as usize]);
                Some(a.min(b))
            }
            [a, b] => a.or(b),
        };
        self.leaders[self.regions.find_mut(profile) as usize] = leader;
    }

    fn merge(&mut self, kept: usize, absorbed: usize, level: &Exact) {
        for (well, other) in [(kept, absorbed), (absorbed, kept)] {
            if self.wells[well].barrier.is_none() && self.wells[other].potential >= self.wells[well].potential {
                self.wells[well].barrier = Some(&self.wells[well].potential - level);
                self.wells[well].beyond = Some(other);
            }
        }
        self.merges.push(Merge { kept, absorbed, level: level.clone() });
    }

    /// Makes a well of each region of this `level` that reached nothing higher.
    fn open_wells(&mut self, level: &[usize]) {
        let older = self.wells.len() as u32;
        for &profile in level {
            let leader = &mut self.leaders[self.regions.find_mut(profile as u32) as usize];
            let well = *leader.get_or_insert_with(|| {
                let potential = self.values[profile].clone();
                self.wells.push(Well { profiles: Vec::new(), potential, barrier: None, beyond: None });
                self.wells.len() as u32 - 1
            });
            if well >= older {
                self.wells[well as usize].profiles.push(profile);
                self.well_of[profile] = Some(well);
            }
        }
    }
}

#[cfg(test)]
mod tests;
