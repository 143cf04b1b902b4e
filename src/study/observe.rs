//! Named functions of the profile, whose means `curve` and `simulate` report.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::formula::{Definitions, Formula, Meaning, Names, Within};
use crate::limits;
use crate::number::Real;
use crate::quantity::{PROFILE_NAMES, Quantities};

/// The fields that the points of a curve or of a simulation have already.
const TAKEN: [&str; 19] = [
    "rule",
    "beta",
    "start",
    "t",
    "run",
    "state",
    "expected_potential",
    "tv",
    "relative_entropy",
    "optimal_mass",
    "reached",
    "law",
    "simulated",
    "simulated_mean",
    "simulated_std",
    "mean",
    "std",
    "standard_error",
    "potential",
];

/// A formula in `potential`, `welfare`, `utility(i)`, `action(i)`, `count(a)` and the quantities, with a name.
///
/// ```
/// use logitchain::param::BETA;
/// use logitchain::study::{CurveOptions, Settings, Study, curve};
///
/// let study = Study::new(logitchain::Game::read("fixtures/planted-4x4.json")?, Settings::default().with(&BETA, 4))?;
/// let observe = vec!["agree = action(1) == action(2)".parse()?];
/// let result = curve(&study, &CurveOptions { observe, times: vec![0.into()], ..CurveOptions::default() })?;
/// assert_eq!(result.curve[0].observed.get("agree").map(|mean| format!("{mean:.6}")), Some("0.25".into()));
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Observable {
    /// The name of its column.
    pub name: String,
    /// Its definition.
    pub formula: Formula,
}

impl Observable {
    /// The observable of each of the `texts` of the option `observe`.
    pub fn parse_each(texts: &[String]) -> Result<Vec<Self>> {
        texts.iter().map(|text| text.parse().map_err(|error: Error| error.at_option("observe"))).collect()
    }
}

/// `NAME=FORMULA`. A name alone, such as `welfare`, is also its formula.
impl FromStr for Observable {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = Within { own: PROFILE_NAMES, outer: &Quantities };
        let (name, formula) = match text.split_once('=') {
            Some((name, formula)) if !formula.starts_with('=') && !name.ends_with(['<', '>', '!']) => (name, formula),
            None if names.meaning(text.trim()).is_some() => (text, text),
            _ => {
                let (text, help) = (text.escape_debug(), "name it, as in share=count(2)/players");
                return Err(Error::Input(format!("`{text}` is not of the form NAME=FORMULA\nhelp: {help}")));
            }
        };
        if name.contains('(') {
            return Err(Error::Input(format!("`{}` is not a name, as it has brackets", name.trim().escape_debug())));
        }
        Definitions::new([]).declare(name, Meaning::Number(0))?;
        Ok(Self { name: name.trim().into(), formula: Formula::parse(formula.trim(), &names)? })
    }
}

/// Refuses too many `observables`, and names that would not give each its own columns.
pub(super) fn require_own_names(observables: &[Observable]) -> Result<()> {
    let refuse = |cause: String| Err(Error::Input(cause).at_option("observe"));
    if observables.len() > limits::OBSERVABLES {
        let (count, limit) = (observables.len(), limits::OBSERVABLES);
        return Err(Error::Limit(format!("there are {count} observables; the limit is {limit}")));
    }
    for (index, Observable { name, .. }) in observables.iter().enumerate() {
        let is_derived = ["law_", "log10_", "player_", "count_"].iter().any(|start| name.starts_with(start))
            || name.ends_with("_standard_error");
        if is_derived || TAKEN.contains(&&**name) {
            return refuse(format!("results may have a column `{name}` already\nhelp: choose another name"));
        }
        if observables[..index].iter().any(|earlier| earlier.name == *name) {
            return refuse(format!("`{name}` is defined twice"));
        }
    }
    Ok(())
}

/// The means of the observables at one time, in their order. In JSON each is a field of its own.
#[derive(Clone, Debug, Default)]
pub struct Means(pub Vec<Mean>);

/// The mean of one observable.
#[derive(Clone, Debug)]
pub struct Mean {
    /// The observable's name.
    pub name: String,
    /// Its mean.
    pub value: Real,
    /// How far that may be off.
    pub error: Real,
}

impl Means {
    /// The mean of the observable called `name`.
    pub fn get(&self, name: &str) -> Option<&Real> {
        self.0.iter().find(|mean| mean.name == name).map(|mean| &mean.value)
    }
}

impl Serialize for Means {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|mean| (&mean.name, &mean.value)))
    }
}
