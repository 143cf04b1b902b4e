//! A value on each state that the chain should make large.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::number::{Exact, Precision, Real, Scalar};

use super::law::Law;
use super::start::Start;

/// A value on each state, such as the potential Φ. Regret is measured from its maximum.
#[derive(Clone, Debug)]
pub struct Objective {
    values: Arc<[Exact]>,
    max: Exact,
    range: Exact,
}

impl Objective {
    /// The objective with these `values`, one for each state.
    pub fn new(values: Arc<[Exact]>) -> Self {
        let max = values.iter().max().cloned().unwrap_or_default();
        let range = values.iter().min().map(|min| &max - min).unwrap_or_default();
        Self { values, max, range }
    }

    /// The values, in the order of the states.
    pub fn values(&self) -> &Arc<[Exact]> {
        &self.values
    }

    /// The largest value.
    pub fn max(&self) -> &Exact {
        &self.max
    }

    /// The largest value less the smallest.
    pub fn range(&self) -> &Exact {
        &self.range
    }

    /// The states at which the value is largest.
    pub fn maximisers(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&state| self.values[state] == self.max).collect()
    }

    /// The maximum less the mean under `law`, without cancellation.
    pub fn regret(&self, law: &Law) -> Real {
        law.mean(&self.values.iter().map(|value| &self.max - value).collect::<Vec<_>>())
    }

    /// The exact regret under a `start` that fits the states.
    pub(crate) fn regret_at_start(&self, start: &Start) -> Exact {
        let total = |terms: &mut dyn Iterator<Item = Exact>| terms.fold(Exact::ZERO, |total, term| total + term);
        &self.max
            - match start {
                Start::State(state) => self.values[*state].clone(),
                Start::Uniform => total(&mut self.values.iter().cloned()) / Exact::from(self.values.len()),
                Start::Weights(weights) => {
                    total(&mut weights.iter().zip(&*self.values).map(|(weight, value)| weight * value))
                        / total(&mut weights.iter().cloned())
                }
            }
    }

    /// The mean under `law`, with enough digits to resolve the range however far it lies from 0.
    pub fn mean(&self, law: &Law) -> Real {
        let precision = law[0].precision();
        if self.resolving(precision) == precision {
            return law.mean(&self.values);
        }
        self.mean_at(self.regret(law), precision)
    }

    /// The maximum less `regret`, with those digits.
    pub(crate) fn mean_at(&self, regret: Real, precision: Precision) -> Real {
        let precision = self.resolving(precision);
        precision.round(precision.real(&self.max) - regret)
    }

    /// `precision`, or more where a double near the maximum is too coarse for 1e-11 of the range.
    fn resolving(&self, precision: Precision) -> Precision {
        let decade = |value: &Exact| Precision::Double.real(value).abs().log10().floor();
        match decade(&self.max) - decade(&self.range) {
            offset @ 4.0..=1000.0 if precision == Precision::Double => Precision::Digits(12 + offset as usize),
            _ => precision,
        }
    }

    pub(crate) fn require_states(&self, states: usize) -> Result<()> {
        if self.values.len() == states {
            return Ok(());
        }
        Err(Error::Input(format!("the objective has {} values, but the chain has {states} states", self.values.len())))
    }

    /// What a regret is measured in: the range, or 1 if the values are constant.
    pub(crate) fn unit(&self) -> Exact {
        if self.range.is_zero() { Exact::ONE } else { self.range.clone() }
    }

    /// Each state's regret in [`Self::unit`]s, so within [0, 1].
    pub(crate) fn regrets<S: Scalar>(&self, bits: usize) -> Vec<S> {
        let unit = S::Ranged::from_exact(&self.unit(), bits);
        self.values.iter().map(|value| (S::Ranged::from_exact(&(&self.max - value), bits) / &unit).convert()).collect()
    }
}
