//! The players of one game under one choice: what each does when she revises.

use std::sync::Arc;

use rayon::prelude::*;

use super::any_choice::AnyChoice;
use super::beta::Beta;
use super::choice::{Choice, Revision, require_law};
use super::trial::Trial;
use crate::error::{Error, Result};
use crate::game::{Game, Line, Moves, Shape, Table};
use crate::interrupt::checkpoint;
use crate::number::{Exact, Scalar, Wide};

pub(super) struct Revisers {
    /// The game as they see it.
    pub game: Game,
    pub choice: AnyChoice,
    /// Each player's β; 0 if the choice has none.
    pub betas: Vec<Beta>,
    /// The constraints, if they keep some player from some action.
    pub moves: Option<Moves>,
    pub trial: Trial,
    /// What each player's choice reads as her utility. It is Φ where that serves, so that no other table is made.
    tables: Vec<Table>,
    /// 0, 1, …: the reach of a player who is not constrained.
    all_actions: Vec<usize>,
}

/// [`Revisers`] in one arithmetic, with the weights that they share.
pub(super) struct Chooser<S> {
    revisers: Arc<Revisers>,
    weights: Vec<Arc<Vec<S>>>,
    bits: usize,
}

/// What one revision leads to.
pub(super) struct Outcomes<'a, S> {
    line: Line,
    actions: &'a [usize],
    chances: Vec<S>,
}

impl<S> Outcomes<'_, S> {
    /// Each profile that the player can make, with its chance.
    pub fn each(self) -> impl Iterator<Item = (usize, S)> {
        self.actions.iter().map(move |&action| self.line.profile(action)).zip(self.chances)
    }
}

impl Revisers {
    /// `factors` multiply the choice's β, one for each player.
    pub fn new(given: &Game, choice: AnyChoice, factors: Option<&[Exact]>, trial: Trial) -> Result<Self> {
        let (game, players) = (choice.observe(given)?, given.shape().players());
        let beta = choice.rationality().map_or(Exact::ZERO, |beta| beta.value().clone());
        let own = |player: usize| Beta::new(factors.map_or_else(|| beta.clone(), |factors| &beta * &factors[player]));
        let betas: Vec<Beta> = (0..players).map(own).collect::<Result<_>>()?;
        betas.iter().max().map(|most| most.require_range(&game.payoff_range())).transpose()?;
        choice.sees_levels().then(|| game.require_utilities()).transpose()?;
        let table = |player| match exact_potential(&game) {
            _ if choice.sees_levels() => game.utilities(player).clone(),
            Some(potential) => potential.clone(),
            None => game.gains(player).clone(),
        };
        let tables = (0..players).map(table).collect();
        let all_actions = (0..game.shape().counts().iter().copied().max().unwrap_or(0)).collect();
        Ok(Self { moves: given.moves().cloned(), game, choice, betas, trial, tables, all_actions })
    }

    pub fn shape(&self) -> &Shape {
        self.game.shape()
    }

    /// The actions that `player` can take after `action`, ascending.
    #[inline]
    pub fn reach(&self, player: usize, action: usize) -> &[usize] {
        match &self.moves {
            Some(moves) => moves.reach(player, action),
            None => &self.all_actions[..self.shape().counts()[player]],
        }
    }

    /// Whether a player has the same chances from every profile of her line.
    pub fn is_memoryless(&self) -> bool {
        self.choice.guarantees().memoryless && self.moves.is_none()
    }

    pub fn chooser<S: Scalar>(self: &Arc<Self>, bits: usize) -> Chooser<S> {
        let mut weights: Vec<Arc<Vec<S>>> = Vec::new();
        for (table, beta) in self.tables.iter().zip(&self.betas).filter(|_| self.choice.rationality().is_some()) {
            let is_alike = |&other: &usize| Arc::ptr_eq(&self.tables[other], table) && self.betas[other] == *beta;
            let earlier = (0..weights.len()).find(is_alike).map(|other| weights[other].clone());
            weights.push(earlier.unwrap_or_else(|| Arc::new(beta.weights(table, bits))));
        }
        Chooser { revisers: self.clone(), weights, bits }
    }

