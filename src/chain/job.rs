//! How a question becomes an answer: the planner's solvers are tried until one keeps the promise.

use super::handle::Chain;
use crate::error::{Error, Result};
use crate::markov::Arithmetic;
use crate::number::{Interval, Precision, Real, Scalar, largest};
use crate::solve::answer::{Answer, Basis, ErrorBound, Solver, Trace};
use crate::solve::certify::Certifier;
use crate::solve::goal::{Goal, PROMISE};
use crate::solve::plan::{self, Task};
use crate::solve::reference::{Dense, Estimate};
use crate::solve::refine::{Attempt, Step, refine, require_within};
use crate::solve::rounding::Rounding;
use crate::solve::workspace::Workspace;

/// Something that a [`Chain`] can be asked.
pub trait Question {
    /// What the answer holds.
    type Value;

    /// The answer of `chain`, to its goal.
    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>>;
}

/// The chain at the precision of one step, and the goal that the answer must meet.
pub(super) struct Context {
    pub chain: Chain,
    pub goal: Goal,
}

/// The three ways to one answer. Each asks for more bits if its error is past the goal.
pub(super) trait Job: Sync {
    type Value: Send + Sync;

    fn task(&self) -> Task;
    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Self::Value>>;
    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Self::Value>>;
    /// Gives the `estimate` a proved error. It moves only if it lies outside its enclosure.
    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Self::Value>,
    ) -> Attempt<Answer<Self::Value>>;
}

impl Chain {
    /// The answer to a [`question`](super::question), with its error and its method.
    pub fn solve<Q: Question>(&self, question: Q) -> Result<Answer<Q::Value>> {
        question.answer(self)
    }

    pub(super) fn run<J: Job>(&self, job: &J) -> Result<Answer<J::Value>> {
        let attempt = |step: Step, at: &Context| match (step.solver, step.precision) {
            (Solver::Dense, Precision::Double) => job.dense(at, self.shared.wide.dense()?),
            (Solver::Dense, _) => job.dense(at, at.chain.big().dense()?),
            (solver, Precision::Double) if step.is_wide => job.fast(at, solver, &self.shared.wide),
            (solver, Precision::Double) => job.fast(at, solver, &self.shared.double),
            (solver, _) => job.fast(at, solver, &*at.chain.big()),
        };
        let estimate = self.uncertified().refine(job.task(), &attempt)?;
        self.certified(job.task(), estimate, |at, certifier, estimate| job.certify(at, certifier, estimate))
    }

    /// The answer 0, where it follows from the question alone.
    pub(super) fn exactly_zero(&self) -> Answer<Real> {
        let (precision, error) = (self.goal().precision, ErrorBound::Absolute(Real::zero()));
        Answer {
            value: precision.round(0.0),
            error,
            basis: Basis::Proved,
            trace: Trace::new(Solver::Formula, precision.bits()),
        }
    }

    pub(super) fn uncertified(&self) -> Self {
        self.with_goal(Goal { certify: false, ..self.goal() })
    }

    /// The `estimate`, or if the goal asks for a proof, what `certify` makes of it.
    pub(super) fn certified<T: Send + Sync>(
        &self,
        task: Task,
        estimate: Answer<T>,
        certify: impl Fn(&Context, &Certifier, &Answer<T>) -> Attempt<Answer<T>> + Sync,
    ) -> Result<Answer<T>> {
        if !self.goal().certify || estimate.basis != Basis::Estimated {
            return Ok(estimate);
        }
        self.refine(task, &|_, at| certify(at, &at.chain.certifier(at.bits()), &estimate))
    }

    pub(super) fn refine<T: Send>(
        &self,
        task: Task,
        attempt: &(dyn Fn(Step, &Context) -> Attempt<T> + Sync),
    ) -> Result<T> {
        let goal = self.goal();
        let plan = |precision| {
            if goal.keeps_precision && precision != goal.precision {
                return Err(Error::Accuracy(
                    "rounding would decide this, and it is not computed in more digits".into(),
                ));
            }
            let solvers = plan::plan(task, self.facts(), &goal, precision);
            if solvers.iter().any(|solver| matches!(solver, Solver::Dense | Solver::Intervals)) {
                self.refined(precision).problem().afford(plan::dense_work(task, self.facts()))?;
            }
            Ok(solvers)
        };
        let run = |step: Step| attempt(step, &Context { chain: self.refined(step.precision).uncertified(), goal });
        self.in_pool(|| refine(goal.precision, plan, run))
    }
}

