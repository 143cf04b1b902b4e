//! The main job: the rules side by side.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::field::{Field, Value};
use super::notes::Notes;
use super::overview::{Overview, RuleOverview};
use super::setup::{Context, Study};
use super::verdicts::finding;
use crate::chain::Answer;
use crate::claims::{Claim, Finding};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::number::{Interval, Real, Scalar};
use crate::quantity::{self, Accuracy, Kind, Lumping, Model, Parameters, Quantity};
use crate::solve::goal::LOOSE_PROMISE;

/// Up to this many states the rules run side by side. A larger chain fills the cores by itself,
/// and one at a time takes less memory.
pub(super) const PARALLEL_STATES: usize = 8192;

/// The result of [`analyze`].
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// One entry for each rule.
    pub rules: Vec<RuleAnalysis>,
    /// Why each missing value is missing.
    pub notes: Notes,
    /// What explains the usual fields, if they were asked for.
    #[serde(skip)]
    pub(crate) overview: Option<Overview>,
}

/// The quantities of one rule.
#[derive(Clone, Debug, Serialize)]
pub struct RuleAnalysis {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The fields that were asked for; `None` where one is undefined or was refused.
    #[serde(flatten)]
    pub values: BTreeMap<Field, Option<Value>>,
    /// Under a name such as `mixing_time_bounds`, each time that is known only within two bounds.
    #[serde(flatten)]
    pub bounds: BTreeMap<String, Interval>,
    /// Where the full chain of a symmetric game is too large: the gaps of the lumped chain, which are
    /// upper bounds on its gaps, and the lumped mixing time, which is a lower bound.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub lumped: BTreeMap<Field, Real>,
    /// The error and the method of each number above. A lumped one is under a name such as `lumped_gap`.
    pub accuracy: BTreeMap<String, Accuracy>,
    /// The verdicts of the theorems and lemmas that speak of the rule, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Vec<Finding>>,
    #[serde(skip)]
    pub(crate) overview: Option<RuleOverview>,
}

impl RuleAnalysis {
    /// The value of `quantity`, if it is one number and was computed.
    pub fn number(&self, quantity: &'static Quantity) -> Option<&Real> {
        match self.values.get(&quantity.into())? {
            Some(Value::Number(number)) => Some(number),
            _ => None,
        }
    }

    fn add(&mut self, field: Field, kind: Kind, answer: Answer<Real>) {
        let (interval, mut accuracy) = (answer.interval(), Accuracy::of(&answer));
        let value = match kind {
            Kind::Time if !interval.is_finite() || interval.radius() > &answer.value * Real::from(LOOSE_PROMISE) => {
                self.accuracy.insert(format!("{field}_bounds"), Accuracy::of_bracket(&answer));
                self.bounds.insert(format!("{field}_bounds"), interval);
                self.values.insert(field, None);
                return;
            }
            Kind::Number | Kind::Time => Value::Number(answer.value),
            Kind::Truth => Value::Truth(!answer.value.is_zero()),
            Kind::Bracket => {
                accuracy = Accuracy::of_bracket(&answer);
                Value::Bracket(interval)
            }
        };
        self.accuracy.insert(field.to_string(), accuracy);
        self.values.insert(field, Some(value));
    }
}

