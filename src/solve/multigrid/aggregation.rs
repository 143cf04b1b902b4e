//! One step of coarsening: each node joins the other end of its strongest edge, as in Borůvka's algorithm.

use rayon::prelude::*;

use super::network::{Edge, Grounded, Network, size};
use super::rows::Rows;
use super::value::{GRAIN, Value};
use crate::number::{Scalar, Wide};

/// The link of a node that is ground, or whose strongest edge is its leak.
pub const TO_GROUND: u32 = u32::MAX;

/// The nodes of one level, and the aggregates that they form. Aggregate 0 is the ground.
pub struct Aggregation {
    /// The sum of each node's conductances; zero for the ground.
    pub cuts: Vec<Wide>,
    /// The [`size`] of each node's strongest edge.
    pub strongest: Vec<i64>,
    /// The next node on the way to the root of its aggregate. A root has itself.
    pub links: Vec<u32>,
    pub parents: Vec<u32>,
    pub aggregates: usize,
}

impl Aggregation {
    /// `None` if a node has no way to the ground.
    pub fn new(level: Grounded) -> Option<Self> {
        let weights: Vec<i64> = level.network.masses.par_iter().with_min_len(GRAIN).map(|&mass| size(mass)).collect();
        let nodes = (0..weights.len()).into_par_iter().with_min_len(GRAIN / 16);
        let (cuts, (strongest, mut links)): (Vec<Wide>, (Vec<i64>, Vec<u32>)) =
            nodes.map(|node| survey(level, &weights, node)).unzip();
        if cuts.iter().zip(level.is_ground).any(|(cut, is_ground)| cut.is_zero() && !is_ground) {
            return None;
        }
        // Only nodes whose own strongest edge leads to the ground join it. Those that follow them become roots.
        let joins_ground: Vec<bool> =
            links.iter().map(|&link| link == TO_GROUND || level.is_ground[link as usize]).collect();
        for node in (0..links.len()).filter(|&node| !joins_ground[node]) {
            if joins_ground[links[node] as usize] {
                links[node] = node as u32;
            }
        }
        let (parents, aggregates) = number_trees(&mut links, &joins_ground, &weights);
        Some(Self { cuts, strongest, links, parents, aggregates })
    }

    /// The network of the aggregates, in which parallel edges add up.
    pub fn coarsened(&self, level: Grounded) -> Network {
        let members = Rows::gathered(self.aggregates, 0, |add| {
            self.parents.iter().enumerate().for_each(|(node, &parent)| add(parent as usize, node as u32));
        });
        let members = |aggregate: usize| if aggregate == 0 { &[] } else { members.row(aggregate) };
        let add_edges = |places: &mut Vec<u32>, aggregate: usize, edges: &mut Vec<Edge>| {
            let first = edges.len();
            for edge in members(aggregate).iter().flat_map(|&member| level.edges(member as usize)) {
                let to = self.parents[edge.to as usize];
                if to as usize == aggregate {
                    continue;
                }
                // A place that an earlier row left behind holds another edge, or none.
                match edges[first..].get_mut(places[to as usize] as usize).filter(|known| known.to == to) {
                    Some(known) => *known = Edge::new(to as usize, known.conductance() + edge.conductance()),
                    None => {
                        places[to as usize] = (edges.len() - first) as u32;
                        edges.push(Edge { to, ..*edge });
                    }
                }
            }
        };
        let mut masses = vec![Wide::ZERO; self.aggregates];
        self.parents.iter().zip(&level.network.masses).for_each(|(&parent, mass)| masses[parent as usize] += mass);
        Network {
            edges: Rows::with_scratch(self.aggregates, || vec![0; self.aggregates], add_edges),
            masses,
            skews: None,
        }
    }
}

/// A node's cut, the size of its strongest edge, and where that leads. Of equal edges it takes the one to the heaviest
/// node, and then one at random, so that a plateau falls into small aggregates.
fn survey(level: Grounded, weights: &[i64], node: usize) -> (Wide, (i64, u32)) {
    if level.is_ground[node] {
        return (Wide::ZERO, (0, TO_GROUND));
    }
    let (edges, leak) = (level.edges(node), level.leak_of(node));
    let strongest = edges.iter().map(Edge::size).fold(size(leak), i64::max);
    let top = edges.iter().map(|edge| edge.exponent).max().unwrap_or(0);
    let total: f64 = edges.iter().map(|edge| edge.mantissa.shifted(edge.exponent - top)).sum();
    let preference = |edge: &Edge| {
        let weight = if level.is_ground[edge.to as usize] { i64::MAX } else { weights[edge.to as usize] };
        (weight, edge.to.wrapping_mul(0x9e37_79b9).rotate_left(15).wrapping_mul(0x85eb_ca6b))
    };
    let link = edges.iter().filter(|edge| edge.size() == strongest).max_by_key(|edge| preference(edge));
    (Wide::new(total, top.into()) + leak, (strongest, link.map_or(TO_GROUND, |edge| edge.to)))
}

/// Numbers the trees of `links` from 1, and counts them with the ground. A cycle is opened at its heaviest node.
fn number_trees(links: &mut [u32], joins_ground: &[bool], weights: &[i64]) -> (Vec<u32>, usize) {
    const UNSEEN: u32 = u32::MAX;
    const ON_PATH: u32 = u32::MAX - 1;
    let mut parents: Vec<u32> = joins_ground.iter().map(|&joins| if joins { 0 } else { UNSEEN }).collect();
    let (mut count, mut path) = (1, Vec::new());
    for mut node in 0..links.len() {
        while parents[node] == UNSEEN {
            parents[node] = ON_PATH;
            path.push(node);
            node = links[node] as usize;
        }
        if parents[node] == ON_PATH {
            let cycle = path.iter().rev().take_while(|&&member| member != node);
            let root = cycle.fold(node, |root, &member| if weights[member] > weights[root] { member } else { root });
            (links[root], parents[node]) = (root as u32, count);
            count += 1;
        }
        let parent = parents[node];
        path.drain(..).for_each(|member| parents[member] = parent);
    }
    (parents, count as usize)
}
