//! The equilibria of a game, concept by concept.

mod page;
pub(super) mod parts;
mod sheet;
