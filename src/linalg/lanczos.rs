//! The largest eigenvalue of a symmetric positive semidefinite operator.

use super::tridiagonal::Tridiagonal;
use super::{add_multiple, dot, norm, random_vector};
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::{Scalar, largest};

/// Up to this size the basis is kept orthogonal, so that the recurrence ends within `size` steps.
/// The largest eigenvalue does not need that.
const ORTHOGONAL_SIZE: usize = 256;
/// Up to this size the basis is kept for an eigenvector. Otherwise three vectors are all the memory.
const KEPT_SIZE: usize = 1 << 14;
/// The random start is taken to have at least this part of its usual share, 1/√size, in the largest mode.
/// Only among eigenvalues too close to have been told apart can less leave a larger error.
const LEAST_SHARE: f64 = 0.03;
/// The chance that a random start breaks the bound of Kuczyński and Woźniakowski (1992).
const FAILURE: f64 = 1e-12;

/// An estimate from below of the largest eigenvalue.
pub struct Eigenpair<S> {
    pub value: S,
    /// The eigenvalue is at most this much larger. A small residual alone shows only that some eigenvalue is near.
    pub excess: S,
    /// A looser bound of the same kind, which holds however the eigenvalues crowd.
    pub crowded_excess: S,
    /// Whether more steps could not improve it in this arithmetic.
    pub is_final: bool,
    coordinates: Vec<S>,
    basis: Vec<Vec<S>>,
}

/// Lanczos's method (1950) on `operator`, from a fixed random vector.
pub struct Lanczos<'a, S> {
    pub size: usize,
    pub bits: usize,
    pub most_steps: usize,
    /// Whether [`Self::eigenvector`] will be asked for.
    pub with_vector: bool,
    pub operator: &'a dyn Fn(&[S]) -> Vec<S>,
}

struct Recurrence<S> {
    basis: Vec<Vec<S>>,
    matrix: Tridiagonal<S>,
    /// What the last step left outside the basis.
    remainder: Vec<S>,
}

impl<S: Scalar> Lanczos<'_, S> {
    fn keeps_basis(&self) -> bool {
        self.size <= if self.with_vector { KEPT_SIZE } else { ORTHOGONAL_SIZE }
    }

    fn begin(&self) -> Recurrence<S> {
        let matrix = Tridiagonal { diagonal: Vec::new(), beside: Vec::new() };
        Recurrence { basis: Vec::new(), matrix, remainder: random_vector(self.size, self.bits) }
    }

    fn step(&self, Recurrence { basis, matrix, remainder }: &mut Recurrence<S>) {
        let scale = S::one() / matrix.beside.last().cloned().unwrap_or_else(|| norm(remainder));
        let current: Vec<S> = remainder.iter().map(|entry| entry.clone() * &scale).collect();
        *remainder = (self.operator)(&current);
        if let Some((previous, beside)) = basis.last().zip(matrix.beside.last()) {
            add_multiple(remainder, &-beside.clone(), previous);
        }
        let diagonal = dot(remainder, &current);
        add_multiple(remainder, &-diagonal.clone(), &current);
        if !self.keeps_basis() {
            basis.clear();
        }
        basis.push(current);
        for vector in basis.iter().filter(|_| self.size <= ORTHOGONAL_SIZE) {
            let overlap = dot(remainder, vector);
            add_multiple(remainder, &-overlap, vector);
        }
        matrix.diagonal.push(diagonal);
        matrix.beside.push(norm(remainder));
    }

    /// Improves the estimate until it is `enough` or final, or the steps run out. `None` if the operator overflows.
    pub fn largest(&self, enough: impl Fn(&Eigenpair<S>) -> bool) -> Result<Option<Eigenpair<S>>> {
        let (mut recurrence, mut steps) = (self.begin(), 0);
        loop {
            checkpoint()?;
            self.step(&mut recurrence);
            steps += 1;
            let Tridiagonal { diagonal, beside } = &recurrence.matrix;
            if !(beside[steps - 1].clone() + &diagonal[steps - 1]).into_real().is_finite() {
                return Ok(None);
            }
            let exhausted = beside[steps - 1] <= diagonal[0].abs().times_power_of_two(4 - self.bits as i64)
                || (steps == self.size && steps <= ORTHOGONAL_SIZE);
            let is_last = exhausted || steps >= self.most_steps;
            if is_last || steps % (1 + steps / 8).min(8).max(steps / 128 * 2) == 0 {
                let pair = self.estimate(&recurrence.matrix, exhausted);
                if is_last || pair.is_final || enough(&pair) {
                    return Ok(Some(Eigenpair { basis: recurrence.basis, ..pair }));
                }
            }
        }
    }

    /// The last basis vector is p(A) times the start, and has length 1. So a mode of which the start has the share c
    /// has p(λ) ≤ 1/c, and p is convex past the estimate, with slope 1/(residual × the start's share in the estimate).
    fn estimate(&self, matrix: &Tridiagonal<S>, exhausted: bool) -> Eigenpair<S> {
        let ((value, coordinates), steps) = (matrix.largest_eigenpair(self.bits), matrix.diagonal.len());
        let residual = coordinates[steps - 1].abs() * &matrix.beside[steps - 1];
        let is_final = exhausted || residual <= value.times_power_of_two(3 - self.bits as i64);
        let root = (self.size as f64).sqrt();
        let share = coordinates[0].abs() * S::from_f64(if is_final { root } else { root / LEAST_SHARE });
        // The relative error passes ε with a chance of at most 1.648·√n·e^{−(2k − 1)√ε}.
        let crowded = ((1.648 * root / FAILURE).ln() / (2 * steps - 1) as f64).powi(2).min(1.0 - 1e-9);
        let crowded_excess = S::from_f64(crowded / (1.0 - crowded)) * &value;
        let excess = residual * largest([share, S::one()]);
        let excess = if crowded_excess < excess { crowded_excess.clone() } else { excess };
        Eigenpair { value, excess, crowded_excess, is_final, coordinates, basis: Vec::new() }
    }

    /// The eigenvector of `pair`. Where the basis was not kept, the recurrence runs again.
    pub fn eigenvector(&self, pair: &Eigenpair<S>) -> Vec<S> {
        let (mut vector, mut again) = (vec![S::zero(); self.size], self.begin());
        for (index, coordinate) in pair.coordinates.iter().enumerate() {
            if self.keeps_basis() {
                add_multiple(&mut vector, coordinate, &pair.basis[index]);
            } else {
                self.step(&mut again);
                add_multiple(&mut vector, coordinate, &again.basis[0]);
            }
        }
        vector
    }
}
