//! The cheapest spanning tree into every node of a directed graph, all at once.
//!
//! This is Edmonds's contraction. Each group of nodes pays the least reduced cost y of an edge that
//! leaves it, and a cycle of such edges becomes a new group. The cheapest tree into r then costs the
//! sum of y over the groups that do not hold r. The time is O(m log² m) for m edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::unionfind::UnionFind;

use crate::error::Result;
use crate::interrupt;
use crate::number::Exact;

/// The edges that start in one group. An edge's reduced cost is its key less `paid`.
#[derive(Clone, Default)]
pub(super) struct Exits {
    edges: BinaryHeap<Reverse<(Exact, u32)>>,
    paid: Exact,
}

impl Exits {
    pub fn add(&mut self, target: usize, cost: Exact) {
        self.edges.push(Reverse((cost + &self.paid, target as u32)));
    }

    /// Takes the cheapest edge whose target is `outside`, and pays for it.
    fn take_cheapest(&mut self, mut outside: impl FnMut(u32) -> bool) -> Option<(u32, Exact)> {
        let Reverse((key, target)) = std::iter::from_fn(|| self.edges.pop()).find(|Reverse(edge)| outside(edge.1))?;
        let reduced = &key - &self.paid;
        self.paid = key;
        Some((target, reduced))
    }

    /// The edges of both groups. Only those of the smaller are touched.
    fn merged(self, other: Self, mut outside: impl FnMut(u32) -> bool) -> Self {
        let (mut large, small) = if self.edges.len() >= other.edges.len() { (self, other) } else { (other, self) };
        let shift = &large.paid - small.paid;
        let leaving = small.edges.into_iter().filter(|Reverse(edge)| outside(edge.1));
        large.edges.extend(leaving.map(|Reverse((key, target))| Reverse((key + &shift, target))));
        large
    }
}

/// A node, or a cycle of groups.
#[derive(Clone, Default)]
struct Group {
    price: Exact,
    parent: Option<usize>,
}

/// For each node of a strongly connected graph, the cost of the cheapest tree into it, less the
/// least of those costs.
pub(super) fn excess_tree_costs(exits: Vec<Exits>) -> Result<Vec<Exact>> {
    let nodes = exits.len();
    let groups = contract(exits)?;
    let mut spared = vec![Exact::ZERO; groups.len()];
    for (index, group) in groups.iter().enumerate().rev() {
        if let Some(parent) = group.parent {
            spared[index] = &spared[parent] + &group.price;
        }
    }
    let most = spared[..nodes].iter().max().cloned().unwrap_or_default();
    Ok(spared[..nodes].iter().map(|spared| &most - spared).collect())
}

/// Follows cheapest edges from node 0 and contracts each cycle that closes, until one group is left.
/// The nodes come first, and every group comes before its parent.
fn contract(mut exits: Vec<Exits>) -> Result<Vec<Group>> {
    let mut groups = vec![Group::default(); exits.len()];
    let (mut sets, mut seen) = (UnionFind::<u32>::new(exits.len()), vec![false; exits.len()]);
    // Each group on the path is there with one of its nodes and with its edges.
    let (mut path, mut last) = (Vec::new(), (0, 0, std::mem::take(&mut exits[0])));
    seen[0] = true;
    loop {
        interrupt::checkpoint()?;
        let (group, member, mut edges) = last;
        let Some((target, price)) = edges.take_cheapest(|node| sets.find_mut(node) != sets.find_mut(member)) else {
            return Ok(groups);
        };
        groups[group].price = price;
        if !std::mem::replace(&mut seen[target as usize], true) {
            path.push((group, member, edges));
            last = (target as usize, target, std::mem::take(&mut exits[target as usize]));
            continue;
        }
        let cycle = groups.len();
        groups.push(Group::default());
        groups[group].parent = Some(cycle);
        while !sets.equiv(member, target)
            && let Some((earlier, its_member, its_edges)) = path.pop()
        {
            groups[earlier].parent = Some(cycle);
            sets.union(member, its_member);
            edges = edges.merged(its_edges, |node| sets.find_mut(node) != sets.find_mut(member));
        }
        last = (cycle, member, edges);
    }
}
