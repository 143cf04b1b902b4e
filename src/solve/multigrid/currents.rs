//! The currents across the cuts of all aggregates, in one pass over the edges; and the transpose of that.
//!
//! An aggregate's current is summed from the edges that leave it and from no others, so that the rounding of the strong
//! edges inside cannot drown a rare exit. Each edge has a height, the last level on which its ends are apart. An
//! aggregate keeps one bin for each height, and passes on to its parent those that the parent's cut still has.
//!
//! Everything is scaled by powers of two, which is exact: a node's current by its cut, and a bin by the least cut
//! that it will be a part of.

use std::ops::Range;

use rayon::prelude::*;

use super::network::{Edge, Grounded};
use super::rows::Rows;
use super::value::{GRAIN, Total, Value};
use crate::number::{Scalar, Wide};

/// The exponent of the ground's cut, which scales everything to nothing.
const BOUNDLESS: i32 = 1 << 30;

/// A number for each node of each level.
pub type Levelled<V> = Vec<Vec<V>>;

/// The tree of aggregates, with their scales.
pub struct Cuts {
    /// The last level is the ground alone, and is not listed here.
    pub parents: Levelled<u32>,
    pub exponents: Levelled<i32>,
    /// `[level − 1][node × depth + height]`: the exponent of a bin.
    bins: Levelled<i32>,
    pub heights: Rows<u8>,
    /// `[aggregate of level 1 × depth + level − 1]`.
    ancestors: Vec<u32>,
    /// The states, in parts that are the same on any number of cores.
    parts: Vec<Range<usize>>,
}

impl Cuts {
    pub fn new(fine: Grounded, parents: Levelled<u32>, cuts: &[Vec<Wide>]) -> Self {
        let (depth, states) = (parents.len(), fine.network.nodes());
        let exponent = |cut: &Wide| if cut.is_zero() { BOUNDLESS } else { cut.exponent as i32 };
        let exponents: Levelled<i32> = cuts.iter().map(|cuts| cuts.iter().map(exponent).collect()).collect();
        let mut bins = vec![vec![BOUNDLESS; depth]];
        for level in (1..depth).rev() {
            let mut least = vec![BOUNDLESS; parents[level].len() * depth];
            for ((least, &parent), &own) in least.chunks_mut(depth).zip(&parents[level]).zip(&exponents[level]) {
                (level..depth).for_each(|height| least[height] = own.min(bins[0][parent as usize * depth + height]));
            }
            bins.insert(0, least);
        }
        let mut ancestors = Vec::with_capacity(bins[0].len());
        for mut node in 0..(bins[0].len() / depth) as u32 {
            ancestors.push(node);
            for parents in &parents[1..] {
                node = parents[node as usize];
                ancestors.push(node);
            }
        }
        let line = |state: usize| &ancestors[parents[0][state] as usize * depth..][..depth];
        let heights = Rows::new(states, |state, heights| {
            let own = line(state);
            let height =
                |edge: &Edge| own.iter().zip(line(edge.to as usize)).map(|(a, b)| u8::from(a != b)).sum::<u8>();
            heights.extend(fine.edges(state).iter().map(height));
        });
        let count = 1 << (heights.stored() >> 16).clamp(1, 256).ilog2().div_ceil(7);
        let parts = (0..count).map(|part| part * states / count..(part + 1) * states / count).collect();
        Self { parents, exponents, bins, heights, ancestors, parts }
    }

    pub fn depth(&self) -> usize {
        self.parents.len()
    }

    /// The node of `level` that holds `state`.
    pub fn ancestor(&self, state: usize, level: usize) -> usize {
        match level {
            0 => state,
            _ => self.ancestors[self.parents[0][state] as usize * self.depth() + level - 1] as usize,
        }
    }

