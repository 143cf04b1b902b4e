//! The solvers, held against closed forms, the plain full-matrix computation and arbitrary precision.

mod answers;
mod cases;
mod closed_forms;
#[cfg(feature = "lapack")]
mod lapack;
mod shortcuts;
mod ties;
