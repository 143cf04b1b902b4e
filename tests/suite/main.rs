//! The integration tests, as one binary so that they link once.

mod claims;
mod figures;
mod fuzz;
mod game_files;
mod known_chains;
mod landscape;
mod matrix_files;
mod public_files;
mod regression;
mod simulation;
mod solvers;
mod support;
mod wells;
