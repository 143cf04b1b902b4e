//! The numbers that cycles run in, and their sums.

use crate::number::{Scalar, Wide};

/// The fewest entries of a vector that are worth a task of their own.
pub const GRAIN: usize = 8192;

/// Doubles, with or without an exponent of their own.
pub trait Value: Scalar + Copy {
    /// What potentials of about 1 are resolved down to.
    const FLOOR: f64;

    /// This times 2^`power`, exactly unless it underflows.
    fn shifted(self, power: i32) -> Self;

    /// The product with a `factor` near 1, and the sum. They may be left unnormalised, which saves most of their
    /// time, until [`Self::normalised`].
    fn loose_product(self, factor: f64) -> Self;
    fn loose_sum(self, other: Self) -> Self;
    fn normalised(self) -> Self;
}

impl Value for f64 {
    const FLOOR: f64 = 1e-250;

    #[inline(always)]
    fn shifted(self, power: i32) -> Self {
        self * f64::from_bits(((power + 1023).max(0) as u64) << 52)
    }

    #[inline(always)]
    fn loose_product(self, factor: f64) -> Self {
        self * factor
    }

    #[inline(always)]
    fn loose_sum(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn normalised(self) -> Self {
        self
    }
}

impl Value for Wide {
    const FLOOR: f64 = 0.0;

    #[inline(always)]
    fn shifted(self, power: i32) -> Self {
        Self { exponent: self.exponent + i64::from(power), ..self }
    }

    #[inline(always)]
    fn loose_product(self, factor: f64) -> Self {
        Self { mantissa: self.mantissa * factor, ..self }
    }

    #[inline(always)]
    fn loose_sum(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        // What is this far down is lost either way, and must not become subnormal, which is slow.
        let aligned =
            |term: Self| term.mantissa * f64::from_bits((((term.exponent - exponent).max(-600) + 1023) << 52) as u64);
        Self { mantissa: aligned(self) + aligned(other), exponent }
    }

    #[inline(always)]
    fn normalised(self) -> Self {
        Self::new(self.mantissa, self.exponent)
    }
}

/// A running sum.
pub trait Total<V>: Copy + Send + Sync {
    fn of(term: V) -> Self;
    /// Adds `other` times 2^`power`.
    fn include(&mut self, other: Self, power: i32);
    fn value(self) -> V;
}

impl<V: Value> Total<V> for V {
    #[inline(always)]
    fn of(term: V) -> Self {
        term
    }

    #[inline(always)]
    fn include(&mut self, other: Self, power: i32) {
        *self = self.loose_sum(other.shifted(power));
    }

    #[inline(always)]
    fn value(self) -> V {
        self.normalised()
    }
}

/// A sum that keeps what its rounding lost, by Knuth's two-sum, and so has twice the digits.
#[derive(Clone, Copy)]
pub struct Compensated<V> {
    rounded: V,
    lost: V,
}

impl<V: Value> Total<V> for Compensated<V> {
    #[inline(always)]
    fn of(term: V) -> Self {
        Self { rounded: term.normalised(), lost: V::zero() }
    }

    #[inline(always)]
    fn include(&mut self, other: Self, power: i32) {
        let (before, term) = (self.rounded, other.rounded.shifted(power));
        self.rounded = before + term;
        let taken = self.rounded - before;
        self.lost += (before - (self.rounded - taken)) + (term - taken) + other.lost.shifted(power);
    }

    #[inline(always)]
    fn value(self) -> V {
        self.rounded + self.lost
    }
}
