//! The verdict of each claim, for each rule.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::analyze::PARALLEL_STATES;
use super::idle::Uses;
use super::notes::Notes;
use super::setup::{Context, Study};
use crate::claims::{Claim, Finding, Status, Threshold, Verdict};
use crate::dynamics::{RuleSpec, rules};
use crate::error::Result;
use crate::number::{Exact, serialize_optional};
use crate::param::{Param, SEED, Value};
use crate::quantity::Subject;

/// The result of [`check`].
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// β, if it was given. Each finding has the β that it was checked at.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// The options of the rules, where they were given or have a constant default.
    #[serde(flatten)]
    pub options: BTreeMap<&'static str, Option<Value>>,
    /// One finding for each claim and rule. Under a claim, the rules that it speaks of come first.
    pub claims: Vec<Finding>,
    /// What was done to the input.
    pub notes: Notes,
}

impl Check {
    /// The number of findings with this verdict, among the rules that their claims speak of.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.claims.iter().filter(|finding| finding.concerns_rule && finding.verdict == verdict).count()
    }
}

/// Checks `claims` for `rules`. With no claim named, these are all but the [misprints](Status::Misprint).
/// With no rule named, they are the main four, and `modified` for its own claims on a symmetric game. A formula
/// is then checked for the rules that it is about, and formulas alone are checked for log-linear learning.
///
/// Unless the study has a β, a claim with a threshold on β is checked there, where it is tightest,
/// and the others at Eq 6.
///
/// ```
/// use logitchain::claims::{Claim, Verdict};
/// use logitchain::dynamics::rules;
/// use logitchain::param::EPSILON;
/// use logitchain::study::{Settings, Study, check};
/// use logitchain::{Game, number::parse_exact};
///
/// let game = Game::read("fixtures/counterexamples/lemma-4-2x2.json")?;
/// let study = Study::new(game, Settings::default().with(&EPSILON, parse_exact("0.22")?))?;
/// let result = check(&study, &[Claim::named("lemma-4")?], &[rules::LOG_LINEAR])?;
/// assert_eq!(result.claims[0].verdict, Verdict::Violated);
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn check(study: &Study, claims: &[&Claim], rules: &[&'static RuleSpec]) -> Result<Check> {
    let settings = study.settings();
    let jobs = jobs(study, claims, rules)?;
    let needs_beta = |(_, rule): &Job<'_>| rule.has_beta(&settings.values) && rule.usual_beta().is_none();
    if !matches!(study.subject(), Subject::Matrix(_)) && jobs.iter().any(needs_beta) {
        study.beta()?;
    }
    let mut findings = vec![None; jobs.len()];
    // One β at a time, so that only its chains are held.
    for (station, places) in grouped(0..jobs.len(), |place| station(study, jobs[place])) {
        let moved = station.and_then(|(rule, threshold)| study.at_threshold(rule, threshold).ok());
        let (moved, by_rule) = (moved.unwrap_or_else(|| study.apart()), grouped(places, |place| jobs[place].1));
        let of_rule = |(rule, places): &(&'static RuleSpec, Vec<usize>)| {
            moved.findings(rule, &places.iter().map(|&place| jobs[place].0).collect::<Vec<_>>(), Claim::check)
        };
        let found: Result<Vec<_>> = if is_small(study) {
            by_rule.par_iter().map(of_rule).collect()
        } else {
            by_rule.iter().map(of_rule).collect()
        };
        for (place, finding) in by_rule.iter().flat_map(|(_, places)| places).zip(found?.into_iter().flatten()) {
            findings[*place] = Some(finding);
        }
    }
    // The options of the paper's rules are always stated, and the others where they have a value and an effect.
    let is_stated = |param: &&Param| {
        let is_used = || jobs.iter().any(|(_, rule)| rule.uses(param, &settings.values));
        [&rules::XI, &rules::NOISE_BOUND, &SEED, &rules::ALPHA].contains(param)
            || param.is_reported() && settings.values.get(param).is_some() && is_used()
    };
    let params = rules::params(rules).into_iter().filter(is_stated);
    let mut notes = study.notes_on(
        &jobs.iter().map(|&(_, rule)| rule).collect::<Vec<_>>(),
        Uses { epsilon: jobs.iter().any(|(claim, _)| !claim.is_formula()), ..Uses::default() }
            .and_measuring(|name| claims.iter().any(|claim| claim.uses(name))),
    );
    if jobs.iter().any(|(claim, _)| !claim.is_formula()) {
        study.note_claims(&mut notes);
    }
    Ok(Check {
        context: study.context(),
        beta: settings.beta(),
        options: params.map(|param| (param.key, settings.values.get(param))).collect(),
        claims: findings.into_iter().flatten().collect(),
        notes,
    })
}

type Job<'a> = (&'a Claim, &'static RuleSpec);

/// The built-in claims come first, in their own order.
fn jobs<'a>(study: &Study, claims: &[&'a Claim], asked: &[&'static RuleSpec]) -> Result<Vec<Job<'a>>> {
    let are_formulas = !claims.is_empty() && claims.iter().all(|claim| claim.is_formula());
    let is_named = |claim: &Claim| claims.iter().any(|named| std::ptr::eq(*named, claim));
    let wanted = |claim: &&Claim| if claims.is_empty() { claim.status != Status::Misprint } else { is_named(claim) };
    let own = claims.iter().copied().filter(|claim| !Claim::all().any(|built_in| std::ptr::eq(built_in, *claim)));
    let mut jobs = Vec::new();
    for claim in Claim::all().filter(wanted).map(|claim| -> &'a Claim { claim }).chain(own) {
        let mut rules = match claim.own_rules() {
            Some(own) => study.rules(asked, own),
            None if are_formulas => study.rules_or_log_linear(asked)?,
            None => study.rules(asked, &rules::MAIN),
        };
        let adds_modified =
            claim.is_about_modified() && !claim.is_formula() && asked.is_empty() && rules != [rules::MATRIX];
        let adds_modified = adds_modified && rules::MODIFIED.follows(&study.settings().values);
        rules.extend((adds_modified && (is_named(claim) || study.symmetric().is_some())).then_some(rules::MODIFIED));
        rules.sort_by_key(|&rule| !claim.concerns(rule));
        jobs.extend(rules.into_iter().map(|rule| (claim, rule)));
    }
    Ok(jobs)
}

/// Where a job is checked: at a threshold as a rule counts it, or with `None` at the study's own β.
fn station(study: &Study, (claim, rule): Job<'_>) -> Option<(&'static RuleSpec, Threshold)> {
    let counter = if rule.is_continuous() { rule } else { rules::LOG_LINEAR };
    let own = claim.threshold().filter(|_| study.settings().beta().is_none() && claim.concerns(rule));
    own.filter(|&threshold| threshold != Threshold::Eq6).map(|threshold| (counter, threshold))
}

/// The `places` under each key, with the keys in the order of their first use.
fn grouped<K: PartialEq>(places: impl IntoIterator<Item = usize>, key: impl Fn(usize) -> K) -> Vec<(K, Vec<usize>)> {
    let mut groups: Vec<(K, Vec<usize>)> = Vec::new();
    for place in places {
        let key = key(place);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, places)) => places.push(place),
            None => groups.push((key, vec![place])),
        }
    }
    groups
}

/// Whether the rules may run side by side. A compact game counts by its profiles, on which `noisy` acts.
fn is_small(study: &Study) -> bool {
    let summary = study.subject().summary();
    let profiles = |actions: Vec<usize>| actions.into_iter().fold(1, usize::saturating_mul);
    summary.actions.map_or(summary.states, profiles) <= PARALLEL_STATES
}
