//! Answers that follow from other answers by sums, products and quotients of positive numbers.

use std::cell::RefCell;

use super::handle::Chain;
use super::job::{Context, Question};
use crate::error::Result;
use crate::number::{Real, Scalar};
use crate::solve::answer::{Answer, Basis, ErrorBound, Solvers, Trace};
use crate::solve::goal::{Goal, PROMISE};
use crate::solve::plan::Task;

/// The answers that have been read, and the sum of their relative errors.
pub(super) struct Inputs<'a> {
    pub at: &'a Context,
    pub chain: Chain,
    ground: RefCell<(Real, Basis, Trace)>,
}

impl<'a> Inputs<'a> {
    pub fn new(at: &'a Context) -> Self {
        let chain = at.chain.with_goal(Goal { certify: at.goal.certify, ..at.chain.goal() });
        let trace = Trace { solvers: Solvers::default(), bits: at.bits() };
        Self { at, chain, ground: (Real::zero(), Basis::Proved, trace).into() }
    }

    /// The value of a `question` whose error is relative, and which is a factor of the result so many `times`.
    pub fn read<Q: Question>(&self, question: Q, times: usize) -> Result<Q::Value> {
        let answer = self.chain.solve(question)?;
        self.rest_on(&answer);
        self.ground.borrow_mut().0 += answer.error.absolute(&Real::one()) * Real::count(times);
        Ok(answer.value)
    }

    pub fn rest_on<T>(&self, answer: &Answer<T>) {
        let (_, basis, trace) = &mut *self.ground.borrow_mut();
        (*basis, *trace) = (basis.weakest(answer.basis), trace.and(answer.trace));
    }

    /// Counts so many `roundings` on the way to the result.
    pub fn count(&self, roundings: usize) {
        let unit = if self.at.bits() == 53 { -53 } else { 2 - self.at.bits() as i64 };
        self.ground.borrow_mut().0 += Real::count(roundings).times_power_of_two(unit);
    }

    /// Counts those of a [`sum`](crate::number::sum) of so many products.
    pub fn count_sum(&self, terms: usize) {
        self.count(terms.min(32) + 2 * terms.max(1).ilog2() as usize + 4);
    }

    /// The relative error so far, with the terms of second order and the last rounding.
    pub fn error(&self) -> Real {
        let last = Real::one().times_power_of_two(-(self.at.goal.precision.bits() as i64));
        ((last + &self.ground.borrow().0) * Real::from(1.001)).to_wide().into()
    }

    /// An answer on the ground of all that has been read.
    pub fn answer<T>(&self, value: T, error: ErrorBound) -> Answer<T> {
        let (_, basis, trace) = *self.ground.borrow();
        Answer { value, error, basis, trace }
    }
}

impl Chain {
    /// What `compute` makes of other answers, in more bits if their errors add up past the goal.
    pub(super) fn derive<T: Send>(&self, compute: impl Fn(&Inputs<'_>) -> Result<T> + Sync) -> Result<Answer<T>> {
        self.refine(Task::Derived, &|_, at| {
            let inputs = Inputs::new(at);
            let (value, error) = (compute(&inputs)?, inputs.error());
            at.require(&error, &at.tolerance(Task::Pairs, PROMISE))?;
            Ok(inputs.answer(value, ErrorBound::Relative(error)))
        })
    }
}
