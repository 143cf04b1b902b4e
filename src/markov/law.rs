//! Probability laws over the states of a chain.

use std::sync::Arc;

use ndarray::Array2;

use crate::linalg::add_multiple;
use crate::number::{Exact, Real, Scalar, sum};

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

/// ½‖`law` − `limit`‖₁.
pub fn total_variation<S: Scalar>(law: &[S], limit: &[S]) -> S {
    sum(law.iter().zip(limit).map(|(mass, limit)| (mass.clone() - limit).abs())).times_power_of_two(-1)
}

/// The same for each law of a block.
pub fn total_variations<S: Scalar>(laws: &Array2<S>, limit: &[S]) -> Vec<S> {
    let mut totals = vec![S::zero(); laws.ncols()];
    for (laws, limit) in laws.axis_chunks_iter(ndarray::Axis(0), 256).zip(limit.chunks(256)) {
        let mut parts = vec![S::zero(); totals.len()];
        for (masses, limit) in laws.rows().into_iter().zip(limit) {
            parts.iter_mut().zip(masses).for_each(|(part, mass)| *part += (mass.clone() - limit).abs());
        }
        add_multiple(&mut totals, &S::from_f64(0.5), &parts);
    }
    totals
}
