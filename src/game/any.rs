//! A game in the form in which it was written.

use super::extras::Extras;
use super::{
    Congestion, Counts, Coverage, Game, Graphical, MaxCut, Moves, Playable, Polymatrix, PopulationGame, Shape,
    SymmetricGame,
};
use crate::error::{Error, Result};
use crate::number::Exact;

/// A game as tables, or in a compact form whose tables may be too large to hold.
#[derive(Clone, Debug)]
pub enum AnyGame {
    /// One table of payoffs for each player.
    Table(Game),
    /// A potential on count vectors.
    Symmetric(SymmetricGame),
    /// Resources, and the sets of them that each player can use.
    Congestion(Congestion),
    /// A weighted graph.
    MaxCut(MaxCut),
    /// One symmetric game on every edge of a graph.
    Graphical(Graphical),
    /// A game of its own on each edge of a graph.
    Polymatrix(Polymatrix),
    /// One symmetric game between all pairs of a population.
    Population(PopulationGame),
    /// Resources to be covered, and a utility that is designed from their worth.
    Coverage(Coverage),
}

impl AnyGame {
    /// The game on numbered profiles; refused if it has too many.
    pub fn tabulate(&self) -> Result<Game> {
        match self {
            Self::Table(game) => Ok(game.clone()),
            Self::Symmetric(game) => game.tabulate(),
            Self::Congestion(game) => game.tabulate(),
            Self::MaxCut(game) => game.tabulate(),
            Self::Graphical(game) => game.tabulate(),
            Self::Polymatrix(game) => game.tabulate(),
            Self::Population(game) => game.tabulate(),
            Self::Coverage(game) => game.tabulate(),
        }
    }

    /// The game, to be played one profile at a time.
    pub fn playable(&self) -> &dyn Playable {
        match self {
            Self::Table(game) => game,
            Self::Symmetric(game) => game,
            Self::Congestion(game) => game,
            Self::MaxCut(MaxCut(game)) | Self::Graphical(game) => &game.pairs,
            Self::Polymatrix(game) => game,
            Self::Population(game) => game,
            Self::Coverage(game) => game,
        }
    }

    /// Whether it is in a compact form, and has more than `most` profiles.
    pub(crate) fn has_more_profiles(&self, most: usize) -> bool {
        let profiles = || self.playable().counts().into_iter().try_fold(1usize, usize::checked_mul);
        !matches!(self, Self::Table(_)) && profiles().is_none_or(|profiles| profiles > most)
    }

    /// The games between neighbours, if it is played on a graph.
    pub(crate) fn polymatrix(&self) -> Option<&Polymatrix> {
        match self {
            Self::MaxCut(MaxCut(game)) | Self::Graphical(game) => Some(&game.pairs),
            Self::Polymatrix(game) => Some(game),
            _ => None,
        }
    }

    pub(crate) fn extras(&self) -> &Extras {
        match self {
            Self::Table(game) => &game.extras,
            Self::Symmetric(game) => &game.extras,
            Self::Congestion(game) => &game.extras,
            Self::MaxCut(MaxCut(game)) | Self::Graphical(game) => &game.pairs.extras,
            Self::Polymatrix(game) => &game.extras,
            Self::Population(game) => &game.extras,
            Self::Coverage(game) => &game.extras,
        }
    }

    fn extras_mut(&mut self) -> &mut Extras {
        match self {
            Self::Table(game) => &mut game.extras,
            Self::Symmetric(game) => &mut game.extras,
            Self::Congestion(game) => &mut game.extras,
            Self::MaxCut(MaxCut(game)) | Self::Graphical(game) => &mut game.pairs.extras,
            Self::Polymatrix(game) => &mut game.extras,
            Self::Population(game) => &mut game.extras,
            Self::Coverage(game) => &mut game.extras,
        }
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        &self.extras().notes
    }

    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.extras_mut().notes.extend(notes);
        self
    }

    /// The same game with constrained `moves`. A symmetric game is tabulated for them, and a population's agents
    /// must all have the same.
    pub fn with_moves(mut self, moves: Moves) -> Result<Self> {
        match (moves.fitted(&self.playable().counts())?, &self) {
            (Some(moves), Self::Symmetric(game)) => game.tabulate()?.with_moves(Some(moves)).map(Self::Table),
            (Some(moves), Self::Population(_)) if !moves.is_shared() => Err(Error::Input(
                "the agents of a population must all have the same moves\nhelp: give a single entry for all".into(),
            )),
            (moves, _) => {
                self.extras_mut().moves = moves;
                Ok(self)
            }
        }
    }

    /// The count vectors, if they are this game's states.
    pub(crate) fn count_vectors(&self) -> Option<Result<&Counts>> {
        match self {
            Self::Symmetric(game) => Some(Ok(game.counts())),
            Self::Population(game) => Some(game.counts()),
            _ => None,
        }
    }

    /// The same game with its own `welfare`: a value for each profile, or for each count vector of a symmetric game or
    /// a population.
    pub fn with_welfare(mut self, welfare: Vec<Exact>) -> Result<Self> {
        let (states, name) = match self.count_vectors() {
            Some(counts) => (counts?.states(), "count vectors"),
            None => (Shape::new(self.playable().counts())?.profiles(), "profiles"),
        };
        if welfare.len() != states {
            let entries = welfare.len();
            return Err(Error::Input(format!("the welfare has {entries} entries, but the game has {states} {name}")));
        }
        self.extras_mut().welfare = Some(welfare.into());
        Ok(self)
    }
}

macro_rules! forms {
    ($($variant:ident($form:ty)),*) => {$(
        impl From<$form> for AnyGame {
            fn from(game: $form) -> Self {
                Self::$variant(game)
            }
        }
    )*};
}

forms!(
    Table(Game),
    Symmetric(SymmetricGame),
    Congestion(Congestion),
    MaxCut(MaxCut),
    Graphical(Graphical),
    Polymatrix(Polymatrix),
    Population(PopulationGame),
    Coverage(Coverage)
);
