//! Elimination without subtraction (Grassmann, Taksar and Heyman), and what it solves.
//!
//! M is I − P, or −Q, on some states. By the matrix-forest theorem each entry of M⁻¹ is a ratio of two sums of
//! products that take at most one move from each row. So if the moves of k rows are off by r roundings, M⁻¹ is
//! off by 2kr, however ill-conditioned it is. Each step leaves a smaller chain that is off in just this way,
//! and the counts add (O'Cinneide's argument).

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};

use super::counted::{Counted, depth, pairwise_sum};
use super::graph::{Approach, Graph};
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::limits;
use crate::linalg::{Kernel, Sparse, product, zeros};

/// The states whose effect on the later ones is added in one product.
const PANEL: usize = 32;

/// M = (pivots − lower triangle)(I − upper triangle). The upper triangle holds the chances of where a state is left for.
pub struct Elimination<S> {
    triangles: Array2<S>,
    pub pivots: Vec<S>,
    /// How far off a solution with a non-negative right side is.
    roundings: f64,
}

/// Refuses a job on full matrices that takes as long as so many `products`, and keeps so many `matrices`.
pub fn require_room<S: Kernel>(states: usize, products: f64, matrices: f64) -> Result<()> {
    let (job, size) = (format!("working on full matrices of {states} states"), states as f64);
    limits::require_memory(&job, matrices * size * size * S::BYTES)?;
    limits::require_work(&job, products * size.powi(3) * S::COST)
}

impl<S: Kernel> Elimination<S> {
    /// `rates` has one more column than rows, for the rate of leaving altogether, and its diagonal is not read.
    /// If it `is_symmetric`, nor is its lower triangle. `None` if some states are never left.
    pub fn new(mut rates: Array2<S>, is_symmetric: bool) -> Result<Option<Self>> {
        let (size, sum) = (rates.nrows(), depth(rates.ncols()));
        // Two substitutions, and the rounding of the pivots and chances that they use.
        let (mut pivots, mut roundings) = (Vec::new(), size as f64 * (2.0 * sum + 13.0));
        for start in (0..size).step_by(PANEL) {
            checkpoint()?;
            let end = size.min(start + PANEL);
            for k in start..end {
                let (row, below) = rates.as_slice_mut().expect("row-major")[k * (size + 1)..].split_at_mut(size + 1);
                let pivot = pairwise_sum(&row[k + 1..]);
                if pivot.is_zero() {
                    return Ok(None);
                }
                let chances: Vec<S> = row[k + 1..].iter().map(|rate| rate.clone() / &pivot).collect();
                for (state, other) in (k + 1..).zip(below.chunks_mut(size + 1)) {
                    if is_symmetric {
                        other[k] = row[state].clone();
                    }
                    let (rate, reach) = (other[k].clone(), if state < end { size + 1 } else { end });
                    if !rate.is_zero() {
                        other[k + 1..reach].iter_mut().zip(&chances).for_each(|(to, by)| *to += rate.clone() * by);
                    }
                }
                row[k + 1..].clone_from_slice(&chances);
                pivots.push(pivot);
            }
            let into_panel = rates.slice(s![end.., start..end]);
            let entering = into_panel.rows().into_iter().filter(|row| !row.iter().all(S::is_zero)).count();
            roundings += 2.0 * ((end - start + entering) * (end - start)) as f64 * (sum + 5.0);
            let through_panel = product(into_panel, rates.slice(s![start..end, end..]));
            rates.slice_mut(s![end.., end..]).zip_mut_with(&through_panel, |rate, more| *rate += more);
        }
        Ok(Some(Self { triangles: rates.slice_move(s![.., ..size]), pivots, roundings }))
    }

    /// M on the states `inside`, all of which can leave.
    fn of(moves: &Sparse<S>, inside: &[usize]) -> Result<Self> {
        let size = inside.len();
        require_room::<S>(size, 0.5, 2.0)?;
        let mut rates = zeros(size, size + 1);
        for (mut row, &state) in rates.rows_mut().into_iter().zip(inside) {
            let mut leaving = Vec::new();
            for (next, rate) in moves.row(state) {
                match inside.binary_search(&next) {
                    Ok(column) => row[column] = rate.clone(),
                    Err(_) => leaving.push(rate.clone()),
                }
            }
            row[size] = pairwise_sum(&leaving);
        }
        let found = Self::new(rates, false)?.ok_or_else(|| Error::Accuracy("a move underflowed".into()))?;
        Ok(Self { roundings: found.roundings + 2.0 * size as f64 * depth(moves.rows()), ..found })
    }

    /// (I − upper triangle)⁻¹ · `block`, with at most 5 roundings for each state.
    pub fn substitute_back(&self, block: &mut Array2<S>) {
        substitute(self.triangles.slice(s![..;-1, ..;-1]), None, block.slice_mut(s![..;-1, ..]));
    }

    /// M⁻¹ · `block`.
    fn solve(&self, mut block: Array2<S>) -> Array2<S> {
        substitute(self.triangles.view(), Some(&self.pivots), block.view_mut());
        self.substitute_back(&mut block);
        block
    }

    /// M⁻ᵀ · `block`.
    fn solve_transposed(&self, mut block: Array2<S>) -> Array2<S> {
        substitute(self.triangles.t(), None, block.view_mut());
        let pivots: Vec<S> = self.pivots.iter().rev().cloned().collect();
        substitute(self.triangles.slice(s![..;-1, ..;-1]).t(), Some(&pivots), block.slice_mut(s![..;-1, ..]));
        block
    }
}

