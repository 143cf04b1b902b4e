//! Flags for the options that rules and families declare.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use logitchain::Exact;
use logitchain::dynamics::{RuleSpec, rules};
use logitchain::param::{Domain, Param, Value, Values};
use logitchain::study::{OptionSet, parse_span, parse_values};

use super::spelling::long;

/// An [`OptionSet`] as a type, since clap builds a command's flags from types alone.
pub trait Set {
    const SET: OptionSet;
}

pub struct OfChain;
pub struct OfCurves;
pub struct OfFamily;
pub struct OfSweep;
pub struct OfHunt;

impl Set for OfChain {
    const SET: OptionSet = OptionSet::Chain;
}

impl Set for OfCurves {
    const SET: OptionSet = OptionSet::Curves;
}

impl Set for OfFamily {
    const SET: OptionSet = OptionSet::Family;
}

impl Set for OfSweep {
    const SET: OptionSet = OptionSet::Sweep;
}

impl Set for OfHunt {
    const SET: OptionSet = OptionSet::Hunt;
}

/// The options of the set `S` that were given.
pub struct ParamArgs<S> {
    pub values: Values,
    /// The values that a sweep goes over.
    pub axes: Vec<(&'static Param, Vec<Exact>)>,
    /// The ranges that a hunt searches.
    pub ranges: Vec<(&'static Param, RangeInclusive<Exact>)>,
    /// The files of tables, which can be read only once the game is known.
    pub files: Vec<(&'static Param, PathBuf)>,
    set: PhantomData<S>,
}

fn flag(set: OptionSet, param: &'static Param) -> Arg {
    let heading = set.heading(param).map(|heading| &*heading.leak());
    let flag =
        Arg::new(param.key).long(&*long(param.key).leak()).help(set.help_under_heading(param)).help_heading(heading);
    let letter = if matches!(param.domain, Domain::Text(_)) { "F".into() } else { param.key[..1].to_uppercase() };
    let parse = |text: &str| param.parse(text);
    match param.domain {
        Domain::Switch => flag.action(ArgAction::SetTrue),
        Domain::Tables => flag.value_name("FILE").value_parser(clap::value_parser!(PathBuf)),
        _ if set.is_axis(param) => flag.value_name("LIST").value_parser(parse_values).allow_hyphen_values(true),
        _ if set.is_range(param) => flag.value_name("RANGE").value_parser(parse_span).allow_hyphen_values(true),
        Domain::List(_) => flag.value_name(&*(letter + ",…").leak()).value_parser(parse).action(ArgAction::Append),
        _ => flag.value_name(&*letter.leak()).value_parser(parse).allow_hyphen_values(true),
    }
}

impl<S: Set> clap::Args for ParamArgs<S> {
    fn augment_args(command: Command) -> Command {
        command.args(S::SET.params().into_iter().map(|param| flag(S::SET, param)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Set> clap::FromArgMatches for ParamArgs<S> {
    fn from_arg_matches(words: &ArgMatches) -> Result<Self, clap::Error> {
        let (values, axes, ranges, files) = Default::default();
        let mut args = Self { values, axes, ranges, files, set: PhantomData };
        for param in S::SET.params() {
            let value = match param.domain {
                Domain::Switch => words.get_flag(param.key).then_some(Value::Switch),
                Domain::Tables => {
                    args.files.extend(words.get_one(param.key).cloned().map(|path| (param, path)));
                    None
                }
                _ if S::SET.is_axis(param) => {
                    args.axes.extend(words.get_one(param.key).cloned().map(|list| (param, list)));
                    None
                }
                _ if S::SET.is_range(param) => {
                    args.ranges.extend(words.get_one(param.key).cloned().map(|range| (param, range)));
                    None
                }
                _ => words.get_many(param.key).into_iter().flatten().cloned().reduce(joined),
            };
            value.into_iter().for_each(|value| args.values.set(param, value));
        }
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, words: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(words).map(|args| *self = args)
    }
}

/// A list that is given twice goes on.
fn joined(first: Value, next: Value) -> Value {
    match (first, next) {
        (Value::List(first), Value::List(next)) => Value::List([first, next].concat()),
        (_, next) => next,
    }
}

/// The help on `--rule`, which takes `how_many` of them.
pub fn rule_help(how_many: &str, default: &str) -> String {
    let names: Vec<&str> = rules::ALL.iter().copied().map(RuleSpec::name).collect();
    format!("{how_many} of {} [default: {default}]", names.join(", "))
}
