//! A matrix stored row by row.

use std::sync::Arc;

use crate::number::Scalar;

/// A matrix stored row by row. Clones share their entries.
///
/// An entry that is listed belongs to the matrix's pattern even if its value underflowed to zero.
#[derive(Clone, Debug)]
pub struct Sparse<S> {
    pattern: Arc<Pattern>,
    values: Arc<Vec<S>>,
}

#[derive(Debug, PartialEq)]
struct Pattern {
    width: usize,
    starts: Vec<usize>,
    /// The column of each entry; for a full matrix, of one row's entries.
    columns: Vec<u32>,
    full: bool,
}

impl<S: Scalar> Sparse<S> {
    /// Builds the matrix from `fill(row, entries)`, which lists a row's `(column, value)` pairs in
    /// any order, each column at most once. `capacity` is the expected number of entries.
    pub fn from_rows(
        rows: usize,
        width: usize,
        capacity: usize,
        mut fill: impl FnMut(usize, &mut Vec<(usize, S)>),
    ) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        let (mut columns, mut values) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let mut entries = Vec::new();
        starts.push(0);
        for row in 0..rows {
            fill(row, &mut entries);
            for (column, value) in entries.drain(..) {
                assert!(column < width, "column {column} is outside a matrix of width {width}");
                columns.push(column as u32);
                values.push(value);
            }
            starts.push(values.len());
        }
        Self { pattern: Arc::new(Pattern { width, starts, columns, full: false }), values: Arc::new(values) }
    }

    /// The matrix with all these `values`, row after row. Here a zero is no entry.
    pub fn full(width: usize, values: Arc<Vec<S>>) -> Self {
        let starts = (0..=values.len() / width.max(1)).map(|row| row * width).collect();
        Self { pattern: Arc::new(Pattern { width, starts, columns: (0..width as u32).collect(), full: true }), values }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.pattern.starts.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.pattern.width
    }

    /// The number of values that are stored.
    pub fn stored(&self) -> usize {
        self.values.len()
    }

    /// The `(column, value)` pairs of a row.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &S)> + Clone {
        let (columns, values) = self.slices(row);
        let full = self.pattern.full;
        columns.iter().map(|&column| column as usize).zip(values).filter(move |(_, value)| !(full && value.is_zero()))
    }

    /// The matrix with `function` of each value.
    pub fn map<T: Scalar>(&self, function: impl Fn(&S) -> T) -> Sparse<T> {
        Sparse { pattern: self.pattern.clone(), values: Arc::new(self.values.iter().map(function).collect()) }
    }

    #[inline]
    pub(crate) fn slices(&self, row: usize) -> (&[u32], &[S]) {
        let Pattern { starts, columns, full, .. } = &*self.pattern;
        let span = starts[row]..starts[row + 1];
        (if *full { columns } else { &columns[span.clone()] }, &self.values[span])
    }
}
