//! The one error type of the library.

use crate::spelling::{Mention, spell};

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. A message names the place and the cause, and a second
/// line that starts with `help:` may give the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The input is malformed or outside its range, or a file cannot be read or written.
    #[error("{0}")]
    Input(String),
    /// The quantity does not exist for this input, such as the potential of a game that has none.
    #[error("{0}")]
    Undefined(String),
    /// The job is past a stated limit of size, time or memory.
    #[error("{0}")]
    Limit(String),
    /// The quantity exists, but could not be computed to the promised accuracy.
    #[error("{0}")]
    Accuracy(String),
    /// The job was stopped through [`crate::interrupt`].
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The same error, with `place` (a file, a line, an option) put before its message.
    #[must_use]
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Undefined(cause) => Self::Undefined(format!("{place}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{place}: {cause}")),
            Self::Accuracy(cause) => Self::Accuracy(format!("{place}: {cause}")),
            Self::Interrupted => Self::Interrupted,
        }
    }

    /// The same error, as a fault in the value of the option `key`.
    #[must_use]
    pub fn at_option(self, key: &str) -> Self {
        self.at(spell(key, Mention::Place))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Input(error.to_string())
    }
}
