//! The levels of a grounded network, and the cycle B that roughly inverts its Laplacian K.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::aggregation::Aggregation;
use super::currents::{Cuts, Levelled};
use super::network::{Grounded, Network};
use super::smoother::{Order, Smoother};
use super::value::{GRAIN, Value};
use crate::interrupt::checkpoint;
use crate::number::{Scalar, Wide, largest, sum};
use crate::solve::refine::{Attempt, Setback};

pub struct Hierarchy {
    network: Arc<Network>,
    pub is_ground: Vec<bool>,
    leak: Wide,
    pub cuts: Cuts,
    /// See [`Aggregation::links`].
    pub links: Levelled<u32>,
    levels: Vec<Level>,
    /// The largest mass over cut of a node: about the longest mean time to the ground.
    pub slowest: Wide,
    /// The least Rayleigh quotient of a node's indicator.
    pub gap_at_most: Wide,
}

struct Level {
    smoother: Smoother,
    transposed: OnceLock<Smoother>,
    order: Order,
    /// By place: the place of the node's aggregate on the next level.
    above: Vec<u32>,
    /// By node: its scale over its cut, or 0 for the ground.
    factors: Vec<f32>,
}

impl Hierarchy {
    /// It stalls if a state has no way to the ground.
    pub fn new(network: Arc<Network>, is_ground: Vec<bool>, leak: Wide) -> Attempt<Self> {
        log::info!("aggregating {} states", network.nodes());
        let (fine, whole) =
            (Grounded { network: &network, is_ground: &is_ground, leak }, sum(network.masses.iter().copied()));
        let (mut levels, mut parents, mut links, mut cuts) = (Vec::<Level>::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut coarse, mut slowest, mut longest_relaxation) = (None::<(Network, Vec<bool>)>, Wide::ZERO, Wide::ZERO);
        loop {
            checkpoint()?;
            let level = coarse.as_ref().map_or(fine, |(network, is_ground)| Grounded { network, is_ground, leak });
            let aggregation = Aggregation::new(level).ok_or(Setback::Stalled)?;
            let ((smoother, order), next) =
                rayon::join(|| Smoother::new(level, &aggregation), || aggregation.coarsened(level));
            for (mass, cut) in level.network.masses.iter().zip(&aggregation.cuts).filter(|(_, cut)| !cut.is_zero()) {
                let time = mass / cut;
                slowest = largest([slowest, time]);
                if time > longest_relaxation {
                    // The mass outside is taken short by more than its rounding.
                    longest_relaxation =
                        largest([longest_relaxation, time * (Wide::from_f64(1.0 - 1e-8) - mass / whole)]);
                }
            }
            if let Some(finer) = levels.last_mut() {
                finer.above.iter_mut().for_each(|above| *above = order.places[*above as usize]);
            }
            let above = order.nodes.iter().map(|&node| aggregation.parents[node as usize]).collect();
            let factor = |cut: &Wide| if cut.is_zero() { 0.0 } else { cut.mantissa.recip() as f32 };
            let factors = aggregation.cuts.iter().map(factor).collect();
            levels.push(Level { smoother, transposed: OnceLock::new(), order, above, factors });
            parents.push(aggregation.parents);
            links.push(aggregation.links);
            cuts.push(aggregation.cuts);
            if next.nodes() == 1 {
                break;
            }
            let is_ground = (0..next.nodes()).map(|node| node == 0).collect();
            coarse = Some((next, is_ground));
        }
        let (cuts, gap_at_most) = (Cuts::new(fine, parents, &cuts), Wide::one() / longest_relaxation);
        Ok(Self { network, is_ground, leak, cuts, links, levels, slowest, gap_at_most })
    }

    pub fn fine(&self) -> Grounded<'_> {
        Grounded { network: &self.network, is_ground: &self.is_ground, leak: self.leak }
    }

    /// The potentials that roughly drain this `excess`. From the coarsest level down, each aggregate's potential is
    /// copied to its members and relaxed.
    pub fn descend<V: Value>(&self, excess: &Levelled<V>) -> Vec<V> {
        let mut values = vec![V::zero()];
        for (level, excess) in self.levels.iter().zip(excess).rev() {
            let given = picked(&level.order.nodes, |node| excess[node] * V::from_f64(level.factors[node].into()));
            values = level.smoother.relax(&given, picked(&level.above, |above| values[above]));
        }
        picked(&self.levels[0].order.places, |place| values[place])
    }

    /// The transpose of [`Self::descend`]: the coefficients of a function that roughly drains a `measure`.
    pub fn ascend(&self, measure: &[f64]) -> Levelled<f64> {
        let mut mass = picked(&self.levels[0].order.nodes, |state| measure[state]);
        mass.reverse();
        let of_level = |(index, level): (usize, &Level)| {
            // Another thread may have begun it, and cannot be waited for inside the pool.
            if level.transposed.get().is_none() {
                let _ = level.transposed.set(level.smoother.transposed());
            }
            let visits = level.transposed.wait().carry(&mut mass);
            let count = self.levels.get(index + 1).map_or(1, |next| next.above.len());
            let mut gathered = vec![0.0; count];
            level.above.iter().rev().zip(&mass).for_each(|(&above, left)| gathered[count - 1 - above as usize] += left);
            mass = gathered;
            let nodes = level.order.places.par_iter().zip(&level.factors).with_min_len(GRAIN);
            nodes.map(|(&place, &factor)| visits[visits.len() - 1 - place as usize] * f64::from(factor)).collect()
        };
        self.levels.iter().enumerate().map(of_level).collect()
    }
}

fn picked<V: Send>(indices: &[u32], value: impl Fn(usize) -> V + Sync) -> Vec<V> {
    indices.par_iter().with_min_len(GRAIN).map(|&index| value(index as usize)).collect()
}
