//! A chain that is another at each step, as when β rises with time.

use super::handle::Chain;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::limits;
use crate::markov::{Arithmetic, Objective, Start, entries, membership};
use crate::number::{Big, Enclosed, Exact, Interval, Precision, Real, Scalar, largest, sum};
use crate::solve::annealing::{Stepper, enclosed_step};
use crate::solve::answer::{Answer, Basis, ErrorBound, Solver, Trace};
use crate::solve::certify::{enclosed_moves, mean};
use crate::solve::curve::{Measurement, Point};
use crate::solve::goal::{Goal, Method, PROMISE};
use crate::solve::plan::cost_of_bits;
use crate::solve::refine::{Attempt, Setback, refine, require_within};
use crate::solve::rounding::{Rounding, units};

/// What a step costs besides its moves, and how much dearer it is in intervals and in arbitrary precision.
const STEP_OVERHEAD: f64 = 100.0;
const INTERVAL_COST: f64 = 10.0;
const DIGITS_COST: f64 = 100.0;
/// Past this work in doubles, an enclosure need only be this narrow. The value, which is found apart, keeps the promise.
const LOOSE_ENCLOSURE: (f64, f64) = (3e5, 1e-6);

/// The chain of one step.
pub(crate) struct Stage {
    pub chain: Chain,
    /// A bound on |log P/P'|, if the chain has P' for the matrix P of the step, as when its β had to be rounded.
    pub drift: Real,
}

/// `(t, bits, is_rough)`: the stage from t to t + 1, for arithmetic in `bits`. A rough one is quicker to make, and may
/// drift by more than that rounds off. `None` if it is that of the step before.
pub(crate) type Stages<'a> = dyn FnMut(u64, usize, bool) -> Result<Option<Stage>> + 'a;

/// What is asked of an annealed chain.
pub(crate) struct Annealing<'a> {
    /// Any one of its chains, for their size and goal.
    pub like: &'a Chain,
    pub start: &'a Start,
    /// Whole numbers of steps.
    pub times: &'a [Exact],
    /// The states at which it stops.
    pub absorbing: &'a [usize],
}

/// A law, and its error in ℓ1.
type RoundedLaw = (Vec<Real>, Rounding);

/// μ^t at each of the times that were asked for.
pub(crate) struct AnnealedLaws {
    times: Vec<Exact>,
    laws: Vec<RoundedLaw>,
    enclosures: Option<Vec<Vec<Interval>>>,
    precision: Precision,
    bits: usize,
    trace: Trace,
}

/// Refuses to make the matrices of so many `steps` of `chain`, each at `cost` times that in doubles.
pub(crate) fn require_annealable(chain: &Chain, steps: f64, cost: f64) -> Result<()> {
    let (moves, most) = (chain.facts().moves, limits::ANNEALED_MOVES);
    let limit = (most / (cost * (moves as f64 + STEP_OVERHEAD))).floor().min(limits::ANNEALED_STEPS);
    if steps <= limit {
        return Ok(());
    }
    let (steps, how) = (limits::size_past(steps, limit), if cost > 1.0 { " in this arithmetic" } else { "" });
    Err(Error::Limit(format!(
        "annealing takes every one of {steps} steps; for a chain of {moves} moves{how} the limit is {limit}"
    )))
}

