//! Games given by a rule for their payoffs, which may be far too large to tabulate.

mod congestion;
mod crowd;
pub(super) mod drawn;
mod max_cut;
mod playable;

pub use congestion::{Congestion, Delay, Resource, User};
pub use max_cut::{Edge, MaxCut};
pub(crate) use playable::require_compact_players;
use playable::tabulate;
pub use playable::{Playable, Position};
