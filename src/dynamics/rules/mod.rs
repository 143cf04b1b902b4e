//! The built-in rules, one in each file. Whatever is in [`ALL`] is on the command line, in sweeps and in
//! Python, with its options.

mod binary;
mod custom;
mod evolutionary;
mod fixed_share;
mod log_linear;
mod matrix;
mod metropolis;
mod modified;
mod noisy;
mod response;

use std::str::FromStr;

pub use binary::{BINARY, Binary};
pub use custom::{ACCEPT, CHOOSE, CUSTOM};
pub use evolutionary::{ALPHA_RANK, FERMI, MORAN, NO_LOCAL_SELECTION, POPULATION, SELECTION};
pub use fixed_share::{FIXED_SHARE, FixedShare, XI};
pub use log_linear::{LOG_LINEAR, LogLinear};
pub use matrix::MATRIX;
pub use metropolis::{METROPOLIS, Metropolis};
pub use modified::{ALPHA, MODIFIED};
pub use noisy::{NOISE, NOISE_BOUND, NOISY, Noisy};
pub use response::{BEST_RESPONSE, BETTER_RESPONSE, BestResponse, BetterResponse, INERTIA, MUTATION};

use super::schedule::SCHEDULING;
pub use super::schedule::{BETA_FACTORS, PLAYER_WEIGHTS, SCHEDULE, UPDATE_PROBABILITY};
use super::spec::RuleSpec;
pub use super::trial::TRIAL;
use crate::error::{Error, Result};
use crate::param::{Param, Values, by_name, distinct};

/// Every built-in rule.
pub static ALL: &[&RuleSpec] = &[
    LOG_LINEAR,
    BINARY,
    FIXED_SHARE,
    NOISY,
    MODIFIED,
    METROPOLIS,
    BEST_RESPONSE,
    BETTER_RESPONSE,
    FERMI,
    MORAN,
    ALPHA_RANK,
    CUSTOM,
];

/// The rules that the paper analyses on any potential game.
pub static MAIN: [&RuleSpec; 4] = [LOG_LINEAR, BINARY, FIXED_SHARE, NOISY];

/// The rules that a hunt tries for a claim that names none.
pub(crate) static HUNTED: [&RuleSpec; 6] = [LOG_LINEAR, BINARY, FIXED_SHARE, NOISY, MODIFIED, METROPOLIS];

/// The rules that were `asked` for; or if none was, `custom` where the `given` options define it.
pub(crate) fn asked(asked: &[&'static RuleSpec], given: &Values) -> Vec<&'static RuleSpec> {
    let is_defined = asked.is_empty() && [&CHOOSE, &ACCEPT].iter().any(|param| given.given(param).is_some());
    if is_defined { vec![CUSTOM] } else { distinct(asked.iter().copied()) }
}

/// The options of the built-in rules, of the schedules and then of `others`, each once. Where one of the `others`
/// declares a key for itself, its declaration is taken.
pub(crate) fn params(others: &[&'static RuleSpec]) -> Vec<&'static Param> {
    let of = |rules: &[&'static RuleSpec]| rules.iter().flat_map(|rule| rule.params).copied().collect::<Vec<_>>();
    let theirs = of(others);
    let all = distinct(of(ALL).into_iter().chain(SCHEDULING).chain(theirs.iter().copied()));
    all.into_iter().map(|param| theirs.iter().copied().find(|own| *own == param).unwrap_or(param)).collect()
}

/// A built-in rule, or `matrix`, by its name.
impl FromStr for &'static RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("rule", &[ALL, &[MATRIX]].concat(), RuleSpec::name, text)
    }
}
