//! The verdicts of several claims for one rule.

use super::setup::Study;
use crate::claims::{Claim, Finding};
use crate::dynamics::RuleSpec;
use crate::error::Result;
use crate::interrupt;
use crate::quantity::Model;

/// How a claim is checked: [`Claim::check`], or one of its quicker forms.
pub(super) type Way = fn(&Claim, &Model) -> Result<Finding>;

impl Study {
    /// The finding of each of `claims` for `rule`, all on one model.
    pub(super) fn findings(&self, rule: &'static RuleSpec, claims: &[&Claim], way: Way) -> Result<Vec<Finding>> {
        if !claims.iter().any(|claim| claim.concerns(rule)) {
            return Ok(claims.iter().map(|claim| Finding::beside_the_point(claim, rule)).collect());
        }
        let model = if rule.is_continuous() { self.input().require_symmetric().map(drop) } else { Ok(()) };
        let model = model.and_then(|()| self.model(rule));
        let finding = |claim: &&Claim| match &model {
            _ if !claim.concerns(rule) => Ok(Finding::beside_the_point(claim, rule)),
            Ok(model) => finding(claim, model, way),
            Err(error) => Finding::unchecked(claim, rule, error.clone()),
        };
        claims.iter().map(finding).collect()
    }
}

/// The finding of `claim`, which speaks of the rule of `model`.
pub(super) fn finding(claim: &Claim, model: &Model, way: Way) -> Result<Finding> {
    interrupt::checkpoint()?;
    log::info!("checking {} for {}", claim.id, model.parameters().rule);
    way(claim, model)
}
