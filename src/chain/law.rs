//! Probability laws over the states of a chain.

use std::sync::Arc;

use crate::number::{Exact, Real, sum};

/// A probability for each state, however small. Clones share their entries.
#[derive(Clone, Debug, PartialEq)]
pub struct Law(Arc<[Real]>);

impl Law {
    /// The mean of `values`, one for each state.
    pub fn mean(&self, values: &[Exact]) -> Real {
        let precision = self[0].precision();
        sum(self.iter().zip(values).map(|(mass, value)| mass * precision.real(value)))
    }

    /// The smallest probability, μ_min.
    pub fn min(&self) -> Real {
        self.iter().fold(&self[0], |least, mass| if mass < least { mass } else { least }).clone()
    }
}

impl std::ops::Deref for Law {
    type Target = [Real];

    fn deref(&self) -> &[Real] {
        &self.0
    }
}

impl FromIterator<Real> for Law {
    fn from_iter<I: IntoIterator<Item = Real>>(masses: I) -> Self {
        Self(masses.into_iter().collect())
    }
}

impl serde::Serialize for Law {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter())
    }
}
