//! Regression tests: a result against saved numbers, or against a simulator's visit counts or sample paths.

mod binomial;
mod comparison;
mod curve;
mod fit;
mod law;
mod matrix;
mod moves;
mod paths;
mod rank;

pub use comparison::{Comparison, Difference, Move, Test, Tolerance};
pub use curve::{CurveColumn, ExpectedCurve, ExpectedPoint};
pub use fit::Fit;
pub use law::ExpectedLaw;
pub(crate) use law::compare_law;
pub(crate) use matrix::compare_matrix;
pub use moves::MoveComparison;
pub(crate) use moves::{ExpectedMoves, path_space};
pub(crate) use paths::compare_paths;
pub use paths::{Impossible, PathFit, Pattern};
