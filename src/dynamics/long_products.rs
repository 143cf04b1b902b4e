//! A product with a factor for each of N agents is off by N roundings. So for doubles it is taken in more bits.

use std::any::TypeId;

use crate::number::{Scalar, Wide};

pub(super) const PRODUCT_BITS: usize = 96;

/// Whether `S` has the digits of a double, whatever bits it is asked for.
pub(super) fn is_double<S: Scalar>() -> bool {
    TypeId::of::<S::Ranged>() == TypeId::of::<Wide>()
}
