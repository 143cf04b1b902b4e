//! The search for a set of states that a chain is slow to leave.

use petgraph::unionfind::UnionFind;

use super::formula::{infinity, smaller};
use super::moves::edges;
use crate::chain::Sparse;
use crate::number::{Real, sum};

/// How many of the most promising sets have their escape summed in full.
const CANDIDATES: usize = 8;

/// A set of states that follow each other in a linked list.
#[derive(Clone)]
struct Cluster {
    first: usize,
    last: usize,
    size: usize,
    mass: Real,
}

/// The least Σ_{a∈S, b∉S} μ_a P_ab / μ(S) that was found over sets S with μ(S) ≤ ½.
///
/// States are joined in the order of falling flow. Of two clusters that meet, the lighter has at most
/// half the mass, and the flow that joins them is the largest one out of it.
pub(super) fn narrowest_escape(moves: &Sparse<Real>, law: &[Real]) -> Real {
    let flow =
        |edge: super::moves::Edge| (&law[edge.from] * edge.forth + &law[edge.to] * edge.back, edge.from, edge.to);
    let mut flows: Vec<_> = edges(moves).into_iter().map(flow).collect();
    flows.sort_by_cached_key(|(flow, ..)| std::cmp::Reverse(rank(flow)));
    let single = |(state, mass): (usize, &Real)| Cluster { first: state, last: state, size: 1, mass: mass.clone() };
    let mut clusters: Vec<Cluster> = law.iter().enumerate().map(single).collect();
    let (mut roots, mut next, mut found) = (UnionFind::<usize>::new(law.len()), vec![0; law.len()], Vec::new());
    for (flow, a, b) in flows {
        let (one, other) = (clusters[roots.find_mut(a)].clone(), clusters[roots.find_mut(b)].clone());
        if roots.union(a, b) {
            next[one.last] = other.first;
            let (size, mass) = (one.size + other.size, &one.mass + &other.mass);
            clusters[roots.find_mut(a)] = Cluster { first: one.first, last: other.last, size, mass };
            let lighter = if one.mass < other.mass { one } else { other };
            found.push((rank(&(flow / &lighter.mass)), lighter));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.iter().take(CANDIDATES).map(|(_, set)| escape(set, &next, moves, law)).fold(infinity(), smaller)
}

/// A key that orders numbers by size, and leaves equal ones equal whatever their rounding.
fn rank(value: &Real) -> i64 {
    (value.log10() * 1e8).round() as i64
}

fn escape(set: &Cluster, next: &[usize], moves: &Sparse<Real>, law: &[Real]) -> Real {
    let members = || std::iter::successors(Some(set.first), |&state| Some(next[state])).take(set.size);
    let mut inside = vec![false; law.len()];
    members().for_each(|state| inside[state] = true);
    let exits = members().flat_map(|a| moves.row(a).filter(|(b, _)| !inside[*b]).map(move |(_, p)| &law[a] * p));
    sum(exits) / &set.mass
}
