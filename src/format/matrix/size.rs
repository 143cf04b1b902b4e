//! The sizes and shapes that a file may claim for a matrix.

use ndarray::{Array2, ArrayD};

use crate::error::{Error, Result};

/// How many more states a file may claim than its entries could mention.
const SPARE_STATES: usize = 1 << 16;

/// Refuses a size that is far beyond what a file lists. Each state would cost memory, as a class of its own.
pub(super) fn require_mentioned(states: usize, entries: usize) -> Result<()> {
    if states <= 2 * entries + SPARE_STATES {
        return Ok(());
    }
    let help = "check the size and the states' numbers; list a state that stands alone as a move to itself";
    Err(Error::Input(format!("it has {states} states, but its entries mention at most {}\nhelp: {help}", 2 * entries)))
}

pub(super) fn with_two_axes(array: ArrayD<f64>) -> Result<Array2<f64>> {
    let not_flat = Error::Input(format!("a matrix has two axes, but this array has shape {:?}", array.shape()));
    array.into_dimensionality().map_err(|_| not_flat)
}
