//! The options that studies share.

use std::sync::Arc;

use dashu_base::BitTest;

use crate::chain::Options;
use crate::number::Exact;
use crate::param::{BETA, EPSILON, Param, SEED, Value, Values};

/// Where the chains start.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum StartAt {
    /// The same mass on every profile, or on every state of a matrix.
    #[default]
    Uniform,
    /// One state, as [`States::find`](super::States::find) reads it.
    State(String),
    /// One probability for each state.
    Law(Arc<[Exact]>),
    /// Distinct profiles as actions from 0, each with its weight. A compact game has no states for them.
    Profiles(Arc<[(Vec<usize>, Exact)]>),
}

/// The parameters of the rules, and how the work is done.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// β, ε, the seed and the options of the rules.
    pub values: Values,
    /// The law at time 0.
    pub start: StartAt,
    /// The states that a hitting time is measured to; by default the maximisers of Φ.
    pub targets: Vec<String>,
    /// The digits and the method.
    pub options: Options,
    /// What was passed over or assumed as they were read from files.
    pub notes: super::Notes,
}

impl Settings {
    /// The same settings with `param` at `value`.
    #[must_use]
    pub fn with(mut self, param: &'static Param, value: impl Into<Value>) -> Self {
        self.values.set(param, value);
        self
    }

    /// The target precision ε.
    pub fn epsilon(&self) -> Exact {
        self.values.number(&EPSILON).unwrap_or_default()
    }

    /// β, if it was given.
    pub fn beta(&self) -> Option<Exact> {
        self.values.number(&BETA).ok()
    }

    /// The seed of whatever is drawn.
    pub fn seed(&self) -> u64 {
        self.values.whole(&SEED).unwrap_or_default()
    }
}

/// The memory that the digits of `value` take.
pub(super) fn exact_bytes(value: &Exact) -> f64 {
    (value.numerator().bit_len() + value.denominator().bit_len()) as f64 / 8.0
}
