//! Several of the largest eigenvalues of a symmetric contraction, with their multiplicities.

use rayon::prelude::*;

use super::jacobi::symmetric_eigenpairs;
use super::{add_multiple, dot, norm, random_vector};
use crate::error::Result;
use crate::number::Scalar;

/// A symmetric operator, applied to several vectors at once.
pub type BlockOperator<'a, S> = dyn Fn(&[Vec<S>]) -> Vec<Vec<S>> + 'a;

/// Past this size, work on vectors is shared among the cores.
const LONG: usize = 512;
/// The blocks in one cycle, and the size of basis past which two are enough.
const DEPTH: usize = 4;
const ROOMY: usize = 128;

/// Block Lanczos with full orthogonalisation, restarted from its best vectors. They are kept, so that it can go on
/// with another operator that has the same eigenvectors.
pub struct BlockLanczos<S> {
    vectors: Vec<Vec<S>>,
    bits: usize,
}

/// An eigenvalue's estimate from below, and the norm of its vector's residual.
pub struct RitzValue<S> {
    pub value: S,
    pub residual: S,
}

impl<S: Scalar> BlockLanczos<S> {
    /// It starts from `width` fixed random vectors.
    pub fn new(size: usize, width: usize, bits: usize) -> Self {
        Self { vectors: random_vector(size * width.min(size), bits).chunks(size).map(<[S]>::to_vec).collect(), bits }
    }

    /// One cycle, which gives a value for each vector, the largest first. `None` if the `operator` overflows.
    pub fn cycle(&mut self, operator: &BlockOperator<S>) -> Result<Option<Vec<RitzValue<S>>>> {
        let (size, width) = (self.vectors[0].len(), self.vectors.len());
        let most = (DEPTH * width).min(ROOMY).max(2 * width).min(size);
        let (mut basis, mut images): (Vec<Vec<S>>, Vec<Vec<S>>) = (Vec::new(), Vec::new());
        let mut block = self.vectors.clone();
        while basis.len() < most {
            let known = basis.len();
            for vector in block.into_iter().take(most - known) {
                let unit = orthonormalised(vector, &basis);
                basis.extend(unit);
            }
            if basis.len() == known {
                break;
            }
            block = operator(&basis[known..]);
            if !block.iter().all(|image| norm(image) < S::count(2)) {
                return Ok(None);
            }
            images.extend(block.iter().cloned());
        }
        let count = basis.len();
        let lower =
            each(count, size, |row| (0..=row).map(|column| dot(&basis[column], &images[row])).collect::<Vec<S>>());
        let entry = |row: usize, column: usize| lower[row.max(column)][row.min(column)].clone();
        let projected = (0..count).map(|row| (0..count).map(|column| entry(row, column)).collect()).collect();
        let pairs = symmetric_eigenpairs(projected, self.bits)?;
        let found = each(width.min(count), size, |index| {
            let (value, weights) = &pairs[index];
            let (vector, mut residual) = (combination(weights, &basis), combination(weights, &images));
            add_multiple(&mut residual, &-value.clone(), &vector);
            (vector, RitzValue { value: value.clone(), residual: norm(&residual) })
        });
        let values;
        (self.vectors, values) = found.into_iter().unzip();
        Ok(Some(values))
    }
}

/// `count` jobs on vectors of this `size`, on every core if they are long.
fn each<T: Send>(count: usize, size: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if size > LONG { (0..count).into_par_iter().map(job).collect() } else { (0..count).map(job).collect() }
}

fn combination<S: Scalar>(weights: &[S], vectors: &[Vec<S>]) -> Vec<S> {
    let mut total = vec![S::zero(); vectors[0].len()];
    weights.iter().zip(vectors).for_each(|(weight, vector)| add_multiple(&mut total, weight, vector));
    total
}

/// Gram–Schmidt, repeated until it takes little away. If only rounding was left, that is as good a direction as any.
fn orthonormalised<S: Scalar>(mut vector: Vec<S>, basis: &[Vec<S>]) -> Option<Vec<S>> {
    for pass in 0..5 {
        let length = Some(norm(&vector)).filter(|length| !length.is_zero())?;
        vector.iter_mut().for_each(|entry| *entry = entry.clone() / &length);
        if pass > 1 && length > S::from_f64(0.7) {
            return Some(vector);
        }
        for known in basis {
            let overlap = dot(&vector, known);
            add_multiple(&mut vector, &-overlap, known);
        }
    }
    None
}
