//! Functions of an interval. Each ignores the part of its argument that lies outside its domain, and gives
//! the whole line if no part lies inside.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use super::rounding::{RANGE, Rounding, parts};
use super::{EXACT_BITS, Interval, size};
use crate::number::{Exact, Real, Scalar};

impl Interval {
    /// π.
    pub fn pi(bits: usize) -> Self {
        Self::from_ends(bits, Rounding::pi)
    }

    /// The square root.
    #[must_use]
    pub fn sqrt(&self) -> Self {
        let root = self.exact.as_deref().filter(|value| size(value) <= EXACT_BITS).and_then(|value| {
            let root = Exact::from_parts(value.numerator().unsigned_abs().sqrt().into(), value.denominator().sqrt());
            (root.sqr() == *value).then(|| Self::of_fraction(root, self.bits))
        });
        root.unwrap_or_else(|| self.increasing_from(0.0, Rounding::sqrt))
    }

    /// The exponential.
    #[must_use]
    pub fn exp(&self) -> Self {
        self.increasing(Rounding::exp)
    }

    /// e^x − 1, with all its digits for a small x.
    #[must_use]
    pub fn exp_m1(&self) -> Self {
        self.increasing(Rounding::exp_m1)
    }

    /// The natural logarithm; that of zero is −∞.
    #[must_use]
    pub fn ln(&self) -> Self {
        match self.exact.as_deref() {
            Some(_) if (0.75..1.25).contains(&self.lower.to_f64()) => (self - Self::from(1)).ln_1p(),
            _ => self.increasing_from(0.0, Rounding::ln),
        }
    }

    /// ln(1 + x), with all its digits for a small x.
    #[must_use]
    pub fn ln_1p(&self) -> Self {
        self.increasing_from(-1.0, Rounding::ln_1p)
    }

    /// The logarithm to base 2, which is exact for a power of 2.
    #[must_use]
    pub fn log2(&self) -> Self {
        let near = self.lower.to_wide();
        if near.mantissa == 1.0 && self.lower == self.upper && self.lower == near.into() {
            return Self::of_fraction(near.exponent.into(), self.bits);
        }
        self.ln() / Self::exact(&2.into(), self.bits).ln()
    }

    /// The hyperbolic tangent.
    #[must_use]
    pub fn tanh(&self) -> Self {
        self.increasing(Rounding::tanh).min(&1.into()).max(&(-1).into())
    }

    /// The greatest whole number that is not above this one.
    #[must_use]
    pub fn floor(&self) -> Self {
        if let Some(value) = &self.exact {
            return Self::of_fraction(value.floor().into(), self.bits);
        }
        self.increasing(|rounding, end| match end.is_finite().then(|| parts(end)) {
            Some((significand, exponent @ ..0)) => rounding.dyadic(significand >> exponent.unsigned_abs(), 0),
            _ => end.clone(),
        })
    }

    /// The least whole number that is not below this one.
    #[must_use]
    pub fn ceil(&self) -> Self {
        -self.negated().floor()
    }

    /// A whole power. Any number to the power 0 is 1.
    #[must_use]
    pub fn powi(&self, exponent: i64) -> Self {
        let one = Self::exact(&Exact::ONE, self.bits);
        let count = exponent.unsigned_abs();
        let raise = |base: &Self| {
            (0..count.bit_width()).rev().fold(one.clone(), |power, bit| match count >> bit & 1 {
                1 => &power * &power * base,
                _ => &power * &power,
            })
        };
        let power = if self.is_point() || self.is_nonnegative() {
            raise(self)
        } else if count.is_multiple_of(2) {
            raise(&self.abs())
        } else {
            self.increasing(|rounding, end| raise(&Self::point(end.clone())).end(rounding.up).clone())
        };
        if exponent < 0 { one / power } else { power }
    }

