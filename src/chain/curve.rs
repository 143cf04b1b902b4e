//! The law of a chain against time, and what is measured on it.

use super::handle::Chain;
use super::job::{Context, Job, Question, nearest};
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::dot;
use crate::markov::{Arithmetic, Law, Objective, Start};
use crate::number::{Exact, Interval, Precision, Real, Scalar, largest, position_of_largest};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::curve::{Measurement, Point, points, settling_time, worst_regret};
use crate::solve::goal::{Goal, PROMISE};
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;
use crate::solve::workspace::Workspace;

/// With digits asked for, a value on a curve is resolved down to 2^−this, and is 0 below that.
const EXTRA_BITS: usize = 800;
/// The longest period over which a law is averaged.
const LONGEST_PERIOD: usize = 1 << 16;

/// One point for each of `times`, in their order. The answer's error is that of the laws in ℓ1.
#[derive(Clone, Copy, Debug)]
pub struct Curve<'a> {
    /// The law at time 0.
    pub start: &'a Start,
    /// Whole numbers of steps, unless time is continuous.
    pub times: &'a [Exact],
    /// The values whose mean is taken.
    pub objective: Option<&'a Objective>,
    /// Whether each point keeps μ^t itself.
    pub keep_laws: bool,
}

/// The start whose regret at `t` is largest, and that regret. It never rises with t, so it is also
/// the largest regret over all starts and all later times. It costs what one start does.
#[derive(Clone, Copy, Debug)]
pub struct WorstRegret<'a> {
    /// The values whose mean should come near their maximum.
    pub objective: &'a Objective,
    /// The time.
    pub t: &'a Exact,
}

impl Question for Curve<'_> {
    type Value = Vec<Point>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Vec<Point>>> {
        let (times, states) = (self.times.len(), chain.states());
        self.objective.map_or(Ok(()), |objective| objective.require_states(states))?;
        if self.keep_laws {
            limits::require_memory(
                format_args!("keeping {times} laws on {states} states"),
                16.0 * times as f64 * states as f64,
            )?;
        }
        chain.run(self)
    }
}

impl Curve<'_> {
    fn measurement<S: Scalar>(&self, at: &Context) -> Result<Measurement<'_, S>> {
        let limit = at.chain.kept_classes()?.only().ok().map(|_| at.chain.limit()).transpose()?;
        Ok(Measurement::new(self.objective, limit.as_ref(), self.keep_laws, at.bits(), at.goal.precision))
    }

    /// The largest error of a law, if the `points` meet the goal. Digits that were asked for are digits of each value.
    fn checked(at: &Context, points: &[Point]) -> Attempt<ErrorBound> {
        let error = largest(points.iter().map(|point| point.errors.law.clone()));
        let allowed = at.tolerance(Task::Evolution, PROMISE);
        at.require(
            &largest([error.clone()].into_iter().chain(points.iter().map(|point| point.errors.tv.clone()))),
            &allowed,
        )?;
        let most_bits = at.goal.precision.bits() + EXTRA_BITS;
        if at.goal.precision != Precision::Double && !at.chain.has_budget && at.bits() < most_bits {
            for Point { tv, relative_entropy, optimal_mass, errors, .. } in points {
                let optimal_mass = optimal_mass.as_ref().filter(|mass| !mass.is_zero());
                let fields = [
                    (tv.as_ref(), &errors.tv),
                    (relative_entropy.as_ref(), &errors.relative_entropy),
                    (optimal_mass, &errors.optimal_mass),
                ];
                for (value, error) in fields.into_iter().filter_map(|(value, error)| Some((value?, error))) {
                    at.require(error, &(value * &allowed)).map_err(|_| Setback::Bits(most_bits))?;
                }
            }
        }
        Ok(ErrorBound::Absolute(error))
    }
}

impl Job for Curve<'_> {
    type Value = Vec<Point>;

    fn task(&self) -> Task {
        Task::Evolution
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Vec<Point>>> {
        let mixes = at.chain.kept_classes()?.require_mixing().is_ok();
        let (points, rounding) = points(space.timeline()?, self.start, self.times, &self.measurement(at)?, mixes)?;
        let error = Self::checked(at, &points)?;
        Ok(rounding.answer(points, error, at.bits()))
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Vec<Point>>> {
        let (measurement, start) = (self.measurement(at)?, self.start.law(at.chain.states(), at.bits())?);
        let point = |t: &Exact| {
            let law = dense.powers()?.law_at(&start, t)?;
            let rounding = at.dense_rounding(&law);
            Ok(measurement.point(t, law.value, rounding))
        };
        let points: Vec<Point> = self.times.iter().map(point).collect::<Result<_>>()?;
        let error = Self::checked(at, &points)?;
        Ok(Rounding::new(Solver::Dense, 0.0).answer(points, error, at.bits()))
    }

    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Vec<Point>>,
    ) -> Attempt<Answer<Vec<Point>>> {
        let enclose = |value: &mut Option<Real>, error: &mut Real, enclosure: &dyn Fn() -> Result<Interval>| {
            let Some(value) = value else { return Ok(()) };
            let enclosure = enclosure()?;
            *value = nearest(value, &enclosure, value.precision());
            *error = ErrorBound::Within(enclosure).absolute(value);
            Ok::<_, Error>(())
        };
        let values = self.objective.map_or(&[][..], |objective| objective.values());
        let is_best: Vec<Exact> =
            values.iter().map(|value| u8::from(Some(value) == self.objective.map(Objective::max)).into()).collect();
        let mut points = estimate.value.clone();
        for Point { t, expected_potential, tv, relative_entropy, optimal_mass, law, errors } in &mut points {
            let moment = certifier.at(self.start, t)?;
            enclose(expected_potential, &mut errors.expected_potential, &|| Ok(moment.mean(values)))?;
            enclose(tv, &mut errors.tv, &|| moment.total_variation())?;
            enclose(relative_entropy, &mut errors.relative_entropy, &|| moment.relative_entropy())?;
            enclose(optimal_mass, &mut errors.optimal_mass, &|| Ok(moment.mean(&is_best)))?;
            let miss = |(state, mass): (usize, &Interval)| {
                (mass.clone() - Interval::point(law.as_ref().map_or_else(|| mass.midpoint(), |law| law[state].clone())))
                    .abs()
            };
            errors.law = moment
                .law
                .iter()
                .enumerate()
                .map(miss)
                .fold(Interval::from(0), |total, miss| total + miss)
                .upper()
                .clone();
        }
        let error = Self::checked(at, &points)?;
        Ok(at.proved(points, error))
    }
}

