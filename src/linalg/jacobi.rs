//! All eigenpairs of a small symmetric matrix, by Jacobi's rotations, in any arithmetic.

use std::cmp::Ordering;

use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::Scalar;

/// Convergence is quadratic, so this is far more than any precision takes.
const MOST_SWEEPS: usize = 60;

/// The eigenvalues, falling, each with its unit eigenvector. The `rows` have a norm of at most about 1, and errors
/// are absolute.
pub fn symmetric_eigenpairs<S: Scalar>(mut rows: Vec<Vec<S>>, bits: usize) -> Result<Vec<(S, Vec<S>)>> {
    let (size, negligible) = (rows.len(), S::one().times_power_of_two(-2 - bits as i64));
    let mut vectors: Vec<Vec<S>> =
        (0..size).map(|row| (0..size).map(|column| S::count(usize::from(row == column))).collect()).collect();
    for _ in 0..MOST_SWEEPS {
        checkpoint()?;
        let mut is_diagonal = true;
        for (p, q) in (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q))) {
            let beside = rows[p][q].clone();
            if beside.abs() > negligible {
                is_diagonal = false;
                let cotangent = (rows[q][q].clone() - &rows[p][p]) / (beside.clone() + &beside);
                let size_of_tangent = S::one() / (cotangent.abs() + (cotangent.clone() * &cotangent + S::one()).sqrt());
                let tangent = if cotangent < S::zero() { -size_of_tangent } else { size_of_tangent };
                let cosine = S::one() / (tangent.clone() * &tangent + S::one()).sqrt();
                let (sine, moved) = (tangent.clone() * &cosine, tangent * &beside);
                let diagonal = (rows[p][p].clone() - &moved, rows[q][q].clone() + &moved);
                rotate(&mut rows, [p, q], &cosine, &sine);
                rotate(&mut vectors, [p, q], &cosine, &sine);
                (rows[p][p], rows[q][q]) = diagonal;
                (rows[p][q], rows[q][p]) = (S::zero(), S::zero());
                for other in 0..size {
                    (rows[other][p], rows[other][q]) = (rows[p][other].clone(), rows[q][other].clone());
                }
            }
        }
        if is_diagonal {
            break;
        }
    }
    let mut pairs: Vec<_> = vectors.into_iter().enumerate().map(|(k, vector)| (rows[k][k].clone(), vector)).collect();
    pairs.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal));
    Ok(pairs)
}

fn rotate<S: Scalar>(rows: &mut [Vec<S>], pair: [usize; 2], cosine: &S, sine: &S) {
    let [first, second] = rows.get_disjoint_mut(pair).expect("two rows of the matrix");
    for (x, y) in first.iter_mut().zip(second) {
        (*x, *y) = (x.clone() * cosine - y.clone() * sine, x.clone() * sine + y.clone() * cosine);
    }
}
