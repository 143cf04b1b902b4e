//! Intervals that are certain to hold a number (Moore, *Interval Analysis*, 1966).

mod elementary;
mod functions;
mod rounding;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_base::BitTest;
use serde::ser::SerializeStruct;

use self::rounding::{DOUBLE, Rounding};
use super::{Exact, IntoExact, Precision, Real, Scalar};

/// A result stays an exact fraction while its operands have no more bits than this together.
const EXACT_BITS: usize = 1 << 14;

/// The numbers from `lower` to `upper`, ends included. An end may be infinite.
///
/// Arithmetic rounds outward, at the higher precision of its operands, so a result holds every value that its
/// operands allow. Nothing panics: what has no bound, such as 1/[−1, 1], is the whole line. An interval made
/// from a fraction remembers it, so that 1/3 + 1/6 equals 1/2.
#[derive(Clone)]
pub struct Interval {
    lower: Real,
    upper: Real,
    bits: usize,
    exact: Option<Arc<Exact>>,
}

impl Interval {
    /// The numbers between two ends, at the higher of their precisions. An end that is NaN bounds nothing.
    pub fn new(lower: Real, upper: Real) -> Self {
        let (lower, upper) = if upper < lower { (upper, lower) } else { (lower, upper) };
        let bits = [&lower, &upper].iter().filter_map(|end| end.as_big()?.bits()).fold(DOUBLE, usize::max);
        let end = |end: Real, rounding: Rounding| match end.as_big() {
            Some(constant) if constant.bits().is_none() => rounding.fraction(&end.to_exact()),
            Some(_) if end.is_finite() => rounding.round(&end),
            None if !end.to_wide().mantissa.is_nan() => end,
            _ => rounding.unbounded(),
        };
        Self { lower: end(lower, Rounding::down(bits)), upper: end(upper, Rounding::up(bits)), bits, exact: None }
    }

    /// One number.
    pub fn point(value: Real) -> Self {
        Self::new(value.clone(), value)
    }

    /// Every number.
    pub fn whole() -> Self {
        Self::new(f64::NEG_INFINITY.into(), f64::INFINITY.into())
    }

    /// A fraction, which stays exact under + − × ÷ with other fractions. Its ends have `bits`.
    pub fn exact(value: &Exact, bits: usize) -> Self {
        Self::of_fraction(value.clone(), bits)
    }

    /// The narrowest interval of `bits` around a fraction. Long computations start from this, not from
    /// [`exact`](Self::exact), whose fractions grow.
    pub fn rounded(value: &Exact, bits: usize) -> Self {
        Self::from_ends(bits, |rounding| rounding.fraction(value))
    }

    /// The numbers within `radius` of `centre`.
    pub fn around(centre: &Real, radius: &Real) -> Self {
        Self::point(centre.clone()) + Self::new(-radius.clone(), radius.clone())
    }

    /// The least number in the interval.
    pub fn lower(&self) -> &Real {
        &self.lower
    }

    /// The greatest number in the interval.
    pub fn upper(&self) -> &Real {
        &self.upper
    }

    /// The precision that arithmetic on this interval works at; 53 or more.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The same interval at another precision, rounded outward.
    #[must_use]
    pub fn with_bits(&self, bits: usize) -> Self {
        let ends = Self::from_ends(bits, |rounding| match &self.exact {
            Some(value) => rounding.fraction(value),
            None => rounding.round(self.end(rounding.up)),
        });
        Self { exact: self.exact.clone(), ..ends }
    }

    /// Whether the interval is one number, which may be a fraction between its two ends.
    pub fn is_point(&self) -> bool {
        self.exact.is_some() || self.lower == self.upper
    }

    /// Whether both ends are finite.
    pub fn is_finite(&self) -> bool {
        self.lower.is_finite() && self.upper.is_finite()
    }

    /// The one number in the interval, unless it has several, or one of too many digits to write out.
    pub fn to_exact(&self) -> Option<Exact> {
        let is_short = |end: &Real| end.is_zero() || end.to_wide().exponent.unsigned_abs() <= EXACT_BITS as u64;
        let point = || (self.lower == self.upper && is_short(&self.lower)).then(|| self.lower.to_exact());
        self.exact.as_deref().cloned().or_else(point)
    }

    /// Whether `value` lies between the ends.
    pub fn contains(&self, value: &Real) -> bool {
        self.lower <= *value && *value <= self.upper
    }

