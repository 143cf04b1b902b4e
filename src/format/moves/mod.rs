//! What a transition matrix is compared with: a user's matrix, or her sample paths.

mod arrays;
mod columns;
mod expected;
mod matrix;
mod sheet;
mod steps;
mod vocabulary;

pub use expected::MovesFile;
