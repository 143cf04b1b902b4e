//! The options that studies share.

use dashu_base::BitTest;

use crate::chain::Goal;
use crate::number::Exact;
use crate::param::{BETA, EPSILON, Param, SEED, Value, Values};
use crate::quantity::StartAt;

/// The parameters of the rules, and how the work is done.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// β, ε, the seed and the options of the rules.
    pub values: Values,
    /// The law at time 0.
    pub start: StartAt,
    /// The states that a hitting time is measured to; by default the maximisers of Φ.
    pub targets: Vec<String>,
    /// The digits, the method, and whether errors are to be proved.
    pub goal: Goal,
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
