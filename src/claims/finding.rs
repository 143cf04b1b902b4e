//! The verdict on one claim for one chain.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::claim::Scope;
use super::formula::quotient;
use super::inequality::{Inequality, Outcome, Relation, TIE_PRECISION};
use super::{Case, Claim, Status};
use crate::chain::Bracket;
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::number::{Exact, Precision, Real, serialize_optional};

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
    /// A bracket is too wide to tell, or a quantity is past a limit.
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
    pub id: &'static str,
    /// The rule.
    pub rule: &'static RuleSpec,
    /// The verdict.
    pub verdict: Verdict,
    /// The measured value. Of a bracket, it is the end that is safe for the verdict.
    pub measured: Option<Real>,
    /// The claimed bound, likewise. `None` beside a measured value means an infinite bound.
    pub bound: Option<Real>,
    /// The side that is claimed to be larger over the other: at least 1 where the claim holds.
    /// `None` beside a measured value means that it is infinite.
    pub slack: Option<Real>,
    /// Why the claim is not applicable or undecided, or what qualifies the verdict.
    pub reason: Option<String>,
    /// Whether the bound is so weak that no game could break it.
    pub vacuous: bool,
    /// The β at which the claim was checked, on the payoffs as given.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// What was measured.
    pub quantity: Option<&'static str>,
    /// On which side of the bound it is claimed to lie.
    pub relation: Option<Relation>,
    /// Whose the claim is, and whether it is true in general.
    pub status: Status,
    /// The claim as it is checked.
    pub statement: &'static str,
    /// What it assumes.
    pub hypotheses: Vec<String>,
    /// Other numbers that went into the verdict, such as a theorem's `time`.
    pub details: BTreeMap<&'static str, Real>,
    /// Whether the claim speaks of this rule at all.
    #[serde(skip)]
    pub concerns_rule: bool,
}

impl Claim {
    /// The verdict for `case`. If rounding could decide it, `sharpen` is asked for the same
    /// case at a higher precision, and that decides.
    pub(crate) fn check(&self, case: &Case, sharpen: impl FnOnce(Precision) -> Result<Arc<Case>>) -> Result<Finding> {
        let precision = case.precision();
        let first = self.evaluate(case);
        let Some(tied) = first.as_ref().ok().filter(|inequality| inequality.outcome(precision) == Outcome::Tie) else {
            return self.finding(case, first, precision);
        };
        match sharpen(TIE_PRECISION)
            .inspect(|sharper| sharper.adopt_witness(case))
            .and_then(|sharper| self.evaluate(&sharper))
        {
            Err(Error::Limit(cause) | Error::Accuracy(cause)) => {
                let reason = format!("the two sides are within rounding of each other, and {cause}");
                self.finding(case, Ok(tied.clone().remarking(reason)), precision)
            }
            second => self.finding(case, second, TIE_PRECISION),
        }
    }

    /// The finding for a chain that could not be made, or that the claim does not speak of.
    pub(crate) fn unchecked(&self, rule: &'static RuleSpec, why: Error) -> Result<Finding> {
        let (verdict, reason) = match why {
            Error::Undefined(reason) => (Verdict::NotApplicable, reason),
            Error::Limit(reason) | Error::Accuracy(reason) => (Verdict::Undecided, reason),
            Error::Input(_) | Error::Interrupted => return Err(why),
        };
        Ok(Finding { reason: Some(reason), ..self.blank(rule, verdict) })
    }

    /// The finding for a rule that the claim does not speak of.
    pub(crate) fn beside_the_point(&self, rule: &'static RuleSpec) -> Finding {
        let reason = Some(format!("the claim is about {}", self.rules_in_words()));
        Finding { reason, concerns_rule: false, ..self.blank(rule, Verdict::NotApplicable) }
    }

    fn evaluate(&self, case: &Case) -> Result<Inequality> {
        self.hypotheses.iter().try_for_each(|hypothesis| hypothesis.require(case))?;
        if matches!(self.scope, Scope::AnyRule) && !case.chain().facts().ergodic {
            return Err(Error::Undefined("needs a rule that guarantees every action a positive chance".into()));
        }
        (self.test)(case)
    }

