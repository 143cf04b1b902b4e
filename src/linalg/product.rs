//! The dense product, which is the only code written for each arithmetic.

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use super::zeros;
use crate::number::Scalar;

/// The least work, in multiply-adds of doubles, that pays for handing half to another thread.
pub(super) const PARALLEL_WORK: f64 = 1.5e6;

/// Up to this many entries, a kernel's set-up and ragged edges take longer than a matrix's product with one vector.
const SMALL_MATRIX: usize = 1024;

/// An arithmetic with a product kernel.
pub trait Kernel: Scalar {
    /// The cost of one multiply-add in a product, where a double's is 1.
    const COST: f64;
    /// The memory that one number takes.
    const BYTES: f64;

    /// target += left · right, on one thread.
    fn add_product(target: ArrayViewMut2<Self>, left: ArrayView2<Self>, right: ArrayView2<Self>);

    /// target = left · right, on one thread.
    fn set_product(mut target: ArrayViewMut2<Self>, left: ArrayView2<Self>, right: ArrayView2<Self>) {
        target.fill(Self::zero());
        Self::add_product(target, left, right);
    }
}

impl Kernel for f64 {
    const COST: f64 = 1.0;
    const BYTES: f64 = 8.0;

    fn add_product(target: ArrayViewMut2<f64>, left: ArrayView2<f64>, right: ArrayView2<f64>) {
        if right.ncols() == 1 && left.len() <= SMALL_MATRIX {
            return add_small_product(target, left, right);
        }
        faer_product(target, Accum::Add, left, right);
    }

    fn set_product(target: ArrayViewMut2<f64>, left: ArrayView2<f64>, right: ArrayView2<f64>) {
        faer_product(target, Accum::Replace, left, right);
    }
}

fn add_small_product(mut target: ArrayViewMut2<f64>, left: ArrayView2<f64>, right: ArrayView2<f64>) {
    let (mut target, vector) = (target.column_mut(0), right.column(0));
    if left.nrows() == 1 || left.ncols() > 1 && left.strides()[1] == 1 {
        target.iter_mut().zip(left.rows()).for_each(|(total, row)| *total += row.dot(&vector));
    } else {
        vector.iter().zip(left.columns()).for_each(|(&factor, column)| target.scaled_add(factor, &column));
    }
}

fn faer_product(mut target: ArrayViewMut2<f64>, mode: Accum, left: ArrayView2<f64>, right: ArrayView2<f64>) {
    /// ndarray gives an axis of length 1 any stride, but faer picks its kernel by the strides.
    fn layout(shape: &[usize], strides: &[isize]) -> (usize, usize, isize, isize) {
        let stride = |axis: usize| {
            if shape[axis] == 1 { strides[1 - axis].max(1) * shape[1 - axis] as isize } else { strides[axis] }
        };
        (shape[0], shape[1], stride(0), stride(1))
    }
    let view = |matrix: &ArrayView2<f64>| {
        let (rows, columns, down, across) = layout(matrix.shape(), matrix.strides());
        // SAFETY: it addresses the entries of `matrix`, which outlives the product.
        unsafe { MatRef::from_raw_parts(matrix.as_ptr(), rows, columns, down, across) }
    };
    let (rows, columns, down, across) = layout(target.shape(), target.strides());
    // SAFETY: it addresses the entries of `target`, which is borrowed uniquely until the end.
    let target = unsafe { MatMut::from_raw_parts_mut(target.as_mut_ptr(), rows, columns, down, across) };
    faer::linalg::matmul::matmul(target, mode, view(&left), view(&right), 1.0, Par::Seq);
}

/// target += left · right, on every core that it can keep busy.
pub fn add_product<S: Kernel>(target: ArrayViewMut2<S>, left: ArrayView2<S>, right: ArrayView2<S>) {
    // A product with few columns is bound by memory, and takes as long as one with more.
    let work = left.len() as f64 * right.ncols().max(12) as f64 * S::COST;
    let pieces =
        if work < PARALLEL_WORK { 1 } else { rayon::current_num_threads().min(1 + (work / PARALLEL_WORK) as usize) };
    add_in_pieces(target, left, right, pieces);
}

fn add_in_pieces<S: Kernel>(target: ArrayViewMut2<S>, left: ArrayView2<S>, right: ArrayView2<S>, pieces: usize) {
    if target.is_empty() || left.is_empty() {
        return;
    }
    if pieces == 1 {
        return S::add_product(target, left, right);
    }
    let axis = Axis(usize::from(target.ncols() > target.nrows()));
    let cut = target.len_of(axis) * (pieces / 2) / pieces;
    let targets = target.split_at(axis, cut);
    let (lefts, rights) = match axis {
        Axis(0) => (left.split_at(axis, cut), (right, right)),
        _ => ((left, left), right.split_at(axis, cut)),
    };
    rayon::join(
        || add_in_pieces(targets.0, lefts.0, rights.0, pieces / 2),
        || add_in_pieces(targets.1, lefts.1, rights.1, pieces - pieces / 2),
    );
}

pub fn product<S: Kernel>(left: ArrayView2<S>, right: ArrayView2<S>) -> Array2<S> {
    let mut result = zeros(left.nrows(), right.ncols());
    add_product(result.view_mut(), left, right);
    result
}

/// target += left · right by the definition, for shapes on which a kernel's set-up does not pay.
pub(super) fn add_plain_product<S: Scalar>(mut target: ArrayViewMut2<S>, left: ArrayView2<S>, right: ArrayView2<S>) {
    for (mut target, right) in target.columns_mut().into_iter().zip(right.columns()) {
        for (factor, left) in right.iter().zip(left.columns()).filter(|(factor, _)| !factor.is_zero()) {
            target.zip_mut_with(&left, |target, entry| {
                if !entry.is_zero() {
                    *target += factor.clone() * entry;
                }
            });
        }
    }
}

/// Runs `job`, which must be marked `#[inline(always)]`, compiled for this processor's vector instructions.
#[inline]
pub(super) fn vectorised<T>(job: impl FnMut() -> T) -> T {
    // pulp takes a closure itself, but through a shim that is not inlined, and so not recompiled.
    struct Job<F>(F);
    impl<T, F: FnMut() -> T> pulp::WithSimd for Job<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<V: pulp::Simd>(mut self, _: V) -> T {
            (self.0)()
        }
    }
    pulp::Arch::new().dispatch(Job(job))
}
