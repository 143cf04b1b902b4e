//! Arithmetic on the ends of intervals, rounded in a chosen direction.
//!
//! At 53 bits the rounding error of each operation is found exactly (Knuth's two-sum, and a fused
//! multiply-add), so a result moves only if it was inexact. Beyond, the work is done in integers.

use dashu_base::{BitTest, DivRem, SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use crate::number::{Big, Exact, Real, Scalar, Wide};

/// The bits of a double.
pub(super) const DOUBLE: usize = 53;
/// Past 2^±RANGE, a little inside the range of [`Wide`], an end saturates.
pub(super) const RANGE: i64 = 1 << 45;

/// A direction to round in, and the bits to keep.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub up: bool,
    pub bits: usize,
}

/// A finite end as significand × 2^exponent.
pub(super) fn parts(value: &Real) -> (IBig, isize) {
    match value.as_big() {
        _ if value.is_zero() => (IBig::ZERO, 0),
        Some(big) => big.float(DOUBLE).into_owned().into_repr().into_parts(),
        None => {
            let Wide { mantissa, exponent } = value.to_wide();
            (IBig::from((mantissa * (1u64 << 52) as f64) as i64), exponent as isize - 52)
        }
    }
}

fn length(significand: &IBig) -> usize {
    significand.unsigned_abs().bit_len()
}

impl Rounding {
    pub fn down(bits: usize) -> Self {
        Self { up: false, bits }
    }

    pub fn up(bits: usize) -> Self {
        Self { up: true, bits }
    }

    /// The end that bounds anything.
    pub fn unbounded(self) -> Real {
        if self.up { f64::INFINITY } else { f64::NEG_INFINITY }.into()
    }

    /// A bound on a number of the given sign that is too large, or too small, for the range.
    pub fn saturated(self, positive: bool, large: bool) -> Real {
        let sign = if positive { 1.0 } else { -1.0 };
        match (large, self.up == positive) {
            (true, true) => self.unbounded(),
            (true, false) => Wide::new(sign, RANGE).into(),
            (false, true) => Wide::new(sign, -RANGE).into(),
            (false, false) => Real::zero(),
        }
    }

    /// (`value` + a rounding error of the sign of `error`) × 2^`exponent`.
    pub fn double(self, value: f64, error: f64, exponent: i64) -> Real {
        let value = match self.up {
            true if error > 0.0 => value.next_up(),
            false if error < 0.0 => value.next_down(),
            _ => value,
        };
        let size = Wide::from_f64(value).exponent + exponent;
        if value == 0.0 {
            Real::zero()
        } else if (-RANGE..RANGE).contains(&size) {
            Wide::new(value, exponent).into()
        } else {
            self.saturated(value > 0.0, size > 0)
        }
    }

    /// `significand` × 2^`exponent`.
    pub fn dyadic(self, significand: IBig, exponent: isize) -> Real {
        let length = length(&significand);
        let size = exponent as i64 + length as i64 - 1;
        if length > 0 && !(-RANGE..RANGE).contains(&size) {
            return self.saturated(significand > IBig::ZERO, size > 0);
        }
        // A shift rounds down.
        let dropped = length.saturating_sub(self.bits);
        let kept = if self.up { -(-significand >> dropped) } else { significand >> dropped };
        let exponent = exponent + dropped as isize;
        match self.bits {
            ..=DOUBLE => self.double(kept.to_f64().value(), 0.0, exponent as i64),
            bits => Big::from_parts(kept, exponent, bits).into(),
        }
    }

    /// `top` / `bottom` × 2^`exponent`.
    fn quotient(self, top: &IBig, bottom: &IBig, exponent: isize) -> Real {
        let shift = (self.bits + 2 + length(bottom)).saturating_sub(length(top));
        let (quotient, rest) = (top << shift).div_rem(bottom);
        // The division cut toward zero; one more bit records that it cut.
        let sticky = rest.signum() * bottom.signum();
        self.dyadic((quotient << 1) + sticky, exponent - shift as isize - 1)
    }

