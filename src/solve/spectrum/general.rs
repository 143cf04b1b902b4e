//! All eigenvalues of any chain, each with an absolute error. A small gap takes as many more bits as it has zeros.

use ndarray::Array2;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::discs::radii;
use super::mode::Mode;
use crate::error::Error;
use crate::limits;
use crate::linalg::{Kernel, Sparse, diagonalise, random_vector};
use crate::markov::moves_of;
use crate::number::{Big, Real, Scalar, Wide, largest};
use crate::solve::problem::Problem;
use crate::solve::reference::counted::{depth, pairwise_sum, unit};
use crate::solve::refine::{Attempt, Setback};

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
    let (most, limit) = (blocks.iter().map(Vec::len).max().unwrap_or(0), limits::EIGENVALUE_STATES);
    if most > limit {
        let reason =
            format!("the eigenvalues of this chain need its full matrix of {most} states; the limit is {limit}");
        return Err(Error::Limit(reason).into());
    }
    problem.afford(blocks.iter().map(|block| PRODUCTS * (block.len() as f64).powi(3) * Big::COST).sum())?;
    let (mut modes, error) = (Vec::new(), error + unit(problem.bits()) * Wide::from_f64(depth(rates.rows()) + 2.0));
    for mut block in blocks {
        block.sort_unstable();
        let mut decay = Array2::from_elem((block.len(), block.len()), S::zero());
        for (row, &state) in block.iter().enumerate() {
            let moves = moves_of(rates, state);
            decay[(row, row)] = pairwise_sum(&moves.map(|(_, rate)| rate.clone()).collect::<Vec<S>>());
            for (to, rate) in moves_of(rates, state) {
                block.binary_search(&to).into_iter().for_each(|column| decay[(row, column)] = -rate.clone());
            }
        }
        modes.extend(match problem.bits() {
            53 => block_modes::<S, f64>(problem, &decay, speed, error, proved)?,
            _ => block_modes::<S, Big>(problem, &decay, speed, error, proved)?,
        });
    }
    Ok(modes)
}

/// From a block of I − P. Errors are absolute, so once it is scaled, doubles need no wide exponents.
fn block_modes<S: Scalar, T: Kernel>(
    problem: &Problem,
    decay: &Array2<S>,
    speed: i64,
    error: Wide,
    proved: bool,
) -> Attempt<Vec<Mode>> {
    let (bits, fastest) = (problem.bits(), largest(decay.diag().iter().map(S::convert::<Wide>)));
    let mode = |re: Real, im: Real, radius: Wide, power: i64| {
        let [re, im, radius] = [re, im, radius.into()].map(|part| part.times_power_of_two(power + speed));
        Mode::of_decay(&re, &im, &radius, problem.facts.continuous, bits)
    };
    if decay.len() == 1 {
        return Ok(vec![mode(decay[(0, 0)].convert(), Real::zero(), fastest * error.times_power_of_two(1), 0)]);
    } else if fastest.is_zero() {
        return Err(Setback::Range);
    }
    let matrix: Array2<T> = decay.map(|entry| entry.times_power_of_two(-fastest.exponent).convert());
    // Noise splits a Jordan block into eigenvalues that have eigenvectors. The radii are those of the true matrix.
    let (mut noisy, noise) = (matrix.clone(), if bits == 53 { -55 } else { 16 - bits as i64 });
    noisy
        .iter_mut()
        .zip(random_vector::<T>(matrix.len(), bits))
        .for_each(|(to, by)| *to += by.times_power_of_two(noise));
    let found = diagonalise(&noisy, bits)?.ok_or(Setback::tie(problem.precision))?;
    let radii = radii(&matrix, error, &found, proved, bits).ok_or(Setback::tie(problem.precision))?;
    let pairs = found.values.into_iter().zip(radii);
    Ok(pairs
        .map(|(value, radius)| mode(value.re.into_real(), value.im.into_real(), radius, fastest.exponent))
        .collect())
}
