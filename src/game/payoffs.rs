//! The tables of a game, apart from the potential that is recovered from them.

use std::sync::Arc;

use super::Shape;
use crate::number::Exact;

/// One exact number for each profile, in profile order.
pub type Table = Arc<[Exact]>;

#[derive(Clone, Debug)]
pub(super) struct Payoffs {
    pub shape: Shape,
    pub names: Option<Arc<[Vec<String>]>>,
    /// One table for each player. Those that equal the first share it.
    pub utilities: Vec<Table>,
}

impl Payoffs {
    pub fn has_common_utility(&self) -> bool {
        self.utilities.iter().all(|table| Arc::ptr_eq(table, &self.utilities[0]))
    }

    /// The largest range of one player's table.
    pub fn range(&self) -> Exact {
        let range = |table: &Table| Some(table.iter().max()? - table.iter().min()?);
        self.utilities.iter().filter_map(range).max().unwrap_or_default()
    }

    pub fn action_name(&self, player: usize, action: usize) -> String {
        self.names.as_ref().map_or_else(|| (action + 1).to_string(), |names| names[player][action].clone())
    }

    pub fn profile_names(&self, profile: usize) -> Vec<String> {
        (0..self.shape.players()).map(|player| self.action_name(player, self.shape.action(profile, player))).collect()
    }
}