    /// A number in the middle. If an end is infinite, the other one; for the whole line, zero.
    pub fn midpoint(&self) -> Real {
        match (&self.exact, self.lower.is_finite(), self.upper.is_finite()) {
            (Some(value), ..) => Real::from_exact(value, self.bits),
            _ if self.lower == self.upper => self.lower.clone(),
            (_, true, true) => Rounding::down(self.bits).add(&self.lower, &self.upper).times_power_of_two(-1),
            (_, true, false) => self.lower.clone(),
            (_, false, true) => self.upper.clone(),
            (_, false, false) => Real::zero(),
        }
    }

    /// A bound, in 53 bits, on the distance from [`midpoint`](Self::midpoint) to either end.
    pub fn radius(&self) -> Real {
        if self.lower == self.upper {
            return Real::zero();
        }
        (self.without_fraction() - Self::point(self.midpoint())).abs().with_bits(DOUBLE).upper
    }

    /// How every number here compares with every number in `other`, if all compare alike.
    /// Only two equal points are `Equal`.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self.is_at_most(other)?, other.is_at_most(self)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, _) => Some(Ordering::Greater),
        }
    }

    /// Whether the number here is at most that in `other`; `None` if that depends on which they are.
    pub fn is_at_most(&self, other: &Self) -> Option<bool> {
        if let (Some(a), Some(b)) = (&self.exact, &other.exact) {
            return Some(a <= b);
        }
        let (a, b, _) = self.aligned(other);
        if a.upper <= b.lower { Some(true) } else { (a.lower > b.upper).then_some(false) }
    }

    /// The least interval that holds both.
    #[must_use]
    pub fn hull(&self, other: &Self) -> Self {
        if self.compare(other) == Some(Ordering::Equal) {
            return self.clone();
        }
        self.by_ends(other, |rounding, a, b| extreme(rounding.up, a, b))
    }

    /// The numbers in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        if self.compare(other).is_some_and(Ordering::is_ne) {
            return None;
        }
        let fraction = [self, other].into_iter().find(|interval| interval.exact.is_some());
        Some(fraction.cloned().unwrap_or_else(|| self.by_ends(other, |rounding, a, b| extreme(!rounding.up, a, b))))
    }

    /// The lesser of two numbers.
    #[must_use]
    pub fn min(&self, other: &Self) -> Self {
        -self.negated().max(&other.negated())
    }

    /// The greater of two numbers.
    #[must_use]
    pub fn max(&self, other: &Self) -> Self {
        match self.is_at_most(other) {
            Some(true) => other.at(self.bits.max(other.bits)).into_owned(),
            Some(false) => self.at(self.bits.max(other.bits)).into_owned(),
            None => self.by_ends(other, |_, a, b| extreme(true, a, b)),
        }
    }

    /// The absolute value.
    #[must_use]
    pub fn abs(&self) -> Self {
        self.max(&self.negated()).max(&Self::point(Real::zero()))
    }

    /// The two ends, moved outward so far that they are still bounds when they are printed in full.
    pub fn printed_ends(&self) -> [Real; 2] {
        [false, true].map(|upper| self.printable(upper, None))
    }

    fn of_fraction(value: Exact, bits: usize) -> Self {
        let ends = Self::rounded(&value, bits);
        Self { exact: Some(Arc::new(value)), ..ends }
    }

    fn without_fraction(&self) -> Self {
        Self { exact: None, ..self.clone() }
    }

    fn from_ends(bits: usize, end: impl Fn(Rounding) -> Real) -> Self {
        let bits = bits.max(DOUBLE);
        Self { lower: end(Rounding::down(bits)), upper: end(Rounding::up(bits)), bits, exact: None }
    }

    fn end(&self, upper: bool) -> &Real {
        if upper { &self.upper } else { &self.lower }
    }

    /// This interval for work at `bits`, which are at least its own.
    fn at(&self, bits: usize) -> Cow<'_, Self> {
        if self.bits == bits { Cow::Borrowed(self) } else { Cow::Owned(self.with_bits(bits)) }
    }

    fn aligned<'a>(&'a self, other: &'a Self) -> (Cow<'a, Self>, Cow<'a, Self>, usize) {
        let bits = self.bits.max(other.bits);
        (self.at(bits), other.at(bits), bits)
    }

    /// Combines the lower ends, and the upper ones.
    fn by_ends(&self, other: &Self, combine: impl Fn(Rounding, &Real, &Real) -> Real) -> Self {
        let (a, b, bits) = self.aligned(other);
        Self::from_ends(bits, |rounding| combine(rounding, a.end(rounding.up), b.end(rounding.up)))
    }

    fn exactly(&self, other: &Self, operation: impl Fn(&Exact, &Exact) -> Exact) -> Option<Self> {
        let (a, b) = (self.exact.as_deref()?, other.exact.as_deref()?);
        (size(a) + size(b) <= EXACT_BITS).then(|| Self::of_fraction(operation(a, b), self.bits.max(other.bits)))
    }

    fn is_nonnegative(&self) -> bool {
        self.lower.to_wide().mantissa >= 0.0
    }

    fn is_nonpositive(&self) -> bool {
        self.upper.to_wide().mantissa <= 0.0
    }

    fn plus(&self, other: &Self) -> Self {
        self.exactly(other, |a, b| a + b).unwrap_or_else(|| self.by_ends(other, Rounding::add))
    }

    fn times(&self, other: &Self) -> Self {
        if let Some(product) = self.exactly(other, |a, b| a * b) {
            return product;
        } else if self.is_nonnegative() && other.is_nonnegative() {
            return self.by_ends(other, Rounding::multiply);
        }
        let (a, b, bits) = self.aligned(other);
        Self::from_ends(bits, |rounding| {
            let with = |end| extreme(rounding.up, &rounding.multiply(end, &b.lower), &rounding.multiply(end, &b.upper));
            extreme(rounding.up, &with(&a.lower), &with(&a.upper))
        })
    }

    fn over(&self, other: &Self) -> Self {
        match (other.is_nonnegative(), other.is_nonpositive()) {
            (true, false) => {}
            (false, true) => return self.negated().over(&other.negated()),
            _ => return Self::whole().with_bits(self.bits.max(other.bits)),
        }
        self.exactly(other, |a, b| a / b).unwrap_or_else(|| {
            let (a, b, bits) = self.aligned(other);
            Self::from_ends(bits, |rounding| {
                let top = a.end(rounding.up);
                rounding.divide(top, b.end((top.to_wide().mantissa < 0.0) == rounding.up))
            })
        })
    }

    fn negated(&self) -> Self {
        let exact = self.exact.as_deref().map(|value| Arc::new(-value));
        let negated = |end: &Real| if end.is_zero() { end.clone() } else { -end.clone() };
        Self { lower: negated(&self.upper), upper: negated(&self.lower), bits: self.bits, exact }
    }

    /// An end, moved outward so far that it is still a bound when it is printed to `digits`.
    fn printable(&self, upper: bool, digits: Option<usize>) -> Real {
        let end = self.end(upper);
        let own = match end.precision() {
            Precision::Digits(own) => own,
            Precision::Double if digits.is_none() && end.as_double().is_some() => return end.clone(),
            Precision::Double => 14,
        };
        let digits = digits.map_or(own, |asked| asked.clamp(1, own));
        let printed = end.as_double().and_then(|_| format!("{end:.digits$}").as_str().into_exact().ok());
        let truth = || self.exact.as_deref().cloned().unwrap_or_else(|| end.to_exact());
        if !end.is_finite() || printed.is_some_and(|text| if upper { text >= truth() } else { text <= truth() }) {
            return end.clone();
        }
        let unit = Self::from(10).powi(end.abs().log10().floor() as i64 + 1 - digits as i64);
        Self::around(end, &(unit.upper * Real::from(0.51))).end(upper).clone()
    }
}

