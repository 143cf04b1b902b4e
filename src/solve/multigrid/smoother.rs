//! Gauss–Seidel sweeps over the strong edges of one level, from heavy nodes to light ones.
//!
//! Nodes are numbered by wavefront: each comes in the first wave after those of the heavier nodes that it moves to.
//! The nodes of a wave can then be updated at once, with the same result on any number of cores.

use std::ops::Range;

use rayon::prelude::*;

use super::aggregation::Aggregation;
use super::network::{Edge, Grounded, OCTAVE, size};
use super::rows::Rows;
use super::value::{GRAIN, Value};
use crate::number::Wide;

const SWEEPS: usize = 2;
/// An edge this far below a node's strongest is left to the other levels, and to the Krylov method.
const WEAK: i64 = 8 * OCTAVE;
const WAVE_GRAIN: usize = 512;

/// A move of the jump chain, to the node at `place`.
#[derive(Clone, Copy, Default)]
struct Jump {
    place: u32,
    chance: f32,
}

/// The jump chain of a level, as the sum of a strictly lower triangular matrix and the rest.
pub struct Smoother {
    lower: Rows<Jump>,
    upper: Rows<Jump>,
    /// The waves that are large enough to share out.
    waves: Vec<Range<usize>>,
}

/// The order of a level's sweeps.
pub struct Order {
    pub nodes: Vec<u32>,
    /// The inverse of `nodes`.
    pub places: Vec<u32>,
}

impl Smoother {
    pub fn new(level: Grounded, aggregation: &Aggregation) -> (Self, Order) {
        let count = level.network.nodes();
        let strong = Rows::new(count, |node, jumps| strong_jumps(level, aggregation, node, jumps));
        let (order, wave_starts) = wavefronts(&strong, &level.network.masses);
        let part = |is_lower: bool| {
            Rows::new(count, |place, jumps| {
                let first = wave_starts[wave_starts.partition_point(|&start| start <= place) - 1];
                let placed = |jump: &Jump| Jump { place: order.places[jump.place as usize], ..*jump };
                let row = strong.row(order.nodes[place] as usize).iter().map(placed);
                extend_with_kept(jumps, row.map(|jump| (jump, ((jump.place as usize) < first) == is_lower)));
            })
        };
        let waves = wave_starts.array_windows().map(|&[start, end]| start..end);
        let waves = waves.filter(|wave| wave.len() >= 2 * WAVE_GRAIN).collect();
        (Self { lower: part(true), upper: part(false), waves }, order)
    }

    /// The transpose, with the places counted from the other end so that its lower part is again lower.
    pub fn transposed(&self) -> Self {
        let count = self.lower.count();
        let flipped = |rows: &Rows<Jump>| {
            Rows::gathered(count, Jump::default(), |add| {
                for place in (0..count).rev() {
                    for jump in rows.row(place) {
                        add(count - 1 - jump.place as usize, Jump { place: (count - 1 - place) as u32, ..*jump });
                    }
                }
            })
        };
        let (lower, upper) = rayon::join(|| flipped(&self.lower), || flipped(&self.upper));
        Self { lower, upper, waves: self.waves.iter().rev().map(|wave| count - wave.end..count - wave.start).collect() }
    }

    /// Improves a `guess` at the solution of v = `given` + Jv.
    pub fn relax<V: Value>(&self, given: &[V], mut guess: Vec<V>) -> Vec<V> {
        for _ in 0..SWEEPS {
            let rows = given.par_iter().enumerate().with_min_len(GRAIN);
            guess = rows.map(|(place, &given)| plus_mean(given, self.upper.row(place), &guess)).collect();
            self.substitute(&mut guess);
        }
        guess
    }

    /// On a [transposed](Self::transposed) smoother: moves the `mass` on, and returns the visits that it made.
    pub fn carry(&self, mass: &mut Vec<f64>) -> Vec<f64> {
        let mut visits = vec![0.0; mass.len()];
        for _ in 0..SWEEPS {
            self.substitute(mass);
            let rows = visits.par_iter_mut().zip(&*mass).enumerate().with_min_len(GRAIN);
            let left = rows.map(|(place, (visits, passed))| {
                *visits += passed;
                plus_mean(0.0, self.upper.row(place), mass)
            });
            *mass = left.collect();
        }
        visits
    }

