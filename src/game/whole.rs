//! Fractions as machine integers over a common denominator, which add and compare a hundred times faster.

use dashu_base::Gcd;
use dashu_int::{IBig, UBig};

use crate::number::Exact;

/// The numerators and their denominator, unless a sum of so many `terms` of them could overflow.
pub(super) fn over_common_denominator(values: &[Exact], terms: usize) -> Option<(Vec<i128>, UBig)> {
    let most = i128::MAX.unsigned_abs() / terms.max(1) as u128;
    let fits = |number: IBig| i128::try_from(number).ok().filter(|number| number.unsigned_abs() <= most);
    let common = values.iter().try_fold(UBig::ONE, |common, value| {
        let common = value.denominator() / (&common).gcd(value.denominator()) * common;
        fits(common.clone().into()).map(|_| common)
    })?;
    let numerators = values.iter().map(|value| fits(value.numerator() * (&common / value.denominator())));
    Some((numerators.collect::<Option<_>>()?, common))
}
