//! The paper's claims, one file for each theorem. A new one is a file with `claims` and a line in [`FILES`].

mod corollary_15;
mod entropy_decay;
mod gibbs;
mod lemma_2;
mod lemma_4;
mod lemma_8;
mod log_sobolev;
mod mixing;
mod perturbed_rules;
mod prelude;
mod printed_matrices;
mod theorem_3;
mod theorem_9;

use std::sync::LazyLock;

pub(crate) use theorem_3::theorem_time;

use super::claim::Claim;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};

const FILES: &[fn() -> Vec<Claim>] = &[
    gibbs::claims,
    lemma_2::claims,
    entropy_decay::claims,
    log_sobolev::against_the_gap,
    lemma_4::claims,
    log_sobolev::lower_bounds,
    theorem_3::claims,
    lemma_8::claims,
    theorem_9::claims,
    perturbed_rules::claims,
    corollary_15::claims,
    mixing::claims,
    printed_matrices::claims,
];

/// The theorems and lemmas, with the repairs of those that are false or assume more than Eq 6.
const THEOREMS: [&str; 16] = [
    "lemma-2",
    "lemma-4",
    "lemma-4-corrected",
    "lemma-5",
    "lemma-8",
    "lemma-13",
    "theorem-3",
    "theorem-3-corrected",
    "theorem-7",
    "theorem-7-corrected",
    "theorem-9",
    "theorem-9-corrected",
    "cor-10",
    "cor-11",
    "cor-15",
    "cor-15-corrected",
];

impl Claim {
    /// Every built-in claim, each repaired form after its original.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        static ALL: LazyLock<Vec<Claim>> = LazyLock::new(|| FILES.iter().flat_map(|claims| claims()).collect());
        ALL.iter()
    }

    /// The claim with this id. Case, spaces and underscores do not matter, and `Corollary 10` is `cor-10`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let key = |name: &str| {
            let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
            letters.to_lowercase().replace("corollary", "cor").replace("equation", "eq")
        };
        let wanted = key(name);
        Self::all().find(|claim| key(&claim.id) == wanted).ok_or_else(|| {
            Error::Input(format!("no claim is named `{name}`\nhelp: `logitchain claims` prints the claims"))
        })
    }

    /// Whether it is among the theorems that `analyze` checks for `rule`.
    pub(crate) fn is_theorem_of(&self, rule: &'static RuleSpec) -> bool {
        let is_alone = rule == rules::LOG_LINEAR || rule.is_matrix();
        THEOREMS.contains(&&*self.id) && !(is_alone && self.id == "lemma-8") && self.concerns(rule)
    }
}
