//! The rule that a user gives as a formula, or as a function.

use super::binary::Binary;
use super::log_linear::LogLinear;
use super::metropolis::Metropolis;
use crate::dynamics::custom::{ByFormula, ByFunction, Known, Role, parse};
use crate::dynamics::trial::TRIAL;
use crate::dynamics::{Beta, Protocol, RuleSpec};
use crate::error::{Error, Result};
use crate::number::Exact;
use crate::param::{Domain, Fallback, Param, Value, Values};
use crate::spelling::option;

/// The rule that [`CHOOSE`] or [`ACCEPT`] gives. In their formulas `u` is the utility of the action in question, `u_now`
/// that of the player's present action, `u_max` the best that she can reach, and `stay` is 1 for her present action.
pub static CUSTOM: &RuleSpec = &RuleSpec {
    has_beta: |given| match definition(given) {
        Ok((_, Value::Function(function))) => function.reads_beta,
        Ok((_, text)) => parse(&text.to_string()).is_ok_and(|formula| formula.uses("beta")),
        Err(_) => false,
    },
    is_exponential: |given| match definition(given) {
        Ok((role, Value::Text(text))) => parse(text).is_ok_and(|formula| Known::of(&formula, role).is_some()),
        _ => false,
    },
    derive: |values, _, _| definition(values).map(drop),
    ignores: |param, given| *param == TRIAL && given.given(&ACCEPT).is_none(),
    ..RuleSpec::built_in("custom", &[&CHOOSE, &ACCEPT, &TRIAL], build)
};

/// A formula to which the chance of each action is proportional, or a function that gives the logarithms of such weights.
pub const CHOOSE: Param = Param {
    key: "choose",
    symbol: "choose",
    doc: "Take each action in proportion to this formula in u, u_now, u_max, stay and beta",
    domain: Domain::Text(|text| parse(text).map(drop)),
    default: Fallback::Unset,
};

/// A formula for the chance of taking an action that was drawn uniformly.
pub const ACCEPT: Param = Param {
    key: "accept",
    symbol: "accept",
    doc: "Or draw one action uniformly, and take it with this chance",
    domain: Domain::Text(|text| parse(text).map(drop)),
    default: Fallback::Unset,
};

fn definition(given: &Values) -> Result<(Role, &Value)> {
    let (choose, accept) = (option(CHOOSE.key), option(ACCEPT.key));
    match (given.given(&CHOOSE), given.given(&ACCEPT)) {
        (None, Some(Value::Function(_))) => {
            Err(Error::Input(format!("{accept} takes a formula; give a function to {choose}")))
        }
        (Some(value), None) => Ok((Role::Choose, value)),
        (None, Some(value)) => Ok((Role::Accept, value)),
        (Some(_), Some(_)) => Err(Error::Input(format!("{choose} and {accept} are two different rules; give one"))),
        (None, None) => Err(Error::Input(format!("the rule custom needs {choose} or {accept}"))),
    }
}

fn build(beta: Exact, values: &Values) -> Result<Protocol> {
    let (role, formula) = match definition(values)? {
        (_, Value::Function(function)) => {
            return Ok(Protocol::new(ByFunction::new(function.clone(), Beta::new(beta)?)));
        }
        (role, text) => (role, parse(&text.to_string())?),
    };
    Ok(match Known::of(&formula, role) {
        Some(Known::Logit) => Protocol::anonymous(LogLinear::new(beta)?).trusted(),
        Some(Known::Binary) => Protocol::anonymous(Binary::new(beta)?).trusted(),
        Some(Known::Metropolis) => Protocol::anonymous(Metropolis::new(beta)?).trusted(),
        None => Protocol::anonymous(ByFormula::new(&formula, role, Beta::new(beta)?)),
    })
}
