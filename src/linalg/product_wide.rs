//! The product of matrices with wide exponents.
//!
//! One max-plus pass finds the exponent of each entry, and a second sums the terms at that scale.
//! Exponents are held as doubles, so that both passes are plain vector arithmetic. A part of the product
//! in which no term can leave the range of a double is left to the kernel for doubles.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use super::product::{Kernel, add_plain_product, vectorised};
use crate::number::{Scalar, Wide};

const ROWS: usize = 4;
const COLUMNS: usize = 16;
const DEPTH: usize = 192;
/// Added to a small integer, it leaves that integer in the low bits of the double.
const INTEGER_SHIFT: f64 = (3u64 << 51) as f64;
/// A term this many bits below the largest no longer matters, and is kept from underflowing.
const DEEPEST: f64 = -900.0;
/// Two exponents up to this, and a sum of many such terms, stay within the range of a double.
const TAME: i64 = 490;

/// One step along the inner dimension of a strip that is `N` wide.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slice<const N: usize> {
    mantissas: [f64; N],
    exponents: [f64; N],
}

/// Strips of `N` rows of `matrix`, each as one slice for each column. A zero becomes 1 × 2^−huge.
fn pack<const N: usize>(matrix: ArrayView2<Wide>) -> Vec<Slice<N>> {
    let zero = Slice { mantissas: [1.0; N], exponents: [Wide::ZERO.exponent as f64; N] };
    let mut slices = vec![zero; matrix.nrows().div_ceil(N) * matrix.ncols()];
    for (index, row) in matrix.rows().into_iter().enumerate() {
        for (slice, entry) in slices[index / N * matrix.ncols()..].iter_mut().zip(row) {
            slice.mantissas[index % N] = if entry.mantissa == 0.0 { 1.0 } else { entry.mantissa };
            slice.exponents[index % N] = entry.exponent as f64;
        }
    }
    slices
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn tile(left: &[Slice<ROWS>], right: &[Slice<COLUMNS>]) -> [Slice<COLUMNS>; ROWS] {
    let mut tops = [[f64::NEG_INFINITY; COLUMNS]; ROWS];
    for (left, right) in left.iter().zip(right) {
        for (top, own) in tops.iter_mut().zip(left.exponents) {
            *top = std::array::from_fn(|column| larger(top[column], own + right.exponents[column]));
        }
    }
    let offsets = tops.map(|top| top.map(|exponent| INTEGER_SHIFT - exponent));
    let mut totals = [[0.0; COLUMNS]; ROWS];
    for (left, right) in left.iter().zip(right) {
        for row in 0..ROWS {
            totals[row] = std::array::from_fn(|column| {
                let below = left.exponents[row] + right.exponents[column] + offsets[row][column];
                let shift = larger(below, INTEGER_SHIFT + DEEPEST).to_bits() << 52;
                let scaled = f64::from_bits(right.mantissas[column].to_bits().wrapping_add(shift));
                totals[row][column] + left.mantissas[row] * scaled
            });
        }
    }
    std::array::from_fn(|row| Slice { mantissas: totals[row], exponents: tops[row] })
}

fn is_tame(matrix: ArrayView2<Wide>) -> bool {
    matrix.iter().all(|entry| entry.exponent.abs() <= TAME || entry.is_zero())
}

impl Kernel for Wide {
    const COST: f64 = 6.0;
    const BYTES: f64 = 16.0;

    fn add_product(mut target: ArrayViewMut2<Wide>, left: ArrayView2<Wide>, right: ArrayView2<Wide>) {
        if target.nrows().min(target.ncols()) < 3 || left.ncols() < 2 {
            return add_plain_product(target, left, right);
        }
        if is_tame(left) && is_tame(right) {
            let (mut sums, [left, right]) =
                (Array2::zeros(target.dim()), [left.view(), right.view()].map(|matrix| matrix.mapv(Wide::to_f64)));
            f64::set_product(sums.view_mut(), left.view(), right.view());
            return target.zip_mut_with(&sums, |entry, &sum| *entry += Wide::from_f64(sum));
        }
        for (left, right) in left.axis_chunks_iter(Axis(1), DEPTH).zip(right.axis_chunks_iter(Axis(0), DEPTH)) {
            let (depth, left, right) = (left.ncols(), pack::<ROWS>(left), pack::<COLUMNS>(right.t()));
            for (mut strip, right) in target.axis_chunks_iter_mut(Axis(1), COLUMNS).zip(right.chunks(depth)) {
                for (mut target, left) in strip.axis_chunks_iter_mut(Axis(0), ROWS).zip(left.chunks(depth)) {
                    let sums = vectorised(
                        #[inline(always)]
                        || tile(left, right),
                    );
                    for (target, sums) in target.rows_mut().into_iter().zip(&sums) {
                        for (column, entry) in target.into_iter().enumerate() {
                            *entry += Wide::new(sums.mantissas[column], sums.exponents[column] as i64);
                        }
                    }
                }
            }
        }
    }
}
