//! The multigrid's answers about one chain, and what they share.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::gap::gap;
use super::hierarchy::Hierarchy;
use super::law::law;
use super::network::{Network, is_in_range};
use super::potentials::Potentials;
use super::rates::Rates;
use super::resolvent::Resolvent;
use super::restart::mean_time;
use super::value::{GRAIN, Value};
use crate::limits;
use crate::linalg::Sparse;
use crate::markov::source::AnySource;
use crate::markov::{Arithmetic, Facts, complement, membership};
use crate::memo::Memo;
use crate::number::{Real, Scalar, Wide, position_of_largest, position_of_least, sum};
use crate::solve::balance::{Balance, widest_front};
use crate::solve::plan;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// Potentials this far above [`Value::FLOOR`] owe nothing to it.
const ABOVE_FLOOR: f64 = 1e20;

/// Nothing is built until it is asked for. Each method stalls on a chain that it cannot take.
pub struct Multigrid {
    source: Arc<dyn AnySource>,
    facts: Facts,
    weights: Memo<Option<Vec<Wide>>>,
    /// The network of a chain that is known to be reversible, and its least chance of staying put.
    network: Memo<(Arc<Network>, f64)>,
    /// The gap and the time to the best state have the same ground.
    latest: Mutex<Option<(Arc<Hierarchy>, f64)>>,
}

impl Multigrid {
    pub fn new(source: Arc<dyn AnySource>, facts: Facts) -> Self {
        Self { source, facts, weights: Memo::default(), network: Memo::default(), latest: Mutex::default() }
    }

    /// Whether the law is known, and so uneven that the chain is unlikely to mix fast.
    pub fn is_rugged(&self) -> bool {
        self.weights().is_ok_and(|weights| {
            plan::is_rugged((weights[position_of_largest(weights)] / weights[position_of_least(weights)]).log2())
        })
    }

    /// The gap of a chain that is known to be reversible.
    pub fn gap(&self) -> Attempt<(Wide, Rounding)> {
        gap(&self.hierarchy(heaviest(self.weights()?))?.0)
    }

    /// The gap of (P + P*)/2 for any chain, whose stationary `law` has this relative error.
    pub fn gap_with_law(&self, law: Vec<Wide>, error: Rounding) -> Attempt<(Wide, Rounding)> {
        let ground = heaviest(&law);
        let network = self.rates(&law)?.network(law);
        let (gap, rounding) = gap(&Hierarchy::new(Arc::new(network), ground, Wide::ZERO)?)?;
        Ok((gap, rounding + error.times(2.0)))
    }

    /// The stationary law of an irreducible chain.
    pub fn law(&self) -> Attempt<(Vec<Real>, Rounding)> {
        let (masses, rounding) = law(&self.rates(&[])?)?;
        let total = sum(masses.iter().copied());
        Ok((masses.into_iter().map(|mass| (mass / total).into()).collect(), rounding))
    }

    /// The mean time from `start` until the chain is no longer `inside`, which it must be sure to leave.
    pub fn mean_time<S: Arithmetic>(&self, inside: &[bool], start: &[Real]) -> Attempt<(Real, Rounding)> {
        let Facts { reversible, ergodic, .. } = self.facts;
        // A matrix may turn out to be reversible.
        match if reversible || !ergodic { self.times::<S>(inside, Some(start)) } else { Err(Setback::Stalled) } {
            Err(Setback::Stalled) if !reversible => {
                let (moves, start) = (self.moves()?, start.iter().map(Real::convert).collect::<Vec<Wide>>());
                if !is_in_range(&moves, &start) {
                    return Err(Setback::Stalled);
                }
                mean_time(moves, inside, &start).map(|(time, rounding)| (time.into(), rounding))
            }
            attempt => {
                attempt.map(|(times, error)| (sum(times.iter().zip(start).map(|(time, mass)| time * mass)), error))
            }
        }
    }

    /// The least entry on the diagonal of a chain that is known to be reversible.
    pub fn least_holding(&self) -> Attempt<f64> {
        Ok(self.network()?.1)
    }

    /// σ(σ + I − P)⁻¹ with the `leak` σ, for a chain that is known to be reversible.
    pub fn resolvent(&self, leak: Wide) -> Attempt<Resolvent> {
        Resolvent::new(self.network()?.0.clone(), leak)
    }

    /// The mean time from each state until it is no longer `inside`. With a `start`, only their mean keeps its digits.
    pub fn times<S: Arithmetic>(&self, inside: &[bool], start: Option<&[Real]>) -> Attempt<(Vec<Real>, Rounding)> {
        let (hierarchy, imbalance) = self.hierarchy(complement(inside))?;
        let solve = if S::UNDERFLOWS { times::<f64> } else { times::<Wide> };
        if inside.contains(&true) { solve(&hierarchy, imbalance, start) } else { Err(Setback::Stalled) }
    }

