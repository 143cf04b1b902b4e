//! The built-in rules, one in each file. Whatever is in [`ALL`] is on the command line, in sweeps and in
//! Python, with its options.

mod binary;
mod fixed_share;
mod log_linear;
mod matrix;
mod metropolis;
mod modified;
mod noisy;

use std::str::FromStr;

pub use binary::{BINARY, Binary};
pub use fixed_share::{FIXED_SHARE, FixedShare, XI};
pub use log_linear::{LOG_LINEAR, LogLinear};
pub use matrix::MATRIX;
pub use metropolis::{METROPOLIS, Metropolis};
pub use modified::{ALPHA, MODIFIED};
pub use noisy::{NOISE, NOISE_BOUND, NOISY, Noisy};

use super::spec::RuleSpec;
use crate::error::{Error, Result};
use crate::param::{Param, by_name, distinct};

/// Every built-in rule.
pub static ALL: &[&RuleSpec] = &[LOG_LINEAR, BINARY, FIXED_SHARE, NOISY, MODIFIED, METROPOLIS];

/// The rules that the paper analyses on any potential game.
pub static MAIN: [&RuleSpec; 4] = [LOG_LINEAR, BINARY, FIXED_SHARE, NOISY];

/// The options of the built-in rules and then of `others`, each once.
pub(crate) fn params(others: &[&'static RuleSpec]) -> Vec<&'static Param> {
    distinct(ALL.iter().chain(others).flat_map(|rule| rule.params).copied())
}

/// A built-in rule, or `matrix`, by its name.
impl FromStr for &'static RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("rule", &[ALL, &[MATRIX]].concat(), RuleSpec::name, text)
    }
}