/// x_k = (b_k + Σ_{j<k} lower_kj·x_j) / pivot_k, in place.
fn substitute<S: Kernel>(lower: ArrayView2<S>, pivots: Option<&[S]>, mut block: ArrayViewMut2<S>) {
    for start in (0..lower.nrows()).step_by(PANEL) {
        let end = lower.nrows().min(start + PANEL);
        for j in start..end {
            let (mut own, mut later) = block.slice_mut(s![j..end, ..]).split_at(Axis(0), 1);
            if let Some(pivots) = pivots {
                own.map_inplace(|value| *value = value.clone() / &pivots[j]);
            }
            for (mut row, factor) in later.rows_mut().into_iter().zip(lower.slice(s![j + 1..end, j])) {
                row.zip_mut_with(&own.row(0), |value, known| *value += factor.clone() * known);
            }
        }
        let from_panel = product(lower.slice(s![end.., start..end]), block.slice(s![start..end, ..]));
        block.slice_mut(s![end.., ..]).zip_mut_with(&from_panel, |value, more| *value += more);
    }
}

/// The stationary law on a closed `class`, over all states: the visits between two returns to its first state.
pub fn law<S: Kernel>(moves: &Sparse<S>, class: &[usize]) -> Result<Counted<Vec<S>>> {
    let (ground, inside) = (class[0], &class[1..]);
    let (elimination, mut first_step) = (Elimination::of(moves, inside)?, zeros(inside.len(), 1));
    for (next, rate) in moves.row(ground) {
        if let Ok(place) = inside.binary_search(&next) {
            first_step[(place, 0)] = rate.clone();
        }
    }
    let mut visits = vec![S::zero(); moves.rows()];
    visits[ground] = S::one();
    inside.iter().zip(elimination.solve_transposed(first_step)).for_each(|(&state, mean)| visits[state] = mean);
    let total = pairwise_sum(&visits);
    Ok(Counted {
        value: visits.into_iter().map(|mean| mean / &total).collect(),
        roundings: 2.0 * elimination.roundings + depth(moves.rows()) + 1.0,
        sensitivity: 2.0 * inside.len() as f64,
    })
}

/// The mean time from each state to the first of `targets`; `None` where they may never be reached.
pub fn hitting_times<S: Kernel>(
    moves: &Sparse<S>,
    graph: &Graph,
    targets: &[usize],
) -> Result<Counted<Vec<Option<S>>>> {
    let Approach { mut inside, may_miss } = graph.approach(targets)?;
    inside.retain(|&state| !may_miss[state]);
    let elimination = Elimination::of(moves, &inside)?;
    let mut value: Vec<Option<S>> = may_miss.iter().map(|may_miss| (!may_miss).then(S::zero)).collect();
    let times = elimination.solve(Array2::from_elem((inside.len(), 1), S::one()));
    inside.iter().zip(times).for_each(|(&state, time)| value[state] = Some(time));
    Ok(Counted { value, roundings: elimination.roundings, sensitivity: 2.0 * inside.len() as f64 })
}

/// The mean visits from the law `start` to each state before those `inside`, which ascend, are left.
pub fn visits<S: Kernel>(moves: &Sparse<S>, inside: &[usize], start: &[S]) -> Result<Counted<Vec<S>>> {
    let (elimination, mut value) = (Elimination::of(moves, inside)?, vec![S::zero(); moves.rows()]);
    let masses = Array2::from_shape_fn((inside.len(), 1), |(place, _)| start[inside[place]].clone());
    inside.iter().zip(elimination.solve_transposed(masses)).for_each(|(&state, mean)| value[state] = mean);
    Ok(Counted { value, roundings: elimination.roundings, sensitivity: 2.0 * inside.len() as f64 })
}

/// `[group][state]`: the chance that from `state` the first of the disjoint `groups` to be entered is `group`.
pub fn first_hit<S: Kernel>(moves: &Sparse<S>, graph: &Graph, groups: &[Vec<usize>]) -> Result<Counted<Vec<Vec<S>>>> {
    let (inside, states) = (graph.approach(&groups.concat())?.inside, moves.rows());
    let job = format_args!("the chances of entering {} sets from {states} states", groups.len());
    limits::require_memory(job, 3.0 * S::BYTES * groups.len() as f64 * states as f64)?;
    let (mut value, mut group_of) = (vec![vec![S::zero(); states]; groups.len()], vec![None; states]);
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&state| (value[group][state], group_of[state]) = (S::one(), Some(group)));
    }
    let (elimination, mut entering) = (Elimination::of(moves, &inside)?, zeros::<S>(inside.len(), groups.len()));
    for (place, &state) in inside.iter().enumerate() {
        let into_groups = moves.row(state).filter_map(|(next, rate)| Some((group_of[next]?, rate)));
        into_groups.for_each(|(group, rate)| entering[(place, group)] += rate);
    }
    for ((place, group), chance) in elimination.solve(entering).indexed_iter() {
        value[group][inside[place]] = chance.clone();
    }
    let largest_group = groups.iter().map(Vec::len).max().unwrap_or(0) as f64;
    Ok(Counted {
        value,
        roundings: elimination.roundings + largest_group,
        sensitivity: 2.0 * inside.len() as f64 + 1.0,
    })
}
