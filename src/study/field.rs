//! What `analyze` can report.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::idle::Uses;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::number::{Interval, Real};
use crate::param::by_name;
use crate::quantity::{self, Kind, Quantity};

/// A part of one rule's record.
#[derive(Clone, Debug)]
pub enum Field {
    /// A quantity that takes no argument.
    Quantity(&'static Quantity),
    /// The value of a user's formula.
    Named(Arc<NamedValue>),
    /// The verdicts of the main theorems.
    Claims,
    /// All that is reported when no field is picked.
    Usual,
}

/// A formula with a name, as [`Bounds::fields`](super::Bounds::fields) gives it.
#[derive(Debug)]
pub struct NamedValue {
    /// The name of its field.
    pub name: String,
    /// Its definition.
    pub formula: Formula,
    /// Its place among the definitions.
    pub(super) place: usize,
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
        Quantity::fields().map(Self::Quantity).chain([Self::Claims, Self::Usual]).collect()
    }

    /// The fields in `only`, each once and in their order, or else the usual ones.
    pub fn chosen(only: &[Self]) -> Vec<Self> {
        let expand = |field: &Self| match field {
            Self::Usual => quantity::usual().iter().copied().map(Self::Quantity).chain([Self::Claims]).collect(),
            field => vec![field.clone()],
        };
        let only = if only.is_empty() { &[Self::Usual] } else { only };
        only.iter().flat_map(expand).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The name on the command line and in results.
    pub fn name(&self) -> &str {
        match self {
            Self::Named(value) => &value.name,
            built_in => built_in.built_in_name(),
        }
    }

    /// Whether only two bounds on it may be known.
    pub(crate) fn may_be_bracket(&self) -> bool {
        quantity::ALL.iter().any(|quantity| quantity.kind == Kind::Bracket && self.measures(quantity.name))
    }

    /// The field called `text`: one of the named `values`, or a built-in one.
    pub(super) fn among(values: &[Self], text: &str) -> Result<Self> {
        let own = values.iter().find(|value| value.name() == text.trim());
        own.cloned().map_or_else(|| text.parse(), Ok).map_err(|unknown| {
            Error::Input(values.iter().fold(unknown.to_string(), |known, value| format!("{known}, {value}")))
        })
    }

    /// Refuses a value whose name a rule's record has for something else.
    pub(super) fn require_own_name(&self) -> Result<()> {
        let Self::Named(value) = self else { return Ok(()) };
        let is_end = |quantity: &&Quantity| match value.name.strip_prefix(quantity.name) {
            Some("_lower" | "_upper") => quantity.kind == Kind::Bracket,
            rest => rest == Some("_bounds"),
        };
        if ["rule", "claims", "accuracy", "lumped", "usual"].contains(&&*value.name) || quantity::ALL.iter().any(is_end)
        {
            return Err(Error::Input(format!("results have a field `{self}` already\nhelp: choose another name")));
        }
        Ok(())
    }

    /// The [chosen](Self::chosen) quantities and values, but for β, which every record has.
    pub(super) fn measured(only: &[Self]) -> impl Iterator<Item = Self> {
        Self::chosen(only).into_iter().filter(|field| ![Self::Claims, Self::Quantity(&quantity::BETA)].contains(field))
    }

    /// What the chosen fields read of the settings.
    pub(super) fn uses(only: &[Self]) -> Uses {
        let chosen = Self::chosen(only);
        Uses { epsilon: chosen.contains(&Self::Claims), ..Uses::default() }
            .and_measuring(|name| chosen.iter().any(|field| field.measures(name)))
    }

    fn measures(&self, quantity: &str) -> bool {
        if let Self::Named(value) = self { value.formula.uses(quantity) } else { self.name() == quantity }
    }

    fn built_in_name(&self) -> &'static str {
        match self {
            Self::Quantity(quantity) => quantity.name,
            Self::Claims => "claims",
            Self::Usual | Self::Named(_) => "usual",
        }
    }
}

impl From<&'static Quantity> for Field {
    fn from(quantity: &'static Quantity) -> Self {
        Self::Quantity(quantity)
    }
}

impl Ord for Field {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |field: &Self| match field {
            Self::Quantity(quantity) => (0, quantity.place()),
            Self::Named(value) => (1, value.place),
            Self::Claims | Self::Usual => (2, 0),
        };
        (place(self), self.name()).cmp(&(place(other), other.name()))
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Field {}

impl PartialOrd for Field {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (all, text) = (Self::all(), if text == "rule" { "beta" } else { text });
        by_name("field", &all.iter().collect::<Vec<_>>(), Self::built_in_name, text).cloned()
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
