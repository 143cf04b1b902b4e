//! Games given by a rule for their payoffs, which may be far too large to tabulate.

mod congestion;
mod crowd;
pub(super) mod drawn;
mod max_cut;
mod playable;

pub use congestion::Congestion;
pub(crate) use congestion::{Delay, Resource, User};
pub(crate) use max_cut::Edge;
pub use max_cut::MaxCut;
pub(crate) use playable::require_compact_players;
use playable::tabulate;
pub use playable::{Playable, Position};
