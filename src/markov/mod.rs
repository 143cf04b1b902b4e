//! What the solvers see of a Markov chain. Nothing here knows games.

mod arithmetic;
mod classes;
mod law;
mod matrix;
mod objective;
mod reversal;
mod sets;
pub(crate) mod source;
mod start;
mod transition;

pub use crate::linalg::Sparse;
pub(crate) use arithmetic::Arithmetic;
pub use classes::{Class, Classes};
pub(crate) use classes::{breadth, closed_classes, reaching};
pub use law::Law;
pub(crate) use law::{total_variation, total_variations};
pub(crate) use matrix::{Listing, StateNames, require_square, require_states};
pub use matrix::{Matrix, MatrixOptions};
pub use objective::Objective;
pub use reversal::Reversal;
pub(crate) use sets::{complement, indicator, membership};
pub use source::{Facts, Source, Stages};
pub use start::Start;
pub(crate) use transition::{Transition, apply_all, entries, generator, moves_of, multiply_out, out_rates};