    pub fn fraction(self, value: &Exact) -> Real {
        self.quotient(value.numerator(), value.denominator().as_ibig(), 0)
    }

    pub fn round(self, value: &Real) -> Real {
        if !value.is_finite() {
            return value.clone();
        }
        let (significand, exponent) = parts(value);
        self.dyadic(significand, exponent)
    }

    pub fn add(self, a: &Real, b: &Real) -> Real {
        if !(a.is_finite() && b.is_finite()) {
            return self.beyond(a.to_wide().mantissa + b.to_wide().mantissa);
        }
        if a.is_zero() || b.is_zero() {
            return if a.is_zero() { b } else { a }.clone();
        }
        let (high, low) = if a.to_wide().exponent >= b.to_wide().exponent { (a, b) } else { (b, a) };
        if self.bits <= DOUBLE {
            let (high, low) = (high.to_wide(), low.to_wide());
            let small = Wide::new(low.mantissa, (low.exponent - high.exponent).max(-200)).to_f64();
            let sum = high.mantissa + small;
            return self.double(sum, small - (sum - high.mantissa), high.exponent);
        }
        let ((high, high_exponent), (mut low, mut low_exponent)) = (parts(high), parts(low));
        // A term far below the last place acts only by its sign.
        let negligible = high_exponent - self.bits as isize - 2;
        if low_exponent + (length(&low) as isize) < negligible {
            (low, low_exponent) = (low.signum(), negligible);
        }
        let exponent = high_exponent.min(low_exponent);
        let sum = (high << (high_exponent - exponent) as usize) + (low << (low_exponent - exponent) as usize);
        self.dyadic(sum, exponent)
    }

    /// Zero times an infinite end is zero: such an end stands for numbers without a bound.
    pub fn multiply(self, a: &Real, b: &Real) -> Real {
        let (x, y) = (a.to_wide(), b.to_wide());
        let product = x.mantissa * y.mantissa;
        if x.is_zero() || y.is_zero() {
            Real::zero()
        } else if !product.is_finite() {
            self.beyond(product)
        } else if self.bits <= DOUBLE {
            self.double(product, x.mantissa.mul_add(y.mantissa, -product), x.exponent + y.exponent)
        } else {
            let ((a, a_exponent), (b, b_exponent)) = (parts(a), parts(b));
            self.dyadic(a * b, a_exponent + b_exponent)
        }
    }

    /// `b` is not negative, and zero stands for its limit from above.
    pub fn divide(self, a: &Real, b: &Real) -> Real {
        let (x, y) = (a.to_wide(), b.to_wide());
        let quotient = x.mantissa / y.mantissa.abs();
        if x.is_zero() || quotient == 0.0 {
            Real::zero()
        } else if !quotient.is_finite() {
            self.beyond(quotient)
        } else if self.bits <= DOUBLE {
            self.double(quotient, (-quotient).mul_add(y.mantissa, x.mantissa), x.exponent - y.exponent)
        } else {
            let ((a, a_exponent), (b, b_exponent)) = (parts(a), parts(b));
            self.quotient(&a, &b, a_exponent - b_exponent)
        }
    }

    /// `value` is not negative.
    pub fn sqrt(self, value: &Real) -> Real {
        if value.is_zero() || !value.is_finite() {
            return value.clone();
        }
        if self.bits <= DOUBLE {
            let Wide { mantissa, exponent } = value.to_wide();
            let square = mantissa * (1 + (exponent & 1)) as f64;
            let root = square.sqrt();
            return self.double(root, (-root).mul_add(root, square), exponent >> 1);
        }
        let (significand, exponent) = parts(value);
        let shift = 2 * (self.bits + 2) + (exponent & 1) as usize;
        let square = significand.unsigned_abs() << shift;
        let root = square.sqrt();
        let sticky = u8::from(root.sqr() != square);
        self.dyadic(IBig::from(root << 1) + sticky, (exponent - shift as isize) / 2 - 1)
    }

    /// An infinite result, or no bound at all where it is indeterminate.
    fn beyond(self, result: f64) -> Real {
        if result.is_nan() { self.unbounded() } else { result.into() }
    }
}
