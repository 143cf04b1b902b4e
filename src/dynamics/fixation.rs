//! Whether and when mutants take over a population, where nobody mutates.
//!
//! Their number k is a chain of births and deaths on 0, …, N, with the chances T⁺(k) and T⁻(k). Let
//! π_k = Π_{l≤k} T⁻(l)/T⁺(l), S_k = Σ_{l<k} π_l and R_k = Σ_{k≤l<N} π_l. From k they take over with the chance S_k/S_N, and
//! spend G(k, l) = S_min(k,l)·R_max(k,l)/(S_N·π_l·T⁺(l)) steps at l. Given the end, each of those steps counts in
//! proportion to the chance of that end from l. Nothing is subtracted.

use super::duel::Duel;
use super::imitation::Imitation;
use crate::chain::{Answer, Basis, ErrorBound, Goal, Solver, Trace};
use crate::error::Result;
use crate::game::PopulationGame;
use crate::number::{Big, Enclosed, Exact, Interval, Precision, Real, Scalar, Wide, largest, sum};
use crate::solve::goal::PROMISE;
use crate::solve::refine::{Step, refine, require_within};
use crate::solve::rounding::{ENTRY, MOVE, Rounding};
use crate::{interrupt, limits};

/// What becomes of some mutants: the chance that they take over, then the mean steps until they take over or die out,
/// until they take over if they do, and until they die out if they do.
pub(crate) type Fate<S = Real> = [S; 4];

impl Imitation {
    /// The fate of `count` agents who play the first of two `actions`, where all the others play the second.
    pub(crate) fn fixation(
        &self,
        game: &PopulationGame,
        actions: [usize; 2],
        count: usize,
        goal: Goal,
    ) -> Result<Answer<Fate>> {
        let (duel, pure) = (Duel::new(game, actions, game.size()), self.without_mutation());
        let attempt = |Step { precision, .. }| {
            let bits = precision.bits();
            let answer = if goal.certify {
                let enclosures = pure.fate::<Enclosed>(&duel, count, bits)?.map(|value| value.interval);
                let value = enclosures.each_ref().map(|enclosure| goal.precision.round(enclosure.midpoint()));
                let part = |(enclosure, value): (&Interval, &Real)| {
                    let value = Interval::point(value.clone());
                    ((enclosure - &value) / value).abs().upper().clone()
                };
                let error = ErrorBound::Relative(largest(enclosures.iter().zip(&value).map(part)));
                Answer { value, error, basis: Basis::Proved, trace: Trace::new(Solver::Intervals, bits) }
            } else {
                let value = match precision {
                    Precision::Double => {
                        pure.fate::<Wide>(&duel, count, bits)?.map(|value| goal.precision.round(value))
                    }
                    _ => pure.fate::<Big>(&duel, count, bits)?.map(|value| goal.precision.round(value)),
                };
                // A time has four products over as many as N moves.
                let rounding = Rounding::new(Solver::Formula, ENTRY + 4.0 * MOVE * duel.size as f64);
                let last_place = Real::one().times_power_of_two(-(goal.precision.bits() as i64));
                rounding.answer(value, ErrorBound::Relative(rounding.size::<Real>(bits) + last_place), bits)
            };
            require_within(&answer.error.absolute(&Real::one()), &goal.tolerance(PROMISE), precision).map(|()| answer)
        };
        refine(goal.precision, |_| Ok(vec![Solver::Formula]), attempt)
    }

    fn fate<S: Scalar>(&self, duel: &Duel<'_>, count: usize, bits: usize) -> Result<Fate<S>> {
        // Five lists, for each of a few pairs of actions at a time.
        let bytes = 5 * rayon::current_num_threads() * duel.size * (2 * size_of::<S>() + bits / 4);
        limits::require_memory(format_args!("following the mutants among {} agents", duel.size), bytes as f64)?;
        // Any multiple of π will do. An irrational one keeps intervals from carrying fractions that grow with each product.
        let (size, first) = (duel.size, S::exp_of_product(&Exact::ONE, &Exact::ONE, bits));
        let (mut products, mut ups) = (vec![first], vec![S::zero()]);
        for k in 1..size {
            interrupt::checkpoint()?;
            let mut chances = [S::zero(), S::zero()];
            self.step(&[k, size - k], |side| duel.payoff(side, k), bits, |from, _, chance| chances[from] = chance);
            let [down, up] = chances;
            products.push(down / &up * &products[k - 1]);
            ups.push(up);
        }
        let running = |total: &mut S, product: &S| {
            *total += product;
            Some(total.clone())
        };
        let below: Vec<S> = std::iter::once(S::zero()).chain(products.iter().scan(S::zero(), running)).collect();
        let mut above: Vec<S> = products.iter().rev().scan(S::zero(), running).collect();
        above.reverse();
        let visits =
            |l: usize| below[l.min(count)].clone() * &above[l.max(count)] / &below[size] / &products[l] / &ups[l];
        let visits: Vec<S> = (1..size).map(visits).collect();
        let given =
            |ends: &[S]| sum(visits.iter().zip(&ends[1..]).map(|(steps, end)| steps.clone() * end)) / &ends[count];
        Ok([below[count].clone() / &below[size], sum(visits.iter().cloned()), given(&below), given(&above)])
    }
}
