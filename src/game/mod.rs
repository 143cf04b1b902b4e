//! Games in strategic form: profiles, payoffs and potentials. Nothing here knows chains.

mod any;
mod compact;
mod counts;
pub mod family;
mod graph;
mod incentives;
mod payoffs;
mod potential;
mod rounding;
mod routes;
mod shape;
mod symmetric;
mod table;
mod wells;

pub use any::AnyGame;
pub use compact::{Congestion, MaxCut, Playable, Position};
pub(crate) use compact::{Delay, Edge, Resource, User, require_compact_players};
pub use counts::Counts;
pub(crate) use incentives::Incentives;
pub use payoffs::Table;
pub use potential::{ImprovementCycle, Potential};
pub(crate) use shape::Line;
pub use shape::Shape;
pub use symmetric::SymmetricGame;
pub use table::{Game, Sense};
pub(crate) use wells::{Merge, Well, Wells};
