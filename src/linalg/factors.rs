//! Elimination without subtraction on a sparse matrix, front by front.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

use super::ordering::{EliminationOrder, Front};
use super::product::{Kernel, PARALLEL_WORK, add_product};
use super::vector::add_keeping_loss;
use super::{Side, Sparse, dense, zeros};
use crate::error::Result;

/// An update is computed in tiles of this many entries, which stay in the cache until scattered.
const TILE: usize = 1 << 16;
/// A front with more updates than this sums them with care: the rounding of equal terms leans one way.
const MANY_UPDATES: usize = 64;

/// The factors of M = diag(row sums + leak) − rates, for the states inside a set. A move out of the
/// set counts as leak, and vectors are zero outside it. M⁻¹(a, b) is the mean time spent at b from a.
pub struct Factors<S> {
    plan: Arc<EliminationOrder>,
    inside: Vec<bool>,
    fronts: Vec<Values<S>>,
}

struct Values<S> {
    /// The pivots' rows: their own block, their exits to the rest, and their leak.
    top: Array2<S>,
    /// The rates from the rest into the pivots.
    left: Array2<S>,
}

impl<S: Kernel> Factors<S> {
    /// Every state inside must be able to leak. The diagonal of `rates` is ignored. A `law` that
    /// they are in detailed balance with halves the work.
    pub fn new(
        plan: Arc<EliminationOrder>,
        rates: &Sparse<S>,
        leak: &[S],
        inside: Vec<bool>,
        law: Option<&[S]>,
    ) -> Result<Self> {
        plan.require_fit::<S>()?;
        let mut fronts = assemble(&plan, rates, leak, &inside);
        for wave in &plan.waves {
            let (done, later) = fronts.split_at_mut(wave.start);
            let finish = |(values, front): (&mut Values<S>, &Front)| {
                let positions = front.pivots.clone().chain(front.rest.iter().map(|&position| position as usize));
                let law: Option<Vec<S>> =
                    law.map(|law| positions.map(|position| law[plan.order[position]].clone()).collect());
                values.finish(front, done, law.as_deref())
            };
            let (values, shapes) = (&mut later[..wave.len()], &plan.fronts[wave.clone()]);
            if wave.len() == 1 {
                values.iter_mut().zip(shapes).try_for_each(finish)?;
            } else {
                values.par_iter_mut().zip(shapes).try_for_each(finish)?;
            }
        }
        Ok(Self { plan, inside, fronts })
    }

    /// xM⁻¹ or M⁻¹x for each vector x of `block`.
    pub fn solve(&self, side: Side, block: ArrayView2<S>) -> Array2<S> {
        let EliminationOrder { order, position, fronts, .. } = &*self.plan;
        let entry =
            |state: usize, vector: usize| if self.inside[state] { block[(state, vector)].clone() } else { S::zero() };
        let mut work = Array2::from_shape_fn(block.dim(), |(place, vector)| entry(order[place], vector));
        let mut scratch = zeros(fronts.iter().map(|front| front.rest.len()).max().unwrap_or(0), block.ncols());
        let has_long_sums = fronts.iter().any(|front| front.updates.len() > MANY_UPDATES && front.width() < 1024);
        let mut lost = has_long_sums.then(|| zeros::<S>(block.nrows(), block.ncols()));
        for (front, values) in fronts.iter().zip(&self.fronts) {
            let (mut own, mut rest) =
                (work.slice_mut(s![front.pivots.clone(), ..]), scratch.slice_mut(s![..front.rest.len(), ..]));
            if side == Side::Column {
                dense::solve(values.block(), side, own.view_mut());
            }
            rest.fill(S::zero());
            add_product(rest.view_mut(), values.couplings(side)[0], own.view());
            let Some(lost) = &mut lost else {
                pair_rows(&mut work, &front.rest, rest, |entry, change| *entry += &*change);
                continue;
            };
            pair_rows(lost, &front.rest, rest.view_mut(), |lost, change| *change += &*lost);
            pair_rows(&mut work, &front.rest, rest.view_mut(), |entry, change| {
                *change = add_keeping_loss(entry, change.clone())
            });
            pair_rows(lost, &front.rest, rest, |lost, change| *lost = change.clone());
        }
        for (front, values) in fronts.iter().zip(&self.fronts).rev() {
            let mut rest = scratch.slice_mut(s![..front.rest.len(), ..]);
            pair_rows(&mut work, &front.rest, rest.view_mut(), |entry, copy| *copy = entry.clone());
            let mut own = work.slice_mut(s![front.pivots.clone(), ..]);
            add_product(own.view_mut(), values.couplings(side)[1], rest.view());
            if side == Side::Row {
                dense::solve(values.block(), side, own);
            }
        }
        Array2::from_shape_fn(block.dim(), |(state, vector)| work[(position[state], vector)].clone())
    }
}

