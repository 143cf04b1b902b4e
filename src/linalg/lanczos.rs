//! The largest eigenvalue of a symmetric positive semidefinite operator.

use super::tridiagonal::Tridiagonal;
use super::{add_multiple, dot, norm, random_vector};
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::number::Scalar;

const MOST_STEPS: usize = 3000;
/// Up to this size the basis is kept orthogonal, so that the recurrence ends within `size` steps.
/// The largest eigenvalue does not need that.
const ORTHOGONAL_SIZE: usize = 256;
/// Up to this size the basis is kept for the eigenvector. Past it three vectors are all the memory.
const KEPT_SIZE: usize = 1 << 14;

/// An estimate from below of the largest eigenvalue.
pub struct Eigenpair<S> {
    pub value: S,
    /// Some eigenvalue is within this of `value`.
    pub residual: S,
    coordinates: Vec<S>,
    basis: Vec<Vec<S>>,
}

impl<S> Eigenpair<S> {
    /// The steps that it took.
    pub fn steps(&self) -> usize {
        self.coordinates.len()
    }
}

/// Lanczos's method on `operator`, from a fixed random vector.
pub struct Lanczos<'a, S> {
    pub size: usize,
    pub bits: usize,
    pub operator: &'a dyn Fn(&[S]) -> Vec<S>,
}

struct Recurrence<S> {
    basis: Vec<Vec<S>>,
    matrix: Tridiagonal<S>,
    /// What the last step left outside the basis.
    remainder: Vec<S>,
}

impl<S: Scalar> Lanczos<'_, S> {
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
        if self.size > KEPT_SIZE {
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

    /// Improves the estimate until it is `enough`, or exact.
    pub fn largest(&self, enough: impl Fn(&Eigenpair<S>) -> bool) -> Result<Eigenpair<S>> {
        let mut recurrence = self.begin();
        for steps in 1..=MOST_STEPS {
            checkpoint()?;
            self.step(&mut recurrence);
            let Tridiagonal { diagonal, beside } = &recurrence.matrix;
            if !(beside[steps - 1].clone() + &diagonal[steps - 1]).into_real().is_finite() {
                return Err(Error::Accuracy("an eigenvalue is past the range of the arithmetic".into()));
            }
            let exhausted = beside[steps - 1] <= diagonal[0].abs().times_power_of_two(4 - self.bits as i64)
                || (steps == self.size && steps <= ORTHOGONAL_SIZE);
            if !exhausted && steps % (1 + steps / 8).min(8) != 0 {
                continue;
            }
            let (value, coordinates) = recurrence.matrix.largest_eigenpair(self.bits);
            let residual = coordinates[steps - 1].abs() * &beside[steps - 1];
            let pair = Eigenpair { value, residual, coordinates, basis: Vec::new() };
            if exhausted || enough(&pair) {
                return Ok(Eigenpair { basis: recurrence.basis, ..pair });
            }
        }
        Err(Error::Accuracy(format!("an eigenvalue did not settle in {MOST_STEPS} steps")))
    }

    /// The eigenvector of `pair`. Where the basis was not kept, the recurrence runs again.
    pub fn eigenvector(&self, pair: &Eigenpair<S>) -> Vec<S> {
        let (mut vector, mut again) = (vec![S::zero(); self.size], self.begin());
        for (index, coordinate) in pair.coordinates.iter().enumerate() {
            if self.size <= KEPT_SIZE {
                add_multiple(&mut vector, coordinate, &pair.basis[index]);
            } else {
                self.step(&mut again);
                add_multiple(&mut vector, coordinate, &again.basis[0]);
            }
        }
        vector
    }
}
