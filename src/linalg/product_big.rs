//! The product in arbitrary precision: each entry is summed in integers and rounded once.

use dashu_base::BitTest;
use dashu_int::IBig;
use ndarray::{ArrayView2, ArrayViewMut2};

use super::product::{Kernel, add_plain_product};
use crate::number::{Big, Scalar};

/// Bits kept below the precision, for the sum of what is dropped.
const GUARD: isize = 24;

/// significand × 2^exponent, which is below 2^top.
struct Parts {
    significand: IBig,
    exponent: isize,
    top: isize,
}

fn split(matrix: ArrayView2<Big>, bits: usize) -> Vec<Option<Parts>> {
    let parts = |entry: &Big| {
        let (significand, exponent) = entry.parts(bits);
        Parts { top: exponent + significand.bit_len() as isize, significand, exponent }
    };
    matrix.iter().map(|entry| (!entry.is_zero()).then(|| parts(entry))).collect()
}

fn dot(left: &[Option<Parts>], right: &[Option<Parts>], bits: usize) -> Option<Big> {
    let terms = left.iter().zip(right).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
    let floor = terms.clone().map(|(a, b)| a.top + b.top).max()? - bits as isize - GUARD;
    let mut total = IBig::ZERO;
    for (a, b) in terms.filter(|(a, b)| a.top + b.top > floor) {
        let (term, shift) = (&a.significand * &b.significand, a.exponent + b.exponent - floor);
        total += if shift >= 0 { term << shift as usize } else { term >> shift.unsigned_abs() };
    }
    Some(Big::from_parts(total, floor, bits))
}

impl Kernel for Big {
    const COST: f64 = 4000.0;
    const BYTES: f64 = 130.0;

    fn add_product(mut target: ArrayViewMut2<Big>, left: ArrayView2<Big>, right: ArrayView2<Big>) {
        let Some(bits) = left.iter().chain(right).filter_map(Big::bits).max().filter(|_| left.ncols() > 1) else {
            return add_plain_product(target, left, right);
        };
        let (depth, left, right) = (left.ncols(), split(left, bits), split(right.t(), bits));
        for (target, left) in target.rows_mut().into_iter().zip(left.chunks(depth)) {
            for (entry, right) in target.into_iter().zip(right.chunks(depth)) {
                if let Some(total) = dot(left, right, bits) {
                    *entry += total;
                }
            }
        }
    }
}
