//! The vocabulary in which claims are written.

pub(super) use crate::claims::claim::{Claim, Status};
pub(super) use crate::claims::hypothesis::Hypothesis::*;
pub(super) use crate::claims::inequality::{Inequality, Side};
pub(super) use crate::claims::regret::converges_by;
pub(super) use crate::claims::symbols::{formula, value};
pub(super) use crate::dynamics::rules::{BINARY, FIXED_SHARE, LOG_LINEAR, METROPOLIS, MODIFIED, NOISY};
pub(super) use crate::error::{Error, Result};
pub(super) use crate::number::{Interval, Real, Scalar};
pub(super) use crate::quantity::{Meter, Threshold};

/// The `comparison` of a `quantity` with its bound, in the paper's symbols.
pub(super) fn compare(meter: &Meter<'_>, quantity: &'static str, comparison: &'static str) -> Result<Inequality> {
    Ok(Inequality::of(meter, &formula(comparison))?.named(quantity))
}
