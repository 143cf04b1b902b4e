//! Markov chains: laws, classes, evolution, gaps and times. Nothing here knows games.
//!
//! Each file adds to [`Chain`] the methods for one quantity.

#[macro_use]
mod handle;

mod approx;
mod classes;
mod curve;
mod distance;
mod evolution;
mod gap;
mod green;
mod law;
mod log_sobolev;
mod objective;
mod passage;
mod reversal;
mod start;
mod stationary;
mod sweeps;
mod times;
mod transition;
mod workspace;

pub use crate::linalg::Sparse;
pub use crate::markov::{Facts, Source};
pub(crate) use crate::markov::{Listing, StateNames, require_square, require_states};
pub use crate::markov::{Matrix, MatrixOptions};
pub use classes::{Class, Classes};
pub use curve::Point;
pub use handle::Chain;
pub use law::Law;
pub use log_sobolev::{Bracket, LogSobolev};
pub use objective::Objective;
pub use reversal::Reversal;
pub use start::Start;
pub(crate) use stationary::small_stationary;
pub(crate) use transition::out_rates;
pub use workspace::{Method, Options};
