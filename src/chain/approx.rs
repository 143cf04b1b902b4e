//! The traits of the `approx` crate, for comparing answers in tests.
//!
//! Differences are taken in the answers' own range and precision, and the default absolute tolerance is 0,
//! so `assert_relative_eq!` tells 1e-400 from 2e-400.

use ::approx::{AbsDiffEq, RelativeEq};

use super::Law;
use crate::number::{Real, Scalar};

/// The relative error that the accuracy promise allows in an entry of a law.
const PROMISED: f64 = 1e-11;

impl AbsDiffEq for Real {
    type Epsilon = f64;

    fn default_epsilon() -> f64 {
        0.0
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
        (self - other).abs() <= epsilon.into()
    }
}

impl RelativeEq for Real {
    fn default_relative_epsilon() -> f64 {
        0.0
    }

    fn default_max_relative() -> f64 {
        PROMISED
    }

    fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
        let is_within = |size: &Self| size.is_finite() && (self - other).abs() <= size.abs() * Self::from(max_relative);
        self == other || self.abs_diff_eq(other, epsilon) || is_within(self) || is_within(other)
    }
}

impl AbsDiffEq for Law {
    type Epsilon = f64;

    fn default_epsilon() -> f64 {
        Real::default_epsilon()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
        (**self).abs_diff_eq(other, epsilon)
    }
}

impl RelativeEq for Law {
    fn default_relative_epsilon() -> f64 {
        Real::default_relative_epsilon()
    }

    fn default_max_relative() -> f64 {
        Real::default_max_relative()
    }

    fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
        (**self).relative_eq(other, epsilon, max_relative)
    }
}

/// A law of doubles, such as one from other code, to compare with. It is taken as it is.
impl FromIterator<f64> for Law {
    fn from_iter<I: IntoIterator<Item = f64>>(masses: I) -> Self {
        masses.into_iter().map(Real::from).collect()
    }
}
