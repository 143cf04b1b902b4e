//! A rule's parameters with their defaults filled in.

use serde::Serialize;

use super::subject::Subject;
use crate::dynamics::{Beta, Protocol, RuleSpec};
use crate::error::{Error, Result};
use crate::number::{Exact, serialize_optional};
use crate::param::{BETA, Param, Value, Values};
use crate::spelling::option;

/// A rule and the parameters that it uses, with every default filled in.
#[derive(Clone, Debug, Serialize)]
pub struct Parameters {
    /// The rule.
    pub rule: &'static RuleSpec,
    /// β; a matrix has none, nor has a rule such as best response.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// The rule's own options.
    #[serde(flatten)]
    pub values: Values,
}

impl Parameters {
    /// Refuses a rule that does not apply to the subject, and a β past its limit.
    pub(crate) fn new(
        subject: &Subject,
        rule: &'static RuleSpec,
        given: &Values,
        beta: impl FnOnce() -> Result<Exact>,
    ) -> Result<Self> {
        if rule.name().parse::<&RuleSpec>().is_ok_and(|built_in| built_in != rule) {
            return Err(Error::Input(format!("the name {rule} is that of a built-in rule\nhelp: choose another")));
        }
        let range = match (subject, rule.is_matrix()) {
            (Subject::Matrix(_), true) => return Ok(Self { rule, beta: None, values: Values::default() }),
            (Subject::Matrix(_), _) => return Err(Error::Input(format!("the rule {rule} needs a game, not a matrix"))),
            (_, true) => {
                return Err(Error::Input(format!("the rule matrix needs {} in place of a game", option("matrix"))));
            }
            (Subject::Game(game), _) => game.payoff_range(),
            (Subject::Symmetric(game), _) => game.potential().max() - game.potential().min(),
        };
        let beta = rule.has_beta(given).then(beta).transpose()?;
        let value = Beta::new(beta.clone().unwrap_or_default())?;
        value.require_range(&range)?;
        Ok(Self { rule, values: rule.values(given, value.value(), &range)?, beta })
    }

    /// The rule at these parameters; undefined for a matrix.
    pub(crate) fn protocol(&self) -> Result<Protocol> {
        self.rule.build(self.beta.clone().unwrap_or_default(), &self.values)
    }

    /// β and the options that results repeat.
    pub(crate) fn reported(&self) -> impl Iterator<Item = (&'static Param, Value)> {
        let own = self.values.iter().filter(|(param, _)| param.is_reported());
        let beta = self.beta.clone().map(|beta| (&BETA, Value::Number(beta)));
        beta.into_iter().chain(own.map(|(param, value)| (param, value.clone())))
    }
}
