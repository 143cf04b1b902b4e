//! The numbers that answers are made of.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::f64::consts::{LOG2_10, LOG10_2};
use std::fmt;

use super::{Big, Exact, Scalar, Wide};
use crate::error::{Error, Result};
use crate::limits;

/// Bits carried beyond those of the digits that are printed.
const GUARD_BITS: usize = 64;

/// How many digits a computation keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// The accuracy promise, in whichever arithmetic keeps it.
    #[default]
    Double,
    /// This many right digits, in arbitrary precision.
    Digits(usize),
}

impl Precision {
    /// [`Precision::Digits`], if `digits` is within its limits.
    pub fn digits(digits: usize) -> Result<Self> {
        match digits {
            0 => Err(Error::Input("the number of digits must be at least 1".into())),
            1..=limits::DIGITS => Ok(Self::Digits(digits)),
            _ => Err(Error::Limit(format!("{digits} digits are past the limit of {}", limits::DIGITS))),
        }
    }

    /// The least number of digits whose arithmetic has at least `bits`.
    pub(crate) fn with_bits(bits: usize) -> Self {
        Self::Digits(((bits.saturating_sub(GUARD_BITS) as f64 / LOG2_10).ceil() as usize).max(1))
    }

    /// The bits of the mantissa that arithmetic at this precision works with.
    pub fn bits(self) -> usize {
        match self {
            Self::Double => 53,
            Self::Digits(digits) => (digits as f64 * LOG2_10).ceil() as usize + GUARD_BITS,
        }
    }

    /// `value` at this precision. Formulas take their inputs from here, constants included.
    pub fn real(self, value: &Exact) -> Real {
        match self {
            Self::Double => Wide::from_exact(value, 0).into(),
            Self::Digits(_) => Big::from_exact(value, self.bits()).into(),
        }
    }

    /// A count at this precision.
    pub fn count(self, count: usize) -> Real {
        self.real(&count.into())
    }

    /// `value`, which was computed in any arithmetic, rounded to this precision.
    #[inline]
    pub fn round<S: Scalar>(self, value: S) -> Real {
        match self {
            Self::Double => value.into_real().to_wide().into(),
            Self::Digits(_) => value.into_real().to_big().with_bits(self.bits()).into(),
        }
    }
}

/// An answer: a number that may lie far outside the range of a double, or have more digits.
///
/// Arithmetic keeps the higher precision of its operands. `{}` prints every digit, and `{:.6}`
/// six significant ones. In JSON it is a number if a double holds it, and else a string.
#[derive(Clone)]
pub struct Real(Form);

#[derive(Clone)]
enum Form {
    Wide(Wide),
    Big(Box<Big>),
}

impl Real {
    /// The nearest double: zero or infinite outside the range of normal doubles.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        self.to_wide().to_f64()
    }

    /// The nearest double, unless this number lies outside their normal range.
    #[inline]
    pub fn as_double(&self) -> Option<f64> {
        Some(self.to_wide()).filter(|wide| wide.fits_double()).map(Wide::to_f64)
    }

    /// The logarithm to base 10, which a double always holds; −∞ for zero.
    pub fn log10(&self) -> f64 {
        self.as_double().map_or_else(|| self.to_wide().log2() * LOG10_2, f64::log10)
    }

    /// The binary fraction that this number is. It must be finite.
    pub fn to_exact(&self) -> Exact {
        self.to_big().to_exact()
    }

    /// Whether this is neither infinite nor NaN. Only double precision has such values; in
    /// arbitrary precision, dividing by zero or the logarithm of zero panics.
    pub fn is_finite(&self) -> bool {
        self.to_wide().mantissa.is_finite()
    }

    /// The precision that this number carries.
    pub fn precision(&self) -> Precision {
        match &self.0 {
            Form::Big(big) => big.bits().map_or(Precision::Double, |bits| {
                Precision::Digits(((bits.saturating_sub(GUARD_BITS) as f64 / LOG2_10) as usize).max(1))
            }),
            Form::Wide(_) => Precision::Double,
        }
    }

    #[inline]
    pub(crate) fn to_wide(&self) -> Wide {
        match &self.0 {
            Form::Wide(wide) => *wide,
            Form::Big(big) => big.to_wide(),
        }
    }

    pub(super) fn as_big(&self) -> Option<&Big> {
        match &self.0 {
            Form::Wide(_) => None,
            Form::Big(big) => Some(big),
        }
    }

    pub(super) fn to_big(&self) -> Cow<'_, Big> {
        match &self.0 {
            Form::Wide(wide) => Cow::Owned(Big::from_wide(*wide)),
            Form::Big(big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    fn map(&self, wide: impl Fn(&Wide) -> Wide, big: impl Fn(&Big) -> Big) -> Self {
        match &self.0 {
            Form::Wide(value) => wide(value).into(),
            Form::Big(value) => big(value).into(),
        }
    }

    #[inline]
    fn combine<T>(&self, other: &Self, wide: impl Fn(Wide, Wide) -> T, big: impl Fn(&Big, &Big) -> T) -> T {
        match (&self.0, &other.0) {
            (Form::Wide(a), Form::Wide(b)) => wide(*a, *b),
            _ if !(self.is_finite() && other.is_finite()) => wide(self.to_wide(), other.to_wide()),
            _ => big(&self.to_big(), &other.to_big()),
        }
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| (a + b).into(), |a, b| (a + b).into())
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self.combine(other, |a, b| (a * b).into(), |a, b| (a * b).into())
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self.combine(other, |a, b| (a / b).into(), |a, b| (a / b).into())
    }

    fn negated(&self) -> Self {
        self.map(|value| -*value, |value| -value.clone())
    }
}

