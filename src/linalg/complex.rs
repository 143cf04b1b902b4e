//! Complex numbers and matrices over any arithmetic.

use ndarray::{Array2, Zip};

use super::product::{Kernel, product};
use crate::number::{Scalar, Wide};

#[derive(Clone, Debug)]
pub struct Complex<S> {
    pub re: S,
    pub im: S,
}

impl<S: Scalar> Complex<S> {
    #[inline]
    pub fn real(re: S) -> Self {
        Self { re, im: S::zero() }
    }

    #[inline]
    pub fn plus(self, other: &Self) -> Self {
        Self { re: self.re + &other.re, im: self.im + &other.im }
    }

    #[inline]
    pub fn minus(self, other: &Self) -> Self {
        Self { re: self.re - &other.re, im: self.im - &other.im }
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        Self {
            re: self.re.clone() * &other.re - self.im.clone() * &other.im,
            im: self.re.clone() * &other.im + self.im.clone() * &other.re,
        }
    }

    #[inline]
    pub fn scaled(&self, factor: &S) -> Self {
        Self { re: self.re.clone() * factor, im: self.im.clone() * factor }
    }

    #[inline]
    pub fn conjugate(&self) -> Self {
        Self { re: self.re.clone(), im: -self.im.clone() }
    }

    /// The squared modulus.
    pub fn square(&self) -> S {
        self.re.clone() * &self.re + self.im.clone() * &self.im
    }

    /// It must not be zero.
    pub fn inverse(&self) -> Self {
        self.conjugate().scaled(&(S::one() / self.square()))
    }

    /// One of the two square roots.
    pub fn root(&self) -> Self {
        let larger = (self.square().sqrt() + self.re.abs()).times_power_of_two(-1).sqrt();
        if larger.is_zero() {
            return Self::real(larger);
        }
        let lesser = (self.im.clone() / &larger).times_power_of_two(-1);
        if self.re < S::zero() { Self { re: lesser, im: larger } } else { Self { re: larger, im: lesser } }
    }

    /// |re| + |im|, which is at least the modulus, and bounds the rounding of a product.
    pub fn size(&self) -> Wide {
        self.re.convert::<Wide>().abs() + self.im.convert::<Wide>().abs()
    }
}

pub fn complex_product<S: Kernel>(left: &Array2<Complex<S>>, right: &Array2<Complex<S>>) -> Array2<Complex<S>> {
    let parts = |matrix: &Array2<Complex<S>>| (matrix.map(|z| z.re.clone()), matrix.map(|z| z.im.clone()));
    let ((a, b), (c, d)) = (parts(left), parts(right));
    let re = product(a.view(), c.view()) - product(b.view(), d.view());
    let im = product(a.view(), d.view()) + product(b.view(), c.view());
    Zip::from(&re).and(&im).map_collect(|re, im| Complex { re: re.clone(), im: im.clone() })
}
