//! The verdict on one claim for one chain.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::claim::{Claim, Status};
use super::inequality::{Inequality, Side};
use crate::chain::Basis;
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::formula::Relation;
use crate::number::{Exact, Precision, Real, Scalar, serialize_optional};
use crate::param::Value;
use crate::quantity::{Decision, printing, rounded_up};

/// What the reason of a vacuous finding says.
pub(crate) const VACUOUS: &str = "vacuous: no game could break this bound";

/// What the arithmetic shows of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is true of this chain. Equality holds.
    Holds,
    /// Its hypotheses are met, and it is false of this chain.
    Violated,
    /// A hypothesis is unmet.
    NotApplicable,
    /// A bracket is too wide to tell, nothing decides a tie, or a quantity is past a limit.
    Undecided,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::NotApplicable => "not-applicable",
            Self::Undecided => "undecided",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

/// One claim, checked on one chain.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The claim's id.
    pub id: String,
    /// The rule.
    pub rule: &'static RuleSpec,
    /// The verdict.
    pub verdict: Verdict,
    /// Whether the verdict is proved, in exact or outward-rounded arithmetic.
    pub certified: bool,
    /// The measured value. Of a bracket, or below its error, it is the end that is safe for the verdict.
    pub measured: Option<Real>,
    /// The claimed bound, likewise. `None` beside a measured value means an infinite bound.
    pub bound: Option<Real>,
    /// The side that is claimed to be larger over the other: at least 1 where the claim holds.
    /// `None` beside a measured value means that it is infinite.
    pub slack: Option<Real>,
    /// How far `measured` may be from the truth. The end of a bracket has no error.
    pub measured_error: Option<Real>,
    /// The same for `bound`.
    pub bound_error: Option<Real>,
    /// Why the claim is not applicable or undecided, or what qualifies the verdict.
    pub reason: Option<String>,
    /// Whether the bound is so weak that no game could break it.
    pub vacuous: bool,
    /// The β at which the claim was checked, on the payoffs as given.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// For a claim with variables, their worst values, which the finding is about.
    #[serde(rename = "where")]
    pub place: Option<BTreeMap<String, Value>>,
    /// What was measured.
    pub quantity: Option<String>,
    /// On which side of the bound it is claimed to lie.
    pub relation: Option<Relation>,
    /// Whose the claim is, and whether it is true in general.
    pub status: Status,
    /// The claim as it is checked.
    pub statement: String,
    /// What it assumes.
    pub hypotheses: Vec<String>,
    /// Where the claim comes from, if a file of bounds says so.
    pub source: Option<String>,
    /// Other numbers that went into the verdict, such as a theorem's `time`.
    pub details: BTreeMap<&'static str, Real>,
    /// Whether the claim speaks of this rule at all.
    #[serde(skip)]
    pub concerns_rule: bool,
}

impl Finding {
    /// The finding for a chain that could not be made or measured, or that fails a hypothesis.
    pub(crate) fn unchecked(claim: &Claim, rule: &'static RuleSpec, why: Error) -> Result<Self> {
        let (verdict, reason) = match why {
            Error::Undefined(reason) => (Verdict::NotApplicable, reason),
            Error::Limit(reason) | Error::Accuracy(reason) => (Verdict::Undecided, reason),
            Error::Input(_) | Error::Interrupted => return Err(why),
        };
        Ok(Self { reason: Some(reason), ..Self::blank(claim, rule, verdict) })
    }

    /// The finding for a rule that the claim does not speak of.
    pub(crate) fn beside_the_point(claim: &Claim, rule: &'static RuleSpec) -> Self {
        let reason = Some(format!("the claim is about {}", claim.rules_in_words()));
        Self { reason, concerns_rule: false, ..Self::blank(claim, rule, Verdict::NotApplicable) }
    }

