//! A bound on the error of every potential, from the excess that is left at each node.
//!
//! Send each node's excess along a route to the root of its aggregate. A current J on an edge with conductance c moves
//! the potential of z by J·i/c, where i is the part of a unit current from z that takes that edge. The potentials u are
//! superharmonic, so i ≤ u(z)/u(x) at either end x. Hence every relative error is at most Σ |excess| Σ_route 1/(c·u).

use rayon::prelude::*;

use super::aggregation::TO_GROUND;
use super::currents::Levelled;
use super::hierarchy::Hierarchy;
use super::network::Edge;
use super::value::{GRAIN, Value};
use crate::number::{Scalar, Wide, largest, sum};

/// For each node that is no root, the strongest edge between its states and those of its link, with its first state.
pub struct Routes<'a> {
    hierarchy: &'a Hierarchy,
    bridges: Levelled<Option<(u32, Edge)>>,
}

impl<'a> Routes<'a> {
    /// The hierarchy must have no leak.
    pub fn new(hierarchy: &'a Hierarchy) -> Self {
        let (fine, cuts, links) = (hierarchy.fine(), &hierarchy.cuts, &hierarchy.links);
        let of_state = |(state, &link): (usize, &u32)| {
            fine.edges(state).iter().find(|edge| edge.to == link).map(|edge| (state as u32, *edge))
        };
        let of_aggregates = || {
            let mut bridges: Levelled<_> = links[1..].iter().map(|links| vec![None; links.len()]).collect();
            let mut sizes: Levelled<i64> = links[1..].iter().map(|links| vec![i64::MIN; links.len()]).collect();
            for state in 0..fine.network.nodes() {
                for (edge, &height) in fine.edges(state).iter().zip(cuts.heights.row(state)).filter(|(_, h)| **h > 0) {
                    let level = usize::from(height);
                    let node = cuts.ancestor(state, level);
                    if edge.size() > sizes[level - 1][node]
                        && cuts.ancestor(edge.to as usize, level) == links[level][node] as usize
                    {
                        (sizes[level - 1][node], bridges[level - 1][node]) = (edge.size(), Some((state as u32, *edge)));
                    }
                }
            }
            bridges
        };
        let of_states = || links[0].par_iter().enumerate().with_min_len(GRAIN).map(of_state).collect();
        let (mut bridges, first) = rayon::join(of_aggregates, of_states);
        bridges.insert(0, first);
        Self { hierarchy, bridges }
    }

    /// The length of each node's route, where an edge from a state has this `length`.
    fn lengths<S: Value>(&self, length: impl Fn(usize, &Edge) -> S + Sync) -> Levelled<S> {
        let (cuts, mut lengths) = (&self.hierarchy.cuts, Levelled::<S>::new());
        for (bridges, links) in self.bridges.iter().zip(&self.hierarchy.links) {
            let to_root = |state: usize| {
                lengths
                    .iter()
                    .enumerate()
                    .fold(S::zero(), |total, (level, own)| total + own[cuts.ancestor(state, level)])
            };
            let across = |bridge: &Option<(u32, Edge)>| {
                bridge.map_or(S::zero(), |(from, edge)| {
                    to_root(from as usize) + length(from as usize, &edge) + to_root(edge.to as usize)
                })
            };
            let mut own: Vec<S> = bridges.par_iter().with_min_len(GRAIN).map(across).collect();
            let mut is_done: Vec<bool> =
                links.iter().zip(0..).map(|(&to, node)| to == node || to == TO_GROUND).collect();
            let mut path = Vec::new();
            for mut node in 0..links.len() {
                while !std::mem::replace(&mut is_done[node], true) {
                    path.push(node);
                    node = links[node] as usize;
                }
                path.drain(..).rev().for_each(|node| own[node] = own[node] + own[links[node] as usize]);
            }
            lengths.push(own);
        }
        lengths
    }

    /// At least the most edges on the way from a state to the ground.
    pub fn longest(&self) -> f64 {
        self.lengths(|_, _| 1.0).into_iter().map(largest).sum()
    }

    /// What a unit of each node's scaled excess can add to a relative error, at these `potentials`.
    pub fn sensitivities<V: Value>(&self, potentials: &[V]) -> Levelled<V> {
        let resistance = |from: usize, edge: &Edge| {
            let (one, other) = (potentials[from], potentials[edge.to as usize]);
            // Of skewed flows, the larger is at least the conductance times the lesser factor.
            let end: Wide =
                if (one > other) == self.hierarchy.fine().network.skews.is_none() { one } else { other }.convert();
            Wide::one() / (edge.conductance() * (end + Wide::from_f64(V::FLOOR)))
        };
        let scaled = |(lengths, exponents): (Vec<Wide>, &Vec<i32>)| {
            let nodes = lengths.into_par_iter().zip(exponents).with_min_len(GRAIN);
            nodes.map(|(length, &exponent)| length.shifted(exponent).convert()).collect()
        };
        self.lengths(resistance).into_iter().zip(&self.hierarchy.cuts.exponents).map(scaled).collect()
    }
}

/// The bound. Where a potential is exactly 0, its sensitivity is infinite and its excess must be 0 too.
pub fn error_bound<V: Value>(excess: &Levelled<V>, sensitivities: &Levelled<V>) -> f64 {
    let terms = excess.iter().flatten().zip(sensitivities.iter().flatten()).filter(|(excess, _)| !excess.is_zero());
    sum(terms.map(|(excess, sensitivity)| (*excess * sensitivity).convert::<f64>().abs()))
}
