//! What the chains need of a rule: how a revising player chooses.

use super::beta::Beta;
use super::guarantees::Guarantees;
use crate::error::{Error, Result};
use crate::number::{Real, Scalar, Wide, sum};

/// How far from 1 the chances of one choice may sum, for each action. It is a few roundings.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// The part of a [`Rule`](super::Rule) that does not depend on who revises when. Its methods are described there.
pub(super) trait Choice: Send + Sync + 'static {
    fn beta(&self) -> &Beta;
    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S>;
    fn guarantees(&self) -> Guarantees;

    /// Refuses a choice among `weights` that is no probability law, or that breaks the promise to explore.
    fn require_law(&self, weights: &[Wide], current: usize) -> Result<()> {
        let (chances, actions) = (self.choose(weights, current, 0), weights.len());
        let total = sum(chances.iter().copied());
        let is_whole = (total.to_f64() - 1.0).abs() <= ROUNDING * actions as f64;
        let fault = if chances.len() != actions {
            format!("gives {} chances for {actions} actions", chances.len())
        } else if chances.iter().any(|chance| *chance < Wide::zero()) {
            "gives a negative chance".into()
        } else if !is_whole {
            format!("gives chances that sum to {}, not 1", Real::from(total))
        } else if self.guarantees().explores && chances.iter().any(Scalar::is_zero) {
            "guarantees that it explores, but gives an action no chance".into()
        } else {
            return Ok(());
        };
        Err(Error::Input(format!("the rule {fault}")))
    }
}

/// The choice of a player who draws one trial action uniformly, and takes it with probability
/// `accept(own weight, trial weight)`.
pub(super) fn try_one_action<S: Scalar>(weights: &[S], current: usize, accept: impl Fn(&S, &S) -> S) -> Vec<S> {
    let actions = S::count(weights.len());
    let mut choice: Vec<S> = weights.iter().map(|trial| accept(&weights[current], trial)).collect();
    choice[current] = S::zero();
    // Her own action as the trial adds 1, so what cancels in the other terms cannot matter.
    choice[current] = sum(choice.iter().map(|accepted| S::one() - accepted));
    choice.into_iter().map(|chance| chance / &actions).collect()
}
