//! The largest singular value of a full matrix, by repeated squaring: ‖Y‖² = ‖YᵀY‖.
//!
//! It needs no starting vector, so it can miss no eigenvalue, and crowded ones only take more squarings.

use ndarray::{Array2, ArrayView2};

use super::counted::{depth, pairwise_sum, unit};
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::linalg::{Kernel, product};
use crate::number::{Scalar, Wide, position_of_largest};

/// The squaring stops once the two ends of its bracket are within so many roundings.
const BRACKET: f64 = 8.0;

pub struct Norm<S> {
    pub value: S,
    pub roundings: f64,
    /// Roughly a vector that the matrix stretches most.
    pub vector: Vec<S>,
}

/// Let Y be symmetric with ‖Y‖_F = 1, c = ‖Y²‖_F and r = ‖Y² − cY‖_F. Then c ≤ ‖Y‖ ≤ c + r/c, as each eigenvalue
/// has |λ(λ − c)| ≤ r. A product of depth n is off by at most (n + 1)u in norm, where ‖Y‖² ≥ c². Every square root
/// on the way back halves the bracket and the errors.
pub fn spectral_norm<S: Kernel>(matrix: ArrayView2<S>, bits: usize) -> Result<Norm<S>> {
    let size = frobenius_norm(matrix);
    if size.is_zero() {
        return Ok(Norm { value: size, roundings: 0.0, vector: vec![S::one(); matrix.ncols()] });
    }
    let side = matrix.nrows().max(matrix.ncols());
    let (mut power, mut scales, mut roundings) = (divided(matrix, &size, bits), Vec::<S>::new(), BRACKET + 6.0);
    loop {
        checkpoint()?;
        let mut square: Array2<S> = product(power.t(), power.view());
        for row in 0..square.nrows() {
            (0..row).for_each(|column| square[(row, column)] = square[(column, row)].clone());
        }
        let scale = frobenius_norm(square.view());
        let weight =
            (Wide::one() / (scale.clone() * &scale).convert::<Wide>()).times_power_of_two(-(scales.len() as i64));
        roundings += 1.01 * (side as f64 + 4.0 * depth(side) + 16.0) * weight.to_f64();
        let residual = || {
            let rest =
                ndarray::Zip::from(&square).and(&power).map_collect(|y2: &S, y: &S| y2.clone() - scale.clone() * y);
            frobenius_norm(rest.view()).convert::<Wide>()
        };
        if !scales.is_empty() && residual() * weight <= unit(bits) * Wide::from_f64(0.99 * BRACKET) {
            let value = scales.into_iter().rev().fold(scale, |norm, scale| (norm * scale).sqrt()) * size;
            let vector = square.row(position_of_largest(&square.diag().to_vec())).to_vec();
            return Ok(Norm { value, roundings, vector });
        }
        power = divided(square.view(), &scale, bits);
        scales.push(scale);
    }
}

fn frobenius_norm<S: Scalar>(matrix: ArrayView2<S>) -> S {
    pairwise_sum(&matrix.iter().map(|entry| entry.clone() * entry).collect::<Vec<S>>()).sqrt()
}

/// Entries that together are far below one rounding are dropped, which keeps the product within doubles.
fn divided<S: Scalar>(matrix: ArrayView2<S>, by: &S, bits: usize) -> Array2<S> {
    let negligible = by.times_power_of_two(-(bits as i64) - 64);
    matrix.map(|entry| if entry.abs() < negligible { S::zero() } else { entry.clone() / by })
}
