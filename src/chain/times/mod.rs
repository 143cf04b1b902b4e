//! The first time at which something measured on μ^t is down to a threshold.

mod convergence;
mod low_rank;
mod mixing;
mod search;

use super::Chain;
use crate::error::{Error, Result};
use crate::number::{Precision, Real};

/// With this many digits a curve that is within rounding of its threshold is taken to meet it.
const TIE_DIGITS: usize = 60;

enum Outcome<T = Real> {
    At(T),
    Never,
    /// Rounding would decide.
    Unclear,
}

impl Chain {
    /// Runs `search`, again with more digits if rounding would decide it.
    fn decide(&self, never: &str, search: impl Fn(&Self) -> Result<Outcome>) -> Result<Real> {
        let outcome = match self.options().precision {
            Precision::Digits(digits) => search(&self.with_digits(TIE_DIGITS.max(digits + 20)))?,
            Precision::Double => match search(self)? {
                Outcome::Unclear => {
                    log::info!("the curve is within rounding of its threshold; going to {TIE_DIGITS} digits");
                    search(&self.with_digits(TIE_DIGITS))
                        .map_err(|error| error.at("the curve lingers within rounding of its threshold"))?
                }
                clear => clear,
            },
        };
        match outcome {
            Outcome::At(time) => Ok(self.answer(time)),
            Outcome::Never | Outcome::Unclear => Err(Error::Undefined(never.into())),
        }
    }
}
