//! A game as one array: a potential, or a stack of the players' tables.

use std::path::Path;
use std::str::FromStr;

use ndarray::{ArrayViewD, Axis};

use crate::error::{Error, Result};
use crate::format::{npy, read_with};
use crate::game::{Game, Sense, Shape};
use crate::number::{Exact, IntoExact};
use crate::param::by_name;

/// What the numbers of an array are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoffs {
    /// One table, which is every player's utility.
    Potential,
    /// One table for each player.
    PerPlayer(Sense),
}

impl FromStr for Payoffs {
    type Err = Error;

    /// Reads `potential`, `utilities` or `costs`.
    fn from_str(text: &str) -> Result<Self> {
        let name = |payoffs| match payoffs {
            Self::Potential => "potential",
            Self::PerPlayer(Sense::Utilities) => "utilities",
            Self::PerPlayer(Sense::Costs) => "costs",
        };
        let all = [Self::Potential, Self::PerPlayer(Sense::Utilities), Self::PerPlayer(Sense::Costs)];
        by_name("kind of payoffs", &all, name, text)
    }
}

impl Game {
    /// Reads a `.npy` file that holds `payoffs`, as [`Game::from_array`] lays them out.
    pub fn read_npy(path: impl AsRef<Path>, payoffs: Payoffs) -> Result<Self> {
        let help = "in CSV, write costs as one row for each profile, under `player1,player2,cost1,cost2`";
        read_with(path.as_ref(), |bytes| match npy::recognises(bytes) {
            true => parse(bytes, Some(payoffs)),
            false => Err(Error::Input(format!("--payoffs is for .npy files, and this is none\nhelp: {help}"))),
        })
    }

    /// The game whose payoffs are `array`, where each double stands for the decimal that it prints as.
    ///
    /// A potential has one axis for each player. Utilities and costs have one more, of length N, for
    /// the player: the first axis, or else the last. A shape that fits both readings needs `payoffs`.
    pub fn from_array(array: ArrayViewD<f64>, payoffs: Option<Payoffs>) -> Result<Self> {
        let (lengths, players) = (array.shape(), array.ndim().saturating_sub(1));
        let player_axis = [0, players].into_iter().find(|&axis| lengths.get(axis) == Some(&players));
        match (payoffs, player_axis) {
            (None, Some(axis)) if players > 1 => Err(Error::Input(format!(
                "an array of shape {lengths:?} may be the potential of {} players, or the payoffs of {players} \
                 with the player on the {} axis\nhelp: say which with --payoffs potential, utilities or costs",
                players + 1,
                if axis == 0 { "first" } else { "last" },
            ))),
            (None | Some(Payoffs::Potential), _) => Self::from_potential(Shape::new(lengths.to_vec())?, table(&array)?),
            (Some(Payoffs::PerPlayer(sense)), Some(axis)) => {
                let shape = Shape::new(array.index_axis(Axis(axis), 0).shape().to_vec())?;
                let tables = array.axis_iter(Axis(axis)).map(|payoffs| table(&payoffs)).collect::<Result<_>>()?;
                Self::from_payoffs(shape, sense, tables)
            }
            (Some(_), None) => Err(Error::Input(format!(
                "an array of shape {lengths:?} is no stack of tables: its first or last axis would have length {players}"
            ))),
        }
    }
}

pub(super) fn parse(bytes: &[u8], payoffs: Option<Payoffs>) -> Result<Game> {
    let game = Game::from_array(npy::parse(bytes)?.view(), payoffs)?;
    Ok(if npy::holds_singles(bytes) { game.without_single_rounding() } else { game })
}

fn table(array: &ArrayViewD<f64>) -> Result<Vec<Exact>> {
    let exact = |(index, value): (usize, &f64)| value.into_exact().map_err(|e| e.at(format!("profile {}", index + 1)));
    array.iter().enumerate().map(exact).collect()
}
