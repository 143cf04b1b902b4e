//! The mean time from every state to every other, by halving, in at most 2.2·n³ operations and with no subtraction.
//!
//! Eliminating one half of the states leaves a chain on the other half, whose stays cost what the detours did. That
//! chain gives the times within its half, and the times into it follow from where and when it is first entered.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};

use super::dense::{eliminate, row_sums, solve};
use super::product::{Kernel, PARALLEL_WORK, add_plain_product, add_product};
use super::{Side, zeros};
use crate::error::Result;

/// With at most one entry in so many, a product is quicker term by term.
const SPARSE: usize = 32;

/// Fills `times`, which holds zeros, for the irreducible chain with these `rates`, whose diagonal is not read.
/// A unit of time in a state has that state's cost.
pub fn all_pairs<S: Kernel>(rates: ArrayView2<S>, costs: ArrayView1<S>, times: ArrayViewMut2<S>) -> Result<()> {
    let (size, half) = (costs.len(), costs.len() / 2);
    if half == 0 {
        return Ok(());
    }
    let (left, right) = times.split_at(Axis(1), half);
    let first = || times_into(rates, costs, 0..half, half..size, left);
    let second = || times_into(rates, costs, half..size, 0..half, right);
    let is_large = (size as f64).powi(3) * S::COST > PARALLEL_WORK;
    let (first, second) = if is_large { rayon::join(first, second) } else { (first(), second()) };
    first.and(second)
}

/// The `times` from all states to those that are `kept`.
fn times_into<S: Kernel>(
    rates: ArrayView2<S>,
    costs: ArrayView1<S>,
    kept: Range<usize>,
    gone: Range<usize>,
    mut times: ArrayViewMut2<S>,
) -> Result<()> {
    let part = |from: &Range<usize>, to: &Range<usize>| rates.slice(s![from.clone(), to.clone()]);
    let last = kept.len();
    let with_costs = |from: &Range<usize>| {
        let mut block = zeros(from.len(), last + 1);
        block.slice_mut(s![.., ..last]).assign(&part(from, &kept));
        block.column_mut(last).assign(&costs.slice(s![from.clone()]));
        block
    };
    let (mut factors, mut entering) = (zeros(gone.len(), gone.len()), with_costs(&gone));
    factors.assign(&part(&gone, &gone));
    eliminate(factors.view_mut(), row_sums(part(&gone, &kept)), None)?;
    solve(factors.view(), Side::Column, entering.view_mut());
    drop(factors);
    let mut censored = with_costs(&kept);
    add_sparse_product(censored.view_mut(), part(&kept, &gone), entering.view());
    let (mut within, mut into) = times.multi_slice_mut((s![kept.clone(), ..], s![gone.clone(), ..]));
    all_pairs(censored.slice(s![.., ..last]), censored.column(last), within.view_mut())?;
    into.assign(&entering.slice(s![.., last..]));
    add_product(into, entering.slice(s![.., ..last]), within.view());
    Ok(())
}

/// target += left · right. Until half of its states are eliminated, a chain's rates are mostly zeros.
fn add_sparse_product<S: Kernel>(target: ArrayViewMut2<S>, left: ArrayView2<S>, right: ArrayView2<S>) {
    if left.iter().filter(|rate| !rate.is_zero()).nth(left.len() / SPARSE).is_some() {
        return add_product(target, left, right);
    }
    add_plain_product(target.reversed_axes(), right.t(), left.t());
}
