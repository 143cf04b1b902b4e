//! Arbitrary precision.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, Repr};
use dashu_int::IBig;

use super::decimal::Decimal;
use super::{Exact, Real, Scalar, Wide};

type Float = FBig<HalfEven, 2>;

/// The precision of a root, logarithm or exponential of a constant, which has none of its own.
const CONSTANT_BITS: usize = 4096;

/// A floating-point number of any precision. A result has the precision of its best operand.
#[derive(Clone, Debug)]
pub struct Big(Form);

#[derive(Clone, Debug)]
enum Form {
    /// Constants stay exact until they meet a number with a precision, so they never lower it.
    Constant(Exact),
    Rounded(Float),
}

fn rounded(significand: IBig, exponent: isize, bits: usize) -> Float {
    Context::new(bits).convert_int(significand).value() << exponent
}

impl Big {
    /// `significand` × 2^`exponent`, rounded to `bits`.
    pub(crate) fn from_parts(significand: IBig, exponent: isize, bits: usize) -> Self {
        Self(Form::Rounded(rounded(significand, exponent, bits)))
    }

    /// The significand and exponent of this number at `bits` of precision or more.
    fn parts(&self, bits: usize) -> (IBig, isize) {
        self.float(bits).into_owned().into_repr().into_parts()
    }

    /// The precision; `None` for a constant.
    pub(crate) fn bits(&self) -> Option<usize> {
        match &self.0 {
            Form::Constant(_) => None,
            Form::Rounded(value) => Some(value.precision()),
        }
    }

    pub(crate) fn with_bits(&self, bits: usize) -> Self {
        let (significand, exponent) = self.parts(bits);
        Self::from_parts(significand, exponent, bits)
    }

    pub(super) fn from_wide(value: Wide) -> Self {
        assert!(value.mantissa.is_finite(), "arbitrary precision has no infinities");
        let significand = IBig::from((value.mantissa * (1u64 << 52) as f64) as i64);
        match value.exponent {
            _ if value.is_zero() => Self(Form::Constant(Exact::ZERO)),
            -2048..=2048 => Self(Form::Constant(dyadic(significand, value.exponent as isize - 52))),
            exponent => Self::from_parts(significand, exponent as isize - 52, 64),
        }
    }

    pub(super) fn to_wide(&self) -> Wide {
        match &self.0 {
            Form::Constant(value) => Wide::from_exact(value, 0),
            Form::Rounded(value) => {
                Wide::from_integer(value.repr().significand()).times_power_of_two(value.repr().exponent() as i64)
            }
        }
    }

    pub(super) fn to_exact(&self) -> Exact {
        match &self.0 {
            Form::Constant(value) => value.clone(),
            Form::Rounded(value) => dyadic(value.repr().significand().clone(), value.repr().exponent()),
        }
    }

    pub(super) fn to_decimal(&self, digits: usize) -> Decimal {
        if self.is_zero() {
            return Decimal::from_integer(false, "0", 0);
        }
        let bits = self.bits().unwrap_or(0).max(4 * digits) + 64;
        let size = self.to_wide().abs().log2() * std::f64::consts::LOG10_2;
        // The estimate of the size can be one too high or low next to a power of ten.
        let mut shift = size.floor() as i64 - digits as i64;
        loop {
            let scale = rounded(10.into(), 0, bits).powi((-shift).into());
            let text = (&*self.float(bits) * scale).to_int().value().unsigned_abs().to_string();
            if text.len() <= digits {
                return Decimal::from_integer(*self < Self::zero(), &text, shift);
            }
            shift += 1;
        }
    }

