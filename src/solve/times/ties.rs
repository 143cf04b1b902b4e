//! Whether a curve is exactly on its threshold, which no number of digits can tell.

use std::cell::Cell;

use dashu_int::UBig;

use crate::error::Result;
use crate::limits;
use crate::markov::{Facts, Objective, Start};
use crate::number::{Equality, Exact};
use crate::solve::identity::{self, Identity};

/// Each test answers yes only if the tie is shown. One that would take long is not made.
pub struct Ties<'a> {
    identity: &'a Identity,
    facts: &'a Facts,
    has_shown_one: Cell<bool>,
}

fn is_shown(equality: &Equality) -> bool {
    matches!(equality, Equality::Equal { .. })
}

impl<'a> Ties<'a> {
    pub fn new(identity: &'a Identity, facts: &'a Facts) -> Self {
        Self { identity, facts, has_shown_one: Cell::new(false) }
    }

    /// Whether a tie has had a part in the answer.
    pub fn has_shown_one(&self) -> bool {
        self.has_shown_one.get()
    }

    fn noted(&self, is_tie: bool) -> Result<bool> {
        self.has_shown_one.update(|before| before || is_tie);
        Ok(is_tie)
    }

    fn is_affordable(&self, time: Option<&Exact>, with_limit: bool) -> bool {
        let steps = time.map(|time| UBig::try_from(time.floor()).unwrap_or_default());
        let stepping = steps.map_or(0.0, |steps| identity::steps_work(self.facts, &steps));
        let solving = if with_limit { identity::law_work(self.facts) } else { 0.0 };
        identity::moves_work(self.facts) + stepping + solving <= limits::UNASKED_WORK
    }

    /// Whether the total variation from `start` at `time` is `level`. `above` says where μ^t is above μ, if that is clear.
    pub fn distance_is(&self, start: usize, time: &Exact, above: &[Option<bool>], level: &Exact) -> Result<bool> {
        let start = Start::State(start);
        if !self.is_affordable(Some(time), true) {
            return Ok(false);
        }
        if above.contains(&None) {
            let equal = self.identity.stationary_entries_at(&start, time)?;
            if equal.len() < above.len()
                || above.iter().zip(&equal).any(|(side, equal)| side.is_none() && !is_shown(equal))
            {
                return Ok(false);
            }
        }
        let now: Vec<Exact> = above.iter().map(|side| u8::from(*side == Some(true)).into()).collect();
        let limit: Vec<Exact> = now.iter().map(|weight| -weight).collect();
        self.noted(is_shown(&self.identity.linear_form_is(&start, time, &now, &limit, level)?))
    }

    /// Whether the regret from `start` at `time` is `allowed`.
    pub fn regret_is(&self, start: &Start, time: &Exact, objective: &Objective, allowed: &Exact) -> Result<bool> {
        if time.is_zero() {
            return self.noted(objective.regret_at_start(start) == *allowed);
        }
        let test = || self.identity.linear_form_is(start, time, objective.values(), &[], &(objective.max() - allowed));
        self.noted(self.is_affordable(Some(time), false) && is_shown(&test()?))
    }

    /// Whether the stationary regret is `allowed`.
    pub fn final_regret_is(&self, objective: &Objective, allowed: &Exact) -> Result<bool> {
        let mean = objective.max() - allowed;
        let test = || self.identity.linear_form_is(&Start::Uniform, &Exact::ZERO, &[], objective.values(), &mean);
        self.noted(self.is_affordable(None, true) && is_shown(&test()?))
    }
}
