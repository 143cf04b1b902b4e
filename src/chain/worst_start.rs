//! How far the worst start is from the stationary law at one time.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use crate::error::Result;
use crate::limits;
use crate::linalg::{Side, zeros};
use crate::markov::{Arithmetic, Start, total_variations};
use crate::number::{Exact, Interval, Precision, Real, Scalar, Wide, largest};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::goal::PROMISE;
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::{self, Rounding};
use crate::solve::workspace::Workspace;

/// With digits asked for, a distance is resolved down to 2^−this, and is 0 below that.
const EXTRA_BITS: usize = 800;
/// The most starts that are moved as one block.
const WIDEST: usize = 512;

/// d(t) = max_a ½‖P^t(a, ·) − μ‖₁. Its error is absolute.
#[derive(Clone, Copy, Debug)]
pub struct WorstDistance<'a> {
    /// The time.
    pub t: &'a Exact,
}

/// The separation max_{a,b} 1 − P^t(a, b)/μ(b), over the states b that have mass. Its error is absolute.
#[derive(Clone, Copy, Debug)]
pub struct Separation<'a> {
    /// The time.
    pub t: &'a Exact,
}

/// Shows `look` the laws at `time` from all starts, a block of columns at a time, and gives their error in ℓ1.
fn each_start<S: Arithmetic>(
    space: &Workspace<S>,
    time: &Exact,
    mut look: impl FnMut(&ndarray::Array2<S>),
) -> Attempt<Rounding> {
    let (timeline, states) = (space.timeline()?, space.problem.facts.states);
    let (ticks, mut rounding) = (timeline.ticks(time)?, Rounding::new(Solver::Evolution, 0.0));
    let job = format!("following each of {states} starts");
    limits::require_work(&job, 40.0 * (states as f64).powi(2))?;
    limits::require_work(&job, timeline.work(&ticks, states)?)?;
    for first in (0..states).step_by(WIDEST) {
        let mut masses = zeros(states, WIDEST.min(states - first));
        (0..masses.ncols())
            .for_each(|index| masses[(first + index, index)] = S::from_exact(&Exact::ONE, space.problem.bits()));
        let (laws, more) = timeline.advance(Side::Row, masses, &ticks)?;
        look(&laws);
        rounding = rounding.max(more);
    }
    Ok(rounding)
}

/// The distance that lies in `enclosure`, if that meets the goal. It is 0 where it may be.
fn distance(at: &Context, enclosure: Interval, rounding: Rounding) -> Attempt<Answer<Real>> {
    let (enclosure, allowed) = (enclosure.max(&0.into()).min(&1.into()), at.tolerance(Task::Evolution, PROMISE));
    let value = at.round(if enclosure.lower().is_zero() { Real::zero() } else { enclosure.midpoint() });
    let (error, most_bits) = (ErrorBound::Within(enclosure), at.goal.precision.bits() + EXTRA_BITS);
    at.require(&error.absolute(&value), &allowed)?;
    if at.goal.precision != Precision::Double && !at.chain.has_budget && at.bits() < most_bits {
        at.require(&error.absolute(&value), &(&value * allowed)).map_err(|_| Setback::Bits(most_bits))?;
    }
    Ok(rounding.answer(value, error, at.bits()))
}

fn proved_distance(at: &Context, enclosure: Interval) -> Attempt<Answer<Real>> {
    let Answer { value, error, .. } = distance(at, enclosure, Rounding::default())?;
    Ok(at.proved(value, error))
}

impl Question for WorstDistance<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.kept_classes()?.only()?;
        chain.run(self)
    }
}

impl WorstDistance<'_> {
    fn finish(at: &Context, worst: Real, rounding: Rounding) -> Attempt<Answer<Real>> {
        let rounding = rounding + rounding::of_sum(128);
        distance(at, Interval::around(&worst, &rounding.times(0.5).size(at.bits())), rounding)
    }
}

