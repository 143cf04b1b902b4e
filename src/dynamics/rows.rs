//! Building a sparse matrix on all cores.

use rayon::prelude::*;

use crate::chain::Sparse;
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::Scalar;

/// About how many entries one thread lists at a time.
const BLOCK_ENTRIES: usize = 1 << 14;
const BLOCKS_PER_THREAD: usize = 8;

/// As [`Sparse::from_rows`], with a `filler` for each block of rows. Only a few blocks are held twice at any time.
pub(super) fn from_rows_in_parallel<S: Scalar, Fill>(
    [rows, width, capacity]: [usize; 3],
    filler: impl Fn() -> Fill + Sync,
) -> Result<Sparse<S>>
where
    Fill: FnMut(usize, &mut Vec<(usize, S)>) -> Result<()>,
{
    let height = (BLOCK_ENTRIES * rows / capacity.max(1)).max(1);
    let block = |first: usize| {
        checkpoint()?;
        let (mut fill, mut entries, mut lengths) = (filler(), Vec::new(), Vec::new());
        for row in first..rows.min(first + height) {
            let before = entries.len();
            fill(row, &mut entries)?;
            lengths.push(entries.len() - before);
        }
        Ok((lengths.into_iter(), entries.into_iter()))
    };
    let (at_once, mut failure) = (BLOCKS_PER_THREAD * rayon::current_num_threads(), Ok(()));
    let firsts: Vec<usize> = (0..rows).step_by(height).collect();
    let batches = firsts.chunks(at_once).map(|firsts| firsts.par_iter().map(|&first| block(first)).collect::<Vec<_>>());
    let mut blocks = batches.flatten().map_while(|block| block.map_err(|error| failure = Err(error)).ok()).fuse();
    let mut open = None;
    let matrix = Sparse::from_rows(rows, width, capacity, |row, entries| {
        if row % height == 0 {
            open = blocks.next();
        }
        if let Some((lengths, listed)) = &mut open {
            entries.extend(listed.take(lengths.next().unwrap_or(0)));
        }
    });
    failure.map(|()| matrix)
}

/// The square matrix with about so many `moves`, from each `row` in the arithmetic in which nothing underflows.
pub(super) fn from_ranged_rows<S: Scalar>(
    states: usize,
    moves: usize,
    row: impl Fn(usize) -> Result<Vec<(usize, S::Ranged)>> + Sync,
) -> Result<Sparse<S>> {
    from_rows_in_parallel([states, states, moves], || {
        |state, entries: &mut Vec<(usize, S)>| {
            entries.extend(row(state)?.into_iter().map(|(next, chance)| (next, chance.convert())));
            Ok(())
        }
    })
}
