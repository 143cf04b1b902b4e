//! The mean time from every state to every other, by halving, with no subtraction.
//!
//! Eliminating one half of the states leaves a chain on the other half, whose stays cost what the detours did. That
//! chain gives the times within its half, and the times into it follow from where and when it is first entered.
//! This takes 2.2·n³ operations, of which three quarters go into the first halving. A sparse chain is spared most of
//! those: it is cut so that few moves stay within a half.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};

use super::dense::{eliminate, row_sums, solve};
use super::product::{Kernel, PARALLEL_WORK, add_product};
use super::{EliminationOrder, Factors, Side, Sparse, zeros};
use crate::error::Result;
use crate::number::sum;

/// The mean times between the states of an irreducible chain, with 0 from each to itself.
pub struct AllPairs<S> {
    times: Array2<S>,
    /// Where each state stands in `times`.
    position: Vec<usize>,
}

impl<S: Kernel> AllPairs<S> {
    /// The diagonal of `rates` is not read. `unit` is 1, at the precision to work in.
    pub fn new(rates: &Sparse<S>, unit: S) -> Result<Self> {
        let EliminationOrder { order, position, fronts, .. } = EliminationOrder::new(rates)?;
        let rates = Sparse::from_rows(order.len(), order.len(), rates.stored(), |place, entries| {
            entries.extend(rates.row(order[place]).map(|(next, rate)| (position[next], rate.clone())));
        });
        let (costs, mut times) = (Array1::from_elem(order.len(), unit), zeros(order.len(), order.len()));
        if fronts.len() == 1 {
            within_dense(rates.to_dense().view(), costs.view(), times.view_mut())?;
        } else {
            halve(times.view_mut(), &|kept, gone, times| into_sparse(&rates, costs.view(), kept, gone, times))?;
        }
        Ok(Self { times, position })
    }

    /// The times from `state` to each state.
    pub fn row(&self, state: usize) -> impl Iterator<Item = &S> {
        let row = self.times.row(self.position[state]).to_slice().expect("a row is contiguous");
        self.position.iter().map(|&place| &row[place])
    }

    /// All the times, in no order.
    pub fn values(&self) -> &[S] {
        self.times.as_slice().expect("a new array is row-major")
    }
}

/// Fills the times from all states to those that are kept, while the others are gone.
type FillHalf<'a, S> = dyn Fn(Range<usize>, Range<usize>, ArrayViewMut2<S>) -> Result<()> + Sync + 'a;

/// Fills `times`, which holds zeros, keeping each half of the states in turn.
fn halve<S: Kernel>(times: ArrayViewMut2<S>, into: &FillHalf<S>) -> Result<()> {
    let (size, half) = (times.nrows(), times.nrows() / 2);
    if half == 0 {
        return Ok(());
    }
    let (left, right) = times.split_at(Axis(1), half);
    let (first, second) = (|| into(0..half, half..size, left), || into(half..size, 0..half, right));
    let is_large = (size as f64).powi(3) * S::COST > PARALLEL_WORK;
    let (first, second) = if is_large { rayon::join(first, second) } else { (first(), second()) };
    first.and(second)
}

/// A unit of time in a state has that state's cost.
fn within_dense<S: Kernel>(rates: ArrayView2<S>, costs: ArrayView1<S>, times: ArrayViewMut2<S>) -> Result<()> {
    halve(times, &|kept, gone, times| into_dense(rates, costs, kept, gone, times))
}

fn into_dense<S: Kernel>(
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
    add_product(censored.view_mut(), part(&kept, &gone), entering.view());
    let (mut within, mut into) = times.multi_slice_mut((s![kept.clone(), ..], s![gone.clone(), ..]));
    within_dense(censored.slice(s![.., ..last]), censored.column(last), within.view_mut())?;
    into.assign(&entering.slice(s![.., last..]));
    add_product(into, entering.slice(s![.., ..last]), within.view());
    Ok(())
}

/// The same steps, where solving with the half that is gone is cheaper than a product with its dense solution.
fn into_sparse<S: Kernel>(
    rates: &Sparse<S>,
    costs: ArrayView1<S>,
    kept: Range<usize>,
    gone: Range<usize>,
    mut times: ArrayViewMut2<S>,
) -> Result<()> {
    let moves = |state: usize, to: Range<usize>| {
        let first = to.start;
        rates
            .row(state)
            .filter(move |(next, _)| to.contains(next))
            .map(move |(next, rate)| (next - first, rate.clone()))
    };
    // The moves from some states to others, and then a column with their costs if that is asked for.
    let part = |from: &Range<usize>, to: &Range<usize>, with_costs: bool| {
        Sparse::from_rows(from.len(), to.len() + usize::from(with_costs), 0, |row, entries| {
            entries.extend(moves(from.start + row, to.clone()));
            entries.extend(with_costs.then(|| (to.len(), costs[from.start + row].clone())));
        })
    };
    let (inner, last) = (part(&gone, &gone, false), kept.len());
    let leak: Vec<S> = gone.clone().map(|state| sum(moves(state, kept.clone()).map(|(_, rate)| rate))).collect();
    let factors = Factors::new(Arc::new(EliminationOrder::new(&inner)?), &inner, &leak, vec![true; gone.len()], None)?;
    let entering = factors.solve(Side::Column, part(&gone, &kept, true).to_dense().view());
    let (mut censored, staying) =
        (part(&kept, &gone, false).apply(Side::Column, entering.view()), part(&kept, &kept, true));
    drop(entering);
    (0..last).for_each(|row| staying.row(row).for_each(|(column, rate)| censored[(row, column)] += rate));
    let mut within = zeros(last, last);
    within_dense(censored.slice(s![.., ..last]), censored.column(last), within.view_mut())?;
    drop(censored);
    let mut first_step = part(&gone, &kept, false).apply(Side::Column, within.view());
    for (mut row, cost) in first_step.rows_mut().into_iter().zip(costs.slice(s![gone.clone()])) {
        row.map_inplace(|time| *time += cost);
    }
    times.slice_mut(s![kept, ..]).assign(&within);
    times.slice_mut(s![gone, ..]).assign(&factors.solve(Side::Column, first_step.view()));
    Ok(())
}
