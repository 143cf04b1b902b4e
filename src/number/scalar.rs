//! The trait that every algorithm is written over.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use super::{Exact, Real, Wide};

/// A floating-point arithmetic: `f64`, [`Wide`] or [`Big`](super::Big).
///
/// `bits` is the precision that arbitrary precision works at; the other two ignore it.
pub trait Scalar:
    Clone
    + Debug
    + PartialOrd
    + Send
    + Sync
    + 'static
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
    + for<'a> AddAssign<&'a Self>
{
    /// The arithmetic of the same precision in which nothing underflows.
    type Ranged: Scalar;

    /// A double, exactly.
    fn from_f64(value: f64) -> Self;
    /// The nearest number to a fraction.
    fn from_exact(value: &Exact, bits: usize) -> Self;
    /// e^(a·b), to full precision however large the product.
    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self;
    /// 1 − e^(a·b), to full precision however small the product.
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self;
    /// The nearest number to `value`.
    fn from_real(value: Real) -> Self;
    /// The same number as an answer.
    fn into_real(self) -> Real;
    /// This number times 2^`power`.
    fn times_power_of_two(&self, power: i64) -> Self;
    /// The square root.
    fn sqrt(&self) -> Self;
    /// The natural logarithm.
    fn ln(&self) -> Self;
    /// The exponential.
    fn exp(&self) -> Self;

    /// e^(a·b) in a rule whose noise is a mutation, so that β stays as it is while the noise vanishes.
    #[inline]
    fn fixed_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        Self::exp_of_product(a, b, bits)
    }
    /// A `rate` of mutation ε, and 1 − ε. This is the noise that vanishes in stochastic stability.
    fn mutation(rate: &Exact, bits: usize) -> [Self; 2] {
        [Self::from_exact(rate, bits), Self::from_exact(&(Exact::ONE - rate), bits)]
    }

    /// Zero.
    #[inline]
    fn zero() -> Self {
        Self::from_f64(0.0)
    }
    /// One.
    #[inline]
    fn one() -> Self {
        Self::from_f64(1.0)
    }
    /// A count, such as a number of actions.
    #[inline]
    fn count(count: usize) -> Self {
        Self::from_f64(count as f64)
    }
    /// Whether this is zero.
    #[inline]
    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }
    /// The absolute value.
    #[inline]
    fn abs(&self) -> Self {
        if *self < Self::zero() { -self.clone() } else { self.clone() }
    }
    /// The nearest number in another arithmetic.
    #[inline]
    fn convert<T: Scalar>(&self) -> T {
        T::from_real(self.clone().into_real())
    }
}

impl Scalar for f64 {
    type Ranged = Wide;

    #[inline]
    fn from_f64(value: f64) -> Self {
        value
    }
    fn from_exact(value: &Exact, bits: usize) -> Self {
        Wide::from_exact(value, bits).to_f64()
    }
    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        Wide::exp_of_product(a, b, bits).to_f64()
    }
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        Wide::one_minus_exp_of_product(a, b, bits).to_f64()
    }
    #[inline]
    fn from_real(value: Real) -> Self {
        value.to_f64()
    }
    #[inline]
    fn into_real(self) -> Real {
        self.into()
    }
    #[inline]
    fn times_power_of_two(&self, power: i64) -> Self {
        Wide::new(*self, power).to_f64()
    }
    #[inline]
    fn sqrt(&self) -> Self {
        f64::sqrt(*self)
    }
    #[inline]
    fn ln(&self) -> Self {
        f64::ln(*self)
    }
    #[inline]
    fn exp(&self) -> Self {
        f64::exp(*self)
    }
    #[inline]
    fn abs(&self) -> Self {
        f64::abs(*self)
    }
}

/// Pairwise summation of short runs (Higham 1993), so that rounding grows with the logarithm of the number of terms.
#[inline]
pub(crate) fn sum<S: Scalar>(terms: impl IntoIterator<Item = S>) -> S {
    const RUN: usize = 32;
    let (mut earlier, mut run) = (Vec::new(), S::zero());
    for (index, term) in terms.into_iter().enumerate() {
        run += term;
        if index % RUN == RUN - 1 {
            let merged = earlier.len() - (index / RUN).trailing_ones() as usize;
            let total = earlier.drain(merged..).rev().fold(std::mem::replace(&mut run, S::zero()), S::add);
            earlier.push(total);
        }
    }
    earlier.into_iter().rev().fold(run, S::add)
}

/// The largest of non-negative `values`, or zero.
pub(crate) fn largest<S: Scalar>(values: impl IntoIterator<Item = S>) -> S {
    values.into_iter().fold(S::zero(), |most, value| if value > most { value } else { most })
}

/// Where the first of the largest `values` stands.
pub(crate) fn position_of_largest<S: PartialOrd>(values: &[S]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Where the first of the least `values` stands.
pub(crate) fn position_of_least<S: PartialOrd>(values: &[S]) -> usize {
    position_of_largest(&values.iter().map(std::cmp::Reverse).collect::<Vec<_>>())
}
