//! What a hunt is asked to search.

use std::ops::RangeInclusive;

use super::axis::parse_span;
use super::patterns::HuntFamily;
use crate::claims::Claim;
use crate::dynamics::{RuleSpec, Schedule, rules};
use crate::error::{Error, Result};
use crate::number::{Exact, exact_text};
use crate::param::{Param, Range, Values, distinct};
use crate::spelling::option_with;

/// What [`hunt`](crate::study::hunt()) searches. The result depends on these alone, and not on the number of threads.
#[derive(Clone, Debug)]
pub struct HuntOptions {
    /// The rules; by default those of the paper and Metropolis that the claim speaks of, and log-linear learning for a formula that names none.
    pub rules: Vec<&'static RuleSpec>,
    /// The family that all games are of; by default any game is tried.
    pub family: Option<HuntFamily>,
    /// The numbers of players; by default 2 to 6, and 2 or 3 for most of the paper's claims.
    pub players: Option<RangeInclusive<usize>>,
    /// The numbers of actions of each player; by default 2 to 8, and for one of the paper's claims up to two
    /// more than it needs.
    pub actions: Option<RangeInclusive<usize>>,
    /// The options that are held at one value.
    pub values: Values,
    /// The ranges of β, ε and the options of the rules and the family. Those with none have a usual range.
    pub ranges: Vec<(&'static Param, RangeInclusive<Exact>)>,
    /// The most games to try for each claim, before the best is shrunk.
    pub budget: usize,
    /// The seed of the search.
    pub seed: u64,
    /// Whether the verdict on the game that is found must be proved. The search is the same.
    pub certify: bool,
}

impl Default for HuntOptions {
    fn default() -> Self {
        let (rules, values, ranges) = Default::default();
        Self {
            rules,
            family: None,
            players: None,
            actions: None,
            values,
            ranges,
            budget: 10_000,
            seed: 0,
            certify: false,
        }
    }
}

/// Reads a number of players or actions, or a range of them such as `2..4`.
pub fn parse_counts(text: &str) -> Result<RangeInclusive<usize>> {
    let (low, high) = parse_span(text)?.into_inner();
    let count = |end: Exact| {
        Range::Whole.require("the number", &end).map(|()| usize::try_from(end.trunc()).unwrap_or(usize::MAX))
    };
    Ok(count(low)?..=count(high)?)
}

impl HuntOptions {
    pub(super) fn validate(&self) -> Result<()> {
        let refuse = |key, cause: String| Err(Error::Input(cause).at_option(key));
        let reversed = |key, low: String, high: String| refuse(key, format!("the range from {low} to {high} is empty"));
        for (key, counts) in [("players", &self.players), ("actions", &self.actions)] {
            if let Some(counts) = counts.as_ref().filter(|counts| counts.is_empty()) {
                return reversed(key, counts.start().to_string(), counts.end().to_string());
            }
        }
        if self.players.as_ref().is_some_and(|players| *players.start() == 0) {
            return refuse("players", "a game needs at least one player".into());
        } else if self.budget == 0 {
            return refuse("budget", "at least one game must be tried".into());
        }
        for (param, span) in &self.ranges {
            [span.start(), span.end()].into_iter().try_for_each(|end| param.check(&end.clone().into()))?;
            if span.is_empty() {
                return reversed(param.key, exact_text(span.start()), exact_text(span.end()));
            }
        }
        let lowest = self.ranges.iter().map(|(param, span)| (*param, span.start().clone().into()));
        Schedule::of(&lowest.chain(self.values.iter().map(|(param, value)| (param, value.clone()))).collect())?;
        self.values.validate()
    }

    /// The numbers of players, if they were given, or follow from an option that has a number for each.
    pub(super) fn players(&self) -> Result<Option<RangeInclusive<usize>>> {
        let mut players = self.players.clone();
        for param in [&rules::PLAYER_WEIGHTS, &rules::BETA_FACTORS] {
            let Some(count) = self.values.list(param).map(|numbers| numbers.len()) else { continue };
            if players.replace(count..=count).is_some_and(|players| !players.contains(&count)) {
                let cause = format!("these are numbers for {count} players, and no such game is to be tried");
                return Err(Error::Input(cause).at_option(param.key));
            }
        }
        Ok(players)
    }

    /// The options that have a value or a range.
    pub(super) fn given(&self) -> impl Iterator<Item = &'static Param> {
        self.values.iter().map(|(param, _)| param).chain(self.ranges.iter().map(|(param, _)| *param))
    }

    /// The rules for which `claim` is searched.
    pub(super) fn rules_of(&self, claim: &Claim) -> Result<Vec<&'static RuleSpec>> {
        let asked = rules::asked(&self.rules, &self.values);
        if asked.is_empty() && claim.is_formula() && claim.own_rules().is_none() {
            // A search on log-linear learning would seem to have covered another rule's option.
            let owned = |param| Some((param, rules::ALL.iter().find(|rule| rule.takes(param))?));
            return match self.given().find_map(owned).filter(|(param, _)| !rules::LOG_LINEAR.takes(param)) {
                Some((param, rule)) => {
                    Err(Error::Input(format!("it needs {}", option_with("rule", rule))).at_option(param.key))
                }
                None => Ok(vec![rules::LOG_LINEAR]),
            };
        }
        let is_usual = |rule: &&RuleSpec| {
            claim.own_rules().is_some() || rules::HUNTED.contains(rule) && rule.follows(&self.values)
        };
        let usual: Vec<&RuleSpec> = rules::ALL.iter().copied().filter(is_usual).collect();
        let asked = if asked.is_empty() { usual } else { asked };
        let rules = distinct(asked.iter().copied().filter(|rule| !rule.is_matrix() && claim.concerns(rule)));
        if rules.is_empty() {
            return Err(Error::Input(format!("{} is not about {}", claim.id, asked[0])).at_option("rule"));
        }
        Ok(rules)
    }
}