    /// Refuses a choice that is somewhere no probability law, and names the first such place.
    pub fn require_laws(self: &Arc<Self>) -> Result<()> {
        let (chooser, explores) = (self.chooser::<Wide>(0), self.choice.guarantees().explores);
        let (shape, is_memoryless) = (self.shape(), self.is_memoryless());
        let fault = |player: usize| {
            let faults = (0..shape.profiles()).into_par_iter().with_min_len(256).map_init(
                || chooser.reviser(),
                |revise, profile| {
                    if is_memoryless && shape.action(profile, player) > 0 {
                        return Ok(());
                    }
                    checkpoint()?;
                    let Outcomes { actions, chances, .. } = revise(profile, player)?;
                    require_law(&chances, actions.len(), explores).map_err(|error| self.place(error, profile, player))
                },
            );
            faults.find_map_first(Result::err)
        };
        (0..shape.players()).find_map(fault).map_or(Ok(()), Err)
    }

    fn place(&self, error: Error, profile: usize, player: usize) -> Error {
        error.at(format_args!("player {} at the profile {}", player + 1, self.game.profile_names(profile).join(",")))
    }
}

/// Φ, unless it is only within rounding of the payoffs, and so does not give their chain.
pub(super) fn exact_potential(game: &Game) -> Option<&Table> {
    game.potential().ok().filter(|potential| potential.defect().is_zero()).map(|potential| potential.values())
}

impl<S: Scalar> Chooser<S> {
    /// `revise(profile, player)`, which keeps its buffers from one call to the next.
    pub fn reviser<'a>(&'a self) -> impl FnMut(usize, usize) -> Result<Outcomes<'a, S>> {
        let (revisers, mut utilities, mut weights) = (&*self.revisers, Vec::new(), Vec::new());
        let is_symmetric = revisers.choice.guarantees().tries_one_action && revisers.trial == Trial::Symmetric;
        move |profile, player| {
            let (line, action) = (revisers.shape().line(profile, player), revisers.shape().action(profile, player));
            let (actions, table) = (revisers.reach(player, action), &revisers.tables[player]);
            let profiles = actions.iter().map(|&action| line.profile(action));
            utilities.clear();
            utilities.extend(profiles.clone().map(|profile| &table[profile]));
            if let Some(table) = self.weights.get(player) {
                weights.clear();
                weights.extend(profiles.map(|profile| table[profile].clone()));
            }
            let current = if revisers.moves.is_some() { actions.partition_point(|&b| b < action) } else { action };
            let (beta, bits) = (revisers.betas[player].value(), self.bits);
            let at = Revision { utilities: &utilities, weights: &weights, current, beta, bits };
            let mut chances = revisers.choice.chances(&at).map_err(|error| revisers.place(error, profile, player))?;
            if let Some(moves) = revisers.moves.as_ref().filter(|_| is_symmetric) {
                // Trials of 1/z are uniform trials that take place with the probability #C/z.
                let tries = Exact::from(actions.len()) / Exact::from(moves.widest(player));
                sometimes(&mut chances, current, &tries, bits);
            }
            Ok(Outcomes { line, actions, chances })
        }
    }
}

/// Makes `chances` those of a player who revises only with `probability`, and otherwise keeps her `current` action.
pub(super) fn sometimes<S: Scalar>(chances: &mut [S], current: usize, probability: &Exact, bits: usize) {
    if *probability == Exact::ONE {
        return;
    }
    let revises = S::from_exact(probability, bits);
    chances.iter_mut().for_each(|chance| *chance = chance.clone() * &revises);
    if let Some(staying) = chances.get_mut(current) {
        *staying += S::from_exact(&(Exact::ONE - probability), bits);
    }
}
