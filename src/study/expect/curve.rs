//! A curve against saved numbers.

use std::collections::HashMap;

use super::comparison::{Comparison, Difference, Tolerance, USUAL_TOLERANCE, compare_entries};
use super::law::{ExpectedLaw, compare_law};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::number::{Exact, Precision, Real, exact_text};
use crate::study::{Curve, CurveOptions, CurvePoint};

/// A column of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurveColumn {
    /// The first of these two that the curve has: the expected potential, the total variation.
    Unnamed,
    /// The column [`CurvePoint::FIELDS`]`[index]`.
    Field(usize),
    /// The mass of one state.
    Mass(usize),
}

/// What is expected at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExpectedPoint {
    /// The rule, which matters only if there are several.
    pub rule: Option<&'static RuleSpec>,
    /// The time; without it, points are compared in their order.
    pub t: Option<Exact>,
    /// The values; `None` for one that should not exist.
    pub values: Vec<(CurveColumn, Option<Real>)>,
}

/// What a curve is compared with.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpectedCurve {
    /// Values at each time. Times that the curve lacks are passed over.
    Points {
        /// What is expected at each time.
        points: Vec<ExpectedPoint>,
        /// The file's columns that are none of a curve's.
        skipped: Vec<String>,
    },
    /// The law at the curve's only time.
    Law(ExpectedLaw),
}

impl ExpectedCurve {
    /// Makes `options` ask for what is expected: these times, unless it has its own, and the laws.
    pub fn complete(&self, options: &mut CurveOptions) {
        let Self::Points { points, .. } = self else { return options.laws = true };
        options.laws |=
            points.iter().flat_map(|point| &point.values).any(|value| matches!(value.0, CurveColumn::Mass(_)));
        if options.times.is_empty() {
            let of_first_rule = points.iter().filter(|point| point.rule == points[0].rule);
            options.times = of_first_rule.filter_map(|point| point.t.clone()).collect();
        }
    }
}

impl CurvePoint {
    /// The names of the [`values`](Self::values).
    pub const FIELDS: [&str; 4] = ["expected_potential", "tv", "relative_entropy", "optimal_mass"];

    /// The value of each of the [`FIELDS`](Self::FIELDS), where it exists.
    pub fn values(&self) -> [Option<&Real>; 4] {
        [&self.expected_potential, &self.tv, &self.relative_entropy, &self.optimal_mass].map(Option::as_ref)
    }
}

impl Curve {
    /// Compares every point of the curve with `expected`.
    pub fn compare(&self, expected: &ExpectedCurve, tolerance: &Tolerance) -> Result<Comparison> {
        match (expected, &self.curve[..], &self.states) {
            (ExpectedCurve::Points { points, skipped }, ..) => {
                Ok(Comparison { skipped: skipped.clone(), ..self.compare_points(points, tolerance)? })
            }
            (ExpectedCurve::Law(expected), [CurvePoint { law: Some(law), .. }], Some(states)) => {
                compare_law(law, states, expected, tolerance, USUAL_TOLERANCE)
            }
            _ => Err(Error::Input("a law can be compared only with one rule's law at one time".into())),
        }
    }

    fn compare_points(&self, points: &[ExpectedPoint], tolerance: &Tolerance) -> Result<Comparison> {
        let (mut pairs, mut places) = (Vec::new(), Vec::new());
        for (point, expected) in self.curve.iter().zip(self.counterparts(points)?) {
            for (quantity, expected) in &expected.values {
                let quantity = match quantity {
                    CurveColumn::Unnamed => CurveColumn::Field(usize::from(point.expected_potential.is_none())),
                    named => *named,
                };
                let refuse = |cause: &str| Err(Error::Input(format!("{} {cause}", self.describe(point, quantity))));
                match (value(point, quantity), expected) {
                    (Some(computed), Some(expected)) => pairs.push((computed, expected)),
                    (None, None) => continue,
                    (Some(_), None) => return refuse("exists, but the file has no number for it"),
                    (None, Some(_)) => return refuse("is in the file, but does not exist for this chain"),
                }
                places.push((point, quantity));
            }
        }
        if pairs.is_empty() {
            return Err(Error::Input("the file has no value to compare the curve with".into()));
        }
        let describe =
            |index: usize, ours, theirs| Difference::new(self.describe(places[index].0, places[index].1), ours, theirs);
        compare_entries(&pairs, describe, tolerance, USUAL_TOLERANCE)
    }

    /// The one of `points` that belongs to each point of the curve.
    fn counterparts<'a>(&self, points: &'a [ExpectedPoint]) -> Result<Vec<&'a ExpectedPoint>> {
        let by_rule = self.rules.len() > 1 || points.iter().any(|point| point.rule != points[0].rule);
        // A time that was saved as a double may have lost digits.
        let fits = |(ours, theirs): (&CurvePoint, &ExpectedPoint)| {
            theirs.t.as_ref().is_none_or(|t| Precision::Double.real(t) == Precision::Double.real(&ours.t))
                && theirs.rule.is_none_or(|rule| !by_rule || rule == ours.rule)
        };
        if points.len() == self.curve.len() && self.curve.iter().zip(points).all(fits) {
            return Ok(points.iter().collect());
        }
        if points.iter().any(|point| point.t.is_none()) {
            let (theirs, ours) = (points.len(), self.curve.len());
            let help = format!("pass {}, or give the file a column `t`", crate::spelling::option("times"));
            return Err(Error::Input(format!(
                "the file has {theirs} values, but the curve {ours} points\nhelp: {help}"
            )));
        }
        let key = |rule: Option<&'static RuleSpec>, t| (rule.filter(|_| by_rule).map(RuleSpec::name), t);
        let known: HashMap<_, _> = points.iter().map(|point| (key(point.rule, point.t.clone()), point)).collect();
        let find = |point: &CurvePoint| {
            let missing =
                || Error::Input(format!("the file has no row for {} at t = {}", point.rule, exact_text(&point.t)));
            known.get(&key(Some(point.rule), Some(point.t.clone()))).copied().ok_or_else(missing)
        };
        self.curve.iter().map(find).collect()
    }

    fn describe(&self, point: &CurvePoint, quantity: CurveColumn) -> String {
        let name = match (quantity, &self.states) {
            (CurveColumn::Field(index), _) => CurvePoint::FIELDS.get(index).map_or("field", |name| name).into(),
            (CurveColumn::Mass(state), Some(states)) if state < states.count() => {
                format!("mass of {}", states.label(state))
            }
            _ => "an entry of the law".into(),
        };
        let rule = if self.rules.len() > 1 { format!(" ({})", point.rule) } else { String::new() };
        format!("{name} at t = {}{rule}", exact_text(&point.t))
    }
}

fn value(point: &CurvePoint, quantity: CurveColumn) -> Option<&Real> {
    match quantity {
        CurveColumn::Unnamed => None,
        CurveColumn::Field(index) => *point.values().get(index)?,
        CurveColumn::Mass(state) => point.law.as_ref()?.get(state),
    }
}
