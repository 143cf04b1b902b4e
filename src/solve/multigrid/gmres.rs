//! One run of GMRES (Saad and Schultz 1986). Its callers restart it from a residual that they compute afresh.

use super::basis::{add_combination, combination, length, overlaps, rescale};
use crate::error::Result;
use crate::interrupt::checkpoint;

const STEPS: usize = 24;
/// One pass of Gram–Schmidt keeps the basis orthogonal enough for this gain.
const BEST_GAIN: f64 = 1e-9;

/// An x for which `apply`(x) misses `given` by the part `gain` of its length, or as little as the steps allow.
pub fn gmres(apply: &dyn Fn(&[f64]) -> Vec<f64>, given: Vec<f64>, gain: f64) -> Result<Vec<f64>> {
    let (first, mut next) = (length(&given), given);
    if first == 0.0 {
        return Ok(next);
    }
    let (mut basis, mut columns, mut rotations) = (Vec::new(), Vec::new(), Vec::<(f64, f64)>::new());
    let (mut misses, mut size) = (vec![first], first);
    for step in 0..STEPS {
        checkpoint()?;
        rescale(&mut next, size.recip());
        basis.push(next);
        next = apply(&basis[step]);
        let mut column = overlaps(&basis, &next);
        add_combination(&mut next, -1.0, &basis, &column);
        size = length(&next);
        for (row, (cosine, sine)) in rotations.iter().enumerate() {
            let (upper, lower) = (column[row], column[row + 1]);
            (column[row], column[row + 1]) = (cosine * upper + sine * lower, cosine * lower - sine * upper);
        }
        let diagonal = column[step].hypot(size);
        let (cosine, sine) = (column[step] / diagonal, size / diagonal);
        column[step] = diagonal;
        rotations.push((cosine, sine));
        columns.push(column);
        misses.push(-sine * misses[step]);
        misses[step] *= cosine;
        if misses[step + 1].is_nan() || misses[step + 1].abs() <= gain.max(BEST_GAIN) * first {
            break;
        }
    }
    for (step, column) in columns.iter().enumerate().rev() {
        misses[step] /= column[step];
        (0..step).for_each(|row| misses[row] -= column[row] * misses[step]);
    }
    Ok(combination(&basis, &misses))
}
