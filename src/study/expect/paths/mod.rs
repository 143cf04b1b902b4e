//! The test of sample paths against P.

mod evidence;
mod outcome;
mod ranking;
mod rows;
mod tally;

pub use outcome::{Impossible, PathFit, Pattern};
pub(crate) use ranking::compare_paths;
