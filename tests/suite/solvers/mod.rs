//! The solvers, held against closed forms, the plain full-matrix computation and arbitrary precision.

mod answers;
mod cases;
mod closed_forms;
mod errors;
mod hard_chains;
#[cfg(feature = "lapack")]
mod lapack;
mod large_curves;
mod multigrid;
mod shortcuts;
mod ties;