impl Context {
    pub fn bits(&self) -> usize {
        self.chain.goal().precision.bits()
    }

    /// The error that is allowed where `promise` is that without digits asked for.
    pub fn tolerance(&self, task: Task, promise: f64) -> Real {
        self.goal.tolerance(if self.goal.certify {
            plan::certified_promise(task, self.chain.facts(), promise)
        } else {
            promise
        })
    }

    /// Asks for more bits unless `error` is within what is `allowed`.
    pub fn require(&self, error: &Real, allowed: &Real) -> Attempt<()> {
        require_within(error, allowed, self.chain.goal().precision)
    }

    pub fn round<S: Scalar>(&self, value: S) -> Real {
        self.goal.precision.round(value)
    }

    /// The answer that `finish` makes, through [`Self::round`], of numbers with this relative `rounding`.
    pub fn relative<T>(&self, rounding: Rounding, finish: impl FnOnce() -> T) -> Attempt<Answer<T>> {
        let rounding = rounding + 2.0 * self.chain.facts().extra_roundings as f64;
        let error =
            rounding.size::<Real>(self.bits()) + Real::one().times_power_of_two(-(self.goal.precision.bits() as i64));
        self.require(&error, &self.goal.tolerance(PROMISE))?;
        Ok(rounding.answer(finish(), ErrorBound::Relative(error), self.bits()))
    }

    /// The same for an `estimate` of the dense method.
    pub fn of_dense<T, U>(&self, estimate: Estimate<T>, finish: impl FnOnce(T) -> U) -> Attempt<Answer<U>> {
        self.relative(self.dense_rounding(&estimate), || finish(estimate.value))
    }

    pub fn dense_rounding<T>(&self, estimate: &Estimate<T>) -> Rounding {
        Rounding::measured(Solver::Dense, &estimate.error, self.bits())
    }

    /// An answer whose `error` is proved.
    pub fn proved<T>(&self, value: T, error: ErrorBound) -> Answer<T> {
        Answer { value, error, basis: Basis::Proved, trace: Trace::new(Solver::Intervals, self.bits()) }
    }

    /// The `estimate`, or the nearest number in its `enclosure`.
    pub fn within(&self, estimate: &Real, enclosure: &Interval) -> Real {
        nearest(estimate, enclosure, self.goal.precision)
    }

    /// The `estimates` of positive numbers, within their `enclosures`, and the largest relative error.
    pub fn enclosed<'a>(
        &self,
        task: Task,
        estimates: impl IntoIterator<Item = &'a Real>,
        enclosures: impl IntoIterator<Item = Interval>,
    ) -> Attempt<Answer<Vec<Real>>> {
        let enclose = |(estimate, enclosure): (&Real, Interval)| {
            let value = self.within(estimate, &enclosure);
            let error = Interval::point(ErrorBound::Within(enclosure).absolute(&value));
            let part = if error.upper().is_zero() { error } else { error / Interval::point(value.abs()) };
            (value, part.upper().clone())
        };
        let (values, errors): (Vec<Real>, Vec<Real>) = estimates.into_iter().zip(enclosures).map(enclose).unzip();
        let error = largest(errors);
        self.require(&error, &self.tolerance(task, PROMISE))?;
        Ok(self.proved(values, ErrorBound::Relative(error)))
    }

    /// The same for one number, which keeps its enclosure.
    pub fn enclosed_one(&self, task: Task, estimate: &Real, enclosure: Interval) -> Attempt<Answer<Real>> {
        let mut values = self.enclosed(task, [estimate], [enclosure.clone()])?.value;
        Ok(self.proved(values.remove(0), ErrorBound::Within(enclosure)))
    }
}

/// The `estimate`, or the nearest number of this `precision` to it in its `enclosure`.
pub(super) fn nearest(estimate: &Real, enclosure: &Interval, precision: Precision) -> Real {
    let end = if estimate < enclosure.lower() { enclosure.lower() } else { enclosure.upper() };
    if enclosure.contains(estimate) { estimate.clone() } else { precision.round(end.clone()) }
}
