//! The declared options of each kind of command, from which the front ends make their flags and keywords.

use super::generate::{ACTIONS, Family};
use super::idle::owners;
use crate::dynamics::{SCHEDULING, rules};
use crate::param::{BETA, Domain, EPSILON, Fallback, Param, SEED, distinct};

/// The options that one kind of command takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionSet {
    /// Those of a command on a chain: β, ε, the seed, and what the built-in rules take.
    Chain,
    /// The same for several curves, where each number may be a list.
    Curves,
    /// Those of the families of games.
    Family,
    /// Both, but for tables, which fit only one shape of game.
    Sweep,
    /// The same, but for the seed and the size and form of a game. Each number may be a range.
    Hunt,
}

impl OptionSet {
    /// Each option once. In a sweep, the first varies slowest.
    pub fn params(self) -> Vec<&'static Param> {
        match self {
            Self::Chain | Self::Curves => distinct([&BETA, &EPSILON, &SEED].into_iter().chain(rules::params(&[]))),
            Self::Family => Family::params(),
            Self::Sweep => {
                let all = Family::params().into_iter().chain([&EPSILON, &BETA]).chain(rules::params(&[]));
                distinct(all.filter(|param| !matches!(param.domain, Domain::Tables)))
            }
            Self::Hunt => {
                let all =
                    Self::Chain.params().into_iter().chain(Family::all().flat_map(|family| family.params).copied());
                distinct(all.filter(|param| **param != SEED && !matches!(param.domain, Domain::Tables)))
            }
        }
    }

    /// Whether `param` is given here as a list of values to go over.
    pub fn is_axis(self, param: &Param) -> bool {
        matches!(self, Self::Sweep | Self::Curves) && (matches!(param.domain, Domain::Number(_)) || *param == ACTIONS)
    }

    /// Whether `param` is given here as a range to search.
    pub fn is_range(self, param: &Param) -> bool {
        self == Self::Hunt && matches!(param.domain, Domain::Number(_))
    }

    /// The heading of the help that `param` stands under: the rules whose own it is, or its kind.
    pub fn heading(self, param: &Param) -> Option<String> {
        Some(match &owners(param)[..] {
            _ if self == Self::Family => return None,
            _ if *param == SEED => "Chain".into(),
            _ if SCHEDULING.contains(&param) => "Schedule".into(),
            [] if Self::Family.params().contains(&param) => "Generated games".into(),
            [] => "Chain".into(),
            [owner] => format!("Rule {owner}"),
            owners => format!("Rules {}", owners.join(", ")),
        })
    }

    /// The line of help on `param`: who takes it, what it means, and its default.
    pub fn help(self, param: &Param) -> String {
        self.help_naming(param, if SCHEDULING.contains(&param) { Vec::new() } else { owners(param) })
    }

    /// The same under its [heading](Self::heading), which names the rules.
    pub fn help_under_heading(self, param: &Param) -> String {
        self.help_naming(param, Vec::new())
    }

    fn help_naming(self, param: &Param, rules: Vec<&'static str>) -> String {
        let owners = if *param == SEED { Vec::new() } else { [rules, Family::owners(param)].concat() };
        let mut help =
            if owners.is_empty() { param.doc.into() } else { format!("{}, in {}", param.doc, owners.join(", ")) };
        if let Domain::Word(words) = param.domain {
            help += &format!(": {}", words.join(", "));
        }
        if self.is_range(param) {
            help += ": a number, or a range LOW..HIGH";
            help += if matches!(param.default, Fallback::Unset) { "" } else { " [default: searched]" };
        } else if let Fallback::Value(default) | Fallback::Derived(default) = param.default {
            help += &format!(" [default: {default}]");
        }
        help
    }
}
