//! From the options of a family to the parts of its game.

use super::options::{DELTA, DETECTION, FORM, GRAPH, REACH, STAGE, UTILITY, WALK, WEIGHTED};
use crate::error::{Error, Result};
use crate::game::family::{self, Sensors};
use crate::game::{AnyGame, Design, Network, Shape, SymmetricGame, Topology};
use crate::number::Exact;
use crate::param::{Param, SEED, Value, Values};
use crate::spelling::option;

/// The most profiles of a symmetric family that the form `auto` tabulates.
const TABULATED_PROFILES: f64 = 65_536.0;
/// Where sensors stand, unless a graph is given.
const FIELD: &str = "grid:3x3";

/// The size and the options of one game of a family.
pub(super) struct Recipe<'a> {
    pub name: &'static str,
    pub counts: Vec<usize>,
    pub values: &'a Values,
}

impl Recipe<'_> {
    pub fn players(&self) -> usize {
        self.counts.len()
    }

    pub fn actions(&self) -> Result<usize> {
        if self.counts.iter().any(|&count| count != self.counts[0]) {
            return Err(Error::Input(format!("{} needs the same number of actions for all players", self.name)));
        }
        Ok(self.counts.first().copied().unwrap_or(0))
    }

    pub fn shape(&self) -> Result<Shape> {
        if self.has_form("compact") {
            return Err(Error::Input(format!("{} is not symmetric, so it has no compact form", self.name)));
        }
        Shape::new(self.counts.clone())
    }

    pub fn delta(&self) -> Result<Exact> {
        self.values.number(&DELTA)
    }

    pub fn seed(&self) -> u64 {
        self.values.whole(&SEED).unwrap_or_default()
    }

    pub fn count(&self, param: &Param) -> usize {
        self.values.whole(param).unwrap_or(usize::MAX)
    }

    pub fn is_weighted(&self) -> bool {
        self.values.given(&WEIGHTED).is_some()
    }

    pub fn has_form(&self, form: &str) -> bool {
        self.values.get(&FORM) == Some(Value::Text(form.into()))
    }

    pub fn compact(&self, game: AnyGame) -> Result<AnyGame> {
        if !self.has_form("table") {
            return Ok(game);
        }
        let tables = game.tabulate()?;
        tables.require_utilities().map(|()| tables.into())
    }

    pub fn symmetric(&self, game: SymmetricGame) -> Result<AnyGame> {
        let profiles = (game.counts().actions() as f64).powi(game.counts().players() as i32);
        if self.has_form("auto") && profiles <= TABULATED_PROFILES {
            return game.tabulate().map(AnyGame::from);
        }
        self.compact(AnyGame::Symmetric(game))
    }

    /// The graph on the players.
    pub fn network(&self) -> Result<Network> {
        let network = topology(self.values, "ring")?.network(self.players(), self.seed())?;
        Ok(if self.is_weighted() { family::weighted(network, self.seed()) } else { network })
    }

    /// The matrix that each pair plays.
    pub fn stage(&self) -> Result<Vec<Vec<Exact>>> {
        let (actions, stage) = (self.actions()?, option(STAGE.key));
        match self.values.list(&STAGE) {
            None => family::coordination_matrix(actions, self.delta()?, self.seed()),
            Some(_) if self.values.given(&DELTA).is_some() => {
                Err(Error::Input(format!("{} is for the game that {stage} replaces", option(DELTA.key))))
            }
            Some(entries) if Some(entries.len()) == actions.checked_mul(actions) && actions > 0 => {
                Ok(entries.chunks(actions).map(<[Exact]>::to_vec).collect())
            }
            Some(entries) => {
                Err(Error::Input(format!("{stage} has {} entries, and not {actions}×{actions}", entries.len())))
            }
        }
    }

    pub fn sensors(&self) -> Result<Sensors> {
        Ok(Sensors {
            field: topology(self.values, FIELD)?,
            places: self.counts.clone(),
            reach: self.count(&REACH),
            detection: self.values.number(&DETECTION)?,
            design: design(self.values).unwrap_or(Design::Marginal),
            walks: self.values.given(&WALK).is_some(),
        })
    }
}

/// The utility design, if one was given.
pub(in crate::study) fn design(values: &Values) -> Option<Design> {
    Design::named(&values.given(&UTILITY)?.to_string())
}

fn topology(values: &Values, usual: &str) -> Result<Topology> {
    values.text(&GRAPH).unwrap_or(usual).parse()
}

/// The numbers of players and of actions that a graph on the players and a matrix fix.
pub(super) fn size_of_pairs(values: &Values) -> Result<[Option<usize>; 2]> {
    Ok([topology(values, "ring")?.vertices(), values.list(&STAGE).map(|entries| entries.len().isqrt())])
}

/// A sensor can stand on any cell, unless it is given fewer places.
pub(super) fn size_of_sensors(values: &Values) -> Result<[Option<usize>; 2]> {
    Ok([None, topology(values, FIELD)?.vertices()])
}
