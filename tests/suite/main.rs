//! The integration tests, as one binary so that they link once.

mod claims;
mod command_line;
mod fuzz;
mod game_files;
mod gibbs;
mod json_games;
mod known_chains;
mod landscape;
mod layering;
mod lecture;
mod manual;
mod matrix_files;
mod output_files;
mod output_forms;
mod output_safety;
mod public_files;
mod reference_cases;
mod registry;
mod regression;
mod saved_files;
mod simulation;
mod solvers;
mod support;
mod sweep;
mod symmetric;
