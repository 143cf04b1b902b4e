//! The stationary law of a chain that need not be reversible.
//!
//! A rough law makes a network of flows, and the factors that balance those are its potentials. What is left
//! unbalanced is routed as in [`routes`](super::routes). A flow that is off by a part ε is exact for a rate that is off
//! by ε, and by the Markov chain tree theorem that moves no ratio of two masses by more than ε. So the same bound holds.

use std::sync::Arc;

use super::hierarchy::Hierarchy;
use super::potentials::Potentials;
use super::rates::Rates;
use super::rough_law::rough_law;
use crate::number::{Scalar, Wide, position_of_largest};
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// How far the rough law is taken, in octaves; and how far if the factors then do not converge.
const ROUGHNESS: [f64; 2] = [1.0, 0.02];

/// A multiple of the law, and the relative error of any ratio of its entries.
pub fn law(rates: &Rates) -> Attempt<(Vec<Wide>, Rounding)> {
    let states = rates.leaving.count();
    let mut masses = vec![Wide::one(); states];
    for octaves in ROUGHNESS {
        masses = rough_law(rates, masses, octaves)?;
        let (heaviest, network) = (position_of_largest(&masses), rates.skewed_network(masses.clone()));
        let is_ground = (0..states).map(|state| state == heaviest).collect();
        let hierarchy = Hierarchy::new(Arc::new(network), is_ground, Wide::ZERO)?;
        match Potentials::new(&hierarchy, 0.0).balance() {
            Err(Setback::Stalled) => {}
            attempt => {
                let (factors, rounding) = attempt?;
                let law = masses.into_iter().zip(factors).map(|(mass, factor)| mass * Wide::from_f64(factor));
                return Ok((law.collect(), rounding));
            }
        }
    }
    Err(Setback::Stalled)
}
