//! What a claim says of one chain, and whether the arithmetic can tell if it is so.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use super::formula::{infinity, larger, point, power};
use crate::chain::Bracket;
use crate::number::{Precision, Real, Scalar};

/// Two numbers that agree to this many digits are equal.
const EQUAL_DIGITS: usize = 50;
/// The precision in which a tie is computed again.
pub(crate) const TIE_PRECISION: Precision = Precision::Digits(EQUAL_DIGITS + 10);
/// Ten times the largest relative error that is promised in doubles.
const RELATIVE_ERROR: f64 = 1e-7;
/// The absolute error that is promised in doubles for what depends on μ^t.
pub(super) const ABSOLUTE_ERROR: f64 = 1e-11;

/// On which side of its bound a measured value is claimed to lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    /// The bound is an upper one.
    #[serde(rename = "<=")]
    AtMost,
    /// The bound is a lower one.
    #[serde(rename = ">=")]
    AtLeast,
}

/// What the arithmetic shows of an inequality, from the best case to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Holds,
    /// The brackets of the two sides overlap.
    Overlaps,
    /// The two sides are within rounding of each other.
    Tie,
    Violated,
}

/// A measured quantity against its claimed bound. Either may be known only within a bracket.
#[derive(Clone, Debug)]
pub(super) struct Inequality {
    pub quantity: &'static str,
    pub measured: Bracket,
    pub relation: Relation,
    pub bound: Bracket,
    /// The bound as the claim prints it, where that is not yet a whole time.
    pub printed: Option<Real>,
    pub vacuous: bool,
    pub remark: Option<String>,
    pub details: BTreeMap<&'static str, Real>,
    /// The absolute error of the measured value, in units of [`ABSOLUTE_ERROR`].
    floor: f64,
    /// Whether no rounding stands between the two sides.
    exact: bool,
}

impl From<Real> for Bracket {
    fn from(value: Real) -> Self {
        point(value)
    }
}

impl Inequality {
    pub fn at_most(quantity: &'static str, measured: impl Into<Bracket>, bound: impl Into<Bracket>) -> Self {
        let bound = bound.into();
        Self {
            quantity,
            measured: measured.into(),
            relation: Relation::AtMost,
            vacuous: bound.lower == infinity(),
            bound,
            printed: None,
            remark: None,
            details: BTreeMap::new(),
            floor: 0.0,
            exact: false,
        }
    }

    pub fn at_least(quantity: &'static str, measured: impl Into<Bracket>, bound: impl Into<Bracket>) -> Self {
        Self { relation: Relation::AtLeast, ..Self::at_most(quantity, measured, bound) }
    }

    /// Flags the bound as vacuous if it is no stronger than `trivial`, which every game meets.
    pub fn trivially(mut self, trivial: &Real) -> Self {
        self.vacuous |= match self.relation {
            Relation::AtMost => self.bound.lower >= *trivial,
            Relation::AtLeast => self.bound.upper <= *trivial,
        };
        self
    }

    pub fn with(mut self, name: &'static str, detail: Real) -> Self {
        self.details.insert(name, detail);
        self
    }

    pub fn remarking(self, remark: impl Into<String>) -> Self {
        Self { remark: Some(remark.into()), ..self }
    }

    pub fn with_floor(self, floor: f64) -> Self {
        Self { floor, ..self }
    }

    /// For a proved lower bound that the bracket's own lower end rests on. Where that end is no better,
    /// more digits could only repeat the proof, and the upper end alone can speak against the claim.
    pub fn by_its_proof(self, precision: Precision) -> Self {
        let (Bracket { lower, upper }, bound) = (&self.measured, &self.bound.upper);
        let is_above = |a: &Real, b: &Real| order(a, b, 0.0, precision) == Some(Ordering::Greater);
        if is_above(lower, bound) || is_above(bound, lower) || is_above(bound, upper) {
            return self;
        }
        let measured = Bracket { lower: bound.clone(), upper: larger(upper.clone(), bound.clone()) };
        let remark = "this proved bound is the best lower bound known, and the upper bound agrees with it";
        Self { measured, exact: true, ..self }.remarking(remark)
    }

    /// The side that is claimed to be smaller, then the other.
    fn sides(&self) -> (&Bracket, &Bracket) {
        match self.relation {
            Relation::AtMost => (&self.measured, &self.bound),
            Relation::AtLeast => (&self.bound, &self.measured),
        }
    }

