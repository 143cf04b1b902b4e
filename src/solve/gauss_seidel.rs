//! Balancing the flows of a mild chain by Gauss–Seidel iteration (Stewart 1994), with no elimination and no subtraction.
//!
//! A slow mode leaves a tiny residual and a wrong answer. So two different starts are iterated,
//! and the result stands only when they agree in every entry: a slow mode keeps them apart.

use super::answer::Solver;
use super::plan;
use super::refine::{Attempt, Setback};
use super::rounding::{self, Rounding};
use crate::interrupt::checkpoint;
use crate::linalg::{Bands, HEIGHT, Side, Slice, block_of, padded, random_vector, scaled, vector_of};
use crate::markov::{Arithmetic, Transition, indicator, moves_of, out_rates};
use crate::number::{Scalar, sum};

const SWEEPS_PER_CHECK: usize = 10;
/// It takes this many to see how fast they converge.
const FEWEST_SWEEPS: usize = 3 * SWEEPS_PER_CHECK;
const TOLERANCE: f64 = 2e-13;
/// The starts differ by at least 1e-5 in any mode, even one that gives a large block nearly the same share of both.
/// So by the time that they agree, every mode has decayed by e^−this.
const DECAY: f64 = 17.0;
/// The most error that the slowest mode may have left.
const REMAINDER: f64 = 1.2e-12;

/// Whatever enters the `targets` starts again from `start`.
pub struct Restart<'a, S> {
    pub targets: &'a [bool],
    pub start: &'a [S],
}

/// Sweeps by Gauss–Seidel, or takes plain steps if P is held as a product. Vectors are padded.
struct Sweeper<'a, S> {
    transition: &'a Transition<S>,
    bands: Option<&'a Bands<S>>,
    /// The mass that a unit of inflow sustains; zero at a target.
    stay: Vec<S>,
    /// The targets' indicator and the start, if there is a restart.
    restart: Option<[Vec<S>; 2]>,
}

struct Estimate<S> {
    mass: Vec<S>,
    /// Without bands: what has flowed to each state since its last turn.
    pending: Vec<S>,
    /// The flow into the targets.
    arrivals: S,
}

/// Without a `restart`, the stationary law of an irreducible chain. With one, the mean time spent
/// at each state until a target is entered. It stalls if elimination would be quicker, or safer.
pub fn balance<S: Arithmetic>(transition: &Transition<S>, restart: Option<Restart<S>>) -> Attempt<(Vec<S>, Rounding)> {
    let (states, budget) = (transition.states(), plan::most_sweeps(transition.inner_states(), transition.stored()));
    if budget < FEWEST_SWEEPS as f64 || !S::UNDERFLOWS {
        return Err(Setback::Stalled);
    }
    let sweeper = Sweeper::new(transition, restart);
    let uneven = random_vector(states, 0).into_iter().map(|random: f64| S::from_f64((1.1 + random).powi(2))).collect();
    // It is the flows that a sweep carries on, so each state must have its say in those, however slowly it is left.
    let mut estimates = [vec![S::one(); states], uneven].map(|flow| padded(&flow)).map(|flow| Estimate {
        mass: scaled(&flow, &sweeper.stay),
        pending: flow,
        arrivals: S::one(),
    });
    let (mut last_gap, mut previous) = (f64::INFINITY, vec![S::zero(); states]);
    for sweeps in (SWEEPS_PER_CHECK..).step_by(SWEEPS_PER_CHECK) {
        checkpoint()?;
        let [even, uneven] = &mut estimates;
        let (first, second) = rayon::join(|| sweeper.improve(even), || sweeper.improve(uneven));
        let gap = disagreement(&first, &second);
        // The sweeps in which the slowest mode decays by 1/e. Its changes, and any rounding, add up over that many.
        let memory = sweeps.max(100) as f64 / DECAY;
        let remainder = || disagreement(&first, &previous) / SWEEPS_PER_CHECK as f64 * memory;
        if gap <= TOLERANCE && remainder() <= REMAINDER {
            log::info!("balanced {states} states by {sweeps} sweeps");
            let each_sweep = rounding::MOVE + rounding::of_sum(sweeper.longest_sum());
            let rounding = Rounding::measured(Solver::GaussSeidel, &(gap + remainder()), 53) + rounding::ENTRY;
            return Ok((first, rounding + memory * each_sweep));
        }
        let checks_left = if gap <= TOLERANCE { 0.0 } else { (gap / TOLERANCE).ln() / (last_gap / gap).ln().max(0.0) };
        if gap.is_infinite()
            || (sweeps >= FEWEST_SWEEPS && sweeps as f64 + checks_left * SWEEPS_PER_CHECK as f64 > budget)
        {
            break;
        }
        (last_gap, previous) = (gap, first);
    }
    Err(Setback::Stalled)
}

