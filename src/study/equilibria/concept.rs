//! The names of the solution concepts.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A solution concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Concept {
    /// Pure Nash equilibrium.
    Pure,
    /// Strong Nash equilibrium.
    Strong,
    /// Mixed Nash equilibrium.
    Mixed,
    /// Correlated equilibrium.
    Correlated,
    /// Coarse correlated equilibrium.
    CoarseCorrelated,
}

impl Concept {
    const ALL: [Self; 5] = [Self::Pure, Self::Strong, Self::Mixed, Self::Correlated, Self::CoarseCorrelated];

    /// Those in `only`, in their usual order; all if it is empty.
    pub(super) fn chosen(only: &[Self]) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|concept| only.is_empty() || only.contains(concept))
    }

    /// The name in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Pure => "pure",
            Self::Strong => "strong",
            Self::Mixed => "mixed",
            Self::Correlated => "correlated",
            Self::CoarseCorrelated => "coarse correlated",
        }
    }
}

/// The name of its field.
impl fmt::Display for Concept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words().replace(' ', "_"))
    }
}

impl FromStr for Concept {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let words = name.trim().to_lowercase().replace(['_', '-'], " ");
        let named =
            |concept: &Self| concept.words() == words || (*concept == Self::CoarseCorrelated && words == "coarse");
        Self::ALL.into_iter().find(named).ok_or_else(|| {
            let known = Self::ALL.map(|concept| concept.to_string()).join(", ");
            Error::Input(format!("there is no concept `{name}`\nhelp: the concepts are {known}"))
        })
    }
}
