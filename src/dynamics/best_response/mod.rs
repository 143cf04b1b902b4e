//! Best-response dynamics: a player who can do better moves to one of her best responses.
//!
//! A player who already responds best stays, even if other actions tie with hers. If she could move
//! among them, the graph of a potential game could have cycles.

mod endings;
mod graph;
mod path;
#[cfg(test)]
mod tests;

pub(crate) use endings::Ending;
pub(crate) use graph::Graph;
pub(crate) use path::{Outcome, Path};
