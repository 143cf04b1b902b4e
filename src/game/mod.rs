//! Games in strategic form: profiles, payoffs and potentials. Nothing here knows chains.

mod potential;
mod shape;
mod table;

pub use potential::{ImprovementCycle, Potential};
pub use shape::{Line, Shape};
pub use table::{Game, Sense, Table};
