//! A seeded game from the name of its family.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::game::{AnyGame, Shape, SymmetricGame, family, require_compact_players};
use crate::number::Exact;
use crate::param::by_name;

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
    /// [`family::congestion`].
    Congestion,
    /// [`family::max_cut`].
    MaxCut,
}

/// How a family with a compact form is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Compact, but a symmetric family as a table up to 65,536 profiles.
    #[default]
    Auto,
    /// As a table.
    Table,
    /// In its compact form.
    Compact,
}

/// The size and the parameters of a generated game. What is left out has its family's default.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// N; by default 2, but 12 in a funnel, 4 in a congestion game and 8 in a max-cut game.
    pub players: Option<usize>,
    /// One number of actions for all players, or one for each; by default 10, or 4 in a funnel or a congestion game.
    pub actions: Vec<usize>,
    /// From the highest peak of Φ to the next; by default 0.1.
    pub delta: Option<Exact>,
    /// The number of wells; by default the least number of actions.
    pub wells: Option<usize>,
    /// The radius of a funnel; by default 3.
    pub radius: Option<usize>,
    /// The number of resources of a congestion game; by default 6.
    pub resources: Option<usize>,
    /// The number of edges of a max-cut game; by default half of all pairs, and at most 5 for each vertex.
    pub edges: Option<usize>,
    /// Whether the players of a congestion game, or the edges of a max-cut game, have unequal weights.
    pub weighted: bool,
    /// The seed.
    pub seed: u64,
    /// Table or count vectors.
    pub form: Form,
}

impl Family {
    const ALL: [Self; 7] =
        [Self::Planted, Self::Random, Self::Wells, Self::Coordination, Self::Funnel, Self::Congestion, Self::MaxCut];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Planted => "planted",
            Self::Random => "random",
            Self::Wells => "wells",
            Self::Coordination => "coordination",
            Self::Funnel => "funnel",
            Self::Congestion => "congestion",
            Self::MaxCut => "max-cut",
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
    let counts = recipe.action_counts(family)?;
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
        Family::Congestion => {
            let game = family::congestion(&counts, recipe.resources.unwrap_or(6), recipe.weighted, seed)?;
            recipe.form.apply_to_compact(AnyGame::Congestion(game))
        }
        Family::MaxCut if counts.iter().any(|&count| count != 2) => {
            Err(Error::Input("in max-cut every player has two actions".into()))
        }
        Family::MaxCut => {
            let edges = recipe.edges.unwrap_or((players * players.saturating_sub(1)).div_ceil(4).min(5 * players));
            recipe.form.apply_to_compact(family::max_cut(players, edges, recipe.weighted, seed)?.into())
        }
    }
}

impl Recipe {
    /// Each player's number of actions.
    pub(super) fn action_counts(&self, family: Family) -> Result<Vec<usize>> {
        match family {
            Family::Funnel => self.counts(12, 4),
            Family::Congestion => self.counts(4, 4),
            Family::MaxCut => self.counts(8, 2),
            _ => self.counts(2, 10),
        }
    }

    fn counts(&self, usual_players: usize, usual_actions: usize) -> Result<Vec<usize>> {
        let players = self.players.unwrap_or(usual_players);
        require_compact_players(players)?;
        match self.actions[..] {
            [] => Ok(vec![usual_actions; players]),
            [actions] => Ok(vec![actions; players]),
            _ if self.players.is_none_or(|players| players == self.actions.len()) => Ok(self.actions.clone()),
            _ => Err(Error::Input(format!("{} action counts are given for {players} players", self.actions.len()))),
        }
    }
}

impl Form {
    fn apply_to_compact(self, game: AnyGame) -> Result<AnyGame> {
        if self == Self::Table { game.tabulate().map(AnyGame::from) } else { Ok(game) }
    }

    fn apply(self, game: SymmetricGame) -> Result<AnyGame> {
        let profiles = (game.counts().actions() as f64).powi(game.counts().players() as i32);
        if self == Self::Table || self == Self::Auto && profiles <= TABULATED_PROFILES {
            return game.tabulate().map(AnyGame::from);
        }
        Ok(AnyGame::Symmetric(game))
    }
}
