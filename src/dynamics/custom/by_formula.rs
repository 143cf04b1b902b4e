//! The choice that a formula gives.

use std::any::TypeId;

use super::structure::{Shift, Sign, powers_of_weights};
use super::variables::{BETA, STAY, U_MAX, U_NOW, variables};
use crate::dynamics::beta::Beta;
use crate::dynamics::choice::{Choice, Revision, in_proportion, try_one_action};
use crate::dynamics::guarantees::Guarantees;
use crate::error::{Error, Result};
use crate::formula::{Compiled, Formula, Point, Polynomial, Term, Tracked};
use crate::number::{Exact, Leading, Precision, Scalar, exact_text};

/// What a formula says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// She takes each action with a chance in proportion to it.
    Choose,
    /// She draws one action uniformly, and takes it with this chance.
    Accept,
}

pub struct ByFormula {
    text: String,
    role: Role,
    compiled: Compiled,
    beta: Option<Beta>,
    guarantees: Guarantees,
    sees_levels: bool,
    reads_best: bool,
}

impl ByFormula {
    pub fn new(formula: &Formula, role: Role, beta: Beta) -> Self {
        let term = Term::new(formula, &variables(None));
        let shift = Shift::of(&term);
        let sees_levels = !(shift.is_none() || role == Role::Choose && shift.is_a_factor());
        // From such an origin each exponential is a ratio of weights, and equal differences give equal values.
        let origin = (!sees_levels).then_some(if term.uses(U_NOW) { U_NOW } else { U_MAX });
        let compiled = Compiled::new(formula, variables(origin));
        let guarantees = Guarantees {
            explores: Sign::of(&term) == Sign::Positive,
            memoryless: role == Role::Choose && !term.uses(U_NOW) && !term.uses(STAY),
            tries_one_action: role == Role::Accept,
            ..Guarantees::default()
        };
        // An enclosure reads every name that was written, even one that has cancelled.
        let reads_best = formula.uses("u_max") || origin == Some(U_MAX);
        let beta = term.uses(BETA).then_some(beta);
        Self { text: formula.to_string(), role, compiled, beta, guarantees, sees_levels, reads_best }
    }

    /// The formula for the action numbered `action`, where the one numbered `best` has the utility u_max.
    fn value<S: Scalar>(&self, at: &Revision<'_, S>, action: usize, best: usize) -> Result<S> {
        let actions = [action, at.current, best];
        let ([u, now, most], stay) =
            (actions.map(|action| at.utilities[action]), u8::from(action == at.current).into());
        let exponential = &|exponent: &Polynomial| from_weights(at, actions, powers_of_weights(exponent)?);
        let value = self.compiled.at(&Point { values: [at.beta, u, now, most, &stay], exponential, bits: at.bits });
        let refuse = |fault: String| {
            let gain = exact_text(&(u - now));
            Error::Input(format!("{fault}, for an action with u - u_now = {gain}"))
        };
        let value = value.map_err(|error| if let Error::Undefined(cause) = error { refuse(cause) } else { error })?;
        let is_past_one = || {
            let excess = value.clone().plus(Tracked::Exact(-Exact::ONE), at.bits);
            excess.and_then(|excess| excess.sign()).is_some_and(|sign| sign.is_gt())
        };
        let fault = match value.sign() {
            Some(sign) if sign.is_lt() => "negative",
            _ if self.role == Role::Accept && is_past_one() => "above 1",
            _ => return Ok(value.rounded(at.bits).0),
        };
        let shown = Precision::Double.round(value.rounded(at.bits).0);
        // A weight is known only up to a factor, which the origin of the utilities sets.
        let is_plain = self.role == Role::Accept || self.sees_levels;
        Err(refuse(format!(
            "`{}` is {}{fault}",
            self.text,
            if is_plain { format!("{shown:.6}, which is ") } else { String::new() }
        )))
    }
}

/// The product of the weights of these `actions`, to `powers` that sum to 0, so that the weights' common factor cancels.
fn from_weights<S: Scalar>(at: &Revision<'_, S>, actions: [usize; 3], mut powers: [i32; 3]) -> Option<Tracked<S>> {
    if powers.iter().sum::<i32>() != 0 || at.beta.is_zero() {
        return None;
    }
    for [one, other] in [[0, 1], [0, 2], [1, 2]] {
        if powers[one] != 0 && powers[other] != 0 && at.utilities[actions[one]] == at.utilities[actions[other]] {
            powers[one] += std::mem::take(&mut powers[other]);
        }
    }
    let mut factors: [_; 3] = std::array::from_fn(|which| (powers[which], actions[which]));
    factors.sort_unstable_by_key(|&(power, _)| -power);
    factors.into_iter().try_fold(Tracked::Exact(Exact::ONE), |product, (power, action)| {
        (0..power.abs()).try_fold(product, |product, _| {
            product.times(Tracked::exponential(at.weights[action].clone()), power < 0, at.bits)
        })
    })
}

impl Choice for ByFormula {
    fn rationality(&self) -> Option<&Beta> {
        self.beta.as_ref()
    }

    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        if TypeId::of::<S>() == TypeId::of::<Leading>() {
            return Err(Error::Undefined("it is not known how fast the chances of a formula vanish as β grows".into()));
        }
        let actions = 0..at.utilities.len();
        let best = actions.clone().filter(|_| self.reads_best).max_by_key(|&action| at.utilities[action]).unwrap_or(0);
        let value = |action| match self.role {
            Role::Accept if action == at.current => Ok(S::zero()),
            _ => self.value(at, action, best),
        };
        let values: Vec<S> = actions.map(value).collect::<Result<_>>()?;
        match self.role {
            Role::Accept => Ok(try_one_action(values, at.current)),
            Role::Choose if values.iter().all(S::is_zero) => {
                Err(Error::Input(format!("`{}` is 0 for every action, so none can be chosen", self.text)))
            }
            Role::Choose => Ok(in_proportion(&values)),
        }
    }

    fn guarantees(&self) -> Guarantees {
        self.guarantees
    }

    fn sees_levels(&self) -> bool {
        self.sees_levels
    }

    /// A weight has its own, and those of the sum that it is divided by.
    fn extra_roundings(&self) -> usize {
        2 * Compiled::ROUNDINGS
    }
}