    pub fn outcome(&self, precision: Precision) -> Outcome {
        let order = |a: &Real, b: &Real| if self.exact { a.partial_cmp(b) } else { order(a, b, self.floor, precision) };
        let (small, large) = self.sides();
        match (order(&small.lower, &large.upper), order(&small.upper, &large.lower)) {
            (Some(Ordering::Greater), _) => Outcome::Violated,
            (_, Some(Ordering::Less | Ordering::Equal)) => Outcome::Holds,
            (None, _) | (_, None) => Outcome::Tie,
            (Some(_), Some(Ordering::Greater)) => Outcome::Overlaps,
        }
    }

    /// The measured value and the bound, each at the end of its bracket that is safe for `outcome`.
    pub fn safe_ends(&self, outcome: Outcome) -> (&Real, &Real) {
        if (self.relation == Relation::AtMost) == (outcome == Outcome::Violated) {
            (&self.measured.lower, &self.bound.upper)
        } else {
            (&self.measured.upper, &self.bound.lower)
        }
    }

    /// The larger side over the smaller, as claimed: below 1 for a violation, and infinite if
    /// the smaller is not positive.
    pub fn slack(&self, outcome: Outcome) -> Real {
        let (measured, bound) = self.safe_ends(outcome);
        let (small, large) = if self.relation == Relation::AtMost { (measured, bound) } else { (bound, measured) };
        match (*small > Real::zero(), outcome) {
            (true, _) => larger(large / small, Real::zero()),
            (false, Outcome::Holds) => infinity(),
            (false, _) => Real::zero(),
        }
    }

    /// Ranks instances of one claim: the larger, the further from holding. A vacuous one ranks low.
    pub fn strain(&self, precision: Precision) -> (Outcome, bool, Real) {
        let outcome = self.outcome(precision);
        (outcome, !self.vacuous, -self.slack(outcome))
    }
}

/// How `a` and `b`, computed at `precision`, compare; `None` if rounding could decide it.
pub(super) fn order(a: &Real, b: &Real, floor: f64, precision: Precision) -> Option<Ordering> {
    let allowance = |relative: Real, absolute: Real| relative * larger(a.abs(), b.abs()) + absolute * Real::from(floor);
    let allowance = match precision {
        Precision::Double => allowance(RELATIVE_ERROR.into(), (10.0 * ABSOLUTE_ERROR).into()),
        Precision::Digits(digits) => {
            let error = power(&0.1.into(), digits.saturating_sub(2).min(EQUAL_DIGITS));
            allowance(error.clone(), error)
        }
    };
    if allowance.is_zero() || !(a.is_finite() && b.is_finite()) || (a - b).abs() > allowance {
        return a.partial_cmp(b);
    }
    (precision >= TIE_PRECISION).then_some(Ordering::Equal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::parse_exact;

    fn against_one(measured: &str, precision: Precision) -> Outcome {
        Inequality::at_most("x", precision.real(&parse_exact(measured).unwrap()), Real::one()).outcome(precision)
    }

    #[test]
    fn rounding_never_decides() {
        let above = |place: usize| format!("1.{}1", "0".repeat(place - 1));
        assert_eq!(against_one(&above(5), Precision::Double), Outcome::Violated);
        assert_eq!(against_one(&above(10), Precision::Double), Outcome::Tie);
        assert_eq!(against_one("1", Precision::Digits(30)), Outcome::Tie);
        assert_eq!(against_one(&above(45), TIE_PRECISION), Outcome::Violated);
        assert_eq!(against_one(&above(55), TIE_PRECISION), Outcome::Holds);
    }

    #[test]
    fn a_bracket_decides_only_from_its_safe_end() {
        let rho = Bracket { lower: 2.0.into(), upper: 4.0.into() };
        let decide = |bound: f64| {
            let claim = Inequality::at_least("ρ", rho.clone(), Real::from(bound));
            let outcome = claim.outcome(Precision::Double);
            (outcome, claim.slack(outcome).to_f64())
        };
        assert_eq!(decide(1.0), (Outcome::Holds, 2.0));
        assert_eq!(decide(3.0).0, Outcome::Overlaps);
        assert_eq!(decide(8.0), (Outcome::Violated, 0.5));
    }
}
