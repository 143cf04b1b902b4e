//! The algorithms that answer questions about a chain.
//!
//! [`plan`] says which to try, and [`refine`] tries them. Each returns its value with the [`rounding`] that it left.

pub mod annealing;
pub mod answer;
mod balance;
pub mod certify;
pub mod curve;
pub mod cuts;
pub mod cycles;
pub mod distance;
pub mod evolution;
#[cfg(test)]
mod examples;
mod flow_tree;
pub mod gap;
mod gauss_seidel;
pub mod goal;
mod green;
pub mod identity;
pub mod log_sobolev;
pub mod multigrid;
pub mod pairs;
pub mod passage;
pub mod plan;
pub mod problem;
pub mod reference;
pub mod refine;
pub mod reversal;
pub mod rounding;
pub mod spectrum;
pub mod stationary;
pub mod times;
pub mod workspace;
