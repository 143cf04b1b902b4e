//! What is asked of an answer.

use crate::number::{Precision, Real, Scalar};

/// Whether shortcuts are taken. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// The planner chooses from the chain's size and structure.
    #[default]
    Auto,
    /// A second opinion: plain elimination and squaring of the full matrix.
    Dense,
    /// A second opinion on a larger chain: sparse elimination for laws, gaps and passage, and no iteration in its place.
    Elimination,
    /// The multigrid alone for laws, gaps and passage, on small chains too. What it does not answer is refused.
    Multigrid,
}

impl Method {
    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Elimination => "elimination",
            Self::Multigrid => "multigrid",
        }
    }
}

/// How right an answer must be, and how it is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Goal {
    /// The accuracy promise, or a number of right digits.
    pub precision: Precision,
    /// Whether shortcuts are taken.
    pub method: Method,
    /// Whether the error must be proved, in interval arithmetic.
    pub certify: bool,
    /// Whether an answer that would take more digits is refused, as in a search that has other chains to try.
    pub keeps_precision: bool,
}

/// The promised error of laws, gaps and hitting times, relative, and of μ^t in ℓ1.
pub const PROMISE: f64 = 1e-11;
/// The promised relative error of distances between chains, and of long times.
pub const LOOSE_PROMISE: f64 = 1e-8;

impl Goal {
    /// The error that is allowed, where `promise` is that without digits asked for.
    pub(crate) fn tolerance(&self, promise: f64) -> Real {
        match self.precision {
            Precision::Double => promise.into(),
            // About a thousandth of the last digit.
            digits => Real::one().times_power_of_two(54 - digits.bits() as i64),
        }
    }
}
