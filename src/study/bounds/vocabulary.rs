//! The names that a user adds to the quantities: variables, which go over lists, and definitions.

use crate::claims::{Claim, Hypothesis, Variable};
use crate::error::{Error, Result};
use crate::formula::{Definitions, Formula, Meaning, Names};
use crate::limits;
use crate::param::EPSILON;
use crate::quantity::{self, Quantities};
use crate::spelling::option;
use crate::study::options::OptionSet;
use crate::study::sweep::parse_values_up_to;

#[derive(Clone)]
pub(super) struct Vocabulary {
    names: Definitions<Quantities>,
    variables: Vec<Variable>,
    /// The first so many variables are the caller's, whose values replace those in a file.
    overriding: usize,
    /// The variables and definitions, in their order.
    added: Vec<String>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { names: Definitions::new(Quantities), variables: Vec::new(), overriding: 0, added: Vec::new() }
    }
}

impl Vocabulary {
    /// The same names, whose variables keep their values whatever a file gives them.
    pub fn for_a_file(&self) -> Self {
        Self { overriding: self.variables.len(), ..self.clone() }
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The names that were defined by a formula.
    pub fn definitions(&self) -> impl Iterator<Item = &String> {
        self.added.iter().filter(|name| self.variables.iter().all(|variable| variable.name != **name))
    }

    /// Adds `NAME = LIST`. `room` is the number of values that all further lists may have.
    pub fn vary(&mut self, text: &str, room: &mut usize) -> Result<()> {
        require_short(text)?;
        let malformed =
            || Error::Input(format!("`{}` is not of the form NAME=LIST, as t=1..100 is", text.escape_debug()));
        let (name, list) = text.split_once('=').filter(|(name, _)| !name.contains('(')).ok_or_else(malformed)?;
        let name = name.trim();
        if self.variables[..self.overriding].iter().any(|variable| variable.name == name) {
            return Ok(());
        }
        if quantity::PROFILE_NAMES.contains(&(name, 0)) {
            return Err(Error::Input(format!("`{name}` is a function of the profile\nhelp: choose another name")));
        }
        self.names.declare(name, Meaning::Number(0))?;
        self.add(name, name == EPSILON.key)?;
        let values = parse_values_up_to(list, limits::VARIABLE_VALUES)?;
        let past =
            || Error::Limit(format!("the lists together are past the limit of {} values", limits::VARIABLE_VALUES));
        *room = room.checked_sub(values.len()).ok_or_else(past)?;
        self.variables.push(Variable { name: name.into(), values: values.into() });
        Ok(())
    }

    /// Adds `NAME = FORMULA`. If that has one value on each chain, it is returned with its name.
    pub fn define<'a>(&mut self, text: &'a str) -> Result<Option<(&'a str, Formula)>> {
        require_short(text.split('=').next().unwrap_or_default())?;
        let name = self.names.define(text)?;
        self.add(name, false)?;
        let Some(Meaning::Defined(0, formula)) = self.names.meaning(name) else { return Ok(None) };
        Ok((!self.variables.iter().any(|variable| formula.uses(&variable.name))).then_some((name, formula)))
    }

    pub fn condition(&self, text: &str) -> Result<Formula> {
        Formula::parse_condition(text.trim(), &self.names)
    }

    pub fn hypothesis(&self, text: &str) -> Result<Hypothesis> {
        self.condition(text).map(Hypothesis::Given)
    }

    /// `claim`, for each value of those variables that it names.
    pub fn quantify(&self, claim: Claim) -> Result<Claim> {
        let claim = claim.for_each(self.variables.iter().cloned());
        let count: f64 = claim.variables().iter().map(|variable| variable.values.len() as f64).product();
        let limit = limits::VARIABLE_VALUES;
        if count > limit as f64 {
            let count = limits::size_past(count, limit as f64);
            return Err(Error::Limit(format!("{} goes over {count} values; the limit is {limit}", claim.id)));
        }
        let reads_epsilon = |quantity: &&&quantity::Quantity| {
            quantity.name != EPSILON.key && quantity.reads.contains(&EPSILON.key) && claim.uses(quantity.name)
        };
        match quantity::ALL.iter().find(reads_epsilon) {
            Some(fixed) if self.variables.iter().any(|variable| variable.name == EPSILON.key) => {
                Err(Error::Input(format!(
                    "`{fixed}` is measured at the study's own ε, so `epsilon` cannot vary in {}\n\
                     help: `sweep` goes over the values of {}",
                    claim.id,
                    option(EPSILON.key)
                )))
            }
            _ => Ok(claim),
        }
    }

    /// A name that hid a parameter or a quantity would seem to change the chain, and would not.
    fn add(&mut self, name: &str, may_hide: bool) -> Result<()> {
        if self.added.len() >= limits::BOUND_NAMES {
            return Err(Error::Limit(format!("there are more than {} names, which is the limit", limits::BOUND_NAMES)));
        }
        if self.added.iter().any(|added| added == name) {
            return Err(Error::Input(format!("`{name}` is defined twice")));
        }
        if !may_hide && OptionSet::Chain.params().iter().any(|param| param.key == name) {
            let help = format!("set it with {}, whose values `sweep` goes over, or choose another name", option(name));
            return Err(Error::Input(format!("`{name}` is a parameter of the chain\nhelp: {help}")));
        }
        if !may_hide && Quantities.meaning(name).is_some() {
            return Err(Error::Input(format!("`{name}` is the name of a quantity\nhelp: choose another")));
        }
        self.added.push(name.into());
        Ok(())
    }
}

/// A list is held to the limits of a formula, on its length and on its exponents.
fn require_short(text: &str) -> Result<()> {
    let (length, limit) = (text.chars().count(), limits::FORMULA_LENGTH);
    if length > limit {
        return Err(Error::Limit(format!("a name or a list has {length} characters; the limit is {limit}")));
    }
    let is_large = |tail: &str| {
        let digits = tail.trim_start_matches(['+', '-']).split(|letter: char| !letter.is_ascii_digit()).next();
        digits.and_then(|digits| digits.parse().ok()).is_some_and(|size: f64| size > limits::FORMULA_EXPONENT as f64)
    };
    if text.split_once('=').is_some_and(|(_, list)| list.split(['e', 'E']).skip(1).any(is_large)) {
        let limit = limits::FORMULA_EXPONENT;
        return Err(Error::Limit(format!("the exponent of a number in a list is past the limit of ±{limit}")));
    }
    Ok(())
}
