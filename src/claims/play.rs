//! The game behind a chain, in the paper's symbols.

use std::sync::Arc;

use dashu_int::UBig;

use super::{Case, Levels};
use crate::chain::Objective;
use crate::error::{Error, Result};
use crate::game::{Counts, Game, Wells};
use crate::number::{Exact, Real, Scalar};
use crate::param::Values;

/// A game, and the parameters of the rule that plays it.
pub(crate) struct Play {
    pub layout: Layout,
    /// β, on the payoffs as given.
    pub beta: Exact,
    /// The rule's own options.
    pub values: Values,
    /// Φ on the chain's states.
    pub objective: Result<Objective>,
    pub levels: Result<Arc<Levels>>,
}

/// What the states of a chain are.
pub(crate) enum Layout {
    /// The profiles of this game.
    Profiles(Game),
    /// Count vectors, each standing for so many profiles. The claims are about the chain on the profiles.
    Lumped(Counts, Arc<[UBig]>),
    /// Count vectors in their own right, as for the modified rule.
    Counts(Counts),
}

/// N, A and n = A^N.
pub(super) struct Symbols {
    pub players: Real,
    pub actions: Real,
    pub profiles: Real,
}

impl Play {
    pub(super) fn action_counts(&self) -> Vec<usize> {
        match &self.layout {
            Layout::Profiles(game) => game.shape().counts().to_vec(),
            Layout::Lumped(counts, _) | Layout::Counts(counts) => vec![counts.actions(); counts.players()],
        }
    }

    /// The most by which a mover's gain differs from the change in Φ.
    pub(super) fn defect(&self) -> Exact {
        match &self.layout {
            Layout::Profiles(game) => game.potential().map(|potential| potential.defect().clone()).unwrap_or_default(),
            _ => Exact::ZERO,
        }
    }

    /// How many moves of one profile the move between two states stands for.
    pub(super) fn movers(&self, from: usize, to: usize) -> usize {
        let Layout::Lumped(counts, _) = &self.layout else { return 1 };
        counts
            .vector(from)
            .iter()
            .zip(counts.vector(to))
            .find(|(before, after)| before > after)
            .map_or(1, |pair| *pair.0)
    }
}

impl Case {
    /// N.
    pub(super) fn players(&self) -> Result<usize> {
        Ok(self.play()?.action_counts().len())
    }

    /// A, if all players have the same number of actions.
    pub(super) fn actions(&self) -> Result<usize> {
        let counts = self.play()?.action_counts();
        if counts.iter().any(|&count| count != counts[0]) {
            return Err(Error::Undefined(format!("the players have {counts:?} actions")));
        }
        Ok(counts[0])
    }

    pub(super) fn symbols(&self) -> Result<Symbols> {
        Ok(Symbols {
            players: self.count(self.players()?),
            actions: self.count(self.actions()?),
            profiles: self.size(),
        })
    }

    /// n, the number of states of the chain that the claims are about.
    pub(super) fn size(&self) -> Real {
        match self.play().map(|play| &play.layout) {
            Ok(Layout::Lumped(counts, _)) => self.real(&UBig::from(counts.actions()).pow(counts.players()).into()),
            _ => self.count(self.chain().states()),
        }
    }

    pub(super) fn is_lumped(&self) -> bool {
        self.play().is_ok_and(|play| matches!(play.layout, Layout::Lumped(..)))
    }

    /// The number of profiles that `state` stands for.
    pub(super) fn profiles_in(&self, state: usize) -> Real {
        match self.play().map(|play| &play.layout) {
            Ok(Layout::Lumped(_, multiplicities)) => self.real(&multiplicities[state].clone().into()),
            _ => Real::one(),
        }
    }

    /// The game whose profiles the states are.
    pub(super) fn table(&self) -> Result<&Game> {
        match &self.play()?.layout {
            Layout::Profiles(game) => Ok(game),
            _ => Err(Self::only_lumped()),
        }
    }

    pub(super) fn only_lumped() -> Error {
        Error::Limit("the profiles are too many, and the chain on their counts does not decide this".into())
    }

    pub(super) fn objective(&self) -> Result<&Objective> {
        self.play()?.objective.as_ref().map_err(Error::clone)
    }

    pub(super) fn levels(&self) -> Result<&Levels> {
        self.play()?.levels.as_deref().map_err(Error::clone)
    }

    /// s: claims apply to Φ/s at rationality βs.
    pub(super) fn scale(&self) -> Result<Real> {
        Ok(self.real(self.levels()?.scale()))
    }

    /// R, the range of Φ/s.
    pub(super) fn range(&self) -> Result<Real> {
        Ok(self.real(&(self.objective()?.range() / self.levels()?.scale())))
    }

    /// βs, which the claims call β.
    pub(super) fn beta(&self) -> Result<Real> {
        Ok(self.real(&(&self.play()?.beta * self.levels()?.scale())))
    }

    /// e^{`times`·βs}.
    pub(super) fn exp_beta(&self, times: i32) -> Result<Real> {
        self.exp_beta_times(&(self.levels()?.scale() * Exact::from(times)))
    }

    /// e^{β·`payoff`}, for a payoff as given.
    pub(super) fn exp_beta_times(&self, payoff: &Exact) -> Result<Real> {
        Ok(Real::exp_of_product(&self.play()?.beta, payoff, self.precision().bits()))
    }

    /// ζ, in the payoffs as given.
    pub(super) fn largest_barrier(&self) -> Result<Exact> {
        let game = self.table()?;
        Ok(Wells::new(game.shape(), game.potential()?).largest_barrier())
    }
}
