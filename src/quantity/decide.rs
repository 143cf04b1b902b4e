//! Deciding a comparison, in as many digits as that takes.

use std::cell::Cell;
use std::f64::consts::LOG10_2;

use super::meter::{Meter, Quantity, Ties};
use super::model::Model;
use crate::chain::{Basis, Goal, Solver};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Precision;
use crate::solve::refine::{Setback, Step, refine};

/// The last evaluation of a comparison.
pub(crate) struct Decision<T> {
    pub value: T,
    pub basis: Basis,
    /// The precision of that evaluation.
    pub precision: Precision,
    /// Why a tie was left as it is.
    pub tie: Option<String>,
}

/// Evaluates something on `model`, again and again in more digits while it `is_tied`.
pub(crate) fn decide<T>(
    model: &Model,
    known: &[&[&'static Quantity]],
    evaluate: impl Fn(&Meter<'_>) -> Result<T>,
    is_tied: impl Fn(&T) -> bool,
) -> Result<Decision<T>> {
    let (mut last, mut doubt, differs) = (None, None, Cell::new(false));
    let plan = |precision| match precision {
        // Where no test has shown a difference, the sides may be equal, and then no number of digits is enough.
        Precision::Digits(digits) if digits > 2 * limits::DIGITS && !differs.get() => {
            Err(Error::Accuracy("no test of equality applies".into()))
        }
        _ => Ok(vec![Solver::Formula]),
    };
    let decided = refine(model.goal().precision, plan, |Step { precision, .. }| {
        let model = model.with_goal(Goal { precision, ..model.goal() });
        let meter = Meter::new(&model, known);
        let value = match evaluate(&meter) {
            // The formula's own doubt, as when a divisor may be 0.
            Err(Error::Accuracy(cause)) if meter.has_only_rounding() => {
                doubt = Some(cause);
                return Err(Setback::tie(precision));
            }
            value => value?,
        };
        let decision = Decision { value, basis: meter.basis(), precision, tie: None };
        if !is_tied(&decision.value) {
            return Ok(decision);
        }
        differs.set(meter.ties.get() == Ties::Different);
        last = Some(decision);
        Err(Setback::tie(precision))
    });
    match (decided, last) {
        (Err(Error::Limit(cause) | Error::Accuracy(cause)), Some(last)) => {
            let digits = (last.precision.bits() as f64 * LOG10_2).round();
            Ok(Decision { tie: Some(format!("{digits} digits do not tell the two sides apart: {cause}")), ..last })
        }
        (Err(Error::Limit(_) | Error::Accuracy(_)), None) if let Some(doubt) = doubt => Err(Error::Accuracy(doubt)),
        (decided, _) => decided,
    }
}
