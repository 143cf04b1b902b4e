//! Lists of different lengths, one for each row, which are built on all cores.

use rayon::prelude::*;

/// Rows are held in blocks, so that no block waits for the length of another.
pub struct Rows<T> {
    blocks: Vec<Block<T>>,
    /// A block has 2^this rows.
    shift: u32,
    count: usize,
}

struct Block<T> {
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy + Send + Sync> Rows<T> {
    /// `fill(row, entries)` appends the entries of a row.
    pub fn new(count: usize, fill: impl Fn(usize, &mut Vec<T>) + Sync) -> Self {
        Self::with_scratch(count, || (), |(), row, entries| fill(row, entries))
    }

    /// The same with a `scratch` value for each thread.
    pub fn with_scratch<W>(
        count: usize,
        scratch: impl Fn() -> W + Sync,
        fill: impl Fn(&mut W, usize, &mut Vec<T>) + Sync,
    ) -> Self {
        let shift = (count / 16).clamp(16, 2048).ilog2();
        let block = |(scratch, entries): &mut (W, Vec<T>), index: usize| {
            entries.clear();
            let ends = (index << shift..count.min((index + 1) << shift)).map(|row| {
                fill(scratch, row, entries);
                entries.len() as u32
            });
            Block { starts: std::iter::once(0).chain(ends).collect(), entries: entries.clone() }
        };
        let blocks = (0..count.div_ceil(1 << shift)).into_par_iter().map_init(|| (scratch(), Vec::new()), block);
        Self { blocks: blocks.collect(), shift, count }
    }

    /// The rows that hold these `(row, entry)` pairs, in the order given. `pairs` passes each to its argument.
    pub fn gathered(count: usize, blank: T, pairs: impl Fn(&mut dyn FnMut(usize, T))) -> Self {
        let mut starts = vec![0u32; count + 2];
        pairs(&mut |row, _| starts[row + 2] += 1);
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut entries = vec![blank; starts[count + 1] as usize];
        pairs(&mut |row, entry| {
            entries[starts[row + 1] as usize] = entry;
            starts[row + 1] += 1;
        });
        Self { blocks: vec![Block { starts, entries }], shift: u32::BITS - 1, count }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of entries in all rows.
    pub fn stored(&self) -> usize {
        self.blocks.iter().map(|block| block.entries.len()).sum()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        let (Block { starts, entries }, index) = (&self.blocks[row >> self.shift], row & ((1 << self.shift) - 1));
        &entries[starts[index] as usize..starts[index + 1] as usize]
    }
}
