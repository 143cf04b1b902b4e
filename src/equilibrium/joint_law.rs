//! An exact distribution over profiles.

use dashu_int::IBig;

use super::vectors::over_common_denominator;
use crate::error::{Error, Result};
use crate::game::Shape;
use crate::number::Exact;

/// An exact distribution over the profiles of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JointLaw {
    pub(super) weights: Vec<IBig>,
    pub(super) total: IBig,
}

impl JointLaw {
    /// The law in proportion to `weights`, one for each profile of `shape`.
    pub(crate) fn new(shape: &Shape, weights: &[Exact]) -> Result<Self> {
        if weights.len() != shape.profiles() {
            let (entries, profiles) = (weights.len(), shape.profiles());
            return Err(Error::Input(format!("the law has {entries} entries, but the game has {profiles} profiles")));
        }
        whole_weights(weights).map(Self::from_integers)
    }

    /// The law of players who draw independently from their `strategies`.
    pub(crate) fn product(strategies: &[Vec<Exact>]) -> Result<Self> {
        let mut weights = vec![IBig::ONE];
        for strategy in strategies {
            let factors = whole_weights(strategy)?;
            weights = weights.iter().flat_map(|weight| factors.iter().map(move |factor| weight * factor)).collect();
        }
        Ok(Self::from_integers(weights))
    }

    /// The law with all mass on `profile`.
    pub(crate) fn point(shape: &Shape, profile: usize) -> Self {
        Self::from_integers((0..shape.profiles()).map(|other| u8::from(other == profile).into()).collect())
    }

    /// The law in proportion to the positive entries of `masses`, of which there must be one.
    pub(crate) fn from_doubles(shape: &Shape, masses: &[f64]) -> Result<Self> {
        let exact: Vec<Exact> = masses.iter().map(|mass| Exact::try_from(mass.max(0.0)).unwrap_or_default()).collect();
        Self::new(shape, &exact)
    }

    pub(super) fn from_integers(weights: Vec<IBig>) -> Self {
        Self { total: weights.iter().sum(), weights }
    }

    /// The probability of the set of `profiles`.
    pub fn mass(&self, profiles: impl IntoIterator<Item = usize>) -> Exact {
        let weight = profiles.into_iter().map(|profile| &self.weights[profile]).sum();
        Exact::from_parts_signed(weight, self.total.clone())
    }

    /// The profiles that have mass, ascending.
    pub fn support(&self) -> impl Iterator<Item = usize> {
        (0..self.weights.len()).filter(|&profile| !self.weights[profile].is_zero())
    }

    /// The likeliest of `profiles`; the first, if they tie.
    pub(crate) fn likeliest(&self, profiles: impl IntoIterator<Item = usize>) -> Option<usize> {
        profiles.into_iter().min_by_key(|&profile| std::cmp::Reverse(&self.weights[profile]))
    }

    /// The mean of `values`, one for each profile.
    pub fn mean(&self, values: &[Exact]) -> Exact {
        self.support().fold(Exact::ZERO, |sum, profile| sum + &values[profile] * &self.weights[profile]) / &self.total
    }

    /// Each player's law of actions.
    pub(crate) fn marginals(&self, shape: &Shape) -> Vec<Vec<Exact>> {
        let chance = |player, action| self.mass(shape.lines(player).map(|line| line.profile(action)));
        let counts = shape.counts().iter().enumerate();
        counts.map(|(player, &count)| (0..count).map(|action| chance(player, action)).collect()).collect()
    }

    /// ½‖this − other‖₁.
    pub(crate) fn total_variation(&self, other: &Self) -> Exact {
        let differences = self.weights.iter().zip(&other.weights).map(|(a, b)| a * &other.total - b * &self.total);
        let excess = differences.filter(|difference| *difference > IBig::ZERO).sum();
        Exact::from_parts_signed(excess, &self.total * &other.total)
    }
}

/// Integers in proportion to `weights`, which must make a law.
fn whole_weights(weights: &[Exact]) -> Result<Vec<IBig>> {
    if let Some(place) = weights.iter().position(|weight| *weight < Exact::ZERO) {
        return Err(Error::Input(format!("entry {} of the law is negative", place + 1)));
    }
    if weights.iter().all(Exact::is_zero) {
        return Err(Error::Input("every entry of the law is 0".into()));
    }
    Ok(over_common_denominator(weights)?.0)
}
