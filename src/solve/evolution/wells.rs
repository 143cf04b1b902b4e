//! The chain on the wells, which is all that is left to happen at late times: a stochastic complement (Meyer 1989).
//!
//! Every other state is left fast. Those are eliminated, and the time spent in them is charged to the
//! well that the excursion began in. No step subtracts, so the wells' rates keep their digits.

use crate::error::Result;
use crate::limits;
use crate::linalg::{Side, Sparse, zeros};
use crate::markov::{Arithmetic, closed_classes, complement, indicator, membership, moves_of, out_rates};
use crate::number::{Wide, largest, position_of_largest, sum};
use crate::solve::answer::Solver;
use crate::solve::green::Green;
use crate::solve::problem::Problem;
use crate::solve::rounding::Rounding;

/// A move is fast within 2^this of the fastest.
const FAST_BITS: i64 = 24;
/// Fast moves can add up to a slow barrier. One that takes over 2^this steps makes a well of its own.
const SLOWEST_BITS: usize = 200;

pub struct Wells<S> {
    /// The chance that each well is the first to be reached from a state.
    pub enter: Sparse<S>,
    /// The law of where the chain is, given the well that it was last in.
    pub leave: Sparse<S>,
    /// From well to well. The diagonal means nothing.
    pub rates: Sparse<S>,
    /// A well is reached within 2^this steps on average.
    pub settling_bits: usize,
    /// The relative error of each of those chances and rates.
    pub rounding: Rounding,
}

impl<S: Arithmetic> Wells<S> {
    pub fn new(problem: &Problem, rates: &Sparse<S>) -> Result<Self> {
        let (states, out) = (rates.rows(), out_rates(rates));
        let fast = largest(out.iter().cloned()).times_power_of_two(-FAST_BITS);
        let slowest = |class: Vec<usize>| {
            class.into_iter().reduce(|best, state| if out[state] < out[best] { state } else { best })
        };
        let mut wells: Vec<usize> =
            closed_classes(rates, |rate| *rate >= fast).into_iter().filter_map(slowest).collect();
        loop {
            let inside = complement(&membership(states, &wells));
            let green = Green::new(problem, std::slice::from_ref(rates), inside.clone())?;
            let settling: Wide = largest(green.solve_one(Side::Column, indicator(&inside))).convert();
            let settling_bits = (settling.exponent + 1).max(0) as usize;
            if settling * fast.convert::<Wide>() <= Wide::new(1.0, SLOWEST_BITS as i64) {
                log::info!("late times: the chain on {} wells of {states} states", wells.len());
                return Self::reduce(rates, &wells, &green, settling_bits);
            }
            wells.push(position_of_largest(&green.solve_one(Side::Row, indicator(&inside))));
        }
    }

    fn reduce(rates: &Sparse<S>, wells: &[usize], green: &Green<S>, settling_bits: usize) -> Result<Self> {
        let (states, count) = (rates.rows(), wells.len());
        limits::require_memory(
            format_args!("reducing {states} states to {count} wells"),
            5.0 * (states * count) as f64 * S::BYTES,
        )?;
        let (mut arriving, mut departing) = (zeros(states, count), zeros(states, count));
        for (index, &well) in wells.iter().enumerate() {
            moves_of(rates.transpose(), well).for_each(|(state, rate)| arriving[(state, index)] = rate.clone());
            moves_of(rates, well).for_each(|(state, rate)| departing[(state, index)] = rate.clone());
        }
        let (mut reached, mut visits) =
            (green.solve(Side::Column, arriving.view()), green.solve(Side::Row, departing.view()));
        for (index, &well) in wells.iter().enumerate() {
            (reached[(well, index)], visits[(well, index)]) = (S::one(), S::one());
        }
        let spans: Vec<S> = visits.columns().into_iter().map(|visits| sum(visits.iter().cloned())).collect();
        let leave = ndarray::Array2::from_shape_fn((count, states), |(index, state)| {
            visits[(state, index)].clone() / &spans[index]
        });
        let departures = Sparse::from_rows(count, states, 0, |index, entries| {
            entries.extend(moves_of(rates, wells[index]).map(|(state, rate)| (state, rate.clone() / &spans[index])));
        });
        let enter = Sparse::from_dense(reached);
        let rounding = Rounding::new(Solver::Wells, green.rounding.units);
        Ok(Self { rates: departures.times(&enter)?, enter, leave: Sparse::from_dense(leave), settling_bits, rounding })
    }
}
