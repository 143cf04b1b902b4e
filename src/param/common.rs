//! The options that belong to no one rule or family.

use super::declaration::{Domain, Fallback, Param, Range};

/// The rationality β.
pub const BETA: Param = Param {
    key: "beta",
    symbol: "β",
    doc: "Rationality, on the payoffs as given",
    domain: Domain::Number(Range::NonNegative),
    default: Fallback::Derived("the paper's Eq 6 for ε; 1 for fermi and moran, 100 for alpha-rank"),
};

/// The target precision ε, in units of the scale s.
pub const EPSILON: Param = Param {
    key: "epsilon",
    symbol: "ε",
    doc: "Target precision",
    domain: Domain::Number(Range::OpenUnit),
    default: Fallback::Value("0.05"),
};

/// The seed of whatever is drawn.
pub const SEED: Param = Param {
    key: "seed",
    symbol: "seed",
    doc: "Seed of what is drawn at random",
    domain: Domain::Number(Range::Whole),
    default: Fallback::Value("0"),
};
