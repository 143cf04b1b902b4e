//! A user's choice, as a formula or as a function.

mod by_formula;
mod by_function;
mod recognise;
mod structure;
mod variables;

pub(super) use by_formula::{ByFormula, Role};
pub(super) use by_function::ByFunction;
pub(super) use recognise::Known;
pub(super) use variables::parse;
