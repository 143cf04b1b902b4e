//! Numbers that are exact, or else carry a running bound on their relative error (Higham 2002, section 3.3).

use std::cmp::Ordering;

use super::term::has_room;
use crate::number::{Exact, Scalar, Wide};

/// The error of an exponential, in roundings: that of its reduced argument, and its own.
const OF_EXPONENTIAL: f64 = 2.0;
/// Past this many roundings, not even a sign is believed.
const MOST_FOR_A_SIGN: f64 = 1e6;
/// Past this size an exponent is not reduced in full precision.
const LARGEST_EXPONENT: f64 = 1e9;

/// Operations give `None` where they have no value, or cannot bound its error.
#[derive(Clone, Debug)]
pub enum Tracked<S> {
    Exact(Exact),
    /// A number other than zero, and the roundings by which it may be off.
    Rounded(S, f64),
}

fn size<S: Scalar>(value: &S) -> Wide {
    value.convert::<Wide>().abs()
}

impl<S: Scalar> Tracked<S> {
    /// An exponential that was computed from its exact exponent.
    pub fn exponential(value: S) -> Self {
        Self::Rounded(value, OF_EXPONENTIAL)
    }

    fn checked(value: S, roundings: f64) -> Option<Self> {
        let size = size(&value);
        (!size.is_zero() && size.mantissa.is_finite() && roundings <= MOST_FOR_A_SIGN)
            .then_some(Self::Rounded(value, roundings))
    }

    pub fn roundings(&self) -> f64 {
        if let Self::Rounded(_, roundings) = self { *roundings } else { 0.0 }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Exact(value) if value.is_zero())
    }

    /// The number in its arithmetic, and its roundings.
    pub fn rounded(self, bits: usize) -> (S, f64) {
        match self {
            Self::Exact(value) => {
                let is_short = value.is_int() && i32::try_from(value.numerator()).is_ok();
                (S::from_exact(&value, bits), if is_short { 0.0 } else { 1.0 })
            }
            Self::Rounded(value, roundings) => (value, roundings),
        }
    }

    /// How it stands to zero.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Exact(value) => Some(value.cmp(&Exact::ZERO)),
            Self::Rounded(value, _) => value.partial_cmp(&S::zero()),
        }
    }

    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Exact(value) => Self::Exact(-value),
            Self::Rounded(value, roundings) => Self::Rounded(-value, roundings),
        }
    }

    pub fn plus(self, other: Self, bits: usize) -> Option<Self> {
        match (self, other) {
            (Self::Exact(own), Self::Exact(other)) => Some(Self::Exact(own + other)),
            (zero, only) | (only, zero) if zero.is_zero() => Some(only),
            (own, other) => {
                let ((own, own_error), (other, other_error)) = (own.rounded(bits), other.rounded(bits));
                let carried = size(&own) * Wide::from_f64(own_error) + size(&other) * Wide::from_f64(other_error);
                let total = own + other;
                let roundings = 1.0 + (carried / size(&total)).to_f64();
                Self::checked(total, roundings)
            }
        }
    }

    pub fn times(self, other: Self, divides: bool, bits: usize) -> Option<Self> {
        match (self, other) {
            (_, divisor) if divides && divisor.is_zero() => None,
            (Self::Exact(own), Self::Exact(other)) => {
                let product = if divides { own / other } else { own * other };
                Some(if has_room(&product, 1) { Self::Exact(product) } else { Self::Exact(product).inexact(bits) })
            }
            (zero, _) | (_, zero) if zero.is_zero() => Some(zero),
            (Self::Exact(one), only) if one.is_one() && !divides => Some(only),
            (own, other) => {
                let ((own, own_error), (other, other_error)) = (own.rounded(bits), other.rounded(bits));
                Self::checked(if divides { own / other } else { own * other }, 1.0 + own_error + other_error)
            }
        }
    }

    pub fn power(self, exponent: Self, bits: usize) -> Option<Self> {
        let whole = match &exponent {
            Self::Exact(exponent) if exponent.is_int() => i32::try_from(exponent.numerator()).ok(),
            _ => None,
        };
        let Some(whole) = whole else { return self.ln(bits)?.times(exponent, false, bits)?.exp(bits) };
        let (one, count) = (Self::Exact(Exact::ONE), whole.unsigned_abs() as usize);
        let power = match self {
            Self::Exact(base) if has_room(&base, count) => Self::Exact(base.pow(count as _)),
            _ if count > 8 => return None,
            base => (0..count).try_fold(one.clone(), |power, _| power.times(base.clone(), false, bits))?,
        };
        one.times(power, whole < 0, bits)
    }

    pub fn exp(self, bits: usize) -> Option<Self> {
        match self {
            Self::Exact(exponent) if exponent.is_zero() => Some(Self::Exact(Exact::ONE)),
            Self::Exact(exponent) => (f64::from_exact(&exponent, 0).abs() <= LARGEST_EXPONENT)
                .then(|| Self::exponential(S::exp_of_product(&exponent, &Exact::ONE, bits))),
            Self::Rounded(exponent, roundings) => {
                let roundings = OF_EXPONENTIAL + size(&exponent).to_f64() * roundings.max(1.0);
                (roundings <= MOST_FOR_A_SIGN).then(|| Self::Rounded(exponent.exp(), roundings))
            }
        }
    }

    pub fn ln(self, bits: usize) -> Option<Self> {
        match self {
            Self::Exact(one) if one.is_one() => Some(Self::Exact(Exact::ZERO)),
            _ if !self.sign()?.is_gt() => None,
            positive => {
                let (value, roundings) = positive.rounded(bits);
                let logarithm = value.ln();
                let roundings = 3.0 + roundings / size(&logarithm).to_f64();
                Self::checked(logarithm, roundings)
            }
        }
    }

    pub fn sqrt(self, bits: usize) -> Option<Self> {
        match self {
            Self::Exact(value) if value.is_zero() || value.is_one() => Some(Self::Exact(value)),
            _ if !self.sign()?.is_gt() => None,
            positive => {
                let (value, roundings) = positive.rounded(bits);
                Self::checked(value.sqrt(), 1.0 + roundings / 2.0)
            }
        }
    }

    fn inexact(self, bits: usize) -> Self {
        let (value, roundings) = self.rounded(bits);
        Self::Rounded(value, roundings)
    }
}
