//! The value of a user's formula, to the promised accuracy.

use super::decide::decide;
use super::library::ALL;
use super::meter::{Kind, Meter};
use super::model::Model;
use crate::chain::{Answer, ErrorBound};
use crate::error::{Error, Result};
use crate::formula::{Formula, Values};
use crate::number::{Interval, Real, Scalar};
use crate::solve::goal::{LOOSE_PROMISE, PROMISE};

impl Model {
    /// The value of `formula`, whose names are [`Quantities`](super::Quantities), and what kind of value that is.
    ///
    /// Where its terms cancel, they are computed again in more digits. It is a [bracket](Kind::Bracket) if it reads
    /// one that is too wide to give a number.
    pub fn evaluate(&self, formula: &Formula) -> Result<(Answer<Real>, Kind)> {
        let (goal, zero) = (self.goal(), Formula::parse("0", &[])?);
        let is_narrow = |value: &Interval| {
            value.is_finite() && value.radius() <= value.midpoint().abs() * goal.tolerance(LOOSE_PROMISE)
        };
        let evaluate = |meter: &Meter<'_>| {
            let (value, is_bracket) = meter.watching_brackets(|| meter.enclose(formula))?;
            let may_vanish = !is_bracket && !value.is_point() && value.contains(&Real::zero());
            let vanishes = may_vanish && !formula.is_condition() && meter.are_equal(formula, &zero)?;
            Ok((meter.grounded(if vanishes { 0.into() } else { value }, meter.ground().error), is_bracket))
        };
        let decision = decide(self, &[ALL], evaluate, |(found, is_bracket)| !is_bracket && !is_narrow(&found.value))?;
        let (Answer { value: interval, basis, trace, .. }, is_bracket) = decision.value;
        let answer = |value, error| Answer { value: goal.precision.round(value), error, basis, trace };
        let kind = match formula.is_condition() {
            true if is_narrow(&interval) => Kind::Truth,
            false if is_narrow(&interval) => Kind::Number,
            false if is_bracket && interval.is_finite() => Kind::Bracket,
            // What no number of digits tells from 0 has no relative error.
            false if interval.contains(&Real::zero()) && interval.radius() <= goal.tolerance(PROMISE) => {
                let error = ErrorBound::Absolute(interval.abs().upper().clone());
                return Ok((answer(Real::zero(), error), Kind::Number));
            }
            true => return Err(Error::Accuracy(format!("the intervals do not tell whether `{formula}`"))),
            false => return Err(Error::Accuracy(format!("`{formula}` is known only to lie in {interval:.6}"))),
        };
        Ok((answer(interval.midpoint(), ErrorBound::Within(interval)), kind))
    }
}
