//! The sizes that a matrix may have.

use crate::error::{Error, Result};
use crate::limits;

/// Refuses a chain with no state or too many.
pub(crate) fn require_states(states: usize) -> Result<()> {
    match states {
        0 => Err(Error::Input("the matrix has no state".into())),
        1..=limits::PROFILES => Ok(()),
        _ => Err(Error::Limit(format!("the chain has {states} states; the limit is {}", limits::PROFILES))),
    }
}

pub(crate) fn require_square(rows: usize, columns: usize) -> Result<()> {
    if rows != columns {
        return Err(Error::Input(format!("the matrix has {rows} rows and {columns} columns, so it is not square")));
    }
    require_states(rows)
}
