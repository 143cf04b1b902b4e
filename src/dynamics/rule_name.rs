//! The rules by name.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A built-in way to make a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RuleName {
    /// [`LogLinear`](crate::LogLinear).
    LogLinear,
    /// [`Binary`](crate::Binary).
    Binary,
    /// [`FixedShare`](crate::FixedShare).
    FixedShare,
    /// [`Noisy`](crate::Noisy).
    Noisy,
    /// The continuous-time rule on the count vectors of a symmetric game.
    Modified,
    /// [`Metropolis`](crate::Metropolis).
    Metropolis,
    /// No rule: the chain was given as a matrix.
    Matrix,
}

impl RuleName {
    /// The rules that the paper analyses on any potential game.
    pub const MAIN: [Self; 4] = [Self::LogLinear, Self::Binary, Self::FixedShare, Self::Noisy];

    const ALL: [Self; 7] =
        [Self::LogLinear, Self::Binary, Self::FixedShare, Self::Noisy, Self::Modified, Self::Metropolis, Self::Matrix];

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::LogLinear => "log-linear",
            Self::Binary => "binary",
            Self::FixedShare => "fixed-share",
            Self::Noisy => "noisy",
            Self::Modified => "modified",
            Self::Metropolis => "metropolis",
            Self::Matrix => "matrix",
        }
    }
}

impl FromStr for RuleName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("rule", &Self::ALL, Self::name, text)
    }
}

impl fmt::Display for RuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl serde::Serialize for RuleName {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

/// The one of `all` that `text` names, in any letter case and with `-` or `_`.
pub(crate) fn by_name<T: Copy>(kind: &str, all: &[T], name: fn(T) -> &'static str, text: &str) -> Result<T> {
    let plain = |text: &str| text.trim().to_lowercase().replace('_', "-");
    all.iter().copied().find(|&one| plain(name(one)) == plain(text)).ok_or_else(|| {
        let names: Vec<&str> = all.iter().copied().map(name).collect();
        let cause = if text.contains(',') {
            format!("only one {kind} is taken here, not")
        } else {
            format!("there is no {kind}")
        };
        Error::Input(format!("{cause} `{text}`\nhelp: use one of {}", names.join(", ")))
    })
}