    /// The net current into each node, over its scale, from the `potentials` and from a source of `feed` times each mass.
    ///
    /// The current of an edge is rounded alike at both ends, so only the sums `T` can make the levels disagree.
    pub fn excess<V: Value, T: Total<V>>(&self, fine: Grounded, potentials: &[V], feed: Wide) -> Levelled<V> {
        let (depth, nothing) = (self.depth(), T::of(V::zero()));
        let of_part = |(part, excess): (&Range<usize>, &mut [V])| {
            let mut bins = vec![nothing; self.bins[0].len()];
            for (state, excess) in part.clone().zip(excess).filter(|(state, _)| !fine.is_ground[*state]) {
                let (first, exponent) = (self.parents[0][state] as usize * depth, self.exponents[0][state]);
                let (bins, scales) = (&mut bins[first..][..depth], &self.bins[0][first..][..depth]);
                let (own, mut total) = (potentials[state], nothing);
                let mut add = |current: V, power: i32, height: usize| {
                    total.include(T::of(current), power - exponent);
                    bins[height].include(T::of(current), power - scales[height]);
                };
                let edges = fine.edges(state).iter().zip(self.heights.row(state));
                let rise = |edge: &Edge| potentials[edge.to as usize].loose_sum(-own);
                if let Some(skews) = &fine.network.skews {
                    for ((edge, &height), &skew) in edges.zip(skews.row(state)) {
                        let carried = potentials[edge.to as usize].loose_sum(own).loose_product(skew);
                        add(rise(edge).loose_sum(carried).loose_product(edge.mantissa), edge.exponent, height.into());
                    }
                } else {
                    for (edge, &height) in edges {
                        add(rise(edge).loose_product(edge.mantissa), edge.exponent, height.into());
                    }
                }
                if !feed.is_zero() {
                    let source = feed * fine.network.masses[state];
                    add(V::from_f64(source.mantissa), source.exponent as i32, depth - 1);
                }
                *excess = total.value();
            }
            bins
        };
        let mut excess = vec![vec![V::zero(); potentials.len()]];
        let mut parts: Vec<Vec<T>> = self.split(&mut excess[0]).map(of_part).collect();
        let mut bins = parts.swap_remove(0);
        for part in parts {
            bins.par_iter_mut().zip(part).with_min_len(GRAIN).for_each(|(bin, other)| bin.include(other, 0));
        }
        for level in 1..depth {
            let (scales, coarse_scales) = (&self.bins[level - 1], &self.bins[level]);
            let mut coarse = vec![nothing; coarse_scales.len()];
            let of_node = |(node, (&parent, exponent)): (usize, (&u32, &i32))| {
                let mut total = nothing;
                for height in level..depth {
                    let (own, above) = (node * depth + height, parent as usize * depth + height);
                    total.include(bins[own], scales[own] - exponent);
                    coarse[above].include(bins[own], scales[own] - coarse_scales[above]);
                }
                total.value()
            };
            excess.push(self.parents[level].iter().zip(&self.exponents[level]).enumerate().map(of_node).collect());
            bins = coarse;
        }
        excess
    }

    /// For the function u that sums each node's indicator times its `coefficient` over its scale: the current Ku that
    /// leaves each state along the edges, and `rate` times each state's mass times u.
    pub fn spread(&self, fine: Grounded, coefficients: &Levelled<f64>, rate: Wide) -> [Vec<f64>; 2] {
        let (depth, states) = (self.depth(), fine.network.nodes());
        let mut bins = vec![0.0; depth];
        for level in (1..depth).rev() {
            let (scales, coarse_scales) = (&self.bins[level - 1], &self.bins[level]);
            let mut finer = vec![0.0; scales.len()];
            finer.par_chunks_mut(depth).enumerate().with_min_len(GRAIN).for_each(|(node, finer)| {
                for (height, bin) in finer.iter_mut().enumerate().skip(level) {
                    let (scale, above) =
                        (scales[node * depth + height], self.parents[level][node] as usize * depth + height);
                    *bin = coefficients[level][node].shifted(scale - self.exponents[level][node])
                        + bins[above].shifted(scale - coarse_scales[above]);
                }
            });
            bins = finer;
        }
        let of_part = |(part, weighted): (&Range<usize>, &mut [f64])| {
            let mut currents = vec![0.0; states];
            for (state, weighted) in part.clone().zip(weighted).filter(|(state, _)| !fine.is_ground[*state]) {
                let (first, exponent) = (self.parents[0][state] as usize * depth, self.exponents[0][state]);
                let (bins, scales) = (&bins[first..][..depth], &self.bins[0][first..][..depth]);
                let (own, mut total) = (coefficients[0][state], 0.0);
                let drop = |power: i32, height: usize| {
                    own.shifted(power - exponent) + bins[height].shifted(power - scales[height])
                };
                for (edge, &height) in fine.edges(state).iter().zip(self.heights.row(state)) {
                    let current = edge.mantissa * drop(edge.exponent, height.into());
                    currents[edge.to as usize] -= current;
                    total += current;
                }
                currents[state] += total;
                let weight = rate * fine.network.masses[state];
                *weighted = weight.mantissa * drop(weight.exponent as i32, depth - 1);
            }
            currents
        };
        let mut weighted = vec![0.0; states];
        let mut parts: Vec<Vec<f64>> = self.split(&mut weighted).map(of_part).collect();
        let mut currents = parts.swap_remove(0);
        currents.par_iter_mut().enumerate().with_min_len(GRAIN).for_each(|(state, current)| {
            *current =
                if fine.is_ground[state] { 0.0 } else { parts.iter().fold(*current, |sum, part| sum + part[state]) };
        });
        [currents, weighted]
    }

    /// Each part, with its entries of `vector`.
    fn split<'a, V: Send>(
        &'a self,
        mut vector: &'a mut [V],
    ) -> impl IndexedParallelIterator<Item = (&'a Range<usize>, &'a mut [V])> {
        let pieces = self.parts.iter().filter_map(|part| Some((part, vector.split_off_mut(..part.len())?)));
        pieces.collect::<Vec<_>>().into_par_iter()
    }
}
