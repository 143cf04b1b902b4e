//! What a claim is: a statement, the rules it concerns, its hypotheses and its test.

use serde::Serialize;

use super::inequality::Inequality;
use super::{Case, Hypothesis, Threshold};
use crate::dynamics::RuleName;
use crate::error::Result;

/// Whose a claim is, and what is known of it. `docs/claims.md` has the proofs and counterexamples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The paper's, and true.
    True,
    /// The paper's, and false: some game violates it.
    False,
    /// The paper's if read to the letter, and then false. It is checked only when it is named.
    Misprint,
    /// Not the paper's: our repaired or sharper form, or a lower bound that we add. It is proved.
    Ours,
}

/// The chains that a claim concerns.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    /// Every chain in discrete time, a bare matrix included.
    AnyChain,
    /// Those of these rules.
    Rules(&'static [RuleName]),
}

impl Scope {
    pub const LOG_LINEAR: Self = Self::Rules(&[RuleName::LogLinear]);
    pub const BINARY: Self = Self::Rules(&[RuleName::Binary]);
    pub const GIBBS: Self = Self::Rules(&[RuleName::LogLinear, RuleName::Binary]);
    pub const FIXED_SHARE: Self = Self::Rules(&[RuleName::FixedShare]);
    pub const NOISY: Self = Self::Rules(&[RuleName::Noisy]);
    pub const MODIFIED: Self = Self::Rules(&[RuleName::Modified]);
    pub const ANY_RULE: Self = Self::Rules(&[
        RuleName::LogLinear,
        RuleName::Binary,
        RuleName::FixedShare,
        RuleName::Noisy,
        RuleName::Metropolis,
    ]);
}

/// A statement that can be checked on one chain.
#[derive(Debug, Serialize)]
pub struct Claim {
    /// Its name on the command line, such as `lemma-4`.
    pub id: &'static str,
    /// Whose it is, and whether it is true.
    pub status: Status,
    /// The statement as it is checked, in the symbols of `docs/claims.md`.
    pub statement: &'static str,
    #[serde(skip)]
    pub(super) scope: Scope,
    #[serde(skip)]
    pub(super) hypotheses: &'static [Hypothesis],
    #[serde(skip)]
    pub(super) test: fn(&Case) -> Result<Inequality>,
}

impl Claim {
    /// Whether it speaks of `rule`.
    pub fn concerns(&self, rule: RuleName) -> bool {
        match self.scope {
            Scope::AnyChain => rule != RuleName::Modified,
            Scope::Rules(rules) => rules.contains(&rule),
        }
    }

    /// What it assumes.
    pub fn hypotheses(&self) -> &'static [Hypothesis] {
        self.hypotheses
    }

    /// The least β that it assumes, if it has one.
    pub fn threshold(&self) -> Option<Threshold> {
        self.hypotheses.iter().find_map(|hypothesis| match hypothesis {
            Hypothesis::Beta(threshold) => Some(*threshold),
            _ => None,
        })
    }

    /// The rules that it speaks of, in words.
    pub(super) fn rules_in_words(&self) -> String {
        match self.scope {
            Scope::AnyChain => "chains in discrete time".into(),
            Scope::Rules(rules) => rules.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}
