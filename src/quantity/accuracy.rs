//! What a result says of the error of a printed number.

use serde::Serialize;

use crate::chain::{Answer, Basis, ErrorBound, Trace};
use crate::number::{Interval, Precision, Real, Scalar};

/// The error of one field of a result, and how the field was computed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// A bound on the error of the printed value; for a list, on that of its worst entry.
    pub error: Real,
    /// Whether that is a part of the value, and not an amount.
    pub relative: bool,
    /// `estimated`, `probable` or `proved`.
    pub basis: &'static str,
    /// The methods, and the most bits that they worked in.
    pub method: String,
}

impl Accuracy {
    /// That of one number.
    pub(crate) fn of(answer: &Answer<Real>) -> Self {
        let Answer { value, error, basis, trace } = answer;
        let amount = error.absolute(value);
        match error {
            _ if value.is_zero() => Self::new(amount, false, *basis, *trace),
            _ if amount.is_zero() && value.to_f64().abs() < 1e15 && is_printed_exactly(value) => {
                Self::new(amount, true, *basis, *trace)
            }
            ErrorBound::Absolute(_) => Self::absolute(amount + printing(value) * value.abs(), answer),
            _ => Self::new(amount / value.abs() + printing(value), true, *basis, *trace),
        }
    }

    /// That of a list of `values`, which share the error of `answer` and may have been rounded once more.
    pub(crate) fn of_list<'a, T>(values: impl IntoIterator<Item = &'a Real>, answer: &Answer<T>) -> Self {
        let (mut printed, mut largest) = (Real::zero(), Real::zero());
        let is_relative = matches!(answer.error, ErrorBound::Relative(_));
        for value in values {
            // The part that printing rounds off is the same for all numbers on one side of the range of doubles.
            if (value.as_double().is_none() || printed.is_zero()) && !value.is_zero() {
                printed = printing(value).times_power_of_two(1);
            }
            if !is_relative && value.abs() > largest {
                largest = value.abs();
            }
        }
        match &answer.error {
            ErrorBound::Relative(part) => Self::new(part + printed, true, answer.basis, answer.trace),
            error => Self::absolute(error.absolute(&largest) + printed * largest, answer),
        }
    }

    /// That of the two ends of a bracket: the truth is within this of their mean.
    pub(crate) fn of_bracket(answer: &Answer<Real>) -> Self {
        let [lower, upper] = answer.interval().printed_ends();
        Self::absolute(Interval::new(lower, upper).radius(), answer)
    }

    /// That of numbers, each with the amount by which it may be off. `None` if there are none.
    pub(crate) fn of_each<'a, T>(
        values: impl IntoIterator<Item = (&'a Real, &'a Real)>,
        answer: &Answer<T>,
    ) -> Option<Self> {
        let errors = values.into_iter().map(|(value, error)| error + printing(value) * value.abs());
        errors.reduce(|most, next| if next > most { next } else { most }).map(|error| Self::absolute(error, answer))
    }

    /// The worse of two, for a field that several answers fill. They must both be relative, or neither.
    pub(crate) fn or_worse(self, other: Self) -> Self {
        if other.error > self.error { other } else { self }
    }

    /// The error of `value` as an amount.
    pub fn amount(&self, value: &Real) -> Real {
        if self.relative { &self.error * value.abs() } else { self.error.clone() }
    }

    fn absolute<T>(error: Real, answer: &Answer<T>) -> Self {
        Self::new(error, false, answer.basis, answer.trace)
    }

    fn new(error: Real, relative: bool, basis: Basis, trace: Trace) -> Self {
        Self { error: rounded_up(&error), relative, basis: basis.name(), method: trace.to_string() }
    }
}

/// An `error` in two digits. It is first raised by more than they can round off.
pub(crate) fn rounded_up(error: &Real) -> Real {
    let raised = Precision::Double.round(error.clone()) * Real::from(1.06);
    if raised.is_zero() { raised } else { format!("{raised:.2}").parse().unwrap_or(raised) }
}

/// The part of a `value` that printing it in full may round off.
pub(crate) fn printing(value: &Real) -> Real {
    match value.precision() {
        Precision::Double if value.as_double().is_some() => (f64::EPSILON / 2.0).into(),
        // Outside the range of doubles, 15 digits or more are printed.
        Precision::Double => 5e-15.into(),
        Precision::Digits(digits) => (Interval::from(5) / Interval::from(10).powi(digits as i64)).upper().clone(),
    }
}

fn is_printed_exactly(value: &Real) -> bool {
    crate::number::parse_exact(&value.to_string()).is_ok_and(|printed| printed == value.to_exact())
}
