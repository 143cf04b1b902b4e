//! Errors, counted in roundings.
//!
//! A number is off by r roundings if it is within a factor e^{±ru} of the truth, where u bounds one rounding.
//! Counts add in a product or quotient, and a sum of non-negative terms has the largest count among them
//! (Higham, *Accuracy and Stability of Numerical Algorithms*, section 3.1).

use crate::number::{Scalar, Wide};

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
