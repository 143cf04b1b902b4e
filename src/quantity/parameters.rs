//! A rule's parameters with their defaults filled in.

use serde::Serialize;

use super::states::States;
use super::subject::Subject;
use crate::chain::Chain;
use crate::dynamics::{Beta, CountGame, Evolution, Protocol, RuleSpec};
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
        match (subject, rule.is_matrix()) {
            (Subject::Matrix(_), true) => return Ok(Self { rule, beta: None, values: Values::default() }),
            (Subject::Matrix(_), _) => return Err(Error::Input(format!("the rule {rule} needs a game, not a matrix"))),
            (_, true) => {
                return Err(Error::Input(format!("the rule matrix needs {} in place of a game", option("matrix"))));
            }
            _ => {}
        }
        let (range, usual) = (subject.payoff_range()?, rule.usual_beta().filter(|_| given.given(&BETA).is_none()));
        let beta = rule.has_beta(given).then(|| usual.map_or_else(beta, Ok)).transpose()?;
        let value = Beta::new(beta.clone().unwrap_or_default())?;
        value.require_range(&range)?;
        let parameters = Self { rule, values: rule.values(given, value.value(), &range)?, beta };
        if matches!(parameters.evolution()?, Some(Evolution::Imitation(_)))
            && !matches!(subject, Subject::Population(_))
        {
            let example = r#"{"population": {"size": 20, "matrix": [[4, 0], [3, 2]]}}"#;
            return Err(Error::Input(format!("the rule {rule} needs a population game\nhelp: write it as {example}")));
        }
        Ok(parameters)
    }

    /// The rule at these parameters, if it is no protocol.
    pub(crate) fn evolution(&self) -> Result<Option<Evolution>> {
        self.rule.build_evolution(self.beta.clone().unwrap_or_default(), &self.values)
    }

    /// The rule's chain on these `states` of `subject`.
    pub(super) fn chain(&self, subject: &Subject, states: &States) -> Result<Chain> {
        let no_chain = || Error::Undefined(format!("the rule {} makes no chain on these states", self.rule));
        match (self.evolution()?, subject, states) {
            (Some(Evolution::Imitation(imitation)), Subject::Population(game), _) => imitation.chain(game),
            (Some(Evolution::AlphaRank(rank)), Subject::Population(game), _) => rank.population_chain(game),
            (Some(Evolution::AlphaRank(rank)), _, States::Profiles(game)) => rank.chain(game),
            (None, Subject::Population(game), _) => self.protocol()?.population_chain(game),
            (None, _, States::Profiles(game)) => self.protocol()?.chain(game),
            (None, _, States::Counts(CountGame::Symmetric(game))) => {
                self.protocol()?.count_chain(game)?.ok_or_else(no_chain)
            }
            _ => Err(no_chain()),
        }
    }

    /// The rule at these parameters; undefined for a matrix, and for a rule that is no protocol.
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
