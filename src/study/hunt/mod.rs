//! A search for a small game that refutes a claim, or else for the one that strains it most.

mod archive;
mod axis;
mod candidate;
mod cover;
mod moves;
mod options;
mod patterns;
mod payoffs;
mod resize;
mod run;
mod search;
mod shrink;
mod sizes;
mod space;

pub use axis::parse_span;
pub use options::{HuntOptions, parse_counts};
pub use patterns::HuntFamily;
pub use run::{Hunt, Hunted, hunt};
pub use sizes::{Growth, SizeSlack};
