//! Paths of unilateral moves along a spanning tree of the profiles.

use std::collections::HashMap;

use super::{Counts, Moves, Shape};

/// The lines of a game, numbered. Two states are one move apart if they share a line. Under constrained moves a line
/// is a pair of states.
#[derive(Clone, Debug)]
pub(super) enum Lines {
    Profiles(Shape, Option<Moves>),
    Counts(Counts, Option<Moves>),
}

impl Lines {
    fn cliques(&self, player: usize) -> usize {
        let (Self::Profiles(_, moves) | Self::Counts(_, moves)) = self;
        moves.as_ref().map_or(1, |moves| moves.cliques(player))
    }

    /// A number above that of every line.
    pub fn count(&self) -> usize {
        match self {
            Self::Profiles(shape, _) => movers(shape).map(|mover| shape.lines(mover).len() * self.cliques(mover)).sum(),
            Self::Counts(counts, _) => counts.states() * self.cliques(0),
        }
    }

    pub fn through(&self, state: usize, mut visit: impl FnMut(usize)) {
        match self {
            Self::Profiles(shape, moves) => {
                let mut earlier = 0;
                for player in movers(shape) {
                    let first = earlier + shape.line_number(state, player) * self.cliques(player);
                    match moves {
                        Some(moves) => moves.cliques_at(player, shape.action(state, player), |at| visit(first + at)),
                        None => visit(first),
                    }
                    earlier += shape.lines(player).len() * self.cliques(player);
                }
            }
            // A line goes by its state with the mover on the first action.
            Self::Counts(counts, moves) => {
                for action in (0..counts.actions()).filter(|&action| counts.vector(state)[action] > 0) {
                    let mut vector = counts.vector(state).to_vec();
                    vector[action] -= 1;
                    vector[0] += 1;
                    let first = counts.state(&vector) * self.cliques(0);
                    match moves {
                        Some(moves) => moves.cliques_at(0, action, |at| visit(first + at)),
                        None => visit(first),
                    }
                }
            }
        }
    }
}

fn movers(shape: &Shape) -> impl Iterator<Item = usize> {
    (0..shape.players()).filter(|&player| shape.counts()[player] > 1)
}

/// A spanning tree of the profiles, whose edges are unilateral moves.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    lines: Lines,
    parents: Vec<u32>,
    /// The order in which leaves were pruned, so a parent's is above its children's.
    ranks: Vec<u32>,
}

impl Routes {
    /// Roots the tree of `links` by pruning leaves. Each profile keeps the XOR of its neighbours,
    /// which is its parent once no other is left.
    pub fn new(lines: Lines, links: &[(u32, u32)]) -> Self {
        let profiles = links.len() + 1;
        let (mut parents, mut degrees) = (vec![0; profiles], vec![0u32; profiles]);
        for (from, to) in links.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            parents[from as usize] ^= to;
            degrees[from as usize] += 1;
        }
        let (mut ranks, mut pruned) = (vec![u32::MAX; profiles], 0);
        for mut leaf in 0..profiles {
            while degrees[leaf] == 1 {
                let parent = parents[leaf] as usize;
                (degrees[leaf], ranks[leaf]) = (0, pruned);
                pruned += 1;
                parents[parent] ^= leaf as u32;
                degrees[parent] -= 1;
                leaf = parent;
            }
        }
        Self { lines, parents, ranks }
    }

    /// The path in the tree, both ends included.
    pub fn between(&self, mut from: usize, mut to: usize) -> Vec<usize> {
        let (mut out, mut back) = (Vec::new(), Vec::new());
        while from != to {
            let (end, trail) =
                if self.ranks[from] < self.ranks[to] { (&mut from, &mut out) } else { (&mut to, &mut back) };
            trail.push(*end);
            *end = self.parents[*end] as usize;
        }
        out.into_iter().chain([from]).chain(back.into_iter().rev()).collect()
    }

    /// `path` without its detours: each move goes to the last of its profiles that is one move away.
    pub fn shorten(&self, path: &[usize]) -> Vec<usize> {
        let mut last_visit = HashMap::new();
        for (step, &profile) in path.iter().enumerate() {
            self.lines.through(profile, |line| _ = last_visit.insert(line, step));
        }
        let next = |&step: &usize| {
            let mut later = step;
            self.lines.through(path[step], |line| later = later.max(last_visit[&line]));
            (later > step).then_some(later)
        };
        std::iter::successors(Some(0), next).map(|step| path[step]).collect()
    }
}
