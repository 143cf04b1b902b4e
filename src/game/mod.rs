//! Games in strategic form: profiles, payoffs and potentials. Nothing here knows chains.

mod any;
mod compact;
mod counts;
mod extras;
pub mod family;
mod graph;
mod incentives;
mod moves;
mod names;
mod network;
mod payoffs;
mod population;
mod potential;
mod rounding;
mod routes;
mod sensors;
mod shape;
mod symmetric;
mod table;
mod wells;
mod whole;

pub use any::AnyGame;
pub use compact::{
    Bimatrix, Congestion, Coverage, Design, Edge, Graphical, MaxCut, Playable, Polymatrix, Position, Site,
};
pub(crate) use compact::{Delay, Resource, User, require_compact_players};
pub use counts::Counts;
pub(crate) use incentives::Incentives;
pub use moves::Moves;
pub(crate) use network::usual_edges;
pub use network::{Network, Topology};
pub use payoffs::Table;
pub use population::PopulationGame;
pub use potential::{ImprovementCycle, Potential};
pub(crate) use shape::Line;
pub use shape::Shape;
pub use symmetric::SymmetricGame;
pub use table::{Game, Sense};
pub(crate) use wells::{Merge, Well, Wells};
