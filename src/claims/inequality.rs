//! What a claim says of one chain, and whether the intervals can tell if it is so.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::error::Result;
use crate::formula::{Formula, Link, Relation, Values};
use crate::number::{Interval, Real, Scalar};
use crate::quantity::Meter;
use crate::solve::goal::LOOSE_PROMISE;

/// One side of an inequality.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub interval: Interval,
    /// Whether its ends are bounds in their own right, and not just rounding around one number.
    pub is_bracket: bool,
}

/// A measured quantity against its claimed bound.
#[derive(Clone, Debug)]
pub(super) struct Inequality {
    /// What is measured; `None` for a condition that compares no two numbers.
    pub quantity: Option<Cow<'static, str>>,
    pub measured: Side,
    pub relation: Relation,
    pub bound: Side,
    /// Whether an identity or a proof puts the measured value at the bound, where the intervals overlap.
    pub meets_bound: bool,
    /// The bound as the claim prints it, where that is not yet a whole time, and its error.
    pub printed: Option<(Real, Real)>,
    pub vacuous: bool,
    pub remark: Option<String>,
    pub details: BTreeMap<&'static str, Real>,
}

impl From<Interval> for Side {
    fn from(interval: Interval) -> Self {
        Self { interval, is_bracket: false }
    }
}

impl Side {
    pub fn bracket(interval: Interval) -> Self {
        Self { interval, is_bracket: true }
    }

    pub fn of(meter: &Meter<'_>, formula: &Formula) -> Result<Self> {
        let (interval, is_bracket) = meter.watching_brackets(|| meter.enclose(formula))?;
        Ok(Self { interval, is_bracket })
    }

    /// Whether its radius is more than this `part` of its size.
    fn is_wider_than(&self, part: f64) -> bool {
        self.interval.radius() > self.interval.midpoint().abs() * Real::from(part)
    }

    /// Whether it is a bracket that more digits would hardly narrow.
    pub fn is_loose(&self) -> bool {
        self.is_bracket && (!self.interval.is_finite() || self.is_wider_than(100.0 * LOOSE_PROMISE))
    }

    /// The number to report, and its error. Of a bracket, or where no digit is known, it is the `upper` or lower end.
    fn reported(&self, upper: bool) -> (Real, Real) {
        let Self { interval, is_bracket } = self;
        let end = if upper { interval.upper() } else { interval.lower() }.clone();
        match *is_bracket || !interval.is_finite() {
            true => (end, Real::zero()),
            false if self.is_wider_than(0.1) => (end, interval.radius().times_power_of_two(1)),
            false => (interval.midpoint(), interval.radius()),
        }
    }
}

impl Inequality {
    pub fn new(quantity: &'static str, measured: impl Into<Side>, relation: Relation, bound: impl Into<Side>) -> Self {
        let bound: Side = bound.into();
        Self {
            quantity: Some(quantity.into()),
            measured: measured.into(),
            relation,
            vacuous: is_upper(relation) && *bound.interval.lower() == f64::INFINITY.into(),
            bound,
            meets_bound: false,
            printed: None,
            remark: None,
            details: BTreeMap::new(),
        }
    }

    pub fn at_most(quantity: &'static str, measured: impl Into<Side>, bound: impl Into<Side>) -> Self {
        Self::new(quantity, measured, Relation::AtMost, bound)
    }

    pub fn at_least(quantity: &'static str, measured: impl Into<Side>, bound: impl Into<Side>) -> Self {
        Self::new(quantity, measured, Relation::AtLeast, bound)
    }

    /// What a `condition` says: in a chain of comparisons, the link that is furthest from holding.
    pub fn of(meter: &Meter<'_>, condition: &Formula) -> Result<Self> {
        let mut worst: Option<Self> = None;
        for link in condition.links().unwrap_or_default() {
            // As in any formula, a link that fails guards those after it.
            if worst.as_ref().is_none_or(|worst| worst.truth() != Some(false)) {
                worst = worst.into_iter().chain([Self::of_link(meter, &link)?]).reduce(Self::or_worse);
            }
        }
        match worst {
            Some(worst) => Ok(worst),
            None => Ok(Self { quantity: None, ..Self::at_least("", meter.enclose(condition)?, Interval::from(1)) }),
        }
    }

    pub fn of_link(meter: &Meter<'_>, Link { left, relation, right }: &Link) -> Result<Self> {
        let mut link = Self::new("", Side::of(meter, left)?, *relation, Side::of(meter, right)?);
        link.quantity = Some(left.to_string().into());
        link.meets_bound = link.is_tied() && meter.are_equal(left, right)?;
        Ok(link)
    }

