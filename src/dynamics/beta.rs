//! The rationality, and the weights that it gives to payoffs.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, IntoExact, Precision, Scalar};
use crate::param::Range;

/// The fewest exponentials that pay for waking another thread: in doubles, and with more bits.
const PARALLEL_WEIGHTS: [usize; 2] = [2048, 16];

/// So many utilities are looked at, to see whether their values repeat.
const SAMPLE: usize = 256;

/// The rationality β ≥ 0, which multiplies the payoffs as given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Beta(Exact);

impl Beta {
    /// Refuses a negative value.
    pub fn new(value: impl IntoExact) -> Result<Self> {
        let value = value.into_exact().map_err(|error| error.at("β"))?;
        Range::NonNegative.require("β", &value)?;
        Ok(Self(value))
    }

    /// The value.
    pub fn value(&self) -> &Exact {
        &self.0
    }

    /// Refuses a β whose product with a `range` of payoffs is past its limit.
    pub(crate) fn require_range(&self, range: &Exact) -> Result<()> {
        let (product, limit) = (Precision::Double.real(&(&self.0 * range)), limits::BETA_TIMES_RANGE);
        if product.to_f64() > limit {
            return Err(Error::Limit(format!(
                "β times the range of the payoffs is {product:.9}; the limit is {limit:e}"
            )));
        }
        Ok(())
    }

    /// e^{β(U − max U)} for each of `utilities`.
    pub(crate) fn weights<S: Scalar>(&self, utilities: &[Exact], bits: usize) -> Vec<S> {
        let fewest = PARALLEL_WEIGHTS[usize::from(bits > Precision::Double.bits())];
        let each = || utilities.par_iter().with_min_len(fewest);
        let sample: HashSet<&Exact> = utilities.iter().step_by((utilities.len() / SAMPLE) | 1).take(SAMPLE).collect();
        let weight = |utility: &Exact, top: &Exact| S::exp_of_product(&self.0, &(utility - top), bits);
        let Some(top) = each().max() else { return Vec::new() };
        if 8 * sample.len() > 7 * SAMPLE.min(utilities.len()) {
            return each().map(|utility| weight(utility, top)).collect();
        }
        let recall = each().map_init(HashMap::new, |known, utility| {
            known.entry(utility).or_insert_with(|| weight(utility, top)).clone()
        });
        recall.collect()
    }
}