/// The largest relative difference; infinite if there is no such number.
fn disagreement<S: Arithmetic>(left: &[S], right: &[S]) -> f64 {
    let most = left.iter().zip(right).try_fold(S::zero(), |most, (left, right)| {
        let apart = (right.clone() - left).abs();
        if apart <= most.clone() * left { Some(most) } else { Some(apart / left).filter(|ratio| *ratio >= most) }
    });
    most.map_or(f64::INFINITY, |most| most.convert())
}

impl<'a, S: Arithmetic> Sweeper<'a, S> {
    fn new(transition: &'a Transition<S>, restart: Option<Restart<S>>) -> Self {
        let moves = &transition.factors[0];
        let bands = if transition.factors.len() == 1 { moves.bands(Side::Row) } else { None };
        let mut stay = match transition.factors.len() {
            1 => out_rates(moves).into_iter().map(|out| S::one() / out).collect(),
            _ => vec![S::one(); moves.rows()],
        };
        let restart = restart.map(|Restart { targets, start }| {
            stay.iter_mut().zip(targets).filter(|(_, target)| **target).for_each(|(stay, _)| *stay = S::zero());
            [padded(&indicator(targets)), padded(start)]
        });
        Self { transition, bands, stay: padded(&stay), restart }
    }

    /// The most inflows that are added one after another.
    fn longest_sum(&self) -> usize {
        let [moves] = &self.transition.factors[..] else { return 64 };
        let mut counts = vec![0; moves.rows()];
        (0..moves.rows()).for_each(|state| moves.slices(state).0.iter().for_each(|&next| counts[next as usize] += 1));
        counts.into_iter().max().unwrap_or(0)
    }

    /// Sweeps a few times, and returns the estimate normalised and without its padding.
    fn improve(&self, estimate: &mut Estimate<S>) -> Vec<S> {
        (0..SWEEPS_PER_CHECK).for_each(|_| self.sweep(estimate));
        let mass = &estimate.mass[HEIGHT..][..self.transition.states()];
        let scale =
            S::one() / if self.restart.is_some() { estimate.arrivals.clone() } else { sum(mass.iter().cloned()) };
        mass.iter().map(|mass| mass.clone() * &scale).collect()
    }

    fn sweep(&self, Estimate { mass, pending, arrivals }: &mut Estimate<S>) {
        let mut arrived: Slice<S> = std::array::from_fn(|_| S::zero());
        if let Some(bands) = self.bands {
            bands.sweep(
                mass,
                #[inline(always)]
                |index, inflow| self.update(index, inflow, arrivals, &mut arrived),
            );
        } else if let [moves] = &self.transition.factors[..] {
            for index in 0..mass.len() / HEIGHT - 2 {
                let inflow = pending.as_chunks_mut::<HEIGHT>().0[index + 1]
                    .each_mut()
                    .map(|flow| std::mem::replace(flow, S::zero()));
                mass.as_chunks_mut().0[index + 1] = self.update(index, inflow, arrivals, &mut arrived);
                for state in (index * HEIGHT..moves.rows()).take(HEIGHT) {
                    let own = &mass[HEIGHT + state];
                    moves_of(moves, state).for_each(|(next, chance)| pending[HEIGHT + next] += own.clone() * chance);
                }
            }
        } else {
            let law = block_of(mass[HEIGHT..][..self.transition.states()].to_vec());
            let inflow = padded(&vector_of(self.transition.apply(Side::Row, law.view())));
            (0..mass.len() / HEIGHT - 2).for_each(|index| {
                mass.as_chunks_mut().0[index + 1] =
                    self.update(index, slice(&inflow, index).clone(), arrivals, &mut arrived)
            });
        }
        *arrivals = sum(arrived);
    }

    /// The masses of one slice, from its `inflow` and the flow that is `restarting`. It adds to what has `arrived`.
    #[inline(always)]
    fn update(&self, index: usize, mut inflow: Slice<S>, restarting: &S, arrived: &mut Slice<S>) -> Slice<S> {
        if let Some([targets, start]) = &self.restart {
            inflow = combine(&inflow, slice(start, index), |inflow, share| share * restarting + inflow);
            *arrived = combine(arrived, &combine(&inflow, slice(targets, index), S::mul), S::add);
        }
        combine(&inflow, slice(&self.stay, index), S::mul)
    }
}

#[inline(always)]
fn slice<S>(padded: &[S], index: usize) -> &Slice<S> {
    &padded.as_chunks().0[index + 1]
}

#[inline(always)]
fn combine<S: Scalar>(left: &Slice<S>, right: &Slice<S>, operation: impl Fn(S, S) -> S) -> Slice<S> {
    std::array::from_fn(|lane| operation(left[lane].clone(), right[lane].clone()))
}
