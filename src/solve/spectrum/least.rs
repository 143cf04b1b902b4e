//! The least eigenvalue of K = (P + P*)/2, which is 1 − ‖I − K‖.

use ndarray::Array2;

use crate::error::Result;
use crate::linalg::{Eigenpair, Kernel, Lanczos, Sparse};
use crate::markov::{Arithmetic, moves_of};
use crate::number::{Real, Scalar, Wide};
use crate::solve::answer::Solver;
use crate::solve::plan::LANCZOS_STEPS;
use crate::solve::reference::counted::{depth, likely_error, pairwise_sum, unit};
use crate::solve::reference::elimination::require_room;
use crate::solve::reference::norm::spectral_norm;
use crate::solve::refine::{Attempt, Setback, require_range};
use crate::solve::reversal::Reversed;
use crate::solve::rounding::{Rounding, units};

/// The units of rounding that Lanczos's method is run down to: 1e-12 in doubles.
const TOLERANCE: f64 = 9_000.0;

/// That eigenvalue, and its absolute error.
pub fn least_by_lanczos<S: Arithmetic>(chain: &Reversed<S>) -> Attempt<(S, Rounding)> {
    require_range(chain.is_in_range())?;
    let operator = |vector: &[S]| vector.iter().zip(chain.apply(vector)).map(|(x, moved)| x.clone() - moved).collect();
    let (size, bits) = (chain.law.len(), chain.problem.bits());
    let lanczos = Lanczos { size, bits, most_steps: LANCZOS_STEPS[1], with_vector: false, operator: &operator };
    let is_enough = |pair: &Eigenpair<S>| units(&pair.excess, bits) <= TOLERANCE;
    let pair = lanczos.largest(is_enough)?.ok_or(Setback::Range)?;
    if !(pair.is_final || is_enough(&pair)) {
        return Err(Setback::Stalled);
    }
    let own = Rounding::new(Solver::Lanczos, units(&pair.excess, bits) + 4.0 * chain.step_rounding());
    Ok((S::one() - pair.value, chain.law_rounding + own))
}

/// ‖I − K‖ from the full matrix, and its absolute error, which is `proved` or likely. Entries that are off by a part
/// change it by at most twice that part.
pub fn laplacian_norm<S: Kernel>(
    moves: &Sparse<Real>,
    law: &[Real],
    proved: bool,
    bits: usize,
) -> Result<(Real, Real)> {
    let states = law.len();
    require_room::<S>(states, 40.0, 6.0)?;
    let roots: Vec<S> = law.iter().map(|mass| mass.convert::<S>().sqrt()).collect();
    let mut matrix = Array2::from_elem((states, states), S::zero());
    for from in 0..states {
        let leaving: Vec<S> = moves_of(moves, from).map(|(_, chance)| chance.convert()).collect();
        matrix[(from, from)] = pairwise_sum(&leaving);
        for (to, chance) in moves_of(moves, from) {
            let half = -(chance.convert::<S>() * &roots[from] / &roots[to]).times_power_of_two(-1);
            matrix[(from, to)] += &half;
            matrix[(to, from)] += half;
        }
    }
    let norm = spectral_norm(matrix.view(), bits)?;
    let roundings = norm.roundings + depth(states) + 8.0;
    let error = if proved { unit(bits) * Wide::from_f64(1.01 * roundings) } else { likely_error(roundings, 0.0, bits) };
    Ok((norm.value.into_real(), error.times_power_of_two(1).into()))
}
