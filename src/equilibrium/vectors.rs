//! Lists of exact numbers, in the forms that the solvers want.

use dashu_base::{BitTest, Gcd};
use dashu_int::{IBig, UBig};

use crate::error::Result;
use crate::limits;
use crate::number::Exact;

/// `values` as integers over their least common denominator, and that denominator.
pub(super) fn over_common_denominator(values: &[Exact]) -> Result<(Vec<IBig>, IBig)> {
    let mut common = UBig::ONE;
    for denominator in values.iter().map(Exact::denominator) {
        if !(&common % denominator).is_zero() {
            common = &common / (&common).gcd(denominator) * denominator;
            let bytes = (common.bit_len() / 8) as f64 * values.len() as f64;
            limits::require_memory("exact arithmetic on these fractions", bytes)?;
        }
    }
    Ok((values.iter().map(|value| value.numerator() * (&common / value.denominator())).collect(), common.into()))
}

/// `values`, shifted so that the least is 1.
pub(super) fn made_positive(values: &[IBig]) -> Vec<IBig> {
    let shift = IBig::ONE - values.iter().min().cloned().unwrap_or_default();
    values.iter().map(|value| value + &shift).collect()
}

/// `length` zeros, with `values` at their `places`.
pub(super) fn spread<T: Clone + Default>(values: Vec<T>, places: &[usize], length: usize) -> Vec<T> {
    let mut all = vec![T::default(); length];
    places.iter().zip(values).for_each(|(&place, value)| all[place] = value);
    all
}
