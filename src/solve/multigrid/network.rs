//! A reversible chain as an electrical network, with the conductance π(x)P(x,y) between x and y.

use rayon::prelude::*;

use super::rows::Rows;
use crate::linalg::Sparse;
use crate::number::{Scalar, Wide};

/// The exponents of masses and moves stay within this, so that sums of a few fit 32 bits.
const EXPONENT_LIMIT: i64 = 1 << 27;

/// One end of an edge, with the conductance mantissa × 2^exponent.
#[derive(Clone, Copy)]
pub struct Edge {
    pub mantissa: f64,
    pub exponent: i32,
    pub to: u32,
}

impl Edge {
    #[inline(always)]
    pub fn new(to: usize, conductance: Wide) -> Self {
        Self { mantissa: conductance.mantissa, exponent: conductance.exponent as i32, to: to as u32 }
    }

    #[inline(always)]
    pub fn conductance(&self) -> Wide {
        Wide { mantissa: self.mantissa, exponent: self.exponent.into() }
    }

    /// See [`size`].
    #[inline(always)]
    pub fn size(&self) -> i64 {
        size(self.conductance())
    }
}

/// One doubling, on the scale of [`size`].
pub const OCTAVE: i64 = 1 << 12;

/// A key that orders positive numbers, in which those that differ by rounding alone nearly always tie.
#[inline(always)]
pub fn size(number: Wide) -> i64 {
    let fraction = ((number.mantissa.to_bits() & ((1 << 52) - 1)) + (1 << 39)) >> 40;
    number.exponent * OCTAVE + fraction as i64
}

/// Nodes with masses, and the edges at each.
pub struct Network {
    pub edges: Rows<Edge>,
    /// A multiple of π.
    pub masses: Vec<Wide>,
    /// Where the flows are not reversible: by what part of its conductance the flow in along each edge is larger, and
    /// the flow out smaller.
    pub skews: Option<Rows<f64>>,
}

impl Network {
    /// The network of `moves` that are in detailed balance with `masses`. A state without mass has no edges of its
    /// own, and can only be ground. `None` if the exponents are too large.
    pub fn new(moves: &Sparse<Wide>, masses: Vec<Wide>) -> Option<Self> {
        if !is_in_range(moves, &masses) {
            return None;
        }
        // Both ends read the same entry, so that they agree to the last bit. It is looked for in the shorter row.
        let rank = |state: usize| (masses[state].is_zero(), moves.slices(state).0.len(), state);
        let edges = Rows::new(masses.len(), |state, edges| {
            let ((others, chances), own) = (moves.slices(state), rank(state));
            for (place, (&other, chance)) in others.iter().zip(chances).enumerate().filter(|_| !own.0) {
                let other = other as usize;
                let conductance = if own <= rank(other) {
                    masses[state] * chance
                } else {
                    masses[other] * chance_of(moves, other, state, place)
                };
                if other != state && !conductance.is_zero() {
                    edges.push(Edge::new(other, conductance));
                }
            }
        });
        Some(Self { edges, masses, skews: None })
    }

    pub fn nodes(&self) -> usize {
        self.masses.len()
    }
}

/// Whether a mass or a move has an exponent that a network can hold.
pub fn fits(number: &Wide) -> bool {
    number.is_zero() || number.exponent.abs() < EXPONENT_LIMIT
}

/// The same for all of a chain's.
pub fn is_in_range(moves: &Sparse<Wide>, masses: &[Wide]) -> bool {
    masses.iter().all(fits) && (0..moves.rows()).into_par_iter().all(|state| moves.slices(state).1.iter().all(fits))
}

/// P(`from`, `to`). In a game it stands near the `place` of the move back.
#[inline]
fn chance_of(moves: &Sparse<Wide>, from: usize, to: usize, place: usize) -> Wide {
    let ((others, chances), to) = (moves.slices(from), to as u32);
    if others.get(place) == Some(&to) {
        return chances[place];
    }
    others.iter().position(|&other| other == to).map_or(Wide::ZERO, |place| chances[place])
}

/// A network in which some nodes are held at a given potential, or every node leaks.
#[derive(Clone, Copy)]
pub struct Grounded<'a> {
    pub network: &'a Network,
    pub is_ground: &'a [bool],
    /// Each node has an edge to the ground of this times its mass.
    pub leak: Wide,
}

impl Grounded<'_> {
    /// The edges of a node; the ground has none.
    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        if self.is_ground[node] { &[] } else { self.network.edges.row(node) }
    }

    pub fn leak_of(&self, node: usize) -> Wide {
        self.leak * self.network.masses[node]
    }
}