operators!(Real);

impl Scalar for Real {
    type Ranged = Self;

    fn from_f64(value: f64) -> Self {
        value.into()
    }
    fn from_exact(value: &Exact, bits: usize) -> Self {
        if bits <= 53 { Wide::from_exact(value, bits).into() } else { Big::from_exact(value, bits).into() }
    }
    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        if bits <= 53 { Wide::exp_of_product(a, b, bits).into() } else { Big::exp_of_product(a, b, bits).into() }
    }
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        match bits {
            ..=53 => Wide::one_minus_exp_of_product(a, b, bits).into(),
            _ => Big::one_minus_exp_of_product(a, b, bits).into(),
        }
    }
    fn from_real(value: Real) -> Self {
        value
    }
    fn into_real(self) -> Real {
        self
    }
    #[inline]
    fn is_zero(&self) -> bool {
        match &self.0 {
            Form::Wide(wide) => wide.is_zero(),
            Form::Big(big) => big.is_zero(),
        }
    }
    fn times_power_of_two(&self, power: i64) -> Self {
        self.map(|value| value.times_power_of_two(power), |value| value.times_power_of_two(power))
    }
    fn sqrt(&self) -> Self {
        self.map(Wide::sqrt, Big::sqrt)
    }
    fn ln(&self) -> Self {
        self.map(Wide::ln, Big::ln)
    }
    fn exp(&self) -> Self {
        self.map(Wide::exp, Big::exp)
    }
}

impl From<f64> for Real {
    #[inline]
    fn from(value: f64) -> Self {
        Wide::from_f64(value).into()
    }
}

impl From<Wide> for Real {
    #[inline]
    fn from(value: Wide) -> Self {
        Self(Form::Wide(value))
    }
}

impl From<Big> for Real {
    fn from(value: Big) -> Self {
        Self(Form::Big(Box::new(value)))
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Real {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.combine(other, |a, b| a.partial_cmp(&b), PartialOrd::partial_cmp)
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_finite() {
            return write!(f, "{}", self.to_wide().mantissa);
        }
        match (self.precision(), f.precision()) {
            (Precision::Digits(all), asked) => {
                let digits = asked.unwrap_or(all).clamp(1, all);
                self.to_big().to_decimal(digits).write(f, digits)
            }
            (Precision::Double, asked) => self.to_wide().to_decimal(asked).write(f, asked.unwrap_or(16)),
        }
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Real {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let double = match self.precision() {
            Precision::Double => self.as_double(),
            Precision::Digits(..=15) => self.as_double().and_then(|_| self.to_string().parse().ok()),
            Precision::Digits(_) => None,
        };
        match double {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => to.serialize_i64(whole as i64),
            Some(double) => to.serialize_f64(double),
            None => to.serialize_newtype_struct(super::NUMERAL, &format_args!("{self}")),
        }
    }
}
