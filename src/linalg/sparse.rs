//! A matrix stored row by row.

use std::sync::{Arc, OnceLock};

use ndarray::{Array2, ArrayView2};

use super::{Bands, Side};
use crate::number::Scalar;

/// A matrix stored row by row. Clones share their entries.
///
/// An entry that is listed belongs to the matrix's pattern even if its value underflowed to zero.
#[derive(Clone, Debug)]
pub struct Sparse<S> {
    pattern: Arc<Pattern>,
    values: Arc<Vec<S>>,
    forms: Arc<Forms<S>>,
    pub(crate) dissection: Option<Arc<[Vec<usize>]>>,
}

/// What is derived from the entries, on first use.
#[derive(Debug)]
struct Forms<S> {
    transpose: OnceLock<Sparse<S>>,
    least: OnceLock<f64>,
    /// By [`Side`].
    bands: [OnceLock<Option<Bands<S>>>; 2],
}

#[derive(Debug)]
struct Pattern {
    width: usize,
    starts: Vec<usize>,
    /// The column of each entry; for a full matrix, of one row's entries.
    columns: Vec<u32>,
    full: bool,
}

impl<S: Scalar> Sparse<S> {
    fn new(pattern: impl Into<Arc<Pattern>>, values: impl Into<Arc<Vec<S>>>) -> Self {
        Self {
            pattern: pattern.into(),
            values: values.into(),
            forms: Arc::new(Forms { transpose: OnceLock::new(), least: OnceLock::new(), bands: Default::default() }),
            dissection: None,
        }
    }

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
        Self::new(Pattern { width, starts, columns, full: false }, values)
    }

    /// The matrix with all these `values`, row after row. Here a zero is no entry.
    pub fn full(width: usize, values: Arc<Vec<S>>) -> Self {
        let starts = (0..=values.len() / width.max(1)).map(|row| row * width).collect();
        Self::new(Pattern { width, starts, columns: (0..width as u32).collect(), full: true }, values)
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
        self.with_values(self.values.iter().map(function).collect())
    }

    /// The matrix with `function(row, column, value)` in place of each value.
    pub(crate) fn map_entries<T: Scalar>(&self, function: impl Fn(usize, usize, &S) -> T) -> Sparse<T> {
        let mut mapped = Vec::with_capacity(self.stored());
        for row in 0..self.rows() {
            let (columns, values) = self.slices(row);
            mapped.extend(columns.iter().zip(values).map(|(&column, value)| function(row, column as usize, value)));
        }
        self.with_values(mapped)
    }

    /// The same pattern with other `values`, row after row.
    pub(crate) fn with_values<T: Scalar>(&self, values: Vec<T>) -> Sparse<T> {
        Sparse { dissection: self.dissection.clone(), ..Sparse::new(self.pattern.clone(), values) }
    }

    /// The same square matrix with a good order to eliminate it in: every row once, in groups that
    /// are eliminated together.
    pub(crate) fn with_dissection(self, groups: Option<Arc<[Vec<usize>]>>) -> Self {
        Self { dissection: groups, ..self }
    }

    pub(crate) fn from_dense(matrix: Array2<S>) -> Self {
        Self::full(matrix.ncols(), Arc::new(super::vector_of(matrix)))
    }

    /// The same matrix, held in full if it has most of its entries: products are then many times quicker.
    pub(crate) fn packed(self) -> Self {
        let pays = self.rows() > 64 && 2 * self.stored() > self.rows() * self.width() && !self.pattern.full;
        if pays && !self.values.iter().any(S::is_zero) { Self::from_dense(self.to_dense()) } else { self }
    }

    pub(crate) fn to_dense(&self) -> Array2<S> {
        let mut matrix = super::zeros(self.rows(), self.width());
        for row in 0..self.rows() {
            self.row(row).for_each(|(column, value)| matrix[(row, column)] = value.clone());
        }
        matrix
    }

    /// The entries as an array, if every one is stored.
    pub(super) fn as_dense(&self) -> Option<ArrayView2<'_, S>> {
        ArrayView2::from_shape((self.rows(), self.width()), &self.values).ok().filter(|_| self.pattern.full)
    }

    /// The least entry as a double, or 1 if that is less.
    pub(crate) fn least(&self) -> f64 {
        let lesser = |least: f64, value: f64| if value < least { value } else { least };
        let of_row = |row: usize| self.row(row).map(|(_, value)| value.convert()).fold(1.0, lesser);
        *self.forms.least.get_or_init(|| (0..self.rows()).map(of_row).fold(1.0, lesser))
    }

    /// Whether the matrix is used as it stands, to spare the memory of a second layout.
    pub(super) fn is_huge(&self) -> bool {
        self.stored() > 1 << 23
    }

    /// The matrix as bands, if it is square, large enough for them to pay, and its entries line up.
    pub(crate) fn bands(&self, side: Side) -> Option<&Bands<S>> {
        let may_pay = self.rows() == self.width()
            && self.rows() > 256
            && !self.pattern.full
            && size_of::<S>() == 8
            && !self.is_huge();
        let of_row = move |row: usize| {
            self.row(row)
                .map(move |(column, value)| if side == Side::Row { (column, row, value) } else { (row, column, value) })
        };
        let bands = || Bands::new(self.rows(), self.stored(), || (0..self.rows()).flat_map(of_row));
        self.forms.bands[side as usize].get_or_init(|| may_pay.then(bands)?).as_ref()
    }

    pub(crate) fn transpose(&self) -> &Self {
        self.forms.transpose.get_or_init(|| {
            let mut starts = vec![0; self.width() + 1];
            (0..self.rows()).flat_map(|row| self.row(row)).for_each(|(column, _)| starts[column + 1] += 1);
            (0..self.width()).for_each(|column| starts[column + 1] += starts[column]);
            let (mut next, stored) = (starts.clone(), starts[self.width()]);
            let (mut columns, mut values) = (vec![0; stored], vec![S::zero(); stored]);
            for row in 0..self.rows() {
                for (column, value) in self.row(row) {
                    (columns[next[column]], values[next[column]]) = (row as u32, value.clone());
                    next[column] += 1;
                }
            }
            Self::new(Pattern { width: self.rows(), starts, columns, full: false }, values)
        })
    }

    #[inline]
    pub(crate) fn slices(&self, row: usize) -> (&[u32], &[S]) {
        let Pattern { starts, columns, full, .. } = &*self.pattern;
        let span = starts[row]..starts[row + 1];
        (if *full { columns } else { &columns[span.clone()] }, &self.values[span])
    }
}
