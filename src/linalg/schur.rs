//! All eigenvalues and eigenvectors of a real matrix, by the shifted QR algorithm in complex arithmetic.
//!
//! Nothing here is promised: the caller judges the result by its residuals.

use ndarray::{Array2, s};

use super::complex::{Complex, complex_product};
use super::product::Kernel;
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::{Scalar, Wide, largest};

/// About A = `right` · diag(`values`) · `left`.
pub struct Diagonalisation<S> {
    pub values: Vec<Complex<S>>,
    pub right: Array2<Complex<S>>,
    pub left: Array2<Complex<S>>,
}

/// A = Uᴴ·T·U for a unitary U.
struct Schur<S> {
    triangle: Array2<Complex<S>>,
    unitary: Array2<Complex<S>>,
}

/// The Givens rotation with the rows (c, s) and (−s̄, c).
struct Rotation<S> {
    cosine: S,
    sine: Complex<S>,
}

impl<S: Scalar> Rotation<S> {
    /// The one that takes (a, b) to (r, 0). `None` if b is zero already.
    fn zeroing(a: &Complex<S>, b: &Complex<S>) -> Option<Self> {
        let (first, second) = (a.square(), Some(b.square()).filter(|square| !square.is_zero())?);
        let (modulus, length) = (first.sqrt(), (first + second).sqrt());
        let phase = if modulus.is_zero() { Complex::real(S::one()) } else { a.scaled(&(S::one() / &modulus)) };
        Some(Self { cosine: modulus / &length, sine: phase.times(&b.conjugate()).scaled(&(S::one() / length)) })
    }

    fn apply<'a>(&self, sine: &Complex<S>, pairs: impl Iterator<Item = (&'a mut Complex<S>, &'a mut Complex<S>)>) {
        let back = sine.conjugate();
        for (x, y) in pairs {
            (*x, *y) = (x.scaled(&self.cosine).plus(&sine.times(y)), y.scaled(&self.cosine).minus(&back.times(x)));
        }
    }

    /// Rotates the rows `k` and `k + 1`, from the column `first` on.
    fn rows(&self, matrix: &mut Array2<Complex<S>>, k: usize, first: usize) {
        let size = matrix.ncols();
        let (upper, lower) = matrix.as_slice_mut().expect("row-major")[k * size..(k + 2) * size].split_at_mut(size);
        self.apply(&self.sine, upper[first..].iter_mut().zip(&mut lower[first..]));
    }

    /// Undoes that on the columns `k` and `k + 1`, down to the row `last`.
    fn columns(&self, matrix: &mut Array2<Complex<S>>, k: usize, last: usize) {
        let (left, right) = matrix.multi_slice_mut((s![..=last, k], s![..=last, k + 1]));
        self.apply(&self.sine.conjugate(), left.into_iter().zip(right));
    }
}

impl<S: Kernel> Schur<S> {
    fn hessenberg(matrix: &Array2<S>) -> Result<Self> {
        let size = matrix.nrows();
        let mut triangle = Array2::from_shape_fn((size, size), |place| Complex::real(matrix[place].clone()));
        let mut unitary = Array2::from_shape_fn((size, size), |(a, b)| Complex::real(S::count(usize::from(a == b))));
        for column in 0..size {
            checkpoint()?;
            for k in (column + 1..size - 1).rev() {
                if let Some(rotation) = Rotation::zeroing(&triangle[(k, column)], &triangle[(k + 1, column)]) {
                    rotation.rows(&mut triangle, k, column);
                    rotation.columns(&mut triangle, k, size - 1);
                    rotation.rows(&mut unitary, k, 0);
                    triangle[(k + 1, column)] = Complex::real(S::zero());
                }
            }
        }
        Ok(Self { triangle, unitary })
    }

    /// Wilkinson's shift: the eigenvalue of the last 2×2 block that is nearer to its corner.
    fn shift(&self, last: usize) -> Complex<S> {
        let entry = |row: usize, column: usize| &self.triangle[(last - row, last - column)];
        let half = entry(1, 1).clone().minus(entry(0, 0)).scaled(&S::from_f64(0.5));
        let root = half.times(&half).plus(&entry(1, 0).times(entry(0, 1))).root();
        let (one, other) = (half.clone().plus(&root), half.minus(&root));
        if one.square() < other.square() { one } else { other }.plus(entry(0, 0))
    }