    fn finding(&self, case: &Case, result: Result<Inequality>, computed_at: Precision) -> Result<Finding> {
        let finding = match result {
            _ if !self.concerns(case.rule()) => self.beside_the_point(case.rule()),
            Ok(inequality) => self.decided(case.rule(), inequality, computed_at),
            Err(error) => self.unchecked(case.rule(), error)?,
        };
        let beta = case.play().ok().map(|play| play.beta.clone());
        Ok(Finding { beta, ..finding }.rounded(case.precision()))
    }

    fn decided(&self, rule: &'static RuleSpec, mut inequality: Inequality, precision: Precision) -> Finding {
        let outcome = inequality.outcome(precision);
        let verdict = match outcome {
            Outcome::Holds => Verdict::Holds,
            Outcome::Violated => Verdict::Violated,
            Outcome::Overlaps | Outcome::Tie => Verdict::Undecided,
        };
        let mut details = std::mem::take(&mut inequality.details);
        let mut keep_ends = |Bracket { lower, upper }: &Bracket, names: [&'static str; 2]| {
            if lower != upper {
                details.extend(names.into_iter().zip([lower.clone(), upper.clone()]));
            }
        };
        keep_ends(&inequality.measured, ["measured_lower", "measured_upper"]);
        keep_ends(&inequality.bound, ["bound_lower", "bound_upper"]);
        let (measured, bound) = inequality.safe_ends(outcome);
        Finding {
            measured: Some(measured.clone()),
            bound: Some(inequality.printed.as_ref().unwrap_or(bound).clone()),
            slack: Some(inequality.slack(outcome)),
            reason: reason(&inequality, outcome),
            vacuous: inequality.vacuous,
            quantity: Some(inequality.quantity),
            relation: Some(inequality.relation),
            details,
            ..self.blank(rule, verdict)
        }
    }

    fn blank(&self, rule: &'static RuleSpec, verdict: Verdict) -> Finding {
        Finding {
            id: self.id,
            rule,
            verdict,
            measured: None,
            bound: None,
            slack: None,
            reason: None,
            vacuous: false,
            beta: None,
            quantity: None,
            relation: None,
            status: self.status,
            statement: self.statement,
            hypotheses: self.hypotheses.iter().map(ToString::to_string).collect(),
            details: BTreeMap::new(),
            concerns_rule: true,
        }
    }
}

fn reason(inequality: &Inequality, outcome: Outcome) -> Option<String> {
    let span = |Bracket { lower, upper }: &Bracket| {
        if lower == upper { format!("{lower:.6}") } else { format!("between {lower:.6} and {upper:.6}") }
    };
    let Inequality { quantity, measured, bound, .. } = inequality;
    let parts = [
        (outcome == Outcome::Overlaps)
            .then(|| format!("{quantity} is {}, and the bound {}", span(measured), span(bound))),
        inequality.vacuous.then(|| VACUOUS.into()),
        inequality.remark.clone(),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|reason| !reason.is_empty())
}

impl Finding {
    /// The slack at the other ends of the brackets, where they favour the claim most.
    pub(crate) fn greatest_slack(&self) -> Option<Real> {
        let width = |lower, upper| Some(quotient(self.details.get(upper)?, self.details.get(lower)?));
        let widths = [width("measured_lower", "measured_upper"), width("bound_lower", "bound_upper")];
        Some(widths.into_iter().flatten().fold(self.slack.clone()?, |slack, width| slack * width))
    }

    /// The same with its numbers at `precision`, and without those that are infinite.
    pub(crate) fn rounded(mut self, precision: Precision) -> Self {
        let round = |value: Real| value.is_finite().then(|| precision.round(value));
        for number in [&mut self.measured, &mut self.bound, &mut self.slack] {
            *number = number.take().and_then(round);
        }
        self.details = self.details.into_iter().filter_map(|(name, value)| Some((name, round(value)?))).collect();
        self
    }
}