    /// Applies (I − lower)⁻¹.
    fn substitute<V: Value>(&self, values: &mut [V]) {
        let (count, mut done) = (values.len(), 0);
        for wave in self.waves.iter().cloned().chain(std::iter::once(count..count)) {
            for place in done..wave.start {
                values[place] = plus_mean(values[place], self.lower.row(place), values);
            }
            let (earlier, current) = values[..wave.end].split_at_mut(wave.start);
            current.par_chunks_mut(WAVE_GRAIN).enumerate().for_each(|(piece, values)| {
                for (value, place) in values.iter_mut().zip(wave.start + piece * WAVE_GRAIN..) {
                    *value = plus_mean(*value, self.lower.row(place), earlier);
                }
            });
            done = wave.end;
        }
    }
}

/// `first` plus the mean of `values` after one of the `jumps`.
#[inline(always)]
fn plus_mean<V: Value>(first: V, jumps: &[Jump], values: &[V]) -> V {
    let term = |jump: &Jump| values[jump.place as usize].loose_product(jump.chance.into());
    jumps.iter().map(term).fold(first, V::loose_sum).normalised()
}

/// The jumps along a node's strong edges, by node. With those to the ground, which are left out, they sum to 1.
fn strong_jumps(level: Grounded, aggregation: &Aggregation, node: usize, jumps: &mut Vec<Jump>) {
    let (first, cut, least) = (jumps.len(), aggregation.cuts[node], aggregation.strongest[node] - WEAK);
    let share = |edge: &Edge| edge.mantissa.shifted(edge.exponent - cut.exponent as i32);
    let mut total = (level.leak_of(node) / cut).to_f64() * cut.mantissa;
    // A skewed edge counts by its flow in, but for a little that keeps the total from 0.
    let skews = level.network.skews.as_ref().map_or(&[][..], |skews| skews.row(node));
    let of_edge = |(index, edge): (usize, &Edge)| {
        let (is_strong, share) = (edge.size() >= least, share(edge) * (1.0 + 0.99 * skews.get(index).unwrap_or(&0.0)));
        total += share * f64::from(u8::from(is_strong));
        (Jump { place: edge.to, chance: share as f32 }, is_strong & !level.is_ground[edge.to as usize])
    };
    extend_with_kept(jumps, level.edges(node).iter().enumerate().map(of_edge));
    jumps[first..].iter_mut().for_each(|jump| jump.chance /= total as f32);
}

/// Appends the jumps that are to be kept, without a branch, which could not be predicted.
#[inline(always)]
fn extend_with_kept(jumps: &mut Vec<Jump>, offered: impl ExactSizeIterator<Item = (Jump, bool)>) {
    let mut end = jumps.len();
    jumps.resize(end + offered.len(), Jump::default());
    for (jump, is_kept) in offered {
        jumps[end] = jump;
        end += usize::from(is_kept);
    }
    jumps.truncate(end);
}

/// The order of the nodes, and where each wave starts in it.
fn wavefronts(strong: &Rows<Jump>, masses: &[Wide]) -> (Order, Vec<usize>) {
    let mut by_mass: Vec<(i64, u32)> = masses.iter().zip(0..).map(|(&mass, node)| (-size(mass), node)).collect();
    by_mass.par_sort_unstable();
    // Nodes that are still to come are in wave 0.
    let mut waves = vec![0u32; masses.len()];
    for (_, node) in by_mass {
        let before = strong.row(node as usize).iter().map(|jump| waves[jump.place as usize]);
        waves[node as usize] = 1 + before.fold(0, u32::max);
    }
    let members = Rows::gathered(waves.iter().fold(0, |most, &wave| most.max(wave as usize)), 0, |add| {
        waves.iter().zip(0..).for_each(|(&wave, node)| add(wave as usize - 1, node));
    });
    let (mut nodes, mut starts) = (Vec::with_capacity(masses.len()), vec![0]);
    for wave in 0..members.count() {
        let first = nodes.len();
        nodes.extend(members.row(wave));
        // Rows of one length stand together, so that the end of each is predicted; but only nearby ones, whose
        // neighbours share cache lines.
        let pieces = nodes[first..].par_chunks_mut(WAVE_GRAIN);
        pieces.for_each(|piece| piece.sort_by_cached_key(|&node: &u32| strong.row(node as usize).len() as u32));
        starts.push(nodes.len());
    }
    let mut places = vec![0; nodes.len()];
    nodes.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
    (Order { nodes, places }, starts)
}
