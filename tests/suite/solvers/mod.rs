//! The solvers, held against closed forms, the plain full-matrix computation and arbitrary precision.

mod answers;
mod cases;
mod shortcuts;
