//! Errors, counted in roundings.
//!
//! A number is off by r roundings if it is within a factor e^{±ru} of the truth, where u bounds one rounding.
//! Counts add in a product or quotient, and a sum of non-negative terms has the largest count among them
//! (Higham, *Accuracy and Stability of Numerical Algorithms*, section 3.1).

use crate::number::{Scalar, Wide};

/// How far off a move is taken to be, in roundings that may all point one way.
const MOVE_ROUNDINGS: f64 = 2.0;

/// A value and its error, which is relative in each entry, except from powers of the matrix.
#[derive(Clone, Debug)]
pub struct Estimate<T> {
    pub value: T,
    pub error: Wide,
}

/// A result whose every entry is off by at most `roundings` + `sensitivity`·r, if the moves were off by r.
#[derive(Clone)]
pub struct Counted<T> {
    pub value: T,
    pub roundings: f64,
    pub sensitivity: f64,
}

impl<T> Counted<T> {
    /// The whole count, for moves that are off by `move_roundings`.
    pub fn total(&self, move_roundings: f64) -> f64 {
        self.roundings + self.sensitivity * move_roundings
    }
}

/// u at a precision of `bits`. In arbitrary precision an exact operand is rounded first, and a product truncates.
pub fn unit(bits: usize) -> Wide {
    if bits <= 53 { Wide::new(1.0001, -53) } else { Wide::new(1.0, 2 - bits as i64) }
}

/// A sum in which no term meets more than [`depth`] roundings.
pub fn pairwise_sum<S: Scalar>(terms: &[S]) -> S {
    match terms {
        [] => S::zero(),
        [only] => only.clone(),
        [first, second] => first.clone() + second,
        _ => {
            let (left, right) = terms.split_at(terms.len() / 2);
            pairwise_sum(left) + pairwise_sum(right)
        }
    }
}

/// ⌈log₂ `terms`⌉.
pub fn depth(terms: usize) -> f64 {
    f64::from(terms.next_power_of_two().ilog2())
}

/// Roundings of either sign add up like the square root of their count (Higham and Mary's model), and 4u is about
/// ten standard deviations of one. Equal moves are rounded alike, so their errors are added in full.
pub fn likely_error(roundings: f64, sensitivity: f64, bits: usize) -> Wide {
    unit(bits) * Wide::from_f64(4.0 * roundings.sqrt() + sensitivity * MOVE_ROUNDINGS)
}