    /// Any power. A negative number has only whole powers.
    #[must_use]
    pub fn pow(&self, exponent: &Self) -> Self {
        let base = self.at(self.bits.max(exponent.bits));
        let fraction = exponent.to_exact();
        let whole = fraction.as_ref().filter(|value| value.denominator().is_one()).map(Exact::numerator);
        if let Some(small) = whole.and_then(|whole| i32::try_from(whole).ok()) {
            return base.powi(small.into());
        } else if let Some(halves) = fraction.as_ref().filter(|value| *value.denominator() == 2u8.into())
            && let Ok(halves) = i32::try_from(halves.numerator())
        {
            return base.sqrt().powi(halves.into());
        }
        let of_positive = |base: &Self| (base.ln() * exponent).exp();
        match whole.map(|whole: &IBig| whole.bit(0)) {
            Some(true) if base.is_nonpositive() => -of_positive(&base.negated()),
            Some(true) if !base.is_nonnegative() => of_positive(&base).hull(&-of_positive(&base.negated())),
            Some(false) => of_positive(&base.abs()),
            _ => of_positive(&base),
        }
    }

    /// The chance that a standard normal variable is at most this number.
    #[must_use]
    pub fn normal_cdf(&self) -> Self {
        let chance = self.increasing(|rounding, end| {
            let tail = normal_tail(&end.abs(), rounding.bits);
            let chance = if *end > Real::zero() { Self::from(1) - tail } else { tail };
            rounding.round(chance.end(rounding.up))
        });
        chance.min(&1.into()).max(&0.into())
    }

    /// A function that does not decrease. Where a point goes to a point, as 0 does under exp, that is a fraction.
    fn increasing(&self, function: impl Fn(Rounding, &Real) -> Real) -> Self {
        let image = Self::from_ends(self.bits, |rounding| function(rounding, self.end(rounding.up)));
        image.to_exact().map_or(image, |value| Self::of_fraction(value, self.bits))
    }

    fn increasing_from(&self, least: f64, function: impl Fn(Rounding, &Real) -> Real) -> Self {
        let least = Real::from(least);
        if self.upper < least {
            return Self::whole().with_bits(self.bits);
        }
        self.increasing(|rounding, end| function(rounding, if *end < least { &least } else { end }))
    }
}

/// The chance that a standard normal variable exceeds `x` ≥ 0.
fn normal_tail(x: &Real, bits: usize) -> Interval {
    if !x.is_finite() {
        return 0.into();
    }
    let square = x.to_f64().powi(2);
    // The asymptotic series has terms as small as e^(−x²/2). Short of that, Taylor's cancels as much.
    let is_far = square > 1.4 * (bits + 40) as f64;
    let working = bits + 128 + if is_far { 0 } else { square as usize };
    let x = Interval::point(x.clone()).with_bits(working);
    let (two, x_squared) = (Interval::from(2), &x * &x);
    let density = (-(&x_squared / &two)).exp() / (&two * Interval::pi(working)).sqrt();
    let mut term = if is_far { Interval::from(1) / &x } else { x };
    let mut sum = Interval::from(0);
    let needed = if is_far { bits + 16 } else { working } as i64;
    for odd in (1usize..).step_by(2) {
        // Far: 1/x − 1/x³ + 3/x⁵ − …, whose error is below its next term.
        // Near: x + x³/3 + x⁵/15 + …, whose terms have begun to halve.
        let last = term.abs().upper;
        let is_small = last <= sum.lower.times_power_of_two(-needed) || last.to_wide().exponent < -RANGE / 2;
        if is_small && (is_far || odd as f64 > 2.0 * square) {
            sum += Interval::around(&Real::zero(), &last.times_power_of_two(1));
            break;
        }
        sum += &term;
        term = if is_far {
            -(term * Interval::from(odd) / &x_squared)
        } else {
            term * &x_squared / Interval::from(odd + 2)
        };
    }
    if is_far { density * sum } else { Interval::from(1) / two - density * sum }
}
