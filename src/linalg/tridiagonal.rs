//! The largest eigenvalue of a symmetric tridiagonal matrix, in any arithmetic.

use super::norm;
use crate::number::{Scalar, largest};

/// A positive semidefinite tridiagonal matrix T, as Lanczos's recurrence builds it.
pub(super) struct Tridiagonal<S> {
    pub diagonal: Vec<S>,
    /// Entry k joins rows k and k + 1; the last one leads out of the matrix.
    pub beside: Vec<S>,
}

impl<S: Scalar> Tridiagonal<S> {
    fn map<T>(&self, function: impl Fn(&S) -> T) -> Tridiagonal<T> {
        Tridiagonal {
            diagonal: self.diagonal.iter().map(&function).collect(),
            beside: self.beside.iter().map(&function).collect(),
        }
    }

    /// The pivots of shift − T, if all are positive: that is, if `shift` is above every eigenvalue.
    fn pivots(&self, shift: &S) -> Option<Vec<S>> {
        let (mut pivots, mut carried) = (Vec::with_capacity(self.diagonal.len()), S::zero());
        for (diagonal, beside) in self.diagonal.iter().zip(&self.beside) {
            let pivot = Some(shift.clone() - diagonal - carried).filter(|pivot| *pivot > S::zero())?;
            carried = beside.clone() * beside / &pivot;
            pivots.push(pivot);
        }
        Some(pivots)
    }

    /// Newton's step on det(shift − T), which from above never passes the largest eigenvalue.
    fn newton_step(&self, pivots: &[S]) -> S {
        let (mut slope, mut total) = (S::one(), S::zero());
        for (pivot, beside) in pivots.iter().zip(&self.beside) {
            total += slope.clone() / pivot;
            let ratio = beside.clone() / pivot;
            slope = S::one() + ratio.clone() * ratio * slope;
        }
        S::one() / total
    }

    /// (shift − T)⁻¹ `vector`, normalised.
    fn inverse_iteration(&self, pivots: &[S], mut vector: Vec<S>) -> Vec<S> {
        for k in 1..vector.len() {
            let carried = vector[k - 1].clone() * &self.beside[k - 1] / &pivots[k - 1];
            vector[k] += carried;
        }
        for k in (0..vector.len()).rev() {
            let carried = vector.get(k + 1).map_or(S::zero(), |next| next.clone() * &self.beside[k]);
            vector[k] = (carried + &vector[k]) / &pivots[k];
        }
        let length = norm(&vector);
        vector.into_iter().map(|entry| entry / &length).collect()
    }

    /// The largest eigenvalue and its unit eigenvector, to `bits`. The entries must be finite.
    pub fn largest_eigenpair(&self, bits: usize) -> (S, Vec<S>) {
        let size = self.diagonal.len();
        let scale = largest(self.diagonal.iter().chain(&self.beside[..size - 1]).map(S::abs));
        if size == 1 || scale.is_zero() {
            return (self.diagonal[0].clone(), vec![S::one(); size]);
        }
        let scaled = self.map(|entry| entry.clone() / &scale);
        let (rough, mut low, mut high) = (scaled.map(S::convert::<f64>), 0.0, 3.5);
        for _ in 0..30 {
            let middle = (low + high) / 2.0;
            if rough.pivots(&middle).is_some() { high = middle } else { low = middle }
        }
        let mut shift = S::from_f64(high + 1e-12);
        let mut pivots = scaled.pivots(&shift).expect("the shift is above the spectrum");
        let resolution = S::one().times_power_of_two(1 - bits as i64);
        // Each step stops just short, so that the pivots stay positive.
        let value = loop {
            let step = scaled.newton_step(&pivots);
            let next = shift.clone() - &step + &resolution + &resolution;
            match scaled.pivots(&next).filter(|_| next < shift) {
                Some(closer) => (shift, pivots) = (next, closer),
                None => break shift - step,
            }
        };
        let vector = (0..3).fold(vec![S::one(); size], |vector, _| scaled.inverse_iteration(&pivots, vector));
        (value * scale, vector)
    }
}
