//! The columns of a sweep, and how an analysis fills them.

use std::convert::Infallible;
use std::sync::LazyLock;

use serde::{Serialize, Serializer};

use super::grid::Point;
use crate::claims::{Claim, Finding};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::memo::MemoMap;
use crate::number::{Exact, Precision, Real, parse_exact, parse_scalar, serialize_exact};
use crate::param::{BETA, Param};
use crate::quantity::{Kind, Quantity};
use crate::study::{Field, RuleAnalysis, Summary, Value};

/// What stands in one column of one row.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// Nothing: the column is not about this rule, or `reason` says why.
    Missing,
    /// A name, a verdict or a reason, on one line.
    Text(String),
    /// A parameter, or a fact of the game.
    Exact(Exact),
    /// A measurement.
    Real(Real),
}

impl Entry {
    /// The number, if it is one.
    pub fn number(&self) -> Option<Real> {
        match self {
            Self::Missing | Self::Text(_) => None,
            Self::Exact(value) => Some(Precision::Double.real(value)),
            Self::Real(value) => Some(value.clone()),
        }
    }

    fn text(text: &str) -> Self {
        match text.replace("\nhelp:", ";").replace(char::is_control, " ") {
            line if line.is_empty() => Self::Missing,
            line => Self::Text(line),
        }
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Missing => to.serialize_none(),
            Self::Text(text) => to.serialize_str(text),
            Self::Exact(value) => serialize_exact(value, to),
            Self::Real(value) => value.serialize(to),
        }
    }
}

/// One rule at one point.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its place among the rows of the whole sweep.
    pub index: usize,
    /// One entry for each [`Heading`].
    pub entries: Vec<Entry>,
}

