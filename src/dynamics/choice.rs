//! How a revising player chooses.

use super::beta::Beta;
use super::guarantees::Guarantees;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::{Exact, Real, Scalar, Wide, sum};

/// How far from 1 the chances of one choice may sum, for each action. It is a few roundings.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// What a revising player sees of the actions that she can reach, her present one included.
#[derive(Clone, Copy, Debug)]
pub struct Revision<'a, S> {
    /// What each would give her. They may all be shifted by one amount, unless the choice [sees](Choice::sees_levels) that.
    pub utilities: &'a [&'a Exact],
    /// Numbers in proportion to e^{βU}; none, if the choice has no β.
    pub weights: &'a [S],
    /// The place of her present action among them.
    pub current: usize,
    /// Her own β.
    pub beta: &'a Exact,
    /// The precision, for [`Scalar::from_exact`].
    pub bits: usize,
}

/// How a revising player chooses, whoever revises when. Every [`Rule`](super::Rule) is one; implement this
/// in its place if the choice needs the utilities themselves.
///
/// ```
/// use logitchain::dynamics::{Beta, Choice, Protocol, Revision, Schedule};
/// use logitchain::game::{Game, Shape};
/// use logitchain::number::Scalar;
///
/// /// Takes each action in proportion to its utility.
/// struct Luce;
///
/// impl Choice for Luce {
///     fn rationality(&self) -> Option<&Beta> {
///         None
///     }
///     fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> logitchain::Result<Vec<S>> {
///         let total = at.utilities.iter().fold(logitchain::Exact::ZERO, |total, &utility| total + utility);
///         Ok(at.utilities.iter().map(|&utility| S::from_exact(&(utility / &total), at.bits)).collect())
///     }
/// }
///
/// let game = Game::from_potential(Shape::new(vec![2])?, vec![1.into(), 3.into()])?;
/// let law = Protocol::new(Luce).with_schedule(Schedule::Everybody).chain(&game)?.stationary()?;
/// assert_eq!(format!("{:.6}", law[1]), "0.75");
/// # Ok::<(), logitchain::Error>(())
/// ```
pub trait Choice: Send + Sync + 'static {
    /// β, if the choice has one.
    fn rationality(&self) -> Option<&Beta>;

    /// The probability of each action of the revision. Compute each one without cancellation.
    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>>;

    /// What the solvers may rely on.
    fn guarantees(&self) -> Guarantees {
        Guarantees::default()
    }

    /// Whether adding one amount to all utilities can change the chances. If not, a potential stands for the utilities.
    fn sees_levels(&self) -> bool {
        true
    }

    /// The roundings by which a chance may be off, beyond the few of a sum of weights and a quotient.
    fn extra_roundings(&self) -> usize {
        0
    }

    /// The game as the players see it.
    fn observe(&self, game: &Game) -> Result<Game> {
        Ok(game.clone())
    }
}

/// Refuses `chances` that are no probability law on so many `actions`, or that break a promise to explore.
pub(super) fn require_law(chances: &[Wide], actions: usize, explores: bool) -> Result<()> {
    let total = sum(chances.iter().copied());
    let is_whole = (total.to_f64() - 1.0).abs() <= ROUNDING * actions as f64;
    let fault = if chances.len() != actions {
        format!("gives {} chances for {actions} actions", chances.len())
    } else if chances.iter().any(|chance| *chance < Wide::zero()) {
        "gives a negative chance".into()
    } else if !is_whole {
        format!("gives chances that sum to {}, not 1", Real::from(total))
    } else if explores && chances.iter().any(Scalar::is_zero) {
        "guarantees that it explores, but gives an action no chance".into()
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("the rule {fault}")))
}

/// The law in proportion to `weights`.
pub(super) fn in_proportion<S: Scalar>(weights: &[S]) -> Vec<S> {
    let total = sum(weights.iter().cloned());
    weights.iter().map(|weight| weight.clone() / &total).collect()
}

/// The choice of a player who draws one trial action uniformly, and takes it with its chance in `accepted`.
pub(super) fn try_one_action<S: Scalar>(mut accepted: Vec<S>, current: usize) -> Vec<S> {
    let actions = S::count(accepted.len());
    accepted[current] = S::zero();
    // Her own action as the trial adds 1, so what cancels in the other terms cannot matter.
    accepted[current] = sum(accepted.iter().map(|chance| S::one() - chance));
    accepted.into_iter().map(|chance| chance / &actions).collect()
}

/// The uniform law with the probability `share`, and `law` with the `rest`.
pub(super) fn mix_with_uniform<S: Scalar>(law: Vec<S>, [share, rest]: [S; 2]) -> Vec<S> {
    let each = share / S::count(law.len());
    law.into_iter().map(|chance| chance * &rest + &each).collect()
}
