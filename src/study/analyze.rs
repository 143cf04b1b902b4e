//! The main job: the rules side by side.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::{Bench, Context, Field, Notes, Parameters, Study, Value};
use crate::claims::Finding;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::number::Real;

/// Up to this many states the rules run side by side. A larger chain fills the cores by itself,
/// and one at a time takes less memory.
pub(super) const PARALLEL_STATES: usize = 1024;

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
    /// Where the full chain of a symmetric game is too large: the gaps of the lumped chain, which are
    /// upper bounds on its gaps, and the lumped mixing time, which is a lower bound.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub lumped: BTreeMap<Field, Real>,
    /// The verdicts of the theorems and lemmas that speak of the rule, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Vec<Finding>>,
}

impl RuleAnalysis {
    /// The value of `field`, if it is one number and was computed.
    pub fn number(&self, field: Field) -> Option<&Real> {
        match self.values.get(&field)? {
            Some(Value::Number(number)) => Some(number),
            _ => None,
        }
    }
}

/// The fields in `only` (all, if it is empty) for each of `rules` (the paper's four, if it is empty).
///
/// ```
/// use logitchain::dynamics::rules;
/// use logitchain::param::BETA;
/// use logitchain::study::{Field, Settings, Study, analyze};
///
/// let game = logitchain::Game::read("fixtures/planted-4x4.json")?;
/// let study = Study::new(game, Settings::default().with(&BETA, 0))?;
/// let analysis = analyze(&study, &[rules::LOG_LINEAR], &[Field::Gap])?;
/// assert_eq!(format!("{:.6}", analysis.rules[0].number(Field::Gap).unwrap()), "0.5");
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn analyze(study: &Study, rules: &[&'static RuleSpec], only: &[Field]) -> Result<Analysis> {
    let study = &if rules.is_empty() { study.unasked() } else { study.clone() };
    let (rules, bench) = (study.rules(rules, &rules::MAIN), Bench::new(study)?);
    rules.iter().try_for_each(|&rule| bench.model(rule).map(drop))?;
    let mut notes = study.notes_on(&rules, Field::uses(only));
    let results: Result<Vec<_>> = if study.subject().states().count() <= PARALLEL_STATES {
        rules.into_par_iter().map(|rule| analyze_rule(&bench, rule, only)).collect()
    } else {
        // What log-linear learning keeps as the others' reference is small, and what it keeps for its own times is not.
        let bench_for = |rule| if rule == rules::LOG_LINEAR { Bench::new(study) } else { Ok(bench.branch()) };
        rules.into_iter().map(|rule| analyze_rule(&bench_for(rule)?, rule, only)).collect()
    };
    let (rules, omissions): (Vec<_>, Vec<_>) = results?.into_iter().unzip();
    explain(&omissions.concat(), !only.is_empty(), &mut notes)?;
    Ok(Analysis { context: study.context(), rules, notes })
}

/// A value that is missing, and why.
#[derive(Clone)]
struct Omission {
    rule: &'static RuleSpec,
    field: String,
    reason: Error,
}

fn analyze_rule(bench: &Bench, rule: &'static RuleSpec, only: &[Field]) -> Result<(RuleAnalysis, Vec<Omission>)> {
    let model = &bench.model(rule)?;
    let (parameters, mut omissions) = (model.parameters().clone(), Vec::new());
    let mut omit = |field: String, reason: Error| match reason {
        Error::Input(_) | Error::Interrupted => Err(reason),
        _ => {
            omissions.push(Omission { rule, field, reason });
            Ok(())
        }
    };
    let mut result = RuleAnalysis { parameters, values: BTreeMap::new(), lumped: BTreeMap::new(), claims: None };
    for field in Field::in_working_order(only) {
        log::info!("{rule}: {field}");
        let Some(value) = field.measure(model, bench) else { continue };
        result.values.insert(field, value.clone().ok());
        let Err(reason) = value else { continue };
        let lumped = model.lumped().filter(|_| matches!(reason, Error::Limit(_)));
        omit(field.to_string(), reason)?;
        match lumped.and_then(|lumped| field.bound(&lumped.chain)) {
            Some(Ok(bound)) => drop(result.lumped.insert(field, bound)),
            Some(Err(reason)) => omit(format!("lumped {field}"), reason)?,
            None => {}
        }
    }
    if only.is_empty() || only.contains(&Field::Claims) {
        if let Ok(case) = bench.case(rule) {
            let shared = [Field::WorstConvergenceTime, Field::StationaryDistance, Field::MatrixDistance];
            case.adopt(shared.map(|field| result.number(field).cloned()));
        }
        result.claims = Some(bench.theorems(rule)?);
    }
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