impl Question for WorstRegret<'_> {
    type Value = (usize, Real);

    fn answer(&self, chain: &Chain) -> Result<Answer<(usize, Real)>> {
        self.objective.require_states(chain.states())?;
        chain.run(self)
    }
}

impl WorstRegret<'_> {
    /// From a `regret` in units of the objective's range.
    fn scaled(
        &self,
        at: &Context,
        (start, regret): (usize, Real),
        rounding: Rounding,
    ) -> Attempt<Answer<(usize, Real)>> {
        let error =
            rounding.size::<Real>(at.bits()) + Real::count(4).times_power_of_two(-(at.goal.precision.bits() as i64));
        at.require(&error, &at.goal.tolerance(PROMISE))?;
        let unit = Real::from_exact(&self.objective.unit(), at.bits());
        let error = ErrorBound::Absolute((error * &unit).to_wide().into());
        Ok(rounding.answer((start, at.round(regret * unit)), error, at.bits()))
    }
}

impl Job for WorstRegret<'_> {
    type Value = (usize, Real);

    fn task(&self) -> Task {
        Task::Evolution
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Self::Value>> {
        let (worst, rounding) = worst_regret(space.timeline()?, self.objective, self.t)?;
        self.scaled(at, worst, rounding)
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Self::Value>> {
        let regrets = dense.powers()?.means_at(&self.objective.regrets(at.bits()), self.t)?;
        let start = position_of_largest(&regrets.value);
        self.scaled(at, (start, regrets.value[start].convert()), at.dense_rounding(&regrets))
    }

    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Self::Value>,
    ) -> Attempt<Answer<Self::Value>> {
        let worst = certifier
            .regrets_at(self.objective, self.t)?
            .into_iter()
            .fold(Interval::from(0), |most, regret| most.max(&regret));
        let allowed = at.tolerance(Task::Evolution, PROMISE) * Real::from_exact(&self.objective.unit(), 53);
        at.require(&worst.radius(), &allowed)?;
        Ok(at.proved((estimate.value.0, at.within(&estimate.value.1, &worst)), ErrorBound::Within(worst)))
    }
}

impl Chain {
    /// μ^t = μ^0 P^t.
    pub fn law_at(&self, start: &Start, t: &Exact) -> Result<Law> {
        let point = self.curve(start, std::slice::from_ref(t), None, true)?.pop();
        Ok(point.and_then(|point| point.law).expect("one time gives one law"))
    }

    /// One point for each of `times`, in their order.
    pub fn curve(
        &self,
        start: &Start,
        times: &[Exact],
        objective: Option<&Objective>,
        keep_laws: bool,
    ) -> Result<Vec<Point>> {
        Ok(self.solve(Curve { start, times, objective, keep_laws })?.value)
    }

    /// The start whose regret at `t` is largest, and that regret.
    pub fn worst_regret(&self, objective: &Objective, t: &Exact) -> Result<(usize, Real)> {
        Ok(self.solve(WorstRegret { objective, t })?.value)
    }

    /// A time, within a factor of 2 of the least, by which the law from `start` has all but stopped
    /// changing: the end of a default curve. Every chain has one; a periodic law is averaged over its period.
    pub fn settling_time(&self, start: &Start) -> Result<Exact> {
        let period = usize::try_from(self.kept_classes()?.period()).unwrap_or(usize::MAX);
        if period > LONGEST_PERIOD {
            return Err(Error::Limit(format!(
                "the chain's period is past {LONGEST_PERIOD}\nhelp: list the times that you need"
            )));
        }
        let chain = self.with_goal(Goal::default());
        let limit = chain.long_run_law(start)?;
        chain.refine(Task::Evolution, &|step, _| match step.is_wide {
            false => settling_time(self.shared.double.timeline()?, start, &limit, period),
            true => settling_time(self.shared.wide.timeline()?, start, &limit, period),
        })
    }

    /// The limit of the time average of μ^t.
    fn long_run_law(&self, start: &Start) -> Result<Vec<f64>> {
        let closed: Vec<Vec<usize>> = self.kept_classes()?.closed.iter().map(|class| class.states.clone()).collect();
        let start: Vec<Real> = start.law(self.states(), 0)?;
        let shares = if closed.len() == 1 {
            vec![Real::one()]
        } else {
            self.first_hit(&closed)?.iter().map(|chances| dot(chances, &start)).collect()
        };
        let mut limit = vec![0.0; self.states()];
        for ((states, law), share) in closed.iter().zip(self.class_laws()?).zip(shares) {
            states.iter().zip(&*law).for_each(|(&state, mass)| limit[state] = (mass * &share).to_f64());
        }
        Ok(limit)
    }
}
