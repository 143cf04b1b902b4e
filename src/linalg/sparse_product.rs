//! Products with a sparse matrix.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::product::{Kernel, product, vectorised};
use super::vector::add_keeping_loss;
use super::{Side, Sparse, add_multiple, block_of, zeros};
use crate::error::Result;
use crate::limits;
use crate::number::{Scalar, sum};

/// Blocks of this many vectors are the fastest for each vector.
pub const LANES: usize = 16;
/// The entries that one thread takes at a time.
const BATCH: usize = 1 << 18;
/// The parts in which a law is scattered. They are the same on any number of cores, and so is the rounding.
const SCATTERED_PARTS: usize = 2;
/// A row with more entries is summed with care: the rounding of equal terms leans one way, and adds up over many steps.
const LONG_ROW: usize = 64;

impl<S: Kernel> Sparse<S> {
    /// What one sparse multiply-add costs, where one in a dense product of doubles costs 1.
    pub(crate) const COST: f64 = 16.0 + 5.0 * S::COST;

    /// xA or Ax for each vector x of `block`.
    pub(crate) fn apply(&self, side: Side, block: ArrayView2<S>) -> Array2<S> {
        if let Some(matrix) = self.as_dense() {
            return product(side.view(matrix), block);
        }
        let (width, block) = (block.ncols(), block.as_standard_layout());
        let input = block.as_slice().expect("the block is row-major");
        if width == 1 {
            if let Some(bands) = self.bands(side) {
                return block_of(bands.times(input));
            }
            if side == Side::Row && self.is_huge() {
                return block_of(self.scatter(input));
            }
        }
        let matrix = if side == Side::Row { self.transpose() } else { self };
        let mut result = zeros(matrix.rows(), width);
        matrix.gather(input, width, result.as_slice_mut().expect("a new array is row-major"));
        result
    }

    fn scatter(&self, input: &[S]) -> Vec<S> {
        let length = input.len().div_ceil(SCATTERED_PARTS);
        let of_part = |(part, input): (usize, &[S])| {
            let mut output = vec![S::zero(); self.width()];
            for (row, factor) in (part * length..).zip(input).filter(|(_, factor)| !factor.is_zero()) {
                let (columns, values) = self.slices(row);
                columns
                    .iter()
                    .zip(values)
                    .for_each(|(&column, value)| output[column as usize] += factor.clone() * value);
            }
            output
        };
        let mut parts: Vec<Vec<S>> = input.par_chunks(length).enumerate().map(of_part).collect();
        let mut output = parts.swap_remove(0);
        parts.iter().for_each(|part| add_multiple(&mut output, &S::one(), part));
        output
    }

    fn gather(&self, input: &[S], width: usize, output: &mut [S]) {
        let batch_rows = (BATCH * self.rows()).div_ceil(self.stored().max(1));
        let batch = |(index, output): (usize, &mut [S])| match width {
            1 => self.gather_rows::<1>(index * batch_rows, input, output),
            LANES => vectorised(
                #[inline(always)]
                || self.gather_rows::<LANES>(index * batch_rows, input, output),
            ),
            _ => {
                for (row, totals) in output.chunks_exact_mut(width).enumerate() {
                    add_pairwise(self.slices(index * batch_rows + row), input, totals);
                }
            }
        };
        if batch_rows >= self.rows() {
            batch((0, output))
        } else {
            output.par_chunks_mut(batch_rows * width).enumerate().for_each(batch)
        }
    }

    #[inline(always)]
    fn gather_rows<const WIDTH: usize>(&self, first: usize, input: &[S], output: &mut [S]) {
        let input = input.as_chunks::<WIDTH>().0;
        for (row, output) in output.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            let ((columns, values), mut totals) = (self.slices(first + row), output.clone());
            if columns.len() > LONG_ROW {
                add_pairwise((columns, values), input.as_flattened(), output);
                continue;
            }
            for (&column, value) in columns.iter().zip(values) {
                let entries = &input[column as usize];
                for lane in 0..WIDTH {
                    totals[lane] += value.clone() * &entries[lane];
                }
            }
            *output = totals;
        }
    }

    /// The product with another matrix, dense where that is cheaper.
    pub(crate) fn times(&self, right: &Self) -> Result<Self> {
        let (rows, depth, width) = (self.rows() as f64, self.width() as f64, right.width() as f64);
        let terms = self.stored() as f64 * right.stored() as f64 / depth;
        let job = format_args!("a product of matrices with {rows} rows");
        if terms * 3.0 * Self::COST > rows * depth * width * S::COST {
            limits::require_memory(job, (rows * depth + depth * width + rows * width) * S::BYTES)?;
            return Ok(Self::from_dense(product(self.to_dense().view(), right.to_dense().view())));
        }
        let stored = terms.min(rows * width);
        limits::require_memory(job, stored * (S::BYTES + 4.0))?;
        Ok(Self::from_terms(self.rows(), right.width(), stored as usize, |row, terms| {
            terms.is_long = self.slices(row).0.len() > LONG_ROW;
            for (middle, first) in self.row(row) {
                right.row(middle).for_each(|(column, second)| terms.add(column, first.clone() * second));
            }
        }))
    }
}

/// Adds to `totals` the rows of the block `input` that a matrix's row weighs.
fn add_pairwise<S: Scalar>((columns, values): (&[u32], &[S]), input: &[S], totals: &mut [S]) {
    let (width, terms) = (totals.len(), columns.iter().map(|&column| column as usize).zip(values));
    if let [total] = totals {
        *total += sum(terms.map(|(column, value)| value.clone() * &input[column]));
    } else if columns.len() <= LONG_ROW {
        terms.for_each(|(column, value)| add_multiple(totals, value, &input[column * width..]));
    } else {
        let (half, mut later) = (columns.len() / 2, vec![S::zero(); width]);
        add_pairwise((&columns[..half], &values[..half]), input, totals);
        add_pairwise((&columns[half..], &values[half..]), input, &mut later);
        totals.iter_mut().zip(later).for_each(|(total, later)| *total += later);
    }
}

/// A row that is being summed from terms.
pub struct Terms<'a, S> {
    entries: &'a mut Vec<(usize, S)>,
    /// Where each column last stood in a row's entries.
    places: &'a mut [usize],
    /// Whether the sums are compensated, and what each column's has lost to rounding.
    is_long: bool,
    lost: &'a mut [S],
}

impl<S: Scalar> Terms<'_, S> {
    #[inline]
    pub fn add(&mut self, column: usize, term: S) {
        match self.entries.get_mut(self.places[column]) {
            Some((found, total)) if *found == column && self.is_long => {
                self.lost[column] = add_keeping_loss(total, term + &self.lost[column]);
            }
            Some((found, total)) if *found == column => *total += term,
            _ => {
                (self.places[column], self.lost[column]) = (self.entries.len(), S::zero());
                self.entries.push((column, term));
            }
        }
    }
}

impl<S: Scalar> Sparse<S> {
    /// Like [`Sparse::from_rows`], where terms for one column add up.
    pub(crate) fn from_terms(
        rows: usize,
        width: usize,
        capacity: usize,
        mut fill: impl FnMut(usize, &mut Terms<S>),
    ) -> Self {
        let (mut places, mut lost) = (vec![0; width], vec![S::zero(); width]);
        Self::from_rows(rows, width, capacity, |row, entries| {
            fill(row, &mut Terms { entries, places: &mut places, is_long: false, lost: &mut lost })
        })
    }
}
