//! Games in strategic form: profiles, payoffs and potentials. Nothing here knows chains.

mod any;
mod compact;
mod counts;
pub mod family;
mod potential;
mod rounding;
mod routes;
mod shape;
mod symmetric;
mod table;
mod wells;

pub use any::AnyGame;
pub(crate) use compact::require_compact_players;
pub use compact::{Congestion, Delay, Edge, MaxCut, Playable, Position, Resource, User};
pub use counts::Counts;
pub use potential::{ImprovementCycle, Potential};
pub use shape::{Line, Shape};
pub use symmetric::SymmetricGame;
pub use table::{Game, Sense, Table};
pub use wells::{Merge, Well, Wells};
