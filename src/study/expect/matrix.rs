//! P against another matrix, entry by entry.

use std::collections::BTreeMap;

use super::comparison::{Comparison, Difference, Move, Test, Tolerance, compare_entries};
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::quantity::States;

/// Compares every entry of `ours` with that of `theirs`, zeros included.
pub(crate) fn compare_matrix(
    ours: &Sparse<Real>,
    states: &States,
    theirs: &Sparse<Real>,
    tolerance: &Tolerance,
) -> Result<Comparison> {
    let (count, rows, columns) = (states.count(), theirs.rows(), theirs.width());
    if [rows, columns] != [count; 2] {
        return Err(Error::Input(format!("the matrix is {rows}×{columns}, but there are {count} states")));
    }
    let mut comparison = entry_by_entry(ours, states, theirs, tolerance)?;
    if let Test::Entries { transposed, .. } = &mut comparison.test {
        *transposed = !comparison.matches && entry_by_entry(ours, states, theirs.transpose(), tolerance)?.matches;
    }
    Ok(Comparison { compared: count * count, ..comparison })
}

fn entry_by_entry(
    ours: &Sparse<Real>,
    states: &States,
    theirs: &Sparse<Real>,
    tolerance: &Tolerance,
) -> Result<Comparison> {
    let (zero, mut pairs, mut places) = (Real::zero(), Vec::new(), Vec::new());
    for from in 0..states.count() {
        let mut row: BTreeMap<usize, (&Real, &Real)> = ours.row(from).map(|(to, entry)| (to, (entry, &zero))).collect();
        theirs.row(from).for_each(|(to, entry)| row.entry(to).or_insert((&zero, &zero)).1 = entry);
        places.extend(row.keys().map(|&to| (from, to)));
        pairs.extend(row.into_values());
    }
    let describe = |index: usize, computed, expected| {
        Difference::of_move(Move::between(states, places[index].0, places[index].1, None), computed, expected)
    };
    compare_entries(&pairs, describe, tolerance, 0.0)
}