    /// One implicit QR step on the rows from `first` to `last`.
    fn chase(&mut self, first: usize, last: usize, shift: &Complex<S>) {
        let Self { triangle, unitary } = self;
        for k in first..last {
            let column = first.max(k.saturating_sub(1));
            let top = triangle[(k, column)].clone();
            let top = if k == first { top.minus(shift) } else { top };
            let Some(rotation) = Rotation::zeroing(&top, &triangle[(k + 1, column)]) else { return };
            rotation.rows(triangle, k, column);
            rotation.columns(triangle, k, last.min(k + 2));
            rotation.rows(unitary, k, 0);
            if k > first {
                triangle[(k + 1, column)] = Complex::real(S::zero());
            }
        }
    }

    /// Whether the entries below the diagonal could all be made `negligible`.
    fn converges(&mut self, negligible: Wide, most_steps: usize) -> Result<bool> {
        for last in (1..self.triangle.nrows()).rev() {
            for step in 1.. {
                checkpoint()?;
                let first = (1..=last).rfind(|&k| self.triangle[(k, k - 1)].size() <= negligible).unwrap_or(0);
                if first == last {
                    break;
                } else if step > most_steps {
                    return Ok(false);
                }
                // A cycle's matrix is a fixed point of the usual shift.
                let shift = match step % 10 {
                    0 => self.triangle[(last, last - 1)].scaled(&S::from_f64(0.75)).plus(&self.triangle[(last, last)]),
                    _ => self.shift(last),
                };
                self.chase(first, last, &shift);
            }
        }
        Ok(true)
    }

    /// The right eigenvectors of the triangle as columns, and the left ones as rows, each with 1 on the diagonal.
    fn eigenvectors(&self, negligible: Wide) -> Result<[Array2<Complex<S>>; 2]> {
        let (triangle, size) = (&self.triangle, self.triangle.nrows());
        let mut right = Array2::from_shape_fn((size, size), |(a, b)| Complex::real(S::count(usize::from(a == b))));
        let (mut left, zero) = (right.clone(), Complex::real(S::zero()));
        for k in 0..size {
            checkpoint()?;
            for row in (0..k).rev() {
                let total =
                    (row + 1..=k).fold(zero.clone(), |sum, j| sum.plus(&triangle[(row, j)].times(&right[(j, k)])));
                let apart = triangle[(k, k)].clone().minus(&triangle[(row, row)]);
                let apart = if apart.size() < negligible { Complex::real(negligible.convert()) } else { apart };
                right[(row, k)] = total.times(&apart.inverse());
            }
            for row in 0..k {
                left[(row, k)] = (row..k).fold(zero.clone(), |sum, j| sum.minus(&left[(row, j)].times(&right[(j, k)])));
            }
        }
        Ok([right, left])
    }
}

/// The `matrix` has a norm of about 1. `None` if the iteration does not converge.
pub fn diagonalise<S: Kernel>(matrix: &Array2<S>, bits: usize) -> Result<Option<Diagonalisation<S>>> {
    let (mut schur, negligible) = (Schur::hessenberg(matrix)?, Wide::new(1.0, -(bits as i64)));
    if !schur.converges(negligible, 100 + 2 * bits)? {
        return Ok(None);
    }
    let [mut right, mut left] = schur.eigenvectors(negligible)?;
    for (mut column, mut row) in right.columns_mut().into_iter().zip(left.rows_mut()) {
        let power = largest(column.iter().map(Complex::size)).exponent;
        let (down, up) = (S::one().times_power_of_two(-power), S::one().times_power_of_two(power));
        column.map_inplace(|entry| *entry = entry.scaled(&down));
        row.map_inplace(|entry| *entry = entry.scaled(&up));
    }
    Ok(Some(Diagonalisation {
        values: schur.triangle.diag().to_vec(),
        right: complex_product(&schur.unitary.t().map(Complex::conjugate), &right),
        left: complex_product(&left, &schur.unitary),
    }))
}
