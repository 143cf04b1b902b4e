//! The moves of an irreducible chain that need not be reversible, from both of their ends.

use super::network::{Edge, Network};
use super::rows::Rows;
use crate::number::{Scalar, Wide};

/// Each row is in the order of its states, and has no diagonal.
pub struct Rates {
    pub leaving: Rows<Edge>,
    /// Here [`Edge::to`] is where a move comes from.
    pub arriving: Rows<Edge>,
}

impl Rates {
    /// From the `moves` of each state. Those to the same state add up.
    pub fn new<Moves: Iterator<Item = (usize, Wide)>>(states: usize, moves: impl Fn(usize) -> Moves + Sync) -> Self {
        let leaving = Rows::with_scratch(states, Vec::new, |row, state, edges| {
            row.clear();
            row.extend(moves(state).filter(|(next, rate)| *next != state && !rate.is_zero()));
            row.sort_unstable_by_key(|(next, _)| *next);
            for same in row.chunk_by(|one, other| one.0 == other.0) {
                edges.push(Edge::new(same[0].0, same[1..].iter().fold(same[0].1, |total, (_, rate)| total + rate)));
            }
        });
        let arriving = Rows::gathered(states, Edge::new(0, Wide::one()), |add| {
            for state in 0..states {
                leaving.row(state).iter().for_each(|edge| add(edge.to as usize, Edge { to: state as u32, ..*edge }));
            }
        });
        Self { leaving, arriving }
    }

    /// The network of the mean flow between two states, where they have these `masses`. With the stationary law it
    /// is that of (P + P*)/2.
    pub fn network(&self, masses: Vec<Wide>) -> Network {
        let edges = Rows::new(masses.len(), |state, edges| {
            self.flows(&masses, state, |other, out, back| {
                edges.push(Edge::new(other, (out + back).times_power_of_two(-1)))
            });
        });
        Network { edges, masses, skews: None }
    }

    /// The same with its [`Network::skews`].
    pub fn skewed_network(&self, masses: Vec<Wide>) -> Network {
        let skews = Rows::new(masses.len(), |state, skews| {
            self.flows(&masses, state, |_, out, back| skews.push(((back - out) / (out + back)).to_f64()));
        });
        Network { skews: Some(skews), ..self.network(masses) }
    }

    /// Passes on each neighbour of `state`, with the flow to it and the flow back.
    fn flows(&self, masses: &[Wide], state: usize, mut take: impl FnMut(usize, Wide, Wide)) {
        let mut rows = [&self.leaving, &self.arriving].map(|rows| rows.row(state).iter().peekable());
        while let Some(other) = rows.iter_mut().filter_map(|row| row.peek().map(|edge| edge.to)).min() {
            let mut flow = |side: usize, from: usize| {
                rows[side].next_if(|edge| edge.to == other).map_or(Wide::ZERO, |edge| masses[from] * edge.conductance())
            };
            take(other as usize, flow(0, state), flow(1, other as usize));
        }
    }
}
