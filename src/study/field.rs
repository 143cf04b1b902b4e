//! What `analyze` can report.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::idle::Uses;
use crate::error::{Error, Result};
use crate::number::{Interval, Real};
use crate::param::by_name;
use crate::quantity::{self, Quantity};

/// A part of one rule's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// A quantity that takes no argument.
    Quantity(&'static Quantity),
    /// The verdicts of the main theorems.
    Claims,
}

/// What a [`Quantity`] comes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// One number.
    Number(Real),
    /// Two numbers between which it lies.
    Bracket(Interval),
    /// True or false.
    Truth(bool),
}

impl Field {
    /// Every field, in the order in which they are reported.
    pub fn all() -> Vec<Self> {
        Quantity::fields().map(Self::Quantity).chain([Self::Claims]).collect()
    }

    /// The fields in `only`, each once and in their order, or else the usual ones.
    pub fn chosen(only: &[Self]) -> Vec<Self> {
        match only {
            [] => quantity::usual().iter().copied().map(Self::Quantity).chain([Self::Claims]).collect(),
            _ => only.iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect(),
        }
    }

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quantity(quantity) => quantity.name,
            Self::Claims => "claims",
        }
    }

    /// The quantities among the [chosen](Self::chosen) fields, but for β, which every record has.
    pub(super) fn quantities(only: &[Self]) -> impl Iterator<Item = &'static Quantity> {
        Self::chosen(only).into_iter().filter_map(|field| match field {
            Self::Quantity(quantity) if *quantity != quantity::BETA => Some(quantity),
            _ => None,
        })
    }

    /// What the chosen fields read of the settings.
    pub(super) fn uses(only: &[Self]) -> Uses {
        let reads = |key| Self::quantities(only).any(|quantity| quantity.reads.contains(&key));
        let epsilon = reads("epsilon") || Self::chosen(only).contains(&Self::Claims);
        Uses { start: reads("start"), targets: reads("target"), epsilon, seed: false }
    }
}

impl From<&'static Quantity> for Field {
    fn from(quantity: &'static Quantity) -> Self {
        Self::Quantity(quantity)
    }
}

impl Ord for Field {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |field: &Self| if let Self::Quantity(quantity) = field { quantity.place() } else { usize::MAX };
        (place(self), self.name()).cmp(&(place(other), other.name()))
    }
}

impl PartialOrd for Field {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("field", &Self::all(), Self::name, if text == "rule" { "beta" } else { text })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}
