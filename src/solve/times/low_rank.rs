//! Bounds on the distance from every start at once, where only a few modes are left.
//!
//! Random mixtures of the starts then span the rows of P^t. With an orthonormal basis Q of them, P^t is
//! close to (P^t Q)Qᵀ, and random probes bound what is left out of each row (Halko, Martinsson and Tropp 2011).

use dashu_int::UBig;
use ndarray::{Array2, Axis, s};

use crate::linalg::{Side, add_multiple, dot, norm, product, random_vector};
use crate::markov::{Arithmetic, total_variations};
use crate::number::largest;
use crate::solve::evolution::Timeline;
use crate::solve::refine::Attempt;

const PROBES: usize = 8;
/// One probe sees less than 1/this of a row's length with a chance below 1.5%; all do with a chance below 1e-14.
const SAFETY: f64 = 100.0;
const STARTS_AT_ONCE: usize = 256;

/// For each start, at least its distance from `limit` at `ticks`. It is sharp if fewer than `rank` modes are left.
pub fn distance_bounds<S: Arithmetic>(
    timeline: &Timeline<S>,
    limit: &[S],
    ticks: &UBig,
    rank: usize,
) -> Attempt<Vec<S>> {
    let states = limit.len();
    let random = Array2::from_shape_vec((states, rank + PROBES), random_vector::<S>(states * (rank + PROBES), 0));
    let mut block = random.expect("the shape holds every entry");
    let mixtures = block.slice(s![.., ..rank]).map(|weight| weight.clone() / S::count(states));
    let basis = orthonormal(&timeline.advance(Side::Row, mixtures, ticks)?.0);
    let (mut spanning, mut probes) = block.view_mut().split_at(Axis(1), rank);
    let within = product(basis.view(), product(basis.t(), probes.view()).view());
    probes.zip_mut_with(&within, |probe, within| *probe = probe.clone() - within);
    spanning.assign(&basis);
    // Half the ℓ1 norm, from the ℓ2 norm.
    let scale = S::from_f64(SAFETY * (states as f64).sqrt() / 2.0);
    let mut bounds = Vec::with_capacity(states);
    let (moved, rounding) = timeline.advance(Side::Column, block, ticks)?;
    // Each coordinate is off by that, and so is what a probe sees.
    let rounding = rounding.size::<S>(timeline.problem.bits()) * (S::count(rank) + &scale);
    for starts in moved.axis_chunks_iter(Axis(0), STARTS_AT_ONCE) {
        let (coordinates, left_out) = starts.split_at(Axis(1), rank);
        let distances = total_variations(&product(basis.view(), coordinates.t()), limit);
        let errors = left_out.rows().into_iter().map(|seen| largest(seen.iter().map(S::abs)) * &scale);
        bounds.extend(distances.into_iter().zip(errors).map(|(distance, error)| distance + error + &rounding));
    }
    Ok(bounds)
}

/// Gram–Schmidt, twice over. A column that adds nothing becomes zero.
fn orthonormal<S: Arithmetic>(block: &Array2<S>) -> Array2<S> {
    let mut basis: Vec<Vec<S>> = Vec::new();
    for column in block.columns() {
        let mut vector = column.to_vec();
        let least = norm(&vector).times_power_of_two(-40);
        for earlier in basis.iter().chain(&basis) {
            let overlap = dot(&vector, earlier);
            add_multiple(&mut vector, &-overlap, earlier);
        }
        let length = norm(&vector);
        if length > least {
            basis.push(vector.into_iter().map(|entry| entry / &length).collect());
        }
    }
    Array2::from_shape_fn(block.dim(), |(state, index)| {
        basis.get(index).map_or_else(S::zero, |vector| vector[state].clone())
    })
}
