//! Curves, plots and tables for a paper.

mod curves;
mod plots;
mod tables;

const PLANTED: &str = "fixtures/planted-4x4.json";
const WELLS: &str = "fixtures/wells-4x4.json";
