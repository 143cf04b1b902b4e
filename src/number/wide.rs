//! Doubles with an exponent of their own.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG10_2};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::decimal::Decimal;
use super::{Exact, Real, Scalar};

/// mantissa × 2^exponent, with the 53 bits of a double and a range of 10^±10^13.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wide {
    /// Of magnitude in [1, 2), or zero, or not finite.
    pub(crate) mantissa: f64,
    pub(crate) exponent: i64,
}

/// Sums of a few exponents stay exact as doubles, which the product kernel relies on.
const EXPONENT_LIMIT: i64 = 1 << 46;
const EXPONENT_MASK: u64 = 0x7ff << 52;
const BIAS: i64 = 1023;
/// ⌊2^96 ln 2⌋.
const LN_2_FIXED: i128 = 0xb172_17f7_d1cf_79ab_c9e3_b398;
/// What the doubles nearest to ln 2 and log₁₀ 2 leave out.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
const LOG10_2_REST: f64 = -2.803_728_127_785_170_4e-18;

#[inline]
fn power_of_two(power: i64) -> f64 {
    f64::from_bits(((power + BIAS) as u64) << 52)
}

impl Wide {
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: -4 * EXPONENT_LIMIT };

    /// `value` × 2^`exponent`.
    #[inline(always)]
    pub(crate) fn new(value: f64, exponent: i64) -> Self {
        let bits = value.to_bits();
        let field = ((bits & EXPONENT_MASK) >> 52) as i64;
        let exponent = exponent + field - BIAS;
        if field == 0 || field == 0x7ff || exponent.abs() > EXPONENT_LIMIT {
            return Self::unusual(value, exponent - field + BIAS);
        }
        Self { mantissa: f64::from_bits(bits & !EXPONENT_MASK | (BIAS as u64) << 52), exponent }
    }

    #[cold]
    fn unusual(value: f64, exponent: i64) -> Self {
        if value.is_subnormal() {
            Self::new(value * power_of_two(64), exponent - 64)
        } else if value == 0.0 || (value.is_finite() && exponent < 0) {
            Self::ZERO
        } else {
            Self { mantissa: value * f64::INFINITY, exponent: 2 * EXPONENT_LIMIT }
        }
    }

    /// The nearest double. What would be subnormal has lost digits, and becomes zero.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self.exponent {
            ..-1022 => 0.0,
            1024.. => self.mantissa * f64::INFINITY,
            exponent => self.mantissa * power_of_two(exponent),
        }
    }

    pub(crate) fn fits_double(self) -> bool {
        self.mantissa == 0.0 || (-1022..1024).contains(&self.exponent)
    }

    pub(crate) fn log2(self) -> f64 {
        self.mantissa.log2() + self.exponent as f64
    }

    pub(crate) fn from_integer(value: &IBig) -> Self {
        let dropped = value.bit_len().saturating_sub(100);
        Self::new((value >> dropped).to_f64().value(), dropped as i64)
    }

    pub(super) fn to_decimal(self, digits: Option<usize>) -> Decimal {
        if self.fits_double() {
            return Decimal::from_double(self.to_f64(), 0, digits);
        }
        let exponent = self.exponent as f64;
        let shift = (exponent * LOG10_2).round();
        let rest = exponent.mul_add(LOG10_2, -shift) + exponent * LOG10_2_REST;
        Decimal::from_double(self.mantissa * 10f64.powf(rest), shift as i64, Some(digits.unwrap_or(15)))
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let (high, low) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let shift = (low.exponent - high.exponent).max(-200);
        Self::new(high.mantissa + low.mantissa * power_of_two(shift), high.exponent)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }

    #[inline]
    fn negated(&self) -> Self {
        Self { mantissa: -self.mantissa, exponent: self.exponent }
    }
}

operators!(Wide);

impl PartialOrd for Wide {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.exponent == other.exponent {
            return self.mantissa.partial_cmp(&other.mantissa);
        }
        let leading = if self.exponent > other.exponent { self.mantissa } else { -other.mantissa };
        leading.partial_cmp(&0.0)
    }
}

impl Scalar for Wide {
    type Ranged = Self;

    #[inline]
    fn from_f64(value: f64) -> Self {
        if value == 0.0 { Self::ZERO } else { Self::new(value, 0) }
    }

    fn from_exact(value: &Exact, _bits: usize) -> Self {
        let (top, bottom) = (value.numerator(), value.denominator());
        if top.bit_len().max(bottom.bit_len()) <= 53 {
            return Self::from_f64(top.to_f64().value() / bottom.to_f64().value());
        }
        let shift = (100 + bottom.bit_len()).saturating_sub(top.bit_len());
        Self::from_integer(&((top << shift) / bottom)).times_power_of_two(-(shift as i64))
    }

    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        // In fixed point, since rounding an exponent of 1e4 to a double would cost four digits.
        let bottom: UBig = a.denominator() * b.denominator();
        let Ok(fixed) = i128::try_from(((a.numerator() * b.numerator()) << 96) / bottom) else {
            return Self::from_exact(&(a * b), bits).exp();
        };
        let doublings = fixed / LN_2_FIXED;
        let rest = (fixed - doublings * LN_2_FIXED) as f64 * power_of_two(-96);
        Self::new(rest.exp(), doublings as i64)
    }

    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        match Self::from_exact(a, bits) * Self::from_exact(b, bits) {
            power if power.exponent >= 0 => Self::one() - Self::exp_of_product(a, b, bits),
            power if power.fits_double() => Self::from_f64(-power.to_f64().exp_m1()),
            power => -power,
        }
    }

    #[inline]
    fn from_real(value: Real) -> Self {
        value.to_wide()
    }

    #[inline]
    fn into_real(self) -> Real {
        self.into()
    }

    #[inline]
    fn times_power_of_two(&self, power: i64) -> Self {
        Self::new(self.mantissa, self.exponent + power)
    }

    fn sqrt(&self) -> Self {
        Self::new((self.mantissa * power_of_two(self.exponent & 1)).sqrt(), self.exponent >> 1)
    }

    fn ln(&self) -> Self {
        Self::from_f64(if self.fits_double() { self.to_f64().ln() } else { self.log2() * LN_2 })
    }

    fn exp(&self) -> Self {
        let limit = 2.0 * EXPONENT_LIMIT as f64;
        let power = self.to_f64().clamp(-limit, limit);
        let doublings = (power / LN_2).round();
        let rest = (-doublings).mul_add(LN_2, power) - doublings * LN_2_REST;
        Self::new(rest.exp(), doublings as i64)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.mantissa == 0.0
    }
}