    pub(crate) fn float(&self, bits: usize) -> Cow<'_, Float> {
        match &self.0 {
            Form::Rounded(value) => Cow::Borrowed(value),
            Form::Constant(value) => {
                let (top, bottom) = (value.numerator(), value.denominator());
                Cow::Owned(if bottom.is_one() {
                    rounded(top.clone(), 0, bits)
                } else {
                    let shift = (bits + 32 + bottom.bit_len()).saturating_sub(top.bit_len());
                    rounded((top << shift) / bottom, -(shift as isize), bits)
                })
            }
        }
    }

    fn combine<T>(&self, other: &Self, exact: impl Fn(&Exact, &Exact) -> T, float: impl Fn(&Float, &Float) -> T) -> T {
        if let (Form::Constant(a), Form::Constant(b)) = (&self.0, &other.0) {
            return exact(a, b);
        }
        let bits = self.bits().max(other.bits()).unwrap_or(CONSTANT_BITS);
        float(&self.float(bits), &other.float(bits))
    }

    fn map(&self, function: impl Fn(&Float) -> Float) -> Self {
        Self(Form::Rounded(function(&self.float(CONSTANT_BITS))))
    }

    fn plus(&self, other: &Self) -> Self {
        Self(self.combine(other, |a, b| Form::Constant(a + b), |a, b| Form::Rounded(a + b)))
    }

    fn times(&self, other: &Self) -> Self {
        Self(self.combine(other, |a, b| Form::Constant(a * b), |a, b| Form::Rounded(a * b)))
    }

    fn over(&self, other: &Self) -> Self {
        Self(self.combine(other, |a, b| Form::Constant(a / b), |a, b| Form::Rounded(a / b)))
    }

    fn negated(&self) -> Self {
        Self(match &self.0 {
            Form::Constant(value) => Form::Constant(-value),
            Form::Rounded(_) if self.is_zero() => self.0.clone(),
            Form::Rounded(value) => Form::Rounded(-value),
        })
    }
}

fn dyadic(significand: IBig, exponent: isize) -> Exact {
    match usize::try_from(exponent) {
        Ok(up) => Exact::from(significand << up),
        Err(_) => Exact::from_parts(significand, dashu_int::UBig::ONE << exponent.unsigned_abs()),
    }
}

operators!(Big);

impl PartialEq for Big {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Big {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.is_zero() && other.is_zero() {
            return Some(Ordering::Equal);
        }
        self.combine(other, PartialOrd::partial_cmp, PartialOrd::partial_cmp)
    }
}

impl Scalar for Big {
    type Ranged = Self;

    fn from_f64(value: f64) -> Self {
        Self::from_wide(Wide::from_f64(value))
    }

    fn from_exact(value: &Exact, bits: usize) -> Self {
        Self(Form::Constant(value.clone())).with_bits(bits)
    }

    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        Self::from_exact(&(a * b), bits + 32).exp().with_bits(bits)
    }

    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        let power = Self::from_exact(&(a * b), bits + 32);
        if power.is_zero() { power } else { (-power.map(Float::exp_m1)).with_bits(bits) }
    }

    fn from_real(value: Real) -> Self {
        value.to_big().into_owned()
    }

    fn into_real(self) -> Real {
        self.into()
    }

    fn times_power_of_two(&self, power: i64) -> Self {
        Self(match &self.0 {
            Form::Constant(value) => Form::Constant(value * dyadic(IBig::ONE, power as isize)),
            Form::Rounded(value) => Form::Rounded(value.clone() << power as isize),
        })
    }

    fn sqrt(&self) -> Self {
        if self.is_zero() { self.clone() } else { self.map(Float::sqrt) }
    }

    fn ln(&self) -> Self {
        self.map(Float::ln)
    }

    fn exp(&self) -> Self {
        // Below the range of a wide exponent, as there, the answer is zero.
        let vanishes = self.to_wide().exp().is_zero();
        self.map(|value| if vanishes { Float::from_repr(Repr::zero(), value.context()) } else { value.exp() })
    }

    fn is_zero(&self) -> bool {
        match &self.0 {
            Form::Constant(value) => value.is_zero(),
            Form::Rounded(value) => value.repr().significand().is_zero(),
        }
    }
}
