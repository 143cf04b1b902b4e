//! From a claim and a model to a verdict.

use super::claim::Claim;
use super::finding::{Finding, Verdict};
use super::inequality::Inequality;
use super::symbols::KNOWN;
use crate::chain::{Basis, Goal};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Precision;
use crate::quantity::{Decision, Meter, Model, Ties, decide};

/// So few digits would leave many claims tied. Doubles have more, and are rounded to them.
const DIGITS_FROM_DOUBLES: usize = 6;

impl Claim {
    /// The verdict for `model`. A tie is computed again in more digits, and a violation on a small chain is certified.
    pub(crate) fn check(&self, model: &Model) -> Result<Finding> {
        if !self.variables().is_empty() {
            return self.check_each(model);
        }
        let mut finding = self.finding(model, self.decide(model))?;
        let is_small = || {
            model.without_many_profiles().largest().is_ok_and(|space| space.chain.states() <= limits::CERTIFIED_STATES)
        };
        if finding.verdict == Verdict::Violated && !finding.certified && is_small() {
            let model = &model.with_goal(Goal { certify: true, ..model.goal() });
            match self.finding(model, self.decide(model))? {
                proved if proved.verdict == Verdict::Violated => finding.certified = true,
                proved if proved.verdict == Verdict::Holds => return Ok(proved),
                _ => {}
            }
        }
        Ok(finding)
    }

    /// Only the worst violation is certified, unless its certificate overturns it.
    fn check_each(&self, model: &Model) -> Result<Finding> {
        let (worst, instance) = self.worst(|instance| instance.finding(model, instance.decide(model)))?;
        if worst.verdict != Verdict::Violated {
            return Ok(worst);
        }
        match instance.check(model)? {
            Finding { verdict: Verdict::Violated, certified, .. } => Ok(Finding { certified, ..worst }),
            _ => Ok(self.worst(|instance| instance.check(model))?.0),
        }
    }

    /// The same as [`Self::check`], but a cheap bound that decides the claim may stand in for its measured value.
    pub(crate) fn check_quickly(&self, model: &Model) -> Result<Finding> {
        if let Some(sufficient) = self.sufficient.filter(|_| self.variables().is_empty()) {
            let finding = self.finding(model, self.once(model, sufficient))?;
            if finding.verdict == Verdict::Holds {
                return Ok(finding);
            }
        }
        self.check(model)
    }

    fn decide(&self, model: &Model) -> Result<Decision<Inequality>> {
        let model = &self.view(model);
        let meter = Meter::new(model, KNOWN);
        self.require_hypotheses(&meter)?;
        let decision = decide(model, KNOWN, |meter| self.evaluate(meter), Inequality::is_tied)?;
        Ok(Decision { basis: decision.basis.weakest(meter.basis()), ..decision })
    }

    fn once(&self, model: &Model, test: impl Fn(&Meter<'_>) -> Result<Inequality>) -> Result<Decision<Inequality>> {
        let model = &self.view(model);
        let meter = Meter::new(model, KNOWN);
        self.require_hypotheses(&meter)?;
        meter.ties.set(Ties::Ignored);
        Ok(Decision { value: test(&meter)?, basis: meter.basis(), precision: meter.precision(), tie: None })
    }

    /// The paper's claims are many, so they leave a large symmetric game on its count vectors. They are about profiles,
    /// so they tell the agents of a population apart.
    pub(super) fn view(&self, model: &Model) -> Model {
        let model = match model.goal() {
            goal @ Goal { precision: Precision::Digits(..=DIGITS_FROM_DOUBLES), .. } => {
                model.with_goal(Goal { precision: Precision::Double, ..goal })
            }
            _ => model.clone(),
        };
        if self.is_formula() { model } else { model.on_profiles().unwrap_or(model).without_many_profiles() }
    }

    fn finding(&self, model: &Model, decision: Result<Decision<Inequality>>) -> Result<Finding> {
        let (rule, Goal { precision, certify, .. }) = (model.parameters().rule, model.goal());
        let finding = match decision {
            Ok(Decision { basis, value, .. }) if certify && basis != Basis::Proved && value.truth().is_some() => {
                let why = match basis {
                    Basis::Probable { failure } => {
                        format!("it rests on a test of equality, which errs with a chance below {failure:.0e}")
                    }
                    _ => "it rests on an estimated error".into(),
                };
                let outcome = if value.truth() == Some(true) { "holds" } else { "is violated" };
                Finding::unchecked(self, rule, Error::Accuracy(format!("the claim {outcome}, but {why}")))?
            }
            Ok(decision) => Finding::new(self, rule, &decision, precision),
            Err(error) => Finding::unchecked(self, rule, error)?,
        };
        Ok(Finding { beta: model.parameters().beta.clone(), ..finding })
    }
}
