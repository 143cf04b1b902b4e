//! What a claim is: a statement, the rules it concerns, its hypotheses and its test.

use serde::Serialize;

use super::inequality::Inequality;
use super::{Case, Hypothesis, Threshold};
use crate::dynamics::{RuleSpec, rules};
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
    /// Those of every rule that plays a game in steps.
    AnyRule,
    /// Those of these rules.
    Rules(&'static [&'static RuleSpec]),
}

impl Scope {
    pub const LOG_LINEAR: Self = Scope::Rules(&[rules::LOG_LINEAR]);
    pub const BINARY: Self = Scope::Rules(&[rules::BINARY]);
    pub const GIBBS: Self = Scope::Rules(&[rules::LOG_LINEAR, rules::BINARY]);
    pub const FIXED_SHARE: Self = Scope::Rules(&[rules::FIXED_SHARE]);
    pub const NOISY: Self = Scope::Rules(&[rules::NOISY]);
    pub const MODIFIED: Self = Scope::Rules(&[rules::MODIFIED]);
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
    pub fn concerns(&self, rule: &'static RuleSpec) -> bool {
        match self.scope {
            Scope::AnyChain => !rule.is_continuous(),
            Scope::AnyRule => !rule.is_continuous() && !rule.is_matrix(),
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
            Scope::AnyRule => "rules that play a game in steps".into(),
            Scope::Rules(rules) => rules.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}
