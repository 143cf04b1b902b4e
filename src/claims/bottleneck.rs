//! The search for a set of states that a chain is slow to leave.

use std::cmp::Ordering;

use petgraph::unionfind::UnionFind;

use crate::chain::Sparse;
use crate::error::Result;
use crate::formula::Residues;
use crate::number::{Interval, Real, Residue, Scalar, sum};
use crate::quantity::{Edge, Lumping, Meter, Modular, Quantity, edges, law, law_residues, moves};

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

/// The least Σ_{a∈S, b∉S} μ_a P_ab / μ(S) that was found over sets S with μ(S) ≤ ½. As much flows into a set as out
/// of it, so the lighter of S and its complement may stand below, and rounding need not tell which that is.
pub(super) static ESCAPE: Quantity = Quantity {
    lumping: Lumping::Lost,
    residue: |modular, _| escape_residue(modular),
    ..Quantity::new("escape", "The chance of leaving the slowest set that was found", |meter, _| {
        let (_, [flow, inside, outside]) = enclosed_cut(meter)?;
        meter.within(flow / inside.min(&outside))
    })
};

/// The slowest set, and its [`cut`].
fn enclosed_cut(meter: &Meter<'_>) -> Result<(Vec<bool>, [Interval; 3])> {
    let ((law, law_error), (moves, error)) = (law(meter, meter.full()?)?, moves(meter)?);
    let set = slowest_set(&moves, &law);
    let spread = meter.spread(&law_error) * meter.spread(&error) * meter.rounding(258 + moves.stored() / 256);
    let sums = cut(&set, &moves, &law).map(|sum| Interval::point(sum) * &spread);
    Ok((set, sums))
}

fn escape_residue(modular: &Modular<'_>) -> Result<Residue> {
    let (space, (set, sums)) = (modular.meter.full()?, enclosed_cut(modular.meter)?);
    let moves = modular.identity(space, 1)?.moves(modular.bits)?;
    let [flow, masses @ ..] = cut(&set, &moves, &law_residues(modular, space)?);
    Ok(flow / modular.extreme(Ordering::Less, &sums[1..], &|side| Ok(masses[side].clone()))?)
}

/// The flow out of a `set`, its mass, and that of the other states.
fn cut<S: Scalar>(set: &[bool], moves: &Sparse<S>, law: &[S]) -> [S; 3] {
    let side = |inside: bool| (0..law.len()).filter(move |&state| set[state] == inside);
    let exits = side(true).flat_map(|a| moves.row(a).filter(|(b, _)| !set[*b]).map(move |(_, p)| law[a].clone() * p));
    [sum(exits), sum(side(true).map(|a| law[a].clone())), sum(side(false).map(|a| law[a].clone()))]
}

/// Whether each state is in the set that was found to be slowest to leave.
///
/// States are joined in the order of falling flow. Of two clusters that meet, the lighter has at most
/// half the mass, and the flow that joins them is the largest one out of it.
fn slowest_set(moves: &Sparse<Real>, law: &[Real]) -> Vec<bool> {
    let flow = |edge: Edge| (&law[edge.from] * edge.forth + &law[edge.to] * edge.back, edge.from, edge.to);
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
    let members = |cluster: &Cluster| {
        let (mut set, states) =
            (vec![false; law.len()], std::iter::successors(Some(cluster.first), |&at| Some(next[at])));
        states.take(cluster.size).for_each(|state| set[state] = true);
        set
    };
    let escape = |set: &Vec<bool>| {
        let [flow, mass, _] = cut(set, moves, law);
        rank(&(flow / mass))
    };
    found.iter().take(CANDIDATES).map(|(_, cluster)| members(cluster)).min_by_key(escape).unwrap_or_default()
}

/// A key that orders numbers by size, and leaves equal ones equal whatever their rounding.
fn rank(value: &Real) -> i64 {
    (value.log10() * 1e8).round() as i64
}
