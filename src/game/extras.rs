//! What may stand beside a game in any form.

use super::moves::Moves;
use super::payoffs::Table;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    /// What was passed over, mended or assumed while the game was read.
    pub notes: Vec<String>,
    /// `None` unless somebody is constrained.
    pub moves: Option<Moves>,
    /// A welfare that was given: on count vectors for a game that is held on them, or else on profiles.
    pub welfare: Option<Table>,
}