/// Visits each entry of the rows of `whole` at `positions` with its twin in `packed`.
fn pair_rows<S>(
    whole: &mut Array2<S>,
    positions: &[u32],
    mut packed: ArrayViewMut2<S>,
    visit: impl Fn(&mut S, &mut S),
) {
    let width = whole.ncols();
    let (Some(whole), Some(packed)) = (whole.as_slice_mut(), packed.as_slice_mut()) else {
        unreachable!("both are row-major")
    };
    if width == 1 {
        return positions.iter().zip(packed).for_each(|(&position, twin)| visit(&mut whole[position as usize], twin));
    }
    for (&position, twins) in positions.iter().zip(packed.chunks_exact_mut(width)) {
        whole[position as usize * width..].iter_mut().zip(twins).for_each(|(entry, twin)| visit(entry, twin));
    }
}

fn assemble<S: Kernel>(plan: &EliminationOrder, rates: &Sparse<S>, leak: &[S], inside: &[bool]) -> Vec<Values<S>> {
    let blank = |front: &Front| Values {
        top: zeros(front.pivots.len(), front.width() + 1),
        left: zeros(front.rest.len(), front.pivots.len()),
    };
    let mut fronts: Vec<Values<S>> = if plan.fronts.len() > 1 {
        plan.fronts.par_iter().map(blank).collect()
    } else {
        plan.fronts.iter().map(blank).collect()
    };
    for (from, &state) in plan.order.iter().enumerate() {
        let (own, (earlier, later)) = (&plan.fronts[plan.owner[from]], fronts.split_at_mut(plan.owner[from]));
        let row = later[0].top.row_mut(own.place(from)).into_slice().expect("a row is contiguous");
        let mut lost = if inside[state] { leak[state].clone() } else { S::one() };
        for (next, rate) in rates.row(state).filter(|_| inside[state]) {
            let to = plan.position[next];
            if !inside[next] {
                lost += rate;
            } else if to >= own.pivots.start {
                row[own.place(to)] = rate.clone();
            } else {
                let front = &plan.fronts[plan.owner[to]];
                earlier[plan.owner[to]].left[(front.place(from) - front.pivots.len(), front.place(to))] = rate.clone();
            }
        }
        row[own.width()] = lost;
    }
    fronts
}

/// rates · exits, to be added at these `rows` and `columns` of a front.
struct Change<'a, S> {
    rates: ArrayView2<'a, S>,
    exits: ArrayView2<'a, S>,
    rows: &'a [u32],
    columns: &'a [u32],
}