    /// `[group][state]`: the chance that the first state not `inside` is one of `group`.
    pub fn chances(&self, inside: &[bool], groups: &[Vec<usize>]) -> Attempt<(Vec<Vec<Real>>, Rounding)> {
        if !plan::solves_each(&self.facts, groups.len()) {
            return Err(Setback::Stalled);
        }
        let (hierarchy, imbalance) = self.hierarchy(complement(inside))?;
        let (potentials, mut worst) = (Potentials::new(&hierarchy, imbalance), Rounding::default());
        let of_group = |group: &Vec<usize>| {
            let (chances, rounding) = match chances::<f64>(&potentials, inside, group) {
                Err(Setback::Range) => chances::<Wide>(&potentials, inside, group),
                attempt => attempt,
            }?;
            worst = worst.max(rounding);
            Ok(chances)
        };
        Ok((groups.iter().map(of_group).collect::<Attempt<_>>()?, worst))
    }

    fn weights(&self) -> Attempt<&Vec<Wide>> {
        let weights =
            || Ok::<_, Setback>(self.facts.reversible.then(|| Wide::source(&*self.source).weights(53)).flatten());
        self.weights.get(weights)?.as_ref().ok_or(Setback::Stalled)
    }

    /// It stalls on a chain that is more quickly eliminated.
    fn moves(&self) -> Attempt<Sparse<Wide>> {
        let Facts { states, moves, .. } = self.facts;
        let job = format_args!("the multigrid on {moves} moves between {states} states");
        limits::require_memory(job, plan::multigrid_bytes(&self.facts))?;
        log::info!("building the network of {states} states");
        let moves = Wide::source(&*self.source).moves(53)?;
        if plan::is_mesh(&self.facts, || widest_front(&moves)) { Err(Setback::Stalled) } else { Ok(moves) }
    }

    /// The moves, if they and the `masses` are in range.
    fn rates(&self, masses: &[Wide]) -> Attempt<Rates> {
        let moves = self.moves()?;
        let of_state = |state: usize| moves.row(state).map(|(next, chance)| (next, *chance));
        if is_in_range(&moves, masses) { Ok(Rates::new(moves.rows(), of_state)) } else { Err(Setback::Stalled) }
    }

    fn network(&self) -> Attempt<&(Arc<Network>, f64)> {
        self.network.get(|| {
            let (weights, moves) = (self.weights()?.clone(), self.moves()?);
            let holding =
                |state: usize| moves.row(state).find(|(next, _)| *next == state).map_or(0.0, |(_, p)| p.to_f64());
            let least = (0..moves.rows()).into_par_iter().with_min_len(GRAIN).map(holding).reduce(|| 1.0, f64::min);
            Ok((Arc::new(Network::new(&moves, weights).ok_or(Setback::Stalled)?), least))
        })
    }

    /// The hierarchy for this ground, and the units of rounding by which the moves off it miss detailed balance.
    fn hierarchy(&self, is_ground: Vec<bool>) -> Attempt<(Arc<Hierarchy>, f64)> {
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest().take().filter(|(hierarchy, _)| hierarchy.is_ground == is_ground);
        let found = match known {
            Some(known) => known,
            None if self.facts.reversible => {
                (Arc::new(Hierarchy::new(self.network()?.0.clone(), is_ground, Wide::ZERO)?), 0.0)
            }
            None => {
                let moves = self.moves()?;
                let Balance { weights, imbalance } =
                    Balance::of(&moves, &complement(&is_ground)).ok_or(Setback::Stalled)?;
                let network = Network::new(&moves, weights).ok_or(Setback::Stalled)?;
                drop(moves);
                (Arc::new(Hierarchy::new(Arc::new(network), is_ground, Wide::ZERO)?), imbalance)
            }
        };
        Ok(latest().insert(found).clone())
    }
}

/// Grounded at the heaviest state, centring takes away no more than it must.
fn heaviest(masses: &[Wide]) -> Vec<bool> {
    membership(masses.len(), &[position_of_largest(masses)])
}

fn is_resolved<V: Value>(potential: V) -> bool {
    potential >= V::from_f64(V::FLOOR * ABOVE_FLOOR)
}

fn times<V: Value>(hierarchy: &Hierarchy, imbalance: f64, start: Option<&[Real]>) -> Attempt<(Vec<Real>, Rounding)> {
    let start: Option<Vec<V>> = start.map(|law| law.iter().map(Real::convert).collect());
    let resolved = |times: &[V]| match &start {
        Some(law) => is_resolved(sum(times.iter().zip(law).map(|(&time, mass)| time * mass))),
        None => times.iter().zip(&hierarchy.is_ground).all(|(&time, &is_ground)| is_ground || is_resolved(time)),
    };
    // The unit of time is a power of two, by which the masses are scaled exactly.
    let (unit, zeros) = (hierarchy.slowest.exponent, vec![V::zero(); hierarchy.is_ground.len()]);
    let feed = Wide::one().times_power_of_two(-unit);
    let (times, rounding) = Potentials::new(hierarchy, imbalance).solve(zeros, feed, &resolved)?;
    Ok((times.into_iter().map(|time| time.convert::<Wide>().times_power_of_two(unit).into()).collect(), rounding))
}

fn chances<V: Value>(potentials: &Potentials, inside: &[bool], group: &[usize]) -> Attempt<(Vec<Real>, Rounding)> {
    let mut start = vec![V::zero(); inside.len()];
    group.iter().for_each(|&state| start[state] = V::one());
    let resolved = |chances: &[V]| chances.iter().zip(inside).all(|(&chance, inside)| !inside || is_resolved(chance));
    let (chances, rounding) = potentials.solve(start, Wide::ZERO, &resolved)?;
    Ok((chances.into_iter().map(V::into_real).collect(), rounding))
}
