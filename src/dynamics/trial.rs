//! How a player who tries one action draws it, where her moves are constrained.

use crate::param::{Domain, Fallback, Param, Values};

/// The chance of each trial action. Without constraints the two are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trial {
    /// 1/z, where z is the most actions that she can reach from any one; with what is left she stays.
    /// Trials are then symmetric, which keeps the Gibbs law.
    #[default]
    Symmetric,
    /// 1/#C, where C holds the actions that she can reach now.
    Uniform,
}

/// The kind of [`Trial`]. It is left out of results unless it is given.
pub const TRIAL: Param = Param {
    key: "trial",
    symbol: "trial",
    doc: "How the trial action is drawn under constrained moves",
    domain: Domain::Word(&["symmetric", "uniform"]),
    default: Fallback::Derived("symmetric"),
};

impl Trial {
    pub(super) fn of(values: &Values) -> Self {
        if values.text(&TRIAL) == Some("uniform") { Self::Uniform } else { Self::Symmetric }
    }
}