/// The fields in `only` (the usual ones, if it is empty) for each of `rules` (the paper's four, if it is empty).
///
/// ```
/// use logitchain::dynamics::rules;
/// use logitchain::param::BETA;
/// use logitchain::quantity::GAP;
/// use logitchain::study::{Field, Settings, Study, analyze};
///
/// let game = logitchain::Game::read("fixtures/planted-4x4.json")?;
/// let study = Study::new(game, Settings::default().with(&BETA, 0))?;
/// let analysis = analyze(&study, &[rules::LOG_LINEAR], &[Field::Quantity(&GAP)])?;
/// assert_eq!(format!("{:.6}", analysis.rules[0].number(&GAP).unwrap()), "0.5");
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn analyze(study: &Study, rules: &[&'static RuleSpec], only: &[Field]) -> Result<Analysis> {
    let study = &if rules.is_empty() { study.unasked() } else { study.clone() }.apart();
    let rules = study.rules(rules, &rules::MAIN);
    // What log-linear learning keeps as the others' reference is small, and what it keeps for its own times is not.
    let is_small = study.subject().states().count() <= PARALLEL_STATES;
    let model =
        |&rule: &_| if is_small || rule != rules::LOG_LINEAR { study.model(rule) } else { study.apart().model(rule) };
    let models: Vec<Model> = rules.iter().map(model).collect::<Result<_>>()?;
    models.iter().filter(|_| only.is_empty()).for_each(Model::limit_searches);
    let mut notes = study.notes_on(&rules, Field::uses(only));
    if Field::chosen(only).contains(&Field::Claims) {
        study.note_claims(&mut notes);
    }
    let is_usual = only.is_empty() || only.contains(&Field::Usual);
    let explains = is_usual && !study.is_part;
    let results: Result<Vec<_>> = match is_small {
        true => models.into_par_iter().map(|model| analyze_rule(&model, only, explains)).collect(),
        false => models.into_iter().map(|model| analyze_rule(&model, only, explains)).collect(),
    };
    let (rules, omissions): (Vec<_>, Vec<_>) = results?.into_iter().unzip();
    explain(&omissions.concat(), !is_usual, &mut notes)?;
    let overview = explains
        .then(|| Overview::new(study, rules.iter().filter_map(|rule: &RuleAnalysis| rule.overview.as_ref())))
        .transpose()?;
    Ok(Analysis { context: study.context(), rules, notes, overview })
}

/// A value that is missing, and why.
#[derive(Clone)]
struct Omission {
    rule: &'static RuleSpec,
    field: String,
    reason: Error,
}

fn analyze_rule(model: &Model, only: &[Field], explains: bool) -> Result<(RuleAnalysis, Vec<Omission>)> {
    let (parameters, mut omissions) = (model.parameters().clone(), Vec::new());
    let rule = parameters.rule;
    let mut omit = |field: String, reason: Error| match reason {
        Error::Input(_) | Error::Interrupted => Err(reason),
        _ => {
            omissions.push(Omission { rule, field, reason });
            Ok(())
        }
    };
    let (values, bounds, lumped, accuracy) = Default::default();
    let mut result = RuleAnalysis { parameters, values, bounds, lumped, accuracy, claims: None, overview: None };
    // Matrices are subtracted before the chain keeps anything. The log-Sobolev constant finds the gap of PP* on its way.
    let mut fields: Vec<_> = Field::measured(only).collect();
    fields.sort_by_key(|field| match field {
        Field::Quantity(one) => (false, **one != quantity::MATRIX_DISTANCE, **one == quantity::GAP_PP_STAR),
        _ => (true, true, true),
    });
    for field in fields {
        log::info!("{rule}: {field}");
        let found = match &field {
            Field::Quantity(quantity) => model.measure(quantity, &[]).map(|answer| (answer, quantity.kind)),
            Field::Named(value) => model.evaluate(&value.formula),
            Field::Claims | Field::Usual => continue,
        };
        let reason = match found {
            Ok((answer, kind)) => {
                result.add(field.clone(), kind, answer);
                if result.values[&field].is_none() {
                    omit(field.to_string(), Error::Undefined("only its bounds are known".into()))?;
                }
                continue;
            }
            Err(reason) => reason,
        };
        let is_past_a_limit = matches!(reason, Error::Limit(_));
        result.values.insert(field.clone(), None);
        omit(field.to_string(), reason)?;
        let Field::Quantity(quantity) = field else { continue };
        let is_bounded = matches!(quantity.lumping, Lumping::BoundsAbove | Lumping::BoundsBelow);
        let lumped = model.as_lumped().filter(|_| is_bounded && is_past_a_limit);
        match lumped.map(|lumped| lumped.measure(quantity, &[])) {
            Some(Ok(bound)) => {
                result.accuracy.insert(format!("lumped_{quantity}"), Accuracy::of(&bound));
                result.lumped.insert(quantity.into(), bound.value);
            }
            Some(Err(reason)) => omit(format!("lumped {quantity}"), reason)?,
            None => {}
        }
    }
    if Field::chosen(only).contains(&Field::Claims) {
        let theorems = Claim::all().filter(|claim| claim.is_theorem_of(rule));
        result.claims = Some(theorems.map(|claim| finding(claim, model, Claim::check_quickly)).collect::<Result<_>>()?);
    }
    result.overview =
        explains.then(|| RuleOverview::new(model, result.number(&quantity::MU_MIN).is_some())).transpose()?;
    Ok((result, omissions))
}

/// One note for each reason and set of rules, such as `gap, gap_pp_star (binary, noisy): …`.
fn explain(omissions: &[Omission], named: bool, notes: &mut Notes) -> Result<()> {
    let rules_of = |one: &Omission| -> Vec<&str> {
        let alike = omissions.iter().filter(|other| other.field == one.field && other.reason == one.reason);
        alike.map(|other| other.rule.name()).collect()
    };
    for one in omissions {
        let alike = |other: &&Omission| {
            other.rule == one.rule && other.reason == one.reason && rules_of(other) == rules_of(one)
        };
        let fields: Vec<&str> = omissions.iter().filter(alike).map(|other| other.field.as_str()).collect();
        let (subject, reason) =
            (format!("{} ({})", fields.join(", "), rules_of(one).join(", ")), Err::<(), _>(one.reason.clone()));
        if named { notes.keep(subject, reason) } else { notes.keep_if_affordable(subject, reason) }?;
    }
    Ok(())
}
