//! Bounds on the exponential, the logarithm and their kin at one point.
//!
//! The system's libm promises no error bound, so at 53 bits the series are summed here, with their
//! errors counted in units of u = 2^−53. Beyond, dashu's correctly rounded results are widened.

use std::f64::consts::{LN_2, SQRT_2};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::IBig;

use super::rounding::{DOUBLE, RANGE, Rounding, parts};
use crate::number::{Real, Scalar, Wide};

const UNIT: f64 = f64::EPSILON / 2.0;
/// What the double nearest to ln 2 leaves out.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;

type Nearest = FpResult<FBig<HalfEven, 2>>;

impl Rounding {
    pub fn exp(self, x: &Real) -> Real {
        let power = x.to_f64();
        if !x.is_finite() {
            return power.max(0.0).into();
        } else if power.abs() > RANGE as f64 {
            return self.saturated(true, power > 0.0);
        } else if self.is_tiny(x) {
            return self.add(&Real::one(), &self.to_first_order(x));
        } else if self.bits > DOUBLE {
            return self.nearest(x, |context, x| context.exp(x, None));
        }
        // |rest| < 0.36, to within u. Horner's rule adds 3u, and the terms left out far less.
        let doublings = (power / LN_2).round();
        let rest = (-doublings).mul_add(LN_2, power) - doublings * LN_2_REST;
        let series = (1..=16).rev().fold(1.0, |sum, term| 1.0 + rest / f64::from(term) * sum);
        self.within(series, 8.0, doublings as i64)
    }

    /// e^x − 1.
    pub fn exp_m1(self, x: &Real) -> Real {
        if self.is_tiny(x) {
            self.to_first_order(x)
        } else if x.to_f64().abs() > 1.0 {
            self.add(&self.exp(x), &-Real::one())
        } else {
            self.nearest(x, |context, x| context.exp_m1(x, None))
        }
    }

    /// `x` is not negative.
    pub fn ln(self, x: &Real) -> Real {
        let Wide { mantissa, exponent } = x.to_wide();
        if x.is_zero() || !x.is_finite() {
            return if x.is_zero() { f64::NEG_INFINITY } else { f64::INFINITY }.into();
        } else if self.bits > DOUBLE {
            return self.nearest(x, |context, x| context.ln(x, None));
        }
        // The series is within 5u and the multiple of ln 2 within 2u. They cancel by at most half.
        let (near_one, doublings) =
            if mantissa > SQRT_2 { (mantissa / 2.0, exponent + 1) } else { (mantissa, exponent) };
        self.within(doublings as f64 * LN_2 + ln_1p_series(near_one - 1.0), 16.0, 0)
    }

    /// ln(1 + x), where `x` is at least −1.
    pub fn ln_1p(self, x: &Real) -> Real {
        if self.is_tiny(x) {
            self.to_first_order(x)
        } else if x.to_f64().abs() > 0.25 {
            self.ln(&self.add(&Real::one(), x))
        } else if self.bits > DOUBLE {
            self.nearest(x, |context, x| context.ln_1p(x, None))
        } else {
            self.within(ln_1p_series(x.to_f64()), 8.0, 0)
        }
    }

    pub fn tanh(self, x: &Real) -> Real {
        let near = x.to_f64();
        if self.is_tiny(x) {
            self.to_first_order(x)
        } else if near.abs() > self.bits as f64 {
            // Within 2e^(−2|x|) of ±1, which is less than a unit in the last place.
            let inward = Wide::new(-near.signum(), -(self.bits as i64) - 2);
            self.add(&near.signum().into(), &inward.into())
        } else {
            self.nearest(x, |context, x| context.tanh(x, None))
        }
    }

    pub fn pi(self) -> Real {
        self.nearest(&Real::zero(), |context, _| Ok(context.pi(None)))
    }

    /// Whether x² is below the last place of x.
    fn is_tiny(self, x: &Real) -> bool {
        x.to_wide().exponent < -(self.bits as i64) - 4
    }

    /// A bound on a function that lies within x² of a tiny x.
    fn to_first_order(self, x: &Real) -> Real {
        let square = Self::up(self.bits).multiply(x, x);
        self.add(x, &if self.up { square } else { -square })
    }

    /// A bound on a number within `units`·u of `value` × 2^`exponent`, relatively.
    fn within(self, value: f64, units: f64, exponent: i64) -> Real {
        // Two units more cover the rounding of this very sum.
        let margin = value.abs() * (units + 2.0) * UNIT;
        self.double(if self.up { value + margin } else { value - margin }, 0.0, exponent)
    }

    fn nearest(self, x: &Real, function: impl Fn(Context<HalfEven>, &Repr<2>) -> Nearest) -> Real {
        let (significand, exponent) = parts(x);
        let bits = self.bits + 8;
        let Ok(result) = function(Context::new(bits), &Repr::new(significand, exponent)) else {
            return self.unbounded();
        };
        // dashu calls some results exact that are not, such as the tanh of a small number. Only ln 1 is.
        let (significand, exponent) = result.value().into_repr().into_parts();
        let shift = bits.saturating_sub((&significand).unsigned_abs().bit_len());
        let margin = IBig::from(i8::from(!significand.is_zero()) * if self.up { 1 } else { -1 });
        self.dyadic((significand << shift) + margin, exponent - shift as isize)
    }
}

/// ln(1 + x) = 2 artanh(x/(2 + x)), to within 5u for −0.3 < x < 0.42.
fn ln_1p_series(x: f64) -> f64 {
    let ratio = x / (2.0 + x);
    let series = (0..=12).rev().fold(0.0, |sum, term| 1.0 / f64::from(2 * term + 1) + ratio * ratio * sum);
    2.0 * ratio * series
}
