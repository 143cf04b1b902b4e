//! Games given by a rule for their payoffs, which may be far too large to tabulate.

mod bimatrix;
mod congestion;
mod coverage;
mod crowd;
pub(super) mod drawn;
mod fill;
mod form;
mod graphical;
mod max_cut;
mod neighbourhood;
mod playable;
mod polymatrix;
mod strategies;
mod tabulate;

pub use bimatrix::Bimatrix;
pub use congestion::Congestion;
pub(crate) use congestion::{Delay, Resource, User};
pub use coverage::{Coverage, Design, Site};
pub(super) use crowd::crowd;
pub(super) use form::Form;
pub use graphical::Graphical;
pub use max_cut::MaxCut;
pub(super) use neighbourhood::Neighbourhood;
pub(crate) use playable::require_compact_players;
pub use playable::{Playable, Position};
pub use polymatrix::{Edge, Polymatrix};
