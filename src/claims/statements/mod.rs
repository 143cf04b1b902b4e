//! The claims, one file for each theorem. A new one is a file with a `CLAIMS` list and a line in [`FILES`].

mod corollary_10;
mod corollary_11;
mod corollary_15;
mod entropy_decay;
mod eq_16;
mod gibbs;
mod lemma_2;
mod lemma_4;
mod lemma_5;
mod lemma_8;
mod mixing;
mod printed_matrices;
mod rho_gap;
mod theorem_3;
mod theorem_9;

/// The vocabulary in which claims are written.
mod prelude {
    pub(super) use crate::chain::Bracket;
    pub(super) use crate::chain::Reversal::{self, Additive, Multiplicative};
    pub(super) use crate::claims::Hypothesis::{self, *};
    pub(super) use crate::claims::claim::Scope;
    pub(super) use crate::claims::formula::*;
    pub(super) use crate::claims::inequality::{Inequality, Outcome};
    pub(super) use crate::claims::moves::edges;
    pub(super) use crate::claims::play::Symbols;
    pub(super) use crate::claims::regret::{converges_by, regret_from, squared_tv_bound};
    pub(super) use crate::claims::{Case, Claim, Status, Threshold};
    pub(super) use crate::dynamics::rules;
    pub(super) use crate::error::{Error, Result};
    pub(super) use crate::number::{Real, Scalar};
}

use prelude::{Claim, Error, Result};

const FILES: &[&[Claim]] = &[
    gibbs::CLAIMS,
    lemma_2::CLAIMS,
    entropy_decay::CLAIMS,
    rho_gap::CLAIMS,
    lemma_4::CLAIMS,
    lemma_5::CLAIMS,
    eq_16::CLAIMS,
    theorem_3::CLAIMS,
    lemma_8::CLAIMS,
    theorem_9::CLAIMS,
    corollary_10::CLAIMS,
    corollary_11::CLAIMS,
    corollary_15::CLAIMS,
    mixing::CLAIMS,
    printed_matrices::CLAIMS,
];

impl Claim {
    /// Every claim, each repaired form after its original.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FILES.iter().flat_map(|claims| claims.iter())
    }

    /// The claim with this id. Case, spaces and underscores do not matter, and `Corollary 10` is `cor-10`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let key = |name: &str| {
            let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
            letters.to_lowercase().replace("corollary", "cor").replace("equation", "eq")
        };
        let wanted = key(name);
        Self::all().find(|claim| key(claim.id) == wanted).ok_or_else(|| {
            Error::Input(format!("no claim is named `{name}`\nhelp: `logitchain claims` prints the claims"))
        })
    }
}
