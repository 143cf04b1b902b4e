//! The spanning tree of greatest flows, from which the cuts and the time scales of a chain can be read.

use std::collections::BinaryHeap;

use petgraph::unionfind::UnionFind;

use crate::linalg::Sparse;
use crate::markov::moves_of;
use crate::number::{Scalar, Wide, position_of_largest};

/// A state, joined to the tree by a flow.
pub struct Branch {
    pub state: usize,
    pub parent: usize,
    pub flow: Wide,
}

/// A key that orders positive numbers by size.
pub fn rank(value: Wide) -> (i64, u64) {
    (value.exponent, value.mantissa.to_bits())
}

/// By Prim's algorithm from the heaviest state, so that each parent comes before its children. `flows` is symmetric.
pub fn flow_tree(flows: &Sparse<Wide>, law: &[Wide]) -> Vec<Branch> {
    let root = position_of_largest(law);
    let (mut best, mut is_joined) = (vec![(root, Wide::ZERO); law.len()], vec![false; law.len()]);
    let (mut queue, mut tree) = (BinaryHeap::from([(rank(Wide::ZERO), root)]), Vec::new());
    while let Some((_, state)) = queue.pop() {
        if std::mem::replace(&mut is_joined[state], true) {
            continue;
        }
        let (parent, flow) = best[state];
        tree.extend((state != root).then_some(Branch { state, parent, flow }));
        for (next, &flow) in moves_of(flows, state) {
            if !is_joined[next] && flow > best[next].1 {
                best[next] = (state, flow);
                queue.push((rank(flow), next));
            }
        }
    }
    tree
}

/// The eigenvalues of I − P past 0, rising, each within a power of the number of states. Sets are joined in the order
/// of falling flow, and the lighter of two is left at the rate of that flow over its mass.
pub fn rough_eigenvalues(mut tree: Vec<Branch>, law: &[Wide]) -> Vec<Wide> {
    tree.sort_by_key(|branch| std::cmp::Reverse(rank(branch.flow)));
    let (mut sets, mut masses) = (UnionFind::<usize>::new(law.len()), law.to_vec());
    let join = |Branch { state, parent, flow }| {
        let (one, other) = (masses[sets.find_mut(state)], masses[sets.find_mut(parent)]);
        sets.union(state, parent);
        masses[sets.find_mut(state)] = one + other;
        flow * (Wide::one() / one + Wide::one() / other)
    };
    let mut rates: Vec<Wide> = tree.into_iter().map(join).collect();
    rates.sort_by_key(|rate| rank(*rate));
    rates
}
