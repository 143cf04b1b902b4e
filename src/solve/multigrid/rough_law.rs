//! A stationary law that is right within a small factor in every entry, by the multiplicative multilevel method of
//! Horton and Leutenegger (1994). Nothing is subtracted, and the aggregates follow the flows of the latest estimate.

use super::aggregation::Aggregation;
use super::network::{Edge, Grounded, Network, fits};
use super::rates::Rates;
use super::rows::Rows;
use super::value::Value;
use crate::interrupt::checkpoint;
use crate::number::{Scalar, Wide, position_of_largest};
use crate::solve::refine::{Attempt, Setback};

const MOST_CYCLES: usize = 60;

/// Improves `masses` until a cycle changes none of their ratios by more than these `octaves`. The largest is then 1.
pub fn rough_law(rates: &Rates, mut masses: Vec<Wide>, octaves: f64) -> Attempt<Vec<Wide>> {
    let exits = column_sums(&rates.arriving);
    for _ in 0..MOST_CYCLES {
        let before = masses.clone();
        cycle(&rates.arriving, &exits, &mut masses)?;
        let changes = masses.iter().zip(before).map(|(new, old)| (new / old).log2());
        let (least, most) = changes.fold((f64::MAX, f64::MIN), |(least, most), new| (least.min(new), most.max(new)));
        let top = masses[position_of_largest(&masses)];
        masses.iter_mut().for_each(|mass| *mass /= top);
        log::info!("multigrid on {} states, for a law: off by {:.1} octaves", masses.len(), most - least);
        if !masses.iter().all(fits) {
            break;
        }
        if most - least <= octaves {
            return Ok(masses);
        }
    }
    Err(Setback::Stalled)
}

/// A node that nothing leaves is the empty ground of a coarse level.
fn cycle(arriving: &Rows<Edge>, exits: &[Wide], masses: &mut [Wide]) -> Attempt<()> {
    checkpoint()?;
    sweep(arriving, exits, masses);
    let edges = Rows::new(masses.len(), |node, flows| {
        let flow = |edge: &Edge| Edge::new(edge.to as usize, edge.conductance() * masses[edge.to as usize]);
        flows.extend(arriving.row(node).iter().map(flow));
    });
    let throughputs = masses.iter().zip(exits).map(|(mass, exit)| mass * exit).collect();
    let (network, is_ground) = (Network { edges, masses: throughputs, skews: None }, exits.iter().map(Wide::is_zero));
    let level = Grounded { network: &network, is_ground: &is_ground.collect::<Vec<_>>(), leak: Wide::ZERO };
    let aggregation = Aggregation::new(level).ok_or(Setback::Stalled)?;
    if aggregation.aggregates > 2 {
        let coarse = aggregation.coarsened(level).edges;
        drop(network);
        let (exits, mut factors) = (column_sums(&coarse), vec![Wide::one(); coarse.count()]);
        // A level that costs little is solved better.
        for _ in 0..if 4 * coarse.stored() < arriving.stored() { 2 } else { 1 } {
            cycle(&coarse, &exits, &mut factors)?;
        }
        masses.iter_mut().zip(aggregation.parents).for_each(|(mass, parent)| *mass *= factors[parent as usize]);
    }
    sweep(arriving, exits, masses);
    Ok(())
}

/// Gauss–Seidel, there and back.
fn sweep(arriving: &Rows<Edge>, exits: &[Wide], masses: &mut [Wide]) {
    for node in (0..masses.len()).chain((0..masses.len()).rev()).filter(|&node| !exits[node].is_zero()) {
        let flow = |edge: &Edge| masses[edge.to as usize].loose_product(edge.mantissa).shifted(edge.exponent);
        masses[node] = arriving.row(node).iter().map(flow).fold(Wide::ZERO, Wide::loose_sum).normalised() / exits[node];
    }
}

fn column_sums(rows: &Rows<Edge>) -> Vec<Wide> {
    let mut sums = vec![Wide::ZERO; rows.count()];
    for edge in (0..rows.count()).flat_map(|row| rows.row(row)) {
        sums[edge.to as usize] = sums[edge.to as usize].loose_sum(edge.conductance());
    }
    sums.into_iter().map(Wide::normalised).collect()
}