impl Annealing<'_> {
    pub fn solve(&self, stages: &mut Stages<'_>) -> Result<AnnealedLaws> {
        let (goal, states, count) = (self.like.goal(), self.like.states(), self.times.len());
        let is_enclosed = goal.certify || goal.method == Method::Dense;
        let bytes = if is_enclosed { 120.0 } else { 24.0 } * count as f64 * states as f64;
        limits::require_memory(format_args!("keeping {count} laws on {states} states"), bytes)?;
        require_annealable(self.like, self.last(), if is_enclosed { INTERVAL_COST } else { 1.0 })?;
        let (laws, bits) = refine(
            goal.precision,
            |precision| self.plan(precision, Solver::Steps),
            |step| match step.precision {
                Precision::Double => match self.estimate::<f64>(stages, step.precision, true) {
                    Err(Setback::Bits(_)) => self.estimate::<f64>(stages, step.precision, false),
                    rough => rough,
                },
                digits => self.estimate::<Big>(stages, digits, false),
            },
        )?;
        let (mut trace, mut enclosures) = (Trace::new(Solver::Steps, bits), None);
        if is_enclosed {
            let plan = |precision| self.plan(precision, Solver::Intervals);
            let (enclosed, bits) = refine(goal.precision, plan, |step| self.enclose(stages, step.precision))?;
            (trace, enclosures) = (Trace::new(Solver::Intervals, bits), Some(enclosed));
        }
        Ok(AnnealedLaws { times: self.times.into(), laws, enclosures, precision: goal.precision, bits, trace })
    }

    fn last(&self) -> f64 {
        self.times.iter().max().map_or(0.0, |last| last.to_f64().value())
    }

    fn plan(&self, precision: Precision, solver: Solver) -> Result<Vec<Solver>> {
        let cost = DIGITS_COST * cost_of_bits(precision.bits()).max(1.0);
        require_annealable(self.like, self.last(), if precision == Precision::Double { 1.0 } else { cost })?;
        Ok(vec![solver])
    }

    /// Takes each `step` up to the last time, and gives what is `seen` at each of the times, in their order.
    fn follow<State, T: Clone>(
        &self,
        mut state: State,
        mut step: impl FnMut(&mut State, u64, &[bool]) -> Attempt<()>,
        seen: impl Fn(&State) -> Attempt<T>,
    ) -> Attempt<Vec<T>> {
        let absorb = membership(self.like.states(), self.absorbing);
        let mut order: Vec<usize> = (0..self.times.len()).collect();
        order.sort_by_key(|&index| &self.times[index]);
        let (mut now, mut found) = (0, vec![None; order.len()]);
        for index in order {
            let until = self.times[index].to_f64().value() as u64;
            for t in std::mem::replace(&mut now, until)..until {
                interrupt::checkpoint()?;
                step(&mut state, t, &absorb)?;
            }
            found[index] = Some(seen(&state)?);
        }
        Ok(found.into_iter().flatten().collect())
    }

    fn estimate<S: Arithmetic>(
        &self,
        stages: &mut Stages<'_>,
        precision: Precision,
        is_rough: bool,
    ) -> Attempt<(Vec<RoundedLaw>, usize)> {
        let (bits, mut current) = (precision.bits(), None);
        let step = |stepper: &mut Stepper<S>, t, absorb: &[bool]| {
            if let Some(Stage { chain, drift }) = stages(t, bits, is_rough)? {
                current = Some((entries::<S>(&*chain.source(), chain.facts(), bits)?, units(&drift, bits)));
            }
            current.iter().for_each(|(moves, drift)| stepper.step(moves, *drift, absorb));
            Ok(())
        };
        let seen = |stepper: &Stepper<S>| {
            let (law, units) = stepper.law();
            let rounding = Rounding::new(Solver::Steps, units);
            require_within(&rounding.size(bits), &self.like.goal().tolerance(0.9 * PROMISE), precision)?;
            Ok((law.into_iter().map(S::into_real).collect(), rounding))
        };
        Ok((self.follow(Stepper::new(self.start.law(self.like.states(), bits)?), step, seen)?, bits))
    }

    fn enclose(&self, stages: &mut Stages<'_>, precision: Precision) -> Attempt<(Vec<Vec<Interval>>, usize)> {
        let (bits, mut current, Goal { certify, .. }) = (precision.bits(), None, self.like.goal());
        let step = |law: &mut Vec<Interval>, t, absorb: &[bool]| {
            if let Some(Stage { chain, drift }) = stages(t, bits, false)? {
                let moves = enclosed_moves(&*chain.source(), chain.facts(), bits)?.ok_or(Setback::tie(precision))?;
                current = Some((moves, Interval::new(-drift.clone(), drift).with_bits(bits).exp()));
            }
            if let Some((moves, leeway)) = &current {
                let row = |from| moves.row(from).map(|(to, chance)| (to, &chance.interval));
                *law = enclosed_step(law, row, leeway, absorb);
            }
            Ok(())
        };
        let is_long = certify && self.last() * (self.like.facts().moves as f64 + STEP_OVERHEAD) > LOOSE_ENCLOSURE.0;
        let allowed = self.like.goal().tolerance(if is_long { LOOSE_ENCLOSURE.1 } else { 0.9 * PROMISE });
        let seen = |law: &Vec<Interval>| {
            let width = sum(law.iter().map(|mass| mass.radius().times_power_of_two(1)));
            require_within(&width, &allowed, precision).map(|()| law.clone())
        };
        let start: Vec<Enclosed> = self.start.law(self.like.states(), bits)?;
        // Exact fractions would grow with each step.
        let start =
            start.into_iter().map(|mass| Interval::new(mass.interval.lower().clone(), mass.interval.upper().clone()));
        Ok((self.follow(start.collect(), step, seen)?, bits))
    }
}

impl AnnealedLaws {
    /// The mass on `states` at each time, with an absolute error.
    pub fn masses_on(&self, states: &[usize]) -> Answer<Vec<Real>> {
        let members = membership(self.laws.first().map_or(0, |(law, _)| law.len()), states);
        let answer =
            self.points(Some(&Objective::new(members.into_iter().map(|is| u8::from(is).into()).collect())), false);
        let error = ErrorBound::Absolute(largest(answer.value.iter().map(|point| point.errors.optimal_mass.clone())));
        Answer { error, ..answer.map(|points| points.into_iter().filter_map(|point| point.optimal_mass).collect()) }
    }

    /// A point for each time, as [`Curve`](super::question::Curve) gives them. None has a limit to be measured from.
    pub fn points(&self, objective: Option<&Objective>, keep_laws: bool) -> Answer<Vec<Point>> {
        let measurement = Measurement::<Real>::new(objective, None, keep_laws, self.bits, self.precision);
        let point =
            |(t, (law, rounding)): (&Exact, &(Vec<Real>, Rounding))| measurement.point(t, law.clone(), *rounding);
        let mut points: Vec<Point> = self.times.iter().zip(&self.laws).map(point).collect();
        for ((point, enclosure), (law, _)) in points.iter_mut().zip(self.enclosures.iter().flatten()).zip(&self.laws) {
            let miss = |enclosure: Interval, value: &Real| ErrorBound::Within(enclosure).absolute(value);
            let rounded = law.iter().map(|mass| self.precision.round(largest([mass.clone()])));
            let misses = enclosure.iter().zip(rounded).map(|(mass, value)| Interval::point(miss(mass.clone(), &value)));
            point.errors.law = misses.fold(Interval::from(0), |total, miss| total + miss).upper().clone();
            if let (Some(objective), Some(value), Some(mass)) =
                (objective, &point.expected_potential, &point.optimal_mass)
            {
                let best = objective
                    .maximisers()
                    .into_iter()
                    .fold(Interval::from(0), |total, state| total + &enclosure[state]);
                point.errors.expected_potential = miss(mean(enclosure, objective.values()), value);
                point.errors.optimal_mass = miss(best, mass);
            }
        }
        let error = ErrorBound::Absolute(largest(points.iter().map(|point| point.errors.law.clone())));
        let basis = if self.enclosures.is_some() { Basis::Proved } else { Basis::Estimated };
        Answer { value: points, error, basis, trace: self.trace }
    }
}
