//! All eigenvalues of any chain, each with an absolute error. A small gap takes as many more bits as it has zeros.

use ndarray::Array2;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::discs::radii;
use super::mode::Mode;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::{Complex, Kernel, Sparse, diagonalise, random_vector};
use crate::markov::moves_of;
use crate::number::{Big, Real, Scalar, Wide, largest};
use crate::solve::problem::Problem;
use crate::solve::reference::counted::{depth, pairwise_sum, unit};
use crate::solve::refine::{Attempt, Setback, require_range};

/// The work on n states, in products of that size. Rotations go one number at a time.
const PRODUCTS: f64 = 450.0;

/// The eigenvalues of the chain whose `rates`, off the diagonal and in units of 2^`speed`, are off by the part `error`.
pub fn all_modes<S: Scalar>(
    problem: &Problem,
    rates: &Sparse<S>,
    speed: i64,
    error: Wide,
    proved: bool,
) -> Attempt<Vec<Mode>> {
    // The matrix is block triangular, with a block for each set of states that reach each other.
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = (0..rates.rows()).map(|_| graph.add_node(())).collect();
    for from in 0..rates.rows() {
        graph.extend_with_edges(moves_of(rates, from).map(|(to, _)| (nodes[from], nodes[to])));
    }
    let blocks: Vec<Vec<usize>> =
        kosaraju_scc(&graph).into_iter().map(|block| block.into_iter().map(NodeIndex::index).collect()).collect();
    require_few(blocks.iter().map(Vec::len).max().unwrap_or(0))?;
    problem.afford(blocks.iter().map(|block| PRODUCTS * (block.len() as f64).powi(3) * Big::COST).sum())?;
    let (mut modes, error) = (Vec::new(), error + unit(problem.bits()) * Wide::from_f64(depth(rates.rows()) + 2.0));
    for mut block in blocks {
        block.sort_unstable();
        let decay = decay_block(rates, &block);
        let found = match problem.bits() {
            53 => enclosed_eigenvalues::<S, f64>(problem, &decay, error, proved)?,
            _ => enclosed_eigenvalues::<S, Big>(problem, &decay, error, proved)?,
        };
        modes.extend(found.into_iter().map(|(value, radius)| {
            let [re, im, radius] = [value.re, value.im, radius.into()].map(|part| part.times_power_of_two(speed));
            Mode::of_decay(&re, &im, &radius, problem.facts.continuous, problem.bits())
        }));
    }
    Ok(modes)
}

pub(super) fn require_few(states: usize) -> Result<()> {
    let limit = limits::EIGENVALUE_STATES;
    if states <= limit {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "the eigenvalues of this chain need its full matrix of {states} states; the limit is {limit}"
    )))
}

/// I − P on a `block` of states, which ascend.
pub(super) fn decay_block<S: Scalar>(rates: &Sparse<S>, block: &[usize]) -> Array2<S> {
    let mut decay = Array2::from_elem((block.len(), block.len()), S::zero());
    for (row, &state) in block.iter().enumerate() {
        decay[(row, row)] = pairwise_sum(&moves_of(rates, state).map(|(_, rate)| rate.clone()).collect::<Vec<S>>());
        for (to, rate) in moves_of(rates, state) {
            block.binary_search(&to).into_iter().for_each(|column| decay[(row, column)] = -rate.clone());
        }
    }
    decay
}

/// Each eigenvalue of a `matrix` whose entries are off by the part `error`, and its radius. Those are absolute, so once
/// the matrix is scaled, doubles need no wide exponents.
pub(super) fn enclosed_eigenvalues<S: Scalar, T: Kernel>(
    problem: &Problem,
    matrix: &Array2<S>,
    error: Wide,
    proved: bool,
) -> Attempt<Vec<(Complex<Real>, Wide)>> {
    let (bits, size) = (problem.bits(), largest(matrix.iter().map(|entry| entry.convert::<Wide>().abs())));
    if matrix.len() == 1 {
        return Ok(vec![(Complex::real(matrix[(0, 0)].convert()), size * error.times_power_of_two(1))]);
    }
    require_range(!size.is_zero())?;
    let matrix: Array2<T> = matrix.map(|entry| entry.times_power_of_two(-size.exponent).convert());
    // Noise splits a Jordan block into eigenvalues that have eigenvectors. The radii are those of the true matrix.
    let (mut noisy, noise) = (matrix.clone(), if bits == 53 { -55 } else { 16 - bits as i64 });
    noisy
        .iter_mut()
        .zip(random_vector::<T>(matrix.len(), bits))
        .for_each(|(to, by)| *to += by.times_power_of_two(noise));
    let found = diagonalise(&noisy, bits)?.ok_or(Setback::tie(problem.precision))?;
    let radii = radii(&matrix, error, &found, proved, bits).ok_or(Setback::tie(problem.precision))?;
    let unscaled = |part: T| part.into_real().times_power_of_two(size.exponent);
    let values = found.values.into_iter().map(|value| Complex { re: unscaled(value.re), im: unscaled(value.im) });
    Ok(values.zip(radii.into_iter().map(|radius| radius.times_power_of_two(size.exponent))).collect())
}
