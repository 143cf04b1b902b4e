//! How the chain moves among the wells at one β.

use serde::Serialize;

use crate::error::Result;
use crate::game::Well;
use crate::number::{Real, sum};
use crate::study::StateSpace;

/// The moves among the best wells, in their order. A plateau is left from its profiles evenly.
#[derive(Clone, Debug, Serialize)]
pub struct Passages {
    /// `[i][j]`: the mean time from well i until well j is entered.
    pub times: Vec<Vec<Option<Real>>>,
    /// `[i][j]`: the chance that j is the first other well to be entered from i.
    pub next_well: Vec<Vec<Real>>,
    /// `[j]`: the chance that j is the first well to be entered from the start.
    pub first_well: Vec<Real>,
}

impl Passages {
    /// The passages among the first `count` of `wells`. The others still compete to be entered first.
    pub(super) fn new(instance: &StateSpace, wells: &[Well], count: usize) -> Result<Self> {
        let (chain, precision) = (&instance.chain, instance.chain.goal().precision);
        let (listed, others) = wells.split_at(count);
        let others: Vec<usize> = others.iter().flat_map(|well| well.profiles.iter().copied()).collect();
        let mut groups: Vec<Vec<usize>> = listed.iter().map(|well| well.profiles.clone()).collect();
        groups.extend((!others.is_empty()).then_some(others));
        let mean = |values: Vec<Real>| sum(values.iter().cloned()) / precision.count(values.len());

        let mut times = vec![Vec::new(); count];
        let mut next_well = vec![vec![precision.count(0); count]; count];
        for (index, well) in listed.iter().enumerate() {
            log::info!("passages of well {} of {count}", index + 1);
            let arrivals = chain.hitting_times(&well.profiles)?;
            for (row, from) in times.iter_mut().zip(listed) {
                row.push(from.profiles.iter().map(|&state| arrivals[state].clone()).collect::<Option<_>>().map(mean));
            }
            let rivals = [&groups[..index], &groups[index + 1..]].concat();
            let reached = if count > 1 { chain.first_hit(&rivals)? } else { Vec::new() };
            let from_well = |chances: &Vec<Real>| sum(well.profiles.iter().map(|&state| chances[state].clone()));
            // With noise some rival is sure to be entered, and dividing by the total keeps a certain move at exactly 1.
            let total = match chain.facts().ergodic {
                true => sum(reached.iter().map(from_well)),
                false => precision.count(well.profiles.len()),
            };
            for (to, chances) in (0..count).filter(|&to| to != index).zip(&reached) {
                next_well[index][to] = from_well(chances) / &total;
            }
        }
        let start: Vec<Real> = instance.start.law(chain.states(), precision.bits())?;
        let from_start = |chances: &Vec<Real>| sum(start.iter().zip(chances).map(|(mass, chance)| mass * chance));
        let first_well = chain.first_hit(&groups)?[..count].iter().map(from_start).collect();
        Ok(Self { times, next_well, first_well })
    }
}