impl Job for WorstDistance<'_> {
    type Value = Real;

    fn task(&self) -> Task {
        Task::Evolution
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        let limit = at.chain.limit()?;
        let (masses, mut distances) = (limit.masses::<S>(), Vec::new());
        let rounding = each_start(space, self.t, |laws| distances.extend(total_variations(laws, &masses)))?;
        Self::finish(at, largest(distances).into_real(), rounding + limit.rounding)
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Real>> {
        let law = dense.law()?;
        let worst = dense.powers()?.worst_distance(&law.value, self.t)?;
        let rounding = at.dense_rounding(&worst).times(2.0) + at.dense_rounding(&law);
        Self::finish(at, worst.value.into_real(), rounding)
    }

    fn certify(&self, at: &Context, certifier: &Certifier, _: &Answer<Real>) -> Attempt<Answer<Real>> {
        proved_distance(at, certifier.worst_distance(self.t)?)
    }
}

impl Question for Separation<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.kept_classes()?.only()?;
        chain.run(self)
    }
}

/// Lowers each of the `least` masses to that of a `law`, if that is less.
fn lower<'a, S: Scalar>(least: &mut [S], law: impl IntoIterator<Item = &'a S>) {
    least.iter_mut().zip(law).filter(|(least, mass)| **mass < **least).for_each(|(least, mass)| *least = mass.clone());
}

/// From the `least` chance of being at each state, over the starts, and its mass in the limit.
fn separation(least: impl IntoIterator<Item = Interval>, limit: impl IntoIterator<Item = Interval>) -> Interval {
    let pairs = least.into_iter().zip(limit).filter(|(_, mass)| !mass.upper().is_zero());
    Interval::from(1) - pairs.fold(Interval::from(1), |ratio, (least, mass)| ratio.min(&(least.max(&0.into()) / mass)))
}

fn with_relative_error<S: Scalar>(values: Vec<S>, error: Real) -> impl Iterator<Item = Interval> {
    values.into_iter().map(S::into_real).map(move |value| Interval::around(&value, &(&value * &error)))
}

impl Job for Separation<'_> {
    type Value = Real;

    fn task(&self) -> Task {
        Task::Separation
    }

    /// An error in ℓ1 is enough where no state is rare, or where some start has hardly reached a heavy one.
    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        let (limit, mut least) = (at.chain.limit()?, vec![S::one(); at.chain.states()]);
        let rounding =
            each_start(space, self.t, |laws| laws.columns().into_iter().for_each(|law| lower(&mut least, law)))?;
        let error: Real = (rounding + 1.0).size(at.bits());
        let least = least.into_iter().map(|mass| Interval::around(&mass.into_real(), &error));
        let masses = with_relative_error(limit.law.to_vec(), limit.rounding.size(at.bits()));
        distance(at, separation(least, masses), rounding + limit.rounding)
    }

    /// Squaring never subtracts. Mass that has decayed to e^−x is off by x times the error of the rates, and the entry
    /// at half the time shows how large x can be.
    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Real>> {
        let (law, states, half) = (dense.law()?, at.chain.states(), self.t / Exact::from(2));
        let half = if at.chain.facts().continuous { half } else { half.floor().into() };
        let mut least = vec![Interval::from(1); states];
        for start in 0..states {
            let start = Start::State(start).law(states, 0)?;
            let (before, now) = (dense.powers()?.law_at(&start, &half)?, dense.powers()?.law_at(&start, self.t)?);
            for ((least, before), mass) in least.iter_mut().zip(before.value).zip(now.value) {
                let (before, size): (Wide, Wide) = (before.convert(), mass.convert());
                let decay = if size.is_zero() || before <= size { Wide::ZERO } else { (before / size).ln() };
                let error = size * now.error * (Wide::one() + decay).times_power_of_two(1);
                *least = least.min(&Interval::around(&mass.into_real(), &error.into()));
            }
        }
        let enclosure = separation(least, with_relative_error(law.value, law.error.into()));
        distance(at, enclosure, Rounding::new(Solver::Dense, 0.0))
    }

    fn certify(&self, at: &Context, certifier: &Certifier, _: &Answer<Real>) -> Attempt<Answer<Real>> {
        let mut least = vec![Interval::from(1); at.chain.states()];
        for start in 0..least.len() {
            let moment = certifier.at(&Start::State(start), self.t)?;
            least.iter_mut().zip(&moment.law).for_each(|(least, mass)| *least = least.min(mass));
        }
        proved_distance(at, separation(least, certifier.law()?))
    }
}
