//! The first time at which something measured on μ^t is down to a threshold.

mod convergence;
mod low_rank;
mod mixing;
mod search;

use dashu_base::BitTest;

use super::Chain;
use crate::error::{Error, Result};
use crate::number::{Exact, Precision, Real};

/// A time to some digits needs its curve to this many more.
const EXTRA_DIGITS: usize = 20;

enum Outcome<T = Real> {
    At(T),
    Never,
    /// Rounding would decide.
    Unclear,
}

/// What a search is asked for.
struct Demand<'a> {
    level: &'a Exact,
    /// The precision of the time, which may be less than that of the search.
    precision: Precision,
    /// Whether there are so many digits that a curve within rounding of the level is on it.
    is_decisive: bool,
}

impl Chain {
    /// Runs `search` for the `level`, with ever more digits while rounding would decide it.
    fn decide(&self, level: &Exact, never: &str, search: impl Fn(&Self, &Demand) -> Result<Outcome>) -> Result<Real> {
        let precision = self.options().precision;
        let decisive_bits = |chain: &Self| {
            chain.detail_bits_of_law().map(|bits| bits + level.denominator().bit_len() + precision.bits() + 100)
        };
        let attempt = |chain: &Self| {
            let bits = chain.problem().bits();
            let is_decisive = bits > Precision::Double.bits() && bits >= decisive_bits(chain)?;
            Ok(match search(chain, &Demand { level, precision, is_decisive })? {
                // Only a curve that tends to the level from above is still unclear.
                Outcome::Unclear if is_decisive => Outcome::Never,
                outcome => outcome,
            })
        };
        let mut chain = match precision {
            Precision::Double => self.clone(),
            Precision::Digits(digits) => self.with_digits(digits + EXTRA_DIGITS),
        };
        let mut outcome = attempt(&chain)?;
        loop {
            let mut again = || {
                chain = self.with_digits(chain.more_digits(decisive_bits(&chain)?)?);
                attempt(&chain)
            };
            outcome = match outcome {
                Outcome::At(time) => return Ok(self.answer(time)),
                Outcome::Never => return Err(Error::Undefined(never.into())),
                Outcome::Unclear => {
                    again().map_err(|error: Error| error.at("the curve lingers within rounding of its threshold"))?
                }
            };
        }
    }
}
