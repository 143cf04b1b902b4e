//! Newton's method for an equilibrium on given supports.
//!
//! The unknowns are the probabilities p_ia on the supports and a value v_i for each player.
//! The equations are c_ia(p) = v_i and Σ_a p_ia = 1.

use nalgebra::{DMatrix, DVector, Dyn, SVD};

use crate::equilibrium::Doubles;

const ITERATIONS: usize = 40;
/// A probability below this is taken for zero.
const NEGLIGIBLE: f64 = 1e-14;
/// By this part of a player's expected cost, the actions that she plays may miss the best.
const TOLERANCE: f64 = 1e-13;

/// An equilibrium, to the accuracy of doubles.
pub(super) struct Root {
    pub strategies: Vec<Vec<f64>>,
    /// Whether the Jacobian is regular, so that no other equilibrium on these supports is near.
    pub isolated: bool,
}

/// The player of each action, with all players' actions in one list.
pub(super) fn owners(counts: &[usize]) -> Vec<usize> {
    counts.iter().enumerate().flat_map(|(player, &count)| std::iter::repeat_n(player, count)).collect()
}

/// An equilibrium that plays no action that `strategies` leave out, if the iteration from them finds one.
pub(super) fn refine(game: &Doubles, mut strategies: Vec<Vec<f64>>) -> Option<Root> {
    normalise(&mut strategies)?;
    let mut last_step = f64::INFINITY;
    for _ in 0..ITERATIONS {
        let (residual, jacobian) = equations(game, &strategies);
        let step = solve(jacobian, &residual)?;
        let played = strategies.iter_mut().flatten().filter(|chance| **chance != 0.0);
        played.zip(step.iter()).for_each(|(chance, change)| *chance -= change);
        if strategies.iter().flatten().any(|chance| !(-2.0..3.0).contains(chance)) {
            return None;
        }
        let size = step.rows(0, step.len() - strategies.len()).amax();
        if size < 1e-15 || (size < 1e-10 && size >= last_step) {
            break;
        }
        last_step = size;
    }
    normalise(&mut strategies)?;
    is_equilibrium(game, &strategies).then(|| {
        let isolated = svd(equations(game, &strategies).1, false).is_some_and(|svd| svd.singular_values.min() > 1e-6);
        Root { strategies, isolated }
    })
}

/// Drops what is negligible and makes each strategy sum to 1, unless nothing is left of one.
pub(super) fn normalise(strategies: &mut [Vec<f64>]) -> Option<()> {
    for strategy in strategies {
        strategy.iter_mut().filter(|chance| **chance < NEGLIGIBLE).for_each(|chance| *chance = 0.0);
        let total = Some(strategy.iter().sum::<f64>()).filter(|total| *total > 0.0)?;
        strategy.iter_mut().for_each(|chance| *chance /= total);
    }
    Some(())
}

/// The residual at v = 0, and the Jacobian. The equations are linear in v, so it need not be kept.
/// Each player's costs are scaled to her own slopes, which may be far smaller than another's.
fn equations(game: &Doubles, strategies: &[Vec<f64>]) -> (DVector<f64>, DMatrix<f64>) {
    let (costs, slopes) = game.linearise(strategies);
    let owners = owners(game.counts());
    let chances = strategies.iter().flatten().enumerate();
    let played: Vec<usize> = chances.filter(|(_, chance)| **chance != 0.0).map(|(action, _)| action).collect();
    let mut units = vec![f64::MIN_POSITIVE; strategies.len()];
    for &action in &played {
        let unit = &mut units[owners[action]];
        *unit = played.iter().fold(*unit, |most, &other| most.max(slopes[(action, other)].abs()));
    }
    let size = played.len() + strategies.len();
    let (mut residual, mut jacobian) = (DVector::zeros(size), DMatrix::zeros(size, size));
    for (row, &action) in played.iter().enumerate() {
        let (value, unit) = (played.len() + owners[action], units[owners[action]]);
        residual[row] = costs[action] / unit;
        played.iter().enumerate().for_each(|(j, &other)| jacobian[(row, j)] = slopes[(action, other)] / unit);
        jacobian[(row, value)] = -1.0;
        jacobian[(value, row)] = 1.0;
    }
    for (player, strategy) in strategies.iter().enumerate() {
        residual[played.len() + player] = strategy.iter().sum::<f64>() - 1.0;
    }
    (residual, jacobian)
}

/// Newton's step; on a continuum of equilibria, where the Jacobian is singular, the shortest one.
fn solve(jacobian: DMatrix<f64>, residual: &DVector<f64>) -> Option<DVector<f64>> {
    let factors = jacobian.clone().lu();
    if factors.u().diagonal().amin() > 1e-10 {
        return factors.solve(residual);
    }
    svd(jacobian, true)?.solve(residual, 1e-11).ok()
}

/// With nalgebra's usual tolerance. Its plain `svd` has no bound on the iterations, and sorting panics on NaN.
fn svd(matrix: DMatrix<f64>, with_vectors: bool) -> Option<SVD<f64, Dyn, Dyn>> {
    let iterations = 100 * matrix.nrows();
    matrix.try_svd_unordered(with_vectors, with_vectors, 5.0 * f64::EPSILON, iterations)
}

fn is_equilibrium(game: &Doubles, strategies: &[Vec<f64>]) -> bool {
    strategies.iter().enumerate().all(|(player, strategy)| {
        let mut costs = vec![0.0; strategy.len()];
        game.expected_into(player, strategies, &mut costs, &mut Vec::new());
        let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
        costs.iter().zip(strategy).all(|(cost, chance)| *chance == 0.0 || cost - least <= TOLERANCE * cost)
    })
}