    pub fn named(self, quantity: &'static str) -> Self {
        Self { quantity: Some(quantity.into()), ..self }
    }

    /// Flags the bound as vacuous if it is no stronger than `trivial`, which every game meets.
    pub fn trivially(mut self, trivial: &Interval) -> Self {
        let bound = &self.bound.interval;
        self.vacuous |=
            if is_upper(self.relation) { trivial.is_at_most(bound) } else { bound.is_at_most(trivial) } == Some(true);
        self
    }

    pub fn with(mut self, name: &'static str, detail: &Interval) -> Self {
        self.details.insert(name, detail.midpoint());
        self
    }

    pub fn remarking(self, remark: impl Into<String>) -> Self {
        Self { remark: Some(remark.into()), ..self }
    }

    /// For a proved bound that one end of the bracket rests on. Where that end is no better, more digits could only
    /// repeat the proof, and the other end alone can speak against the claim.
    pub fn by_its_proof(self) -> Self {
        if self.truth().is_some() {
            return self;
        }
        let (own, other) = if is_upper(self.relation) { ("upper", "lower") } else { ("lower", "upper") };
        let remark = format!("this proved bound is the best {own} bound known, and the {other} bound agrees with it");
        Self { meets_bound: true, ..self }.remarking(remark)
    }

    /// Whether it holds; `None` if the intervals overlap.
    pub fn truth(&self) -> Option<bool> {
        let by_intervals = self.relation.holds(&self.measured.interval, &self.bound.interval);
        by_intervals.or(self.meets_bound.then(|| self.relation.allows_equality()))
    }

    /// Whether the sides overlap by what more digits could remove.
    pub fn is_tied(&self) -> bool {
        self.truth().is_none() && !self.measured.is_loose() && !self.bound.is_loose()
    }

    /// The measured value and the bound, each with its error. An end of a bracket is the one that is safe for the verdict.
    pub fn reported(&self) -> [(Real, Real); 2] {
        let measured_is_upper = is_upper(self.relation) != (self.truth() == Some(false));
        let bound = self.bound.reported(!measured_is_upper);
        [if self.meets_bound { bound.clone() } else { self.measured.reported(measured_is_upper) }, bound]
    }

    /// The larger side over the smaller, as claimed: below 1 for a violation, and infinite if the smaller is not
    /// positive. Where either may be the larger, there is none.
    pub fn slack(&self) -> Option<Real> {
        let [(measured, _), (bound, _)] = self.reported();
        let (small, large) = if is_upper(self.relation) { (measured, bound) } else { (bound, measured) };
        let is_ordered = self.quantity.is_some() && !matches!(self.relation, Relation::Equal | Relation::Unequal);
        is_ordered.then(|| match (small > Real::zero(), large > Real::zero()) {
            (true, true) => large / small,
            (false, _) if self.truth() == Some(true) => f64::INFINITY.into(),
            _ => Real::zero(),
        })
    }

    /// Of two instances of a claim, the one that is further from holding. A vacuous one ranks low.
    pub fn or_worse(self, other: Self) -> Self {
        if other.strain() > self.strain() { other } else { self }
    }

    /// The larger, the further from holding.
    pub fn strain(&self) -> (u8, bool, Option<Real>) {
        let rank = self.truth().map_or(1, |holds| if holds { 0 } else { 2 });
        (rank, !self.vacuous, self.slack().map(|slack| -slack))
    }
}

/// Whether the bound is claimed to be the larger side.
fn is_upper(relation: Relation) -> bool {
    !matches!(relation, Relation::AtLeast | Relation::Above)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_decides_only_from_its_safe_end() {
        let decide = |bound: i32| {
            let claim =
                Inequality::at_least("ρ", Side::bracket(Interval::new(2.0.into(), 4.0.into())), Interval::from(bound));
            (claim.truth(), claim.is_tied(), claim.slack().unwrap().to_f64())
        };
        assert_eq!(
            [1, 3, 8].map(decide),
            [(Some(true), false, 2.0), (None, false, 2.0 / 3.0), (Some(false), false, 0.5)]
        );
    }

    #[test]
    fn a_number_below_its_error_is_reported_by_its_safe_end() {
        let claim = Inequality::at_most("TV", Interval::new(0.0.into(), 0.25.into()), Interval::from(1));
        assert_eq!(claim.reported()[0], (0.25.into(), 0.25.into()));
        assert_eq!(claim.slack(), Some(4.0.into()));
    }
}
