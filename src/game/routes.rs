//! Paths of unilateral moves along a spanning tree of the profiles.

use std::collections::HashMap;

use super::Shape;

/// A spanning tree of the profiles, whose edges are unilateral moves.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    shape: Shape,
    parents: Vec<u32>,
    /// The order in which leaves were pruned, so a parent's is above its children's.
    ranks: Vec<u32>,
}

impl Routes {
    /// Roots the tree of `links` by pruning leaves. Each profile keeps the XOR of its neighbours,
    /// which is its parent once no other is left.
    pub fn new(shape: Shape, links: &[(u32, u32)]) -> Self {
        let profiles = shape.profiles();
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
        Self { shape, parents, ranks }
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
        let shape = &self.shape;
        let lines =
            |step: usize| (0..shape.players()).map(move |player| (player, shape.line_number(path[step], player)));
        let last_visit: HashMap<_, _> =
            (0..path.len()).flat_map(|step| lines(step).map(move |line| (line, step))).collect();
        let next = |&step: &usize| lines(step).map(|line| last_visit[&line]).max().filter(|&later| later > step);
        std::iter::successors(Some(0), next).map(|step| path[step]).collect()
    }
}
