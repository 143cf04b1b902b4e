//! Why a value is missing from a result.

use std::fmt::Display;

use crate::error::{Error, Result};

/// The remarks of a result. In JSON they are a list of sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Notes {
    lines: Vec<String>,
    #[serde(skip)]
    incomplete: bool,
}

impl From<&[String]> for Notes {
    fn from(lines: &[String]) -> Self {
        Self { lines: lines.into(), incomplete: false }
    }
}

impl Notes {
    /// Adds a remark, unless it is there already.
    pub fn add(&mut self, line: impl Into<String>) {
        let line = line.into();
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    /// The value of `field`, or `None` and a note with the reason. A value that exists but was
    /// refused makes the result [incomplete](Self::is_incomplete). Bad input stays an error.
    pub(crate) fn keep<T>(&mut self, field: impl Display, value: Result<T>) -> Result<Option<T>> {
        self.incomplete |= matches!(value, Err(Error::Limit(_)));
        self.keep_if_affordable(field, value)
    }

    /// As [`Self::keep`], for a field that was not asked for by name: the result is complete without
    /// it if it is past a limit.
    pub(crate) fn keep_if_affordable<T>(&mut self, field: impl Display, value: Result<T>) -> Result<Option<T>> {
        self.incomplete |= matches!(value, Err(Error::Accuracy(_)));
        match value {
            Ok(value) => Ok(Some(value)),
            Err(Error::Undefined(reason) | Error::Limit(reason) | Error::Accuracy(reason)) => {
                self.add(format!("{field}: {}", reason.replace("\nhelp:", ";")));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Adds the remarks of `other`.
    pub fn merge(&mut self, other: Self) {
        self.incomplete |= other.incomplete;
        other.lines.into_iter().for_each(|line| self.add(line));
    }

    /// The same remarks, each after the name of what it is about.
    pub(super) fn about(self, name: &str) -> Self {
        Self { lines: self.lines.iter().map(|line| format!("{name}: {line}")).collect(), ..self }
    }

    /// The remarks, in the order in which they were made.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether something that was asked for exists, but could not be computed.
    pub fn is_incomplete(&self) -> bool {
        self.incomplete
    }
}
