//! Games in strategic form: profiles, payoffs and potentials. Nothing here knows chains.

mod potential;
mod routes;
mod shape;
mod table;
mod wells;

pub use potential::{ImprovementCycle, Potential};
pub use shape::{Line, Shape};
pub use table::{Game, Sense, Table};
pub use wells::{Merge, Well, Wells};
