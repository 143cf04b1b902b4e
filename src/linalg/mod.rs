//! Products, elimination and Lanczos. Nothing here knows chains.

mod sparse;

pub use sparse::Sparse;
