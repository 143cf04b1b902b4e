//! Following a path from a prior to an equilibrium.
//!
//! Let each player minimise (1 − μ)·cost − μ Σ_a w_ia ln p_ia. At μ = 1 the one equilibrium is the prior w.
//! For almost every w, the equilibria form a smooth path from there to a Nash equilibrium at μ = 0,
//! in degenerate games too. It may turn back in μ, so it is followed by arc length.
//!
//! A point is (ln p, v, t) with μ = e^−t, and satisfies μ w_ia/p_ia − (1 − μ) c_ia(p) = v_i and Σ_a p_ia = 1.

use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};

use super::newton::{Root, owners, refine};
use crate::equilibrium::Doubles;
use crate::error::Result;
use crate::interrupt;

const STEPS: usize = 20_000;
/// At μ nobody gains more than μ by deviating, so from here on a point of the path will do as it is.
const LAST_MU: f64 = 1e-13;

/// The equilibrium at the end of the path from `prior`, unless the path is lost.
pub(super) fn trace(game: &Doubles, prior: &[Vec<f64>]) -> Result<Option<Root>> {
    let path = Path { game, prior: prior.concat(), owners: owners(game.counts()) };
    let Some(mut here) = path.start() else { return Ok(None) };
    let (mut length, mut next_try, mut close) = (0.05, 2.0 * LN_10, None);
    for _ in 0..STEPS {
        interrupt::checkpoint()?;
        let Some((next, corrections)) = path.step(&here, length) else {
            length /= 2.0;
            if length < 1e-10 {
                break;
            }
            continue;
        };
        here = next;
        length = if corrections <= 3 { f64::min(1.5 * length, 4.0) } else { length };
        let t = here.point[here.point.len() - 1];
        if t > next_try {
            next_try = t + LN_10 / 2.0;
            if let Some(root) = refine(game, path.likely_support(&here.point)) {
                return Ok(Some(root));
            }
        }
        if t > -LAST_MU.ln() {
            close = Some(Root { strategies: path.strategies(&here.point), isolated: false });
        }
        if t > -2.0 * LAST_MU.ln() {
            break;
        }
    }
    Ok(close)
}

struct Path<'a> {
    game: &'a Doubles,
    prior: Vec<f64>,
    owners: Vec<usize>,
}

/// A point of the path, the unit tangent there, and the sign of the Jacobian bordered by it.
/// That sign is constant along the path, so a change shows a jump to another branch.
struct Place {
    point: DVector<f64>,
    tangent: DVector<f64>,
    orientation: f64,
}

impl Path<'_> {
    fn start(&self) -> Option<Place> {
        let values = self.game.counts().iter().map(|_| 1.0);
        let point: Vec<f64> = self.prior.iter().map(|chance| chance.ln()).chain(values).chain([0.0]).collect();
        let along_t = last_axis(point.len());
        Some(self.newton(&point.into(), &along_t)?.0)
    }

    /// The place about `length` further on, and the number of corrections that it took.
    fn step(&self, from: &Place, length: f64) -> Option<(Place, usize)> {
        let mut point = &from.point + &from.tangent * length;
        // The costs are rounded at 1e-16 but balanced at μ, which bounds how well the path is known.
        let tolerance = (1e-15 * point[point.len() - 1].exp()).clamp(1e-7, 1e-3);
        let mut allowed = (0.2 * length).min(0.3);
        for corrections in 1..=6 {
            let (place, moved) = self.newton(&point, &from.tangent)?;
            if moved <= tolerance {
                let smooth = place.orientation == from.orientation && place.tangent.dot(&from.tangent) > 0.95;
                return smooth.then_some((place, corrections));
            }
            if moved > allowed {
                break;
            }
            (point, allowed) = (place.point, 0.5 * moved);
        }
        None
    }

    /// One step of Newton's method at right angles to `direction`, and its length.
    fn newton(&self, point: &DVector<f64>, direction: &DVector<f64>) -> Option<(Place, f64)> {
        let (residual, mut jacobian) = self.equations(point);
        jacobian.set_row(point.len() - 1, &direction.transpose());
        let factors = jacobian.lu();
        let orientation = factors.u().diagonal().map(f64::signum).product() * factors.p().determinant::<f64>();
        let (step, tangent) = (factors.solve(&residual)?, factors.solve(&last_axis(point.len()))?.normalize());
        let moved = Some(step.norm()).filter(|moved| moved.is_finite())?;
        Some((Place { point: point - step, tangent, orientation }, moved))
    }

    /// The residual and the Jacobian, each with a last row of zeros.
    fn equations(&self, point: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let (actions, time) = (self.prior.len(), point.len() - 1);
        let (mu, strategies) = ((-point[time]).exp(), self.strategies(point));
        let ((costs, slopes), chances) = (self.game.linearise(&strategies), strategies.concat());
        let (mut residual, mut jacobian) = (DVector::zeros(time + 1), DMatrix::zeros(time + 1, time + 1));
        residual.rows_mut(actions, strategies.len()).fill(-1.0);
        for action in 0..actions {
            let (value, barrier) = (actions + self.owners[action], mu * self.prior[action] / chances[action]);
            residual[action] = barrier - (1.0 - mu) * costs[action] - point[value];
            residual[value] += chances[action];
            (0..actions).for_each(|b| jacobian[(action, b)] = (mu - 1.0) * slopes[(action, b)] * chances[b]);
            jacobian[(action, action)] = -barrier;
            jacobian[(action, value)] = -1.0;
            jacobian[(action, time)] = -barrier - mu * costs[action];
            jacobian[(value, action)] = chances[action];
        }
        (residual, jacobian)
    }

    fn strategies(&self, point: &DVector<f64>) -> Vec<Vec<f64>> {
        let mut chances = point.iter().map(|logarithm| logarithm.exp());
        self.game.counts().iter().map(|&count| chances.by_ref().take(count).collect()).collect()
    }

    /// The strategies, less the actions whose probability is falling like μ or like √μ.
    fn likely_support(&self, point: &DVector<f64>) -> Vec<Vec<f64>> {
        let least = (-0.4 * point[point.len() - 1]).exp();
        let mut strategies = self.strategies(point);
        let fading = strategies.iter_mut().flatten().zip(&self.prior).filter(|(p, w)| **p < least * w.sqrt());
        fading.for_each(|(chance, _)| *chance = 0.0);
        strategies
    }
}

fn last_axis(size: usize) -> DVector<f64> {
    DVector::from_fn(size, |row, _| f64::from(row + 1 == size))
}
