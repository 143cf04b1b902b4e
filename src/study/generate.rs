//! A seeded game from the name of its family.

use std::str::FromStr;

use crate::dynamics::by_name;
use crate::error::{Error, Result};
use crate::game::{AnyGame, Shape, SymmetricGame, family};
use crate::limits;
use crate::number::Exact;

/// The most profiles of a symmetric family that [`Form::Auto`] tabulates.
const TABULATED_PROFILES: f64 = 65_536.0;

/// The families of [`family`], by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// [`family::planted`].
    Planted,
    /// [`family::random`].
    Random,
    /// [`family::wells`].
    Wells,
    /// [`family::coordination`].
    Coordination,
    /// [`family::funnel`].
    Funnel,
}

/// How a symmetric family is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As a table up to 65,536 profiles, and on count vectors beyond.
    #[default]
    Auto,
    /// As a table.
    Table,
    /// On count vectors.
    Compact,
}

/// The size and the parameters of a generated game. What is left out has its family's default.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// N; by default 2, or 12 in a funnel.
    pub players: Option<usize>,
    /// One number of actions for all players, or one for each; by default 10, or 4 in a funnel.
    pub actions: Vec<usize>,
    /// From the highest peak of Φ to the next; by default 0.1.
    pub delta: Option<Exact>,
    /// The number of wells; by default the least number of actions.
    pub wells: Option<usize>,
    /// The radius of a funnel; by default 3.
    pub radius: Option<usize>,
    /// The seed.
    pub seed: u64,
    /// Table or count vectors.
    pub form: Form,
}

impl Family {
    const ALL: [Self; 5] = [Self::Planted, Self::Random, Self::Wells, Self::Coordination, Self::Funnel];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Planted => "planted",
            Self::Random => "random",
            Self::Wells => "wells",
            Self::Coordination => "coordination",
            Self::Funnel => "funnel",
        }
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("family", &Self::ALL, Self::name, text)
    }
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = |form| match form {
            Self::Auto => "auto",
            Self::Table => "table",
            Self::Compact => "compact",
        };
        by_name("form", &[Self::Auto, Self::Table, Self::Compact], name, text)
    }
}

/// The game of `family` that `recipe` describes.
pub fn generate(family: Family, recipe: &Recipe) -> Result<AnyGame> {
    let counts = if family == Family::Funnel { recipe.counts(12, 4) } else { recipe.counts(2, 10) }?;
    let (delta, seed) = (recipe.delta.clone().unwrap_or(Exact::ONE / Exact::from(10)), recipe.seed);
    let (players, least) = (counts.len(), counts.iter().copied().min().unwrap_or(0));
    let shape = || match recipe.form {
        Form::Compact => Err(Error::Input(format!("{} is not symmetric, so it has no compact form", family.name()))),
        _ => Shape::new(counts.clone()),
    };
    let actions = || match counts.iter().all(|&count| count == least) {
        true => Ok(least),
        false => Err(Error::Input(format!("{} needs the same number of actions for all players", family.name()))),
    };
    let wells = recipe.wells.unwrap_or(if players == 1 { 1 } else { least });
    match family {
        Family::Planted => family::planted(shape()?, delta, seed).map(AnyGame::from),
        Family::Random => family::random(shape()?, seed).map(AnyGame::from),
        Family::Wells => family::wells(shape()?, wells, delta, seed).map(AnyGame::from),
        Family::Coordination => recipe.form.apply(family::coordination(players, actions()?, delta, seed)?),
        Family::Funnel => recipe.form.apply(family::funnel(players, actions()?, recipe.radius.unwrap_or(3))?),
    }
}

impl Recipe {
    fn counts(&self, usual_players: usize, usual_actions: usize) -> Result<Vec<usize>> {
        let (players, limit) = (self.players.unwrap_or(usual_players), limits::SYMMETRIC_PLAYERS);
        match self.actions[..] {
            _ if players > limit => Err(Error::Limit(format!("the game has {players} players; the limit is {limit}"))),
            [] => Ok(vec![usual_actions; players]),
            [actions] => Ok(vec![actions; players]),
            _ if self.players.is_none_or(|players| players == self.actions.len()) => Ok(self.actions.clone()),
            _ => Err(Error::Input(format!("{} action counts are given for {players} players", self.actions.len()))),
        }
    }
}

impl Form {
    fn apply(self, game: SymmetricGame) -> Result<AnyGame> {
        let profiles = (game.counts().actions() as f64).powi(game.counts().players() as i32);
        if self == Self::Table || self == Self::Auto && profiles <= TABULATED_PROFILES {
            return game.tabulate().map(AnyGame::from);
        }
        Ok(AnyGame::Symmetric(game))
    }
}