    /// The finding that a `decision` gives, with its numbers at `precision`. Infinite ones are left out.
    pub(super) fn new(
        claim: &Claim,
        rule: &'static RuleSpec,
        decision: &Decision<Inequality>,
        precision: Precision,
    ) -> Self {
        let inequality = &decision.value;
        let verdict = inequality
            .truth()
            .map_or(Verdict::Undecided, |holds| if holds { Verdict::Holds } else { Verdict::Violated });
        let certified = verdict != Verdict::Undecided && decision.basis == Basis::Proved;
        let finding = Self { certified, reason: reason(decision, precision), ..Self::blank(claim, rule, verdict) };
        let Some(quantity) = &inequality.quantity else { return finding };

        let round = |value: Real| value.is_finite().then(|| precision.round(value));
        let with_error = |(value, error): (Real, Real)| {
            let shown = round(value.clone());
            let is_exact = error.is_zero()
                && value.to_f64().fract() == 0.0
                && value.to_f64().abs() < 1e15
                && shown == Some(value.to_f64().into());
            let printed = |shown: &Real| {
                if is_exact { Real::zero() } else { printing(shown).times_power_of_two(1) * shown.abs() }
            };
            let error = shown.as_ref().map(|shown| rounded_up(&(error + printed(shown))));
            (shown, error)
        };
        let [measured, bound] = inequality.reported();
        let (measured, measured_error) = with_error(measured);
        let (bound, bound_error) = with_error(inequality.printed.clone().unwrap_or(bound));
        let mut details = inequality.details.clone();
        for (side, names) in [(&inequality.measured, MEASURED_ENDS), (&inequality.bound, BOUND_ENDS)] {
            if side.is_bracket && !side.interval.is_point() {
                details.extend(names.into_iter().zip([side.interval.lower().clone(), side.interval.upper().clone()]));
            }
        }
        Self {
            measured,
            bound,
            slack: inequality.slack().and_then(round),
            measured_error,
            bound_error,
            vacuous: inequality.vacuous,
            quantity: Some(quantity.to_string()),
            relation: Some(inequality.relation),
            details: details.into_iter().filter_map(|(name, value)| Some((name, round(value)?))).collect(),
            ..finding
        }
    }

    /// The worst values of the variables, such as `t = 5`.
    pub fn place_in_words(&self) -> Option<String> {
        let values: Vec<String> =
            self.place.as_ref()?.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        Some(values.join(", "))
    }

    fn blank(claim: &Claim, rule: &'static RuleSpec, verdict: Verdict) -> Self {
        Self {
            id: claim.id.clone(),
            rule,
            verdict,
            certified: false,
            measured: None,
            bound: None,
            slack: None,
            measured_error: None,
            bound_error: None,
            reason: None,
            vacuous: false,
            beta: None,
            place: None,
            quantity: None,
            relation: None,
            status: claim.status,
            statement: claim.statement.clone(),
            hypotheses: claim.hypotheses().iter().map(ToString::to_string).collect(),
            source: claim.source.clone(),
            details: BTreeMap::new(),
            concerns_rule: true,
        }
    }
}

const MEASURED_ENDS: [&str; 2] = ["measured_lower", "measured_upper"];
const BOUND_ENDS: [&str; 2] = ["bound_lower", "bound_upper"];

fn reason(decision: &Decision<Inequality>, asked: Precision) -> Option<String> {
    let inequality @ Inequality { quantity, measured, bound, .. } = &decision.value;
    let span = |Side { interval, is_bracket }: &Side| match *is_bracket && !interval.is_point() {
        true => format!("between {:.6} and {:.6}", interval.lower(), interval.upper()),
        false => format!("{:.6}", interval.midpoint()),
    };
    let verdict = match (inequality.truth(), quantity) {
        (None, _) if decision.tie.is_some() => decision.tie.clone(),
        (None, Some(quantity)) => Some(format!("{quantity} is {}, and the bound {}", span(measured), span(bound))),
        (None, None) => Some("the intervals are too wide to tell".into()),
        (Some(false), Some(_)) if inequality.meets_bound => Some("the two sides are equal".into()),
        // The printed digits do not show such a violation.
        (Some(false), Some(_)) if decision.precision > asked => {
            let margin = (&measured.interval - &bound.interval).abs();
            let is_known = format!("{:.2}", margin.lower()) == format!("{:.2}", margin.upper());
            Some(if is_known { format!("by {:.2}", margin.lower()) } else { format!("by an amount in {margin:.2}") })
        }
        _ => None,
    };
    let parts = [verdict, inequality.vacuous.then(|| VACUOUS.into()), inequality.remark.clone()];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|reason| !reason.is_empty())
}
