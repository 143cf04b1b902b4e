//! What an option is set to.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::log_weights::LogWeights;
use crate::number::{Exact, exact_text, serialize_exact};

/// The value of an option. Its [`Domain`](super::Domain) decides the variant.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// One number.
    Number(Exact),
    /// A count or a seed, as [`Values::get`](super::Values::get) gives it. Results write it as an integer.
    Whole(u64),
    /// Several.
    List(Vec<Exact>),
    /// A word from a list, or a formula.
    Text(String),
    /// A switch that is on.
    Switch,
    /// A table over the profiles for each player.
    Tables(Vec<Arc<[Exact]>>),
    /// A function in place of a formula.
    Function(LogWeights),
}

impl<T: Into<Exact>> From<T> for Value {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

/// As [`Param::parse`](super::Param::parse) reads it, but for tables, which are only counted, and a function, which is named.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&exact_text(number)),
            Self::Whole(whole) => whole.fmt(f),
            Self::List(numbers) => f.write_str(&numbers.iter().map(exact_text).collect::<Vec<_>>().join(",")),
            Self::Text(text) => f.write_str(text),
            Self::Switch => f.write_str("true"),
            Self::Tables(tables) => write!(f, "{} tables", tables.len()),
            Self::Function(function) => f.write_str(&function.name),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let list = |numbers: &[Exact]| Self::List(numbers.to_vec());
        match self {
            Self::Number(number) => serialize_exact(number, to),
            Self::Whole(whole) => to.serialize_u64(*whole),
            Self::List(numbers) => to.collect_seq(numbers.iter().cloned().map(Self::Number)),
            Self::Text(text) => to.serialize_str(text),
            Self::Switch => to.serialize_bool(true),
            Self::Tables(tables) => to.collect_seq(tables.iter().map(|table| list(table))),
            Self::Function(function) => to.serialize_str(&function.name),
        }
    }
}