impl<S: Kernel> Values<S> {
    fn block(&self) -> ArrayView2<'_, S> {
        self.top.slice(s![.., ..self.top.nrows()])
    }

    /// What carries a block from the pivots to the rest, and from the rest back.
    fn couplings(&self, side: Side) -> [ArrayView2<'_, S>; 2] {
        let exits = self.top.slice(s![.., self.top.nrows()..self.top.ncols() - 1]);
        match side {
            Side::Row => [exits.reversed_axes(), self.left.t()],
            Side::Column => [self.left.view(), exits],
        }
    }

    /// Takes in the changes from the fronts that are `done`, then eliminates the pivots.
    fn finish(&mut self, front: &Front, done: &[Self], law: Option<&[S]>) -> Result<()> {
        let (mut to_top, mut to_left) = (Vec::new(), Vec::new());
        for update in &front.updates {
            let (Self { top, left }, span) = (&done[update.front], update.span.clone());
            let exits = top.slice(s![.., top.nrows() + span.start..]);
            let (own, later) = update.places[..update.places.len() - 1].split_at(span.len());
            to_top.push(Change { rates: left.slice(s![span.clone(), ..]), exits, rows: own, columns: &update.places });
            to_left.push(Change {
                rates: left.slice(s![span.end.., ..]),
                exits: exits.split_at(Axis(1), own.len()).0,
                rows: later,
                columns: own,
            });
        }
        let pivots = front.pivots.len();
        add_changes(self.top.view_mut(), 0, &to_top);
        match law {
            Some(law) => dense::mirror(self.left.view_mut(), self.top.slice(s![.., pivots..front.width()]), law),
            None => add_changes(self.left.view_mut(), pivots, &to_left),
        }
        let (mut block, exits) = self.top.view_mut().split_at(Axis(1), pivots);
        dense::eliminate(block.view_mut(), dense::row_sums(exits.view()), law)?;
        if !front.rest.is_empty() {
            dense::solve(block.view(), Side::Column, exits);
        }
        Ok(())
    }
}

/// Adds `changes` to `target`, whose first row is row `first` of its front.
fn add_changes<S: Kernel>(mut target: ArrayViewMut2<S>, first: usize, changes: &[Change<S>]) {
    if changes.len() > MANY_UPDATES && target.len() <= TILE {
        let ((earlier, later), mut part) = (changes.split_at(changes.len() / 2), zeros(target.nrows(), target.ncols()));
        add_changes(target.view_mut(), first, earlier);
        add_changes(part.view_mut(), first, later);
        return target.zip_mut_with(&part, |entry, change| *entry += change);
    }
    let work: usize = changes.iter().map(|change| change.rates.len() * change.columns.len()).sum();
    let bands = if work as f64 * S::COST < PARALLEL_WORK { 1 } else { 2 * rayon::current_num_threads() - 1 }
        .next_power_of_two();
    let height = target.nrows().div_ceil(bands).max(1);
    let add = |(index, band)| add_to_band(band, first + index * height, changes);
    let bands = target.axis_chunks_iter_mut(Axis(0), height).enumerate();
    if bands.len() > 1 { bands.collect::<Vec<_>>().into_par_iter().for_each(add) } else { bands.for_each(add) }
}

fn add_to_band<S: Kernel>(band: ArrayViewMut2<S>, first: usize, changes: &[Change<S>]) {
    let (height, width) = band.dim();
    let (band, mut scratch) = (band.into_slice().expect("a band of rows is contiguous"), Vec::new());
    for Change { rates, exits, rows, columns } in changes {
        let [start, end] = [first, first + height].map(|bound| rows.partition_point(|&row| (row as usize) < bound));
        let tile_rows = (TILE / columns.len()).max(2 * exits.nrows());
        for (rows, rates) in
            rows[start..end].chunks(tile_rows).zip(rates.slice(s![start..end, ..]).axis_chunks_iter(Axis(0), tile_rows))
        {
            scratch.resize(scratch.len().max(rows.len() * columns.len()), S::zero());
            let tile = ArrayViewMut2::from_shape((rows.len(), columns.len()), &mut scratch)
                .expect("the scratch is large enough");
            S::set_product(tile, rates, exits.view());
            for (&row, values) in rows.iter().zip(scratch.chunks_exact(columns.len())) {
                let target = &mut band[(row as usize - first) * width..][..width];
                columns.iter().zip(values).for_each(|(&column, value)| target[column as usize] += value);
            }
        }
    }
}