fn extreme(greater: bool, a: &Real, b: &Real) -> Real {
    if (a < b) == greater { b } else { a }.clone()
}

fn size(value: &Exact) -> usize {
    value.numerator().bit_len() + value.denominator().bit_len()
}

operators!(Interval);

impl From<Real> for Interval {
    fn from(value: Real) -> Self {
        Self::point(value)
    }
}

impl From<usize> for Interval {
    fn from(count: usize) -> Self {
        Self::of_fraction(count.into(), DOUBLE)
    }
}

impl From<i32> for Interval {
    fn from(value: i32) -> Self {
        Self::of_fraction(value.into(), DOUBLE)
    }
}

/// Whether two intervals have the same ends. For the numbers in them, see [`Interval::compare`].
impl PartialEq for Interval {
    fn eq(&self, other: &Self) -> bool {
        self.lower == other.lower && self.upper == other.upper
    }
}

/// `[lower, upper]`, rounded outward; `{:.6}` gives six digits of each.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lower, upper] = [false, true].map(|upper| self.printable(upper, f.precision()));
        match f.precision() {
            Some(digits) => write!(f, "[{lower:.digits$}, {upper:.digits$}]"),
            None => write!(f, "[{lower}, {upper}]"),
        }
    }
}

impl fmt::Debug for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Interval {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut ends = to.serialize_struct("Interval", 2)?;
        ends.serialize_field("lower", &self.printable(false, None))?;
        ends.serialize_field("upper", &self.printable(true, None))?;
        ends.end()
    }
}
