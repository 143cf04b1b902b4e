//! Gauss–Seidel sweeps, which balance the flows of a mild chain with no elimination.
//!
//! A slow mode leaves a tiny residual and a wrong answer. So two different starts are swept at once,
//! and the result stands only when they agree in every entry: a slow mode keeps them apart.

use super::transition::{Transition, out_rates};
use super::workspace::{Arithmetic, Problem};
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::linalg::{Sparse, random_vector};
use crate::number::sum;

const SWEEPS_PER_CHECK: usize = 6;
const MOST_SWEEPS: f64 = 4000.0;
const TOLERANCE: f64 = 2e-13;

/// Whatever enters the `targets` starts again from `start`.
pub(super) struct Restart<'a, S> {
    pub targets: &'a [bool],
    pub start: &'a [S],
}

struct Sweeper<'a, S> {
    moves: &'a Sparse<S>,
    restart: Option<Restart<'a, S>>,
    /// The mean length of a visit; zero at a target.
    stay: Vec<S>,
    /// What has flowed into each state since it was last swept.
    inflow: Vec<[S; 2]>,
    mass: Vec<[S; 2]>,
}

/// Without a `restart`, the stationary law of an irreducible chain. With one, the mean time spent
/// at each state until a target is entered. `None` if elimination would be quicker, or safer.
pub(super) fn balance<S: Arithmetic>(
    problem: &Problem,
    transition: &Transition<S>,
    restart: Option<Restart<S>>,
) -> Result<Option<Vec<S>>> {
    let [moves] = &transition.factors[..] else { return Ok(None) };
    if !(problem.may_iterate() && S::UNDERFLOWS) {
        return Ok(None);
    }
    let states = moves.rows() as f64;
    let budget = (states.powi(3) / (400.0 * moves.stored() as f64)).clamp(24.0, MOST_SWEEPS);
    let mut sweeper = Sweeper::new(moves, restart);
    let (mut last_gap, mut previous) = (f64::INFINITY, vec![S::zero(); moves.rows()]);
    for check in 1.. {
        checkpoint()?;
        let [first, second] = sweeper.sweep_some();
        let (gap, change) = (disagreement(&first, &second), disagreement(&first, &previous));
        let sweeps = check * SWEEPS_PER_CHECK;
        if gap.max(change) <= TOLERANCE {
            log::info!("balanced {states} states by {sweeps} sweeps");
            return Ok(Some(first));
        }
        let checks_left = if gap <= TOLERANCE { 0.0 } else { (gap / TOLERANCE).ln() / (last_gap / gap).ln().max(0.0) };
        if gap.is_infinite() || (check > 3 && sweeps as f64 + checks_left * SWEEPS_PER_CHECK as f64 > budget) {
            break;
        }
        (last_gap, previous) = (gap, first);
    }
    Ok(None)
}

/// The largest relative difference; infinite if an entry of `left` is not a positive number.
fn disagreement<S: Arithmetic>(left: &[S], right: &[S]) -> f64 {
    left.iter().zip(right).fold(0.0, |most: f64, (left, right)| {
        let (left, right) = (left.cast::<f64>(), right.cast::<f64>());
        let relative = if left == right { 0.0 } else { (right / left - 1.0).abs() };
        if relative.is_nan() { f64::INFINITY } else { most.max(relative) }
    })
}

impl<'a, S: Arithmetic> Sweeper<'a, S> {
    fn new(moves: &'a Sparse<S>, restart: Option<Restart<'a, S>>) -> Self {
        let is_target = |state: usize| restart.as_ref().is_some_and(|restart| restart.targets[state]);
        let stay = |(state, out): (usize, S)| if is_target(state) { S::zero() } else { S::one() / out };
        let stay = out_rates(moves).into_iter().enumerate().map(stay).collect();
        let uneven = |random: f64| [S::one(), S::from_f64((3.0 * random).exp())];
        let inflow: Vec<[S; 2]> = random_vector(moves.rows(), 0).into_iter().map(uneven).collect();
        Self { moves, restart, stay, mass: inflow.clone(), inflow }
    }

    /// Returns the two normalised estimates.
    fn sweep_some(&mut self) -> [Vec<S>; 2] {
        let arrivals = (0..SWEEPS_PER_CHECK).map(|_| self.sweep()).last().flatten();
        [0, 1].map(|lane| {
            let masses = self.mass.iter().map(|mass| mass[lane].clone());
            let scale =
                S::one() / arrivals.as_ref().map_or_else(|| sum(masses.clone()), |arrivals| arrivals[lane].clone());
            masses.map(|mass| mass * &scale).collect()
        })
    }

    /// Each state in turn passes on what it has received. Returns what the targets received.
    fn sweep(&mut self) -> Option<[S; 2]> {
        let mut arrivals = [S::zero(), S::zero()];
        for (state, stay) in self.stay.iter().enumerate() {
            let received = self.inflow[state].clone();
            let mass = [0, 1].map(|lane| received[lane].clone() * stay);
            if stay.is_zero() {
                arrivals = [0, 1].map(|lane| received[lane].clone() + &arrivals[lane]);
            }
            let (nexts, rates) = self.moves.slices(state);
            for (&next, rate) in nexts.iter().zip(rates) {
                let inflow = &mut self.inflow[next as usize];
                *inflow = [mass[0].clone() * rate + &inflow[0], mass[1].clone() * rate + &inflow[1]];
            }
            (self.inflow[state], self.mass[state]) = ([S::zero(), S::zero()], mass);
        }
        for (inflow, share) in self.inflow.iter_mut().zip(self.restart.as_ref()?.start) {
            *inflow = [0, 1].map(|lane| arrivals[lane].clone() * share + &inflow[lane]);
        }
        Some(arrivals)
    }
}
