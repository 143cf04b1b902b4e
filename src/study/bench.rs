//! The chains of one subject at one β, made once and shared by the claims on them.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Instance, Model, Parameters, Settings, States, Study, Subject};
use crate::chain::Options;
use crate::claims::{Case, Claim, Effort, Finding, Layout, Levels, Play, Slot, Threshold};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::SymmetricGame;
use crate::interrupt;
use crate::number::Precision;

/// So few digits could not decide a claim; doubles have more, and are rounded to them.
const DIGITS_FROM_DOUBLES: usize = 6;
/// A symmetric game with more profiles is checked on its count vectors, which decide fewer claims.
const UNLUMPED_PROFILES: f64 = 16_384.0;
/// The theorems and lemmas, with the repairs of those that are false or assume more than Eq 6.
const THEOREMS: [&str; 16] = [
    "lemma-2",
    "lemma-4",
    "lemma-4-corrected",
    "lemma-5",
    "lemma-8",
    "lemma-13",
    "theorem-3",
    "theorem-3-corrected",
    "theorem-7",
    "theorem-7-corrected",
    "theorem-9",
    "theorem-9-corrected",
    "cor-10",
    "cor-11",
    "cor-15",
    "cor-15-corrected",
];

/// What is kept of one rule.
#[derive(Default)]
struct Made {
    model: Slot<Model>,
    case: Slot<Arc<Case>>,
}

