//! What is studied: a game, or a chain that was given as a matrix.

use serde::Serialize;

use super::states::States;
use crate::chain::{Matrix, StateNames};
use crate::dynamics::CountGame;
use crate::error::{Error, Result};
use crate::game::{AnyGame, Game, PopulationGame, Potential, SymmetricGame};
use crate::number::{Exact, Precision, Real, serialize_optional};

/// What a study is about.
#[derive(Clone)]
pub enum Subject {
    /// A game as tables.
    Game(Game),
    /// A symmetric game on count vectors, whose tables may be too large to hold.
    Symmetric(SymmetricGame),
    /// A population game, whose states are count vectors.
    Population(PopulationGame),
    /// A chain with no game behind it.
    Matrix(Matrix),
}

/// The sizes of a subject and the facts of its potential.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// N, for a game.
    pub players: Option<usize>,
    /// Each player's number of actions, for a game.
    pub actions: Option<Vec<usize>>,
    /// The number of profiles, count vectors or states of a matrix.
    pub states: usize,
    /// Whether the players are the agents of a population.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub population: bool,
    /// For a matrix, whether it holds rates in continuous time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continuous: Option<bool>,
    /// Whether there is a potential Φ.
    pub has_potential: bool,
    /// max Φ.
    #[serde(serialize_with = "serialize_optional")]
    pub max_potential: Option<Exact>,
    /// min Φ.
    #[serde(serialize_with = "serialize_optional")]
    pub min_potential: Option<Exact>,
    /// Δ, from the highest value of Φ to the next.
    #[serde(serialize_with = "serialize_optional")]
    pub delta: Option<Exact>,
    /// s = max(1, range of Φ), the unit of ε.
    #[serde(serialize_with = "serialize_optional")]
    pub scale: Option<Exact>,
    /// The most by which a mover's gain differs from the change in Φ.
    pub potential_defect: Option<Real>,
}

impl Subject {
    /// The subject for a game in any form. A symmetric one and a population stay on count vectors.
    pub fn new(game: AnyGame) -> Result<Self> {
        match game {
            AnyGame::Symmetric(game) => Ok(Self::Symmetric(game)),
            AnyGame::Population(game) => Ok(Self::Population(game)),
            other => other.tabulate().map(Self::Game),
        }
    }

    /// The states over which results are reported. A population with too many count vectors has only its actions.
    pub fn states(&self) -> States {
        match self {
            Self::Game(game) => States::Profiles(game.clone()),
            Self::Symmetric(game) => States::Counts(CountGame::Symmetric(game.clone())),
            Self::Population(game) => {
                CountGame::of_population(game).map_or_else(|_| States::actions_of(game), States::Counts)
            }
            Self::Matrix(matrix) => match &matrix.names {
                StateNames::From(first) => States::Numbered { first: *first, count: matrix.states() },
                StateNames::Given(names) => States::Named(names.clone()),
            },
        }
    }

    /// What `read` makes of the states. If it fails on those of a population, it is tried on the actions, which are
    /// the states of alpha-rank.
    pub fn read_over_states<T>(&self, mut read: impl FnMut(&States) -> Result<T>) -> Result<T> {
        read(&self.states()).or_else(|error| match self {
            Self::Population(game) => read(&States::actions_of(game)).map_err(|_| error),
            _ => Err(error),
        })
    }

    /// The state that `text` names, or else the states of a matrix that carry it as a label.
    pub fn find(&self, text: &str) -> Result<Vec<usize>> {
        self.states().find(text).map(|state| vec![state]).or_else(|unknown| match self {
            Self::Matrix(matrix) if !matrix.labels.is_empty() => matrix.labelled(text).map(<[usize]>::to_vec),
            _ => Err(unknown),
        })
    }

    /// Φ on [those states](Self::states), or why there is none.
    pub fn potential(&self) -> Result<&Potential> {
        match self {
            Self::Game(game) => Ok(game.potential()?),
            Self::Symmetric(game) => Ok(game.potential()),
            Self::Population(game) => game.potential_game().map(SymmetricGame::potential),
            Self::Matrix(_) => Err(Error::Undefined("a matrix has no potential".into())),
        }
    }

    /// The game as tables; refused for a matrix, and for a compact game that is too large.
    pub fn tabulate(&self) -> Result<Game> {
        match self {
            Self::Game(game) => Ok(game.clone()),
            Self::Symmetric(game) => game.tabulate(),
            Self::Population(game) => game.tabulate(),
            Self::Matrix(_) => Err(no_game()),
        }
    }

    /// Each player's number of actions, for a game.
    pub(crate) fn action_counts(&self) -> Result<Vec<usize>> {
        match self {
            Self::Game(game) => Ok(game.shape().counts().to_vec()),
            Self::Symmetric(game) => Ok(vec![game.counts().actions(); game.counts().players()]),
            Self::Population(game) => Ok(vec![game.actions(); game.size()]),
            Self::Matrix(_) => Err(no_game()),
        }
    }

    /// The range of the payoffs, for a game.
    pub(crate) fn payoff_range(&self) -> Result<Exact> {
        match self {
            Self::Game(game) => Ok(game.payoff_range()),
            Self::Symmetric(game) => Ok(game.potential().max() - game.potential().min()),
            Self::Population(game) => Ok(game.payoff_range()),
            Self::Matrix(_) => Err(no_game()),
        }
    }

    /// The sizes, and the facts of the potential.
    pub fn summary(&self) -> Summary {
        let actions = self.action_counts().ok();
        let potential = self.potential().ok();
        Summary {
            players: actions.as_ref().map(Vec::len),
            actions,
            states: self.states().count(),
            population: matches!(self, Self::Population(_)),
            continuous: if let Self::Matrix(matrix) = self { Some(matrix.chain().facts().continuous) } else { None },
            has_potential: potential.is_some(),
            max_potential: potential.map(|potential| potential.max().clone()),
            min_potential: potential.map(|potential| potential.min().clone()),
            delta: potential.and_then(Potential::delta),
            scale: potential.map(Potential::scale),
            potential_defect: potential.map(|potential| Precision::Double.real(potential.defect())),
        }
    }
}

pub(super) fn no_game() -> Error {
    Error::Undefined("a matrix has no game".into())
}

impl From<PopulationGame> for Subject {
    fn from(game: PopulationGame) -> Self {
        Self::Population(game)
    }
}

impl From<Game> for Subject {
    fn from(game: Game) -> Self {
        Self::Game(game)
    }
}

impl From<Matrix> for Subject {
    fn from(matrix: Matrix) -> Self {
        Self::Matrix(matrix)
    }
}
