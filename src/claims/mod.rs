//! The claims of the paper: formulas and verdicts, and no solver.

pub mod threshold;
