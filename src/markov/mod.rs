//! What the solvers see of a Markov chain. Nothing here knows games.

mod matrix;
pub(crate) mod source;

pub use crate::linalg::Sparse;
pub(crate) use matrix::{Listing, StateNames, require_square, require_states};
pub use matrix::{Matrix, MatrixOptions};
pub use source::{Facts, Source};