/// Each rule's [`Model`] and [`Case`], made when it is first asked for. The two share their chain.
pub struct Bench {
    study: Study,
    effort: Effort,
    /// The threshold that β was set to, so that more digits move β with it.
    threshold: Option<(&'static RuleSpec, Threshold)>,
    /// Whether a large symmetric game may be checked on its count vectors.
    lumps: bool,
    /// The second of two subjects that are compared.
    against: Option<Box<Bench>>,
    /// Over profiles, then over count vectors. They do not depend on β or on the precision.
    levels: Arc<[Slot<Arc<Levels>>; 2]>,
    made: Mutex<Vec<(&'static RuleSpec, Arc<Made>)>>,
}

impl Bench {
    /// The bench for `study`. Its verdicts take a cheap sufficient test where there is one.
    pub fn new(study: &Study) -> Result<Self> {
        Self::with_effort(study, Effort::Quick)
    }

    pub(super) fn with_effort(study: &Study, effort: Effort) -> Result<Self> {
        let is_matrix = matches!(study.subject(), Subject::Matrix(_));
        let study = if is_matrix { study.clone() } else { study.with_beta(study.beta()?) };
        let (levels, made) = Default::default();
        Ok(Self { study, effort, threshold: None, lumps: true, against: None, levels, made })
    }

    /// Holds each chain against that of `other` under the same rule, in place of log-linear learning.
    /// Neither is lumped, since count vectors keep no norm.
    pub(super) fn against(self, other: Self) -> Self {
        Self { lumps: false, against: Some(Box::new(Self { lumps: false, ..other })), ..self }
    }

    /// The model of `rule`.
    pub fn model(&self, rule: &'static RuleSpec) -> Result<Model> {
        self.made(rule).model.get(|| self.study.model(rule)).cloned()
    }

    fn made(&self, rule: &'static RuleSpec) -> Arc<Made> {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let known = made.iter().find(|(known, _)| *known == rule).map(|(_, made)| made.clone());
        known.unwrap_or_else(|| made.push_mut((rule, Arc::default())).1.clone())
    }

    /// The case of `rule`, on which claims are checked.
    pub fn case(&self, rule: &'static RuleSpec) -> Result<Arc<Case>> {
        self.made(rule).case.get(|| self.make_case(rule)).cloned()
    }

    /// The verdicts of the theorems and lemmas that speak of `rule`.
    pub(crate) fn theorems(&self, rule: &'static RuleSpec) -> Result<Vec<Finding>> {
        self.findings(Claim::all().filter(|claim| Self::is_theorem(claim, rule)).map(|claim| (claim, rule)))
    }

    /// Whether `claim` is among the theorems of `rule`.
    pub(super) fn is_theorem(claim: &Claim, rule: &'static RuleSpec) -> bool {
        let is_alone = rule == rules::LOG_LINEAR || rule.is_matrix();
        THEOREMS.contains(&claim.id) && !(is_alone && claim.id == "lemma-8") && claim.concerns(rule)
    }

    /// The verdict of each claim for the rule beside it.
    pub(super) fn findings(
        &self,
        jobs: impl Iterator<Item = (&'static Claim, &'static RuleSpec)>,
    ) -> Result<Vec<Finding>> {
        let precision = self.study.settings().options.precision;
        let is_coarse = precision != Precision::Double && precision <= Precision::Digits(DIGITS_FROM_DOUBLES);
        let finer = is_coarse.then(|| self.at(Precision::Double, self.effort)).transpose()?;
        let bench = finer.as_ref().unwrap_or(self);
        let check = |(claim, rule): (&Claim, &'static RuleSpec)| {
            interrupt::checkpoint()?;
            log::info!("checking {} for {rule}", claim.id);
            Ok(bench.finding(claim, rule, |precision| bench.at(precision, Effort::Tie)?.case(rule))?.rounded(precision))
        };
        jobs.map(check).collect()
    }

    /// The verdict of `claim`, with a tie left to `sharpen`.
    pub(super) fn finding(
        &self,
        claim: &Claim,
        rule: &'static RuleSpec,
        sharpen: impl FnOnce(Precision) -> Result<Arc<Case>>,
    ) -> Result<Finding> {
        if !claim.concerns(rule) {
            return Ok(claim.beside_the_point(rule));
        }
        match self.case(rule) {
            Ok(case) => claim.check(&case, sharpen),
            Err(error) => claim.unchecked(rule, error),
        }
    }

    /// The same subject with β at `threshold` as `rule` counts it.
    pub(super) fn at_threshold(&self, rule: &'static RuleSpec, threshold: Threshold) -> Result<Self> {
        let beta = self.levels(rule)?.least_beta(threshold, self.study.settings().options.precision)?;
        Ok(Self { threshold: Some((rule, threshold)), ..self.with_study(self.study.with_beta(beta)) })
    }

    /// A bench for one rule's claims, whose chains go when it does. It shares log-linear learning, which
    /// every rule is held against.
    pub(super) fn branch(&self) -> Self {
        let made = Mutex::new(vec![(rules::LOG_LINEAR, self.made(rules::LOG_LINEAR))]);
        Self { threshold: self.threshold, made, ..self.with_study(self.study.clone()) }
    }

    fn at(&self, precision: Precision, effort: Effort) -> Result<Self> {
        let settings = self.study.settings();
        let settings = Settings { options: Options { precision, ..settings.options }, ..settings.clone() };
        let bench = Self { effort, ..self.with_study(self.study.with_settings(settings)?) };
        match (self.threshold, &self.against) {
            (Some((rule, threshold)), _) => bench.at_threshold(rule, threshold),
            (None, Some(other)) => Ok(bench.against(other.at(precision, effort)?)),
            (None, None) => Ok(bench),
        }
    }

    fn with_study(&self, study: Study) -> Self {
        let (levels, made) = (self.levels.clone(), Default::default());
        Self { study, effort: self.effort, threshold: None, lumps: self.lumps, against: None, levels, made }
    }

    fn symmetric(&self) -> Result<&SymmetricGame> {
        self.study.symmetric().ok_or_else(|| Error::Undefined("needs a symmetric potential game".into()))
    }

    fn levels(&self, rule: &'static RuleSpec) -> Result<Arc<Levels>> {
        let (subject, epsilon) = (self.study.subject(), &self.study.settings().epsilon());
        let count = || match subject {
            _ if rule.is_continuous() => Ok(Levels::of_counts(self.symmetric()?, epsilon)),
            Subject::Symmetric(game) => {
                Ok(Levels::new(game.potential(), Some(&game.counts().multiplicities()), epsilon))
            }
            _ => Ok(Levels::new(subject.potential()?, None, epsilon)),
        };
        self.levels[usize::from(rule.is_continuous())].get(|| count().map(Arc::new)).cloned()
    }

    fn make_case(&self, rule: &'static RuleSpec) -> Result<Arc<Case>> {
        let (instance, layout) = self.instance(rule)?;
        let Parameters { beta, values, .. } = self.model(rule)?.parameters().clone();
        let play = layout.map(|layout| Play {
            layout,
            beta: beta.unwrap_or_default(),
            values,
            objective: instance.objective().cloned(),
            levels: self.levels(rule),
        });
        let other = match &self.against {
            Some(other) => Some(other.case(rule)?),
            None if rule == rules::LOG_LINEAR || rule.is_continuous() || rule.is_matrix() => None,
            None => Some(self.case(rules::LOG_LINEAR)?),
        };
        let epsilon = self.study.settings().epsilon();
        Ok(Arc::new(Case::new(rule, instance.chain.clone(), epsilon, play, other, self.effort)))
    }

    /// The chain that the claims on `rule` are measured on, and what its states are.
    fn instance(&self, rule: &'static RuleSpec) -> Result<(Instance, Option<Layout>)> {
        if rule.is_continuous() {
            let counts = self.symmetric()?.counts().clone();
            return Ok((self.model(rule)?.full()?.clone(), Some(Layout::Counts(counts))));
        }
        let model = self.model(rule)?;
        if let (Some(lumped), Some(counts)) = (model.lumped(), self.study.symmetric().map(SymmetricGame::counts))
            && self.lumps
            && (counts.actions() as f64).powf(counts.players() as f64) > UNLUMPED_PROFILES
        {
            return Ok((lumped.clone(), Some(Layout::Lumped(counts.clone(), counts.multiplicities().into()))));
        }
        let full = model.full()?;
        Ok((
            full.clone(),
            if let States::Profiles(game) = &full.states { Some(Layout::Profiles(game.clone())) } else { None },
        ))
    }
}
