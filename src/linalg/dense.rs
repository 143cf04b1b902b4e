//! Elimination without subtraction (Grassmann, Taksar and Heyman) on a dense block.
//!
//! The matrix is M = diag(row sums + leak) − rates. A pivot is the sum of what is left of its row,
//! so the diagonal of `rates` is never read. Every quantity is a sum of non-negative products, and
//! so has a small relative error. That holds for the inverse of a diagonal panel too, which is
//! therefore stored explicitly: all the other work is then a matrix product.

use ndarray::{ArrayView2, ArrayViewMut2, Axis, s};

use super::product::{Kernel, PARALLEL_WORK, add_product, product};
use super::{Side, add_multiple, block_of, zeros};
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::{Scalar, sum};

const SMALL: usize = 16;

fn panels(size: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    let width = (size / 8).next_multiple_of(SMALL).clamp(SMALL, 12 * SMALL);
    (0..size.div_ceil(width)).map(move |panel| (panel * width, size.min((panel + 1) * width)))
}

/// Replaces the row-major `rates` with M⁻¹, by Gauss–Jordan. `leak` is used up.
pub fn invert_small<S: Scalar>(rates: &mut [S], leak: &mut [S]) {
    let size = leak.len();
    for k in 0..size {
        let (above, rest) = rates.split_at_mut(k * size);
        let (row, below) = rest.split_at_mut(size);
        let inverse = S::one() / (sum(row[k + 1..].iter().cloned()) + &leak[k]);
        row[k] = S::one();
        row.iter_mut().for_each(|entry| *entry = entry.clone() * &inverse);
        let lost = leak[k].clone() * &inverse;
        for other in above.chunks_exact_mut(size) {
            let factor = std::mem::replace(&mut other[k], S::zero());
            add_multiple(other, &factor, row);
        }
        for (other, leak) in below.chunks_exact_mut(size).zip(&mut leak[k + 1..]) {
            let factor = std::mem::replace(&mut other[k], S::zero());
            add_multiple(other, &factor, row);
            *leak += factor * &lost;
        }
    }
}

fn invert<S: Kernel>(mut rates: ArrayViewMut2<S>, mut leak: Vec<S>) -> Result<()> {
    let size = leak.len();
    let mut inverse = zeros(size, size);
    if size <= SMALL {
        inverse.assign(&rates);
        invert_small(inverse.as_slice_mut().expect("a new array is row-major"), &mut leak);
    } else {
        eliminate(rates.view_mut(), leak, None)?;
        inverse.diag_mut().fill(S::one());
        solve(rates.view(), Side::Column, inverse.view_mut());
    }
    rates.assign(&inverse);
    Ok(())
}

pub(super) fn row_sums<S: Scalar>(matrix: ArrayView2<S>) -> Vec<S> {
    matrix.rows().into_iter().map(|row| sum(row.iter().cloned())).collect()
}

/// Factors M in place. Each diagonal panel becomes its inverse; to its right stand the
/// probabilities of where the panel is left, and below it the rates into it.
///
/// If the rates are in detailed balance with a `law`, those below the diagonal panels follow from
/// those above, which halves the work.
pub(super) fn eliminate<S: Kernel>(mut rates: ArrayViewMut2<S>, leak: Vec<S>, law: Option<&[S]>) -> Result<()> {
    let mut leak = block_of(leak);
    for (start, end) in panels(rates.nrows()) {
        checkpoint()?;
        let (top, bottom) = rates.slice_mut(s![start.., start..]).split_at(Axis(0), end - start);
        let (mut panel, mut exits) = top.split_at(Axis(1), end - start);
        let (mut entries, trailing) = bottom.split_at(Axis(1), end - start);
        let (own_leak, later_leak) = leak.slice_mut(s![start.., ..]).split_at(Axis(0), end - start);
        invert(panel.view_mut(), row_sums(exits.view()).into_iter().zip(&own_leak).map(|(a, b)| a + b).collect())?;
        let chances = product(panel.view(), exits.view());
        if let Some(law) = law {
            mirror(entries.view_mut(), exits.view(), &law[start..]);
            add_upper_product(trailing, entries.view(), chances.view(), end - start);
        } else {
            add_product(trailing, entries.view(), chances.view());
        }
        exits.assign(&chances);
        add_product(later_leak, entries.view(), product(panel.view(), own_leak.view()).view());
    }
    Ok(())
}

/// The rates back, from the rates `forth` and detailed balance. `law` lists the rows of `forth`, then its columns.
pub(super) fn mirror<S: Scalar>(mut back: ArrayViewMut2<S>, forth: ArrayView2<S>, law: &[S]) {
    let (origins, ends) = law.split_at(forth.nrows());
    for ((back, forth), end) in back.rows_mut().into_iter().zip(forth.columns()).zip(ends) {
        let scale = S::one() / end;
        back.into_iter()
            .zip(forth)
            .zip(origins)
            .for_each(|((back, rate), origin)| *back = origin.clone() * &scale * rate);
    }
}

/// target += left · right, on and above the diagonal panels of this `width`.
fn add_upper_product<S: Kernel>(target: ArrayViewMut2<S>, left: ArrayView2<S>, right: ArrayView2<S>, width: usize) {
    if target.nrows() <= width {
        return add_product(target, left, right);
    }
    let cut = (target.nrows() / 2).next_multiple_of(width);
    let ((top, bottom), lefts, rights) =
        (target.split_at(Axis(0), cut), left.split_at(Axis(0), cut), right.split_at(Axis(1), cut));
    let ((first, corner), (_, second)) = (top.split_at(Axis(1), cut), bottom.split_at(Axis(1), cut));
    add_product(corner, lefts.0, rights.1);
    let is_large = (left.len() * cut) as f64 * S::COST > 4.0 * PARALLEL_WORK;
    let (first, second) =
        (|| add_upper_product(first, lefts.0, rights.0, width), || add_upper_product(second, lefts.1, rights.1, width));
    if is_large {
        rayon::join(first, second)
    } else {
        (first(), second())
    };
}

/// Replaces each vector x of `block` with xM⁻¹ or M⁻¹x, given what [`eliminate`] left.
pub(super) fn solve<S: Kernel>(factors: ArrayView2<S>, side: Side, mut block: ArrayViewMut2<S>) {
    let factors = side.view(factors);
    let divide = |own: &mut ArrayViewMut2<S>, start: usize, end: usize| {
        let divided = product(factors.slice(s![start..end, start..end]), own.view());
        own.assign(&divided);
    };
    for (start, end) in panels(factors.nrows()) {
        let (mut own, later) = block.slice_mut(s![start.., ..]).split_at(Axis(0), end - start);
        if side == Side::Column {
            divide(&mut own, start, end);
        }
        add_product(later, factors.slice(s![end.., start..end]), own.view());
    }
    for (start, end) in panels(factors.nrows()).rev() {
        let (mut own, later) = block.slice_mut(s![start.., ..]).split_at(Axis(0), end - start);
        add_product(own.view_mut(), factors.slice(s![start..end, end..]), later.view());
        if side == Side::Row {
            divide(&mut own, start, end);
        }
    }
}
