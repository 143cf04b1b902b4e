//! A user's own bounds and named values, from options and from files.

mod file;
mod set;
mod vocabulary;

pub use file::BoundsFile;
pub use set::{BoundOptions, Bounds};
