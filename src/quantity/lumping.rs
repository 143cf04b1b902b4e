//! Carrying laws, starts and targets between profiles and count vectors.

use super::states::States;
use crate::chain::{Law, Start};
use crate::error::{Error, Result};
use crate::game::{Counts, Shape};
use crate::number::{Exact, Precision, Real, Scalar};

/// Which count vector each profile has. The profiles of one count vector are its orbit.
pub(super) struct Orbits {
    of_profile: Vec<usize>,
    sizes: Vec<usize>,
}

/// The uniform law on profiles, as a start on count vectors.
pub(super) fn uniform_start(counts: &Counts) -> Start {
    Start::Weights(counts.multiplicities().into_iter().map(Exact::from).collect())
}

/// The start that gives `profiles` their weights, on profiles or on count vectors.
pub(super) fn start_on(states: &States, profiles: &[(Vec<usize>, Exact)]) -> Result<Start> {
    let (names, mut weights) = (states.action_names().unwrap_or_default(), vec![Exact::ZERO; states.count()]);
    for (actions, weight) in profiles {
        let fits = actions.len() == names.len() && actions.iter().zip(&names).all(|(&a, names)| a < names.len());
        let state = match states {
            _ if *weight < Exact::ZERO => return Err(Error::Input(format!("the weight of {actions:?} is negative"))),
            States::Profiles(game) if fits => game.shape().profile(actions),
            States::Counts(game) if fits => game.counts().state_of_actions(actions.iter().copied()),
            _ => return Err(Error::Input(format!("there is no profile {actions:?}"))),
        };
        weights[state] += weight;
    }
    Ok(Start::Weights(weights.into()))
}

/// Whether weighted `profiles` fill each of their orbits evenly.
pub(super) fn fill_orbits(counts: &Counts, profiles: &[(Vec<usize>, Exact)]) -> bool {
    let mut orbits = std::collections::BTreeMap::<usize, Vec<&Exact>>::new();
    for (actions, weight) in profiles.iter().filter(|(_, weight)| !weight.is_zero()) {
        orbits.entry(counts.state_of_actions(actions.iter().copied())).or_default().push(weight);
    }
    let sizes = counts.multiplicities();
    orbits.iter().all(|(&orbit, all)| sizes[orbit] == all.len().into() && all.iter().all(|weight| *weight == all[0]))
}

impl Orbits {
    pub fn new(counts: &Counts, shape: &Shape) -> Self {
        let (of_profile, mut sizes): (Vec<usize>, _) =
            (counts.states_of_profiles(shape).collect(), vec![0; counts.states()]);
        of_profile.iter().for_each(|&orbit| sizes[orbit] += 1);
        Self { of_profile, sizes }
    }

    /// The law of the count vector, under a `law` on profiles.
    pub fn gather_law(&self, law: &Law, precision: Precision) -> Law {
        self.gather(law, Real::zero()).into_iter().map(|mass| precision.round(mass)).collect()
    }

    /// The law on profiles that is even within each orbit.
    pub fn spread_law(&self, law: &Law, precision: Precision) -> Law {
        self.spread(law, |mass, size| mass / precision.count(size)).collect()
    }

    pub fn gather_start(&self, start: &Start) -> Start {
        match start {
            Start::Uniform => Start::Weights(self.sizes.iter().map(|&size| size.into()).collect()),
            Start::State(profile) => Start::State(self.of_profile[*profile]),
            Start::Weights(weights) => Start::Weights(self.gather(weights, Exact::ZERO).into()),
        }
    }

    pub fn spread_start(&self, start: &Start) -> Start {
        match start {
            Start::Uniform => Start::Uniform,
            Start::State(state) => {
                Start::Weights(self.of_profile.iter().map(|orbit| u8::from(orbit == state).into()).collect())
            }
            Start::Weights(weights) => {
                Start::Weights(self.spread(weights, |mass, size| mass / Exact::from(size)).collect())
            }
        }
    }

    /// Whether a `start` on profiles is even within each orbit.
    pub fn is_even(&self, start: &Start) -> bool {
        match start {
            Start::Uniform => true,
            Start::State(profile) => self.sizes[self.of_profile[*profile]] == 1,
            Start::Weights(_) => self.spread_start(&self.gather_start(start)) == *start,
        }
    }

    /// The orbits that hold any of `profiles`, ascending.
    pub fn gather_set(&self, profiles: &[usize]) -> Vec<usize> {
        let orbits: std::collections::BTreeSet<usize> =
            profiles.iter().map(|&profile| self.of_profile[profile]).collect();
        orbits.into_iter().collect()
    }

    /// The profiles of these `orbits`, which are ascending.
    pub fn spread_set(&self, orbits: &[usize]) -> Vec<usize> {
        (0..self.of_profile.len()).filter(|&profile| orbits.binary_search(&self.of_profile[profile]).is_ok()).collect()
    }

    fn gather<T: Clone + for<'a> std::ops::AddAssign<&'a T>>(&self, masses: &[T], zero: T) -> Vec<T> {
        let mut totals = vec![zero; self.sizes.len()];
        self.of_profile.iter().zip(masses).for_each(|(&orbit, mass)| totals[orbit] += mass);
        totals
    }

    fn spread<T: Clone>(&self, masses: &[T], share: impl Fn(&T, usize) -> T) -> impl Iterator<Item = T> {
        let shares: Vec<T> = masses.iter().zip(&self.sizes).map(|(mass, &size)| share(mass, size)).collect();
        self.of_profile.iter().map(move |&orbit| shares[orbit].clone())
    }
}
