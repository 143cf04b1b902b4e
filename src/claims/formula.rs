//! Constants and functions that the formulas share, at any precision.

use crate::chain::Bracket;
use crate::number::{Precision, Real, Scalar};

/// π, by the iteration of Gauss and Legendre, which doubles the right digits each round.
pub(super) fn pi(precision: Precision) -> Real {
    if precision == Precision::Double {
        return std::f64::consts::PI.into();
    }
    let (mut a, mut b) = (precision.count(1), precision.count(1).times_power_of_two(-1).sqrt());
    let mut t = precision.count(1).times_power_of_two(-2);
    for round in 0..i64::from(precision.bits().ilog2()) {
        let mean = (&a + &b).times_power_of_two(-1);
        t -= power(&(&a - &mean), 2).times_power_of_two(round);
        (a, b) = (mean, (a * b).sqrt());
    }
    power(&(a + b), 2) / t.times_power_of_two(2)
}

/// c₀ = 16π²/25, the constant of Lemma 5.
pub(super) fn c0(precision: Precision) -> Real {
    precision.count(16) * power(&pi(precision), 2) / precision.count(25)
}

pub(super) fn power(base: &Real, exponent: usize) -> Real {
    match exponent {
        0 => Real::one(),
        1 => base.clone(),
        _ => power(&(base * base), exponent / 2) * power(base, exponent % 2),
    }
}

/// log(1 + x), right however small x is. The quotient undoes the rounding of 1 + x.
pub(super) fn ln_1p(x: &Real) -> Real {
    let rounded = Real::one() + x;
    if rounded == Real::one() { x.clone() } else { rounded.ln() * x / (rounded - Real::one()) }
}

/// log(1/x).
pub(super) fn ln_inverse(x: &Real) -> Real {
    -x.ln()
}

pub(super) fn infinity() -> Real {
    f64::INFINITY.into()
}

pub(super) fn larger(a: Real, b: Real) -> Real {
    if b > a { b } else { a }
}

pub(super) fn smaller(a: Real, b: Real) -> Real {
    if b < a { b } else { a }
}

/// The first whole time from `time` on: max(0, ⌈time⌉).
pub(super) fn first_step(time: &Real) -> Real {
    if *time <= Real::zero() {
        return Real::zero();
    }
    let precision = time.precision();
    let is_whole = time.log10() * std::f64::consts::LOG2_10 > precision.bits() as f64;
    if is_whole { time.clone() } else { precision.real(&time.to_exact().ceil().into()) }
}

/// The bracket of a number that is known.
pub(super) fn point(value: Real) -> Bracket {
    Bracket { lower: value.clone(), upper: value }
}

/// The bracket of `function`, which must be monotone, over `bracket`.
pub(super) fn over(bracket: &Bracket, function: impl Fn(&Real) -> Real) -> Bracket {
    let (a, b) = (function(&bracket.lower), function(&bracket.upper));
    if b < a { Bracket { lower: b, upper: a } } else { Bracket { lower: a, upper: b } }
}

/// `top`/`bottom`, which is infinite if `bottom` is zero.
pub(super) fn quotient(top: &Real, bottom: &Real) -> Real {
    if bottom.is_zero() { infinity() } else { top / bottom }
}

/// A Lipschitz `constant` times a `distance`. No distance gives zero, even if the constant is infinite.
pub(super) fn stretched(constant: &Real, distance: &Real) -> Real {
    if distance.is_zero() { Real::zero() } else { constant * distance }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pi_has_every_digit() {
        let digits =
            "3.14159265358979323846264338327950288419716939937510582097494459230781640628620899862803482534211707";
        assert_eq!(pi(Precision::Digits(99)).to_string(), digits);
    }

    #[test]
    fn a_logarithm_near_one_keeps_its_digits() {
        assert_eq!(format!("{:.14}", ln_1p(&(-1e-10).into())), "-1.00000000005e-10");
        assert_eq!(ln_1p(&1e-300.into()), 1e-300.into());
    }
}
