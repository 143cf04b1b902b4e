//! The p-value of a statistic, from its rank among simulated ones (Besag and Clifford's sequential test).

use crate::error::{Error, Result};

/// Sampling stops at so many samples that are as extreme as the data. The p-value is then known to about a fifth.
pub(super) const EXTREME_SAMPLES: usize = 20;
/// The share of the significance level that goes to evidence so strong that nothing need be simulated.
pub(super) const OUTRIGHT_SHARE: f64 = 0.01;
const LEAST_SIGNIFICANCE: f64 = 1e-5;

pub(super) fn require_significance(significance: f64) -> Result<()> {
    if (LEAST_SIGNIFICANCE..1.0).contains(&significance) {
        return Ok(());
    }
    Err(Error::Input(format!("the significance must be at least {LEAST_SIGNIFICANCE:e} and below 1")))
}

/// The p-value from at most so many `samples`, each of which says whether it is as extreme as the data.
pub(super) fn p_value(samples: usize, are_extreme: impl Iterator<Item = Result<bool>>) -> Result<f64> {
    let mut extreme = 0;
    for (sample, is_extreme) in (1..=samples).zip(are_extreme) {
        extreme += usize::from(is_extreme?);
        if extreme == EXTREME_SAMPLES {
            return Ok(extreme as f64 / sample as f64);
        }
    }
    Ok((extreme + 1) as f64 / (samples + 1) as f64)
}