/// What a column of a sweep holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// A digest of all that determines the row.
    Id,
    /// The game's name, or its family.
    Game,
    /// A parameter; where it was not given, the default that the game gives it.
    Parameter(&'static Param),
    /// The rule.
    Rule,
    /// `ok`, `incomplete` or `failed`.
    Status,
    /// The number of states.
    States,
    /// max Φ.
    MaxPotential,
    /// Δ, from the highest value of Φ to the next.
    PotentialGap,
    /// A quantity that is one number.
    Field(&'static Quantity),
    /// The value of the formula with this name.
    Named(&'static str),
    /// The lower end of the field with this name, where it is bracketed.
    Lower(&'static str),
    /// The upper end.
    Upper(&'static str),
    /// The verdict on the claim with this id.
    Verdict(&'static str),
    /// The value that was measured for it.
    Measured(&'static str),
    /// Its bound.
    Bound(&'static str),
    /// Its slack.
    Slack(&'static str),
    /// The worst values of its variables.
    Where(&'static str),
    /// For a formula, why it is not applicable or undecided.
    Why(&'static str),
    /// Why the point failed, or why a value is missing.
    Reason,
}

/// What is known of one rule at one point.
pub(super) struct Outcome {
    pub game: Summary,
    pub analysis: RuleAnalysis,
    pub incomplete: bool,
    pub reason: String,
}

impl Heading {
    pub(super) const FAILED: &str = "failed";
    pub(super) const INCOMPLETE: &str = "incomplete";

    pub(super) fn all(parameters: Vec<&'static Param>, only: &[Field], claims: &[&Claim]) -> Vec<Self> {
        let mut headings = vec![Self::Id, Self::Game];
        headings.extend(parameters.into_iter().map(Self::Parameter));
        headings.extend([Self::Rule, Self::Status, Self::States, Self::MaxPotential, Self::PotentialGap]);
        for field in Field::measured(only) {
            let name = interned(field.name());
            headings.extend(match field {
                Field::Quantity(quantity) if quantity.kind == Kind::Bracket => None,
                Field::Quantity(_) if headings.iter().any(|heading| heading.name() == name) => None,
                Field::Quantity(quantity) => Some(Self::Field(quantity)),
                _ => Some(Self::Named(name)),
            });
            headings
                .extend(field.may_be_bracket().then_some([Self::Lower(name), Self::Upper(name)]).into_iter().flatten());
        }
        for claim in claims {
            let id = interned(&claim.id);
            headings.extend([Self::Verdict, Self::Measured, Self::Bound, Self::Slack].map(|part| part(id)));
            headings.extend((!claim.variables().is_empty()).then_some(Self::Where(id)));
            headings.extend(claim.is_formula().then_some(Self::Why(id)));
        }
        headings.push(Self::Reason);
        headings
    }

    /// The column's name, such as `gap` or `lemma_8_bound`.
    pub fn name(self) -> String {
        let of_claim = |id: &str, part| format!("{}_{part}", id.replace('-', "_"));
        match self {
            Self::Id => "id".into(),
            Self::Game => "game".into(),
            Self::Parameter(parameter) => parameter.key.into(),
            Self::Rule => "rule".into(),
            Self::Status => "status".into(),
            Self::States => "states".into(),
            Self::MaxPotential => "max_potential".into(),
            Self::PotentialGap => "potential_gap".into(),
            Self::Field(field) => field.name.into(),
            Self::Named(name) => name.into(),
            Self::Lower(field) => format!("{field}_lower"),
            Self::Upper(field) => format!("{field}_upper"),
            Self::Verdict(id) => of_claim(id, "verdict"),
            Self::Measured(id) => of_claim(id, "measured"),
            Self::Bound(id) => of_claim(id, "bound"),
            Self::Slack(id) => of_claim(id, "slack"),
            Self::Where(id) => of_claim(id, "where"),
            Self::Why(id) => of_claim(id, "reason"),
            Self::Reason => "reason".into(),
        }
    }

    /// Whether it holds words.
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Id | Self::Game | Self::Rule | Self::Status | Self::Reason)
            || matches!(self, Self::Verdict(_) | Self::Where(_) | Self::Why(_))
    }

    /// Whether it holds numbers that were computed from a chain.
    pub(crate) fn is_measurement(self) -> bool {
        !self.is_text() && !matches!(self, Self::Parameter(_) | Self::States | Self::MaxPotential | Self::PotentialGap)
    }

    /// The entry that was written as `text`.
    pub(crate) fn parse(self, text: &str, precision: Precision) -> Result<Entry> {
        match precision {
            _ if self.is_text() || text.is_empty() => Ok(Entry::text(text)),
            _ if !self.is_measurement() => parse_exact(text).map(Entry::Exact),
            Precision::Double => text.parse().map(Entry::Real),
            _ => parse_scalar(text, precision.bits()).map(|value: Real| Entry::Real(precision.round(value))),
        }
    }

    pub(super) fn entry(
        self,
        id: &str,
        point: &Point<'_>,
        rule: &'static RuleSpec,
        outcome: &Result<Outcome>,
    ) -> Entry {
        match (self, outcome) {
            (Self::Id, _) => Entry::text(id),
            (Self::Game, _) => Entry::text(point.game.name()),
            (Self::Rule, _) => Entry::text(rule.name()),
            (Self::Parameter(parameter), _) if let Some(value) = point.value(parameter) => Entry::Exact(value),
            (Self::Status, Err(_)) => Entry::text(Self::FAILED),
            (Self::Reason, Err(error)) => Entry::text(&Error::to_string(error)),
            _ => outcome.as_ref().ok().and_then(|outcome| self.result(outcome)).unwrap_or(Entry::Missing),
        }
    }

    fn result(self, Outcome { game, analysis, incomplete, reason }: &Outcome) -> Option<Entry> {
        let finding = |id| analysis.claims.iter().flatten().find(|finding: &&Finding| finding.id == id);
        let value = |name| analysis.values.iter().find(|(field, _)| field.name() == name)?.1.as_ref();
        let number = |name| match value(name)? {
            Value::Number(number) => Some(number.clone()),
            Value::Truth(truth) => Some(f64::from(*truth).into()),
            Value::Bracket(_) => None,
        };
        let end = |name, end: usize| match value(name)? {
            Value::Bracket(bracket) => Some(bracket.printed_ends()[end].clone()),
            _ => number(name),
        };
        Some(match self {
            Self::Parameter(param) if *param == BETA => Entry::Exact(analysis.parameters.beta.clone()?),
            Self::Parameter(param) => Entry::Exact(analysis.parameters.values.number(param).ok()?),
            Self::Id | Self::Game | Self::Rule => return None,
            Self::Status => Entry::text(if *incomplete { Self::INCOMPLETE } else { "ok" }),
            Self::States => Entry::Exact(game.states.into()),
            Self::MaxPotential => Entry::Exact(game.max_potential.clone()?),
            Self::PotentialGap => Entry::Exact(game.delta.clone()?),
            Self::Field(quantity) => Entry::Real(number(quantity.name)?),
            Self::Named(name) => Entry::Real(number(name)?),
            Self::Lower(name) => Entry::Real(end(name, 0)?),
            Self::Upper(name) => Entry::Real(end(name, 1)?),
            Self::Verdict(id) => Entry::Text(finding(id)?.verdict.to_string()),
            Self::Measured(id) => Entry::Real(finding(id)?.measured.clone()?),
            Self::Bound(id) => Entry::Real(finding(id)?.bound.clone()?),
            Self::Slack(id) => Entry::Real(finding(id)?.slack.clone()?),
            Self::Where(id) => Entry::text(&finding(id)?.place_in_words()?),
            Self::Why(id) => Entry::text(finding(id)?.reason.as_ref()?),
            Self::Reason => Entry::text(reason),
        })
    }
}

/// The one copy of a name, so that headings can be copied and compared freely.
fn interned(name: &str) -> &'static str {
    static NAMES: LazyLock<MemoMap<String, &str>> = LazyLock::new(MemoMap::default);
    let Ok(name) = NAMES.get(name.into(), || Ok::<_, Infallible>(&*String::from(name).leak()));
    name
}
