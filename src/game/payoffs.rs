//! The tables of a game, apart from the potential that is recovered from them.

use std::sync::Arc;

use super::Shape;
use super::names::Names;
use crate::number::Exact;

/// One exact number for each profile, in profile order.
pub type Table = Arc<[Exact]>;

#[derive(Clone, Debug)]
pub(super) struct Payoffs {
    pub shape: Shape,
    pub names: Names,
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

    pub fn profile_names(&self, profile: usize) -> Vec<String> {
        self.names.of_profile(&self.shape, profile)
    }
}
