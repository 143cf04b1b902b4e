//! A game as one array: a single table, or a stack of the players' tables.

use ndarray::{ArrayViewD, Axis};

use super::options::{GameOptions, Payoffs, PlayersAxis, from_tables};
use crate::error::{Error, Result};
use crate::format::npy;
use crate::game::{Game, Shape};
use crate::number::{Exact, IntoExact};
use crate::spelling::{option, option_with};

impl Game {
    /// The game whose payoffs are `array`, where each double stands for the decimal that it prints as.
    ///
    /// A potential has one axis for each player. Utilities and costs have one more, of length N, for the player: the
    /// first or the last. A shape that fits several readings needs `options`.
    pub fn from_array(array: ArrayViewD<f64>, options: GameOptions) -> Result<Self> {
        let (lengths, players) = (array.shape(), array.ndim().saturating_sub(1));
        let axes = match options.players_axis {
            None => vec![0, players],
            Some(PlayersAxis::First) => vec![0],
            Some(PlayersAxis::Last) => vec![players],
        };
        let axes: Vec<usize> = axes.into_iter().filter(|&axis| lengths.get(axis) == Some(&players)).collect();
        let refuse = |cause: String| Err(Error::Input(format!("an array of shape {lengths:?} {cause}")));
        match (options.payoffs, &axes[..]) {
            (Some(Payoffs::PerPlayer(_)), &[]) => {
                refuse(format!("is not one table for each player: the axis of the players would have length {players}"))
            }
            (Some(Payoffs::PerPlayer(_)), &[0, last]) if last > 0 && !stack(&array, 0).eq(stack(&array, last)) => {
                refuse(format!(
                    "may have the player on its first axis or on its last\n\
                     help: pass {} if it is from numpy.stack, or {} if it is QuantEcon's payoff_profile_array",
                    option_with("players_axis", "first"),
                    option_with("players_axis", "last"),
                ))
            }
            (Some(Payoffs::PerPlayer(_)), &[axis, ..]) => {
                let shape = Shape::new(array.index_axis(Axis(axis), 0).shape().to_vec())?;
                let tables = stack(&array, axis).map(|payoffs| table(&payoffs)).collect::<Result<_>>()?;
                from_tables(shape, tables, options.payoffs)
            }
            _ if options.players_axis.is_some() => {
                let (axis, payoffs) = (option("players_axis"), option_with("payoffs", "utilities"));
                Err(Error::Input(format!("{axis} needs {payoffs} or {}", option_with("payoffs", "costs"))))
            }
            (None, [_, ..]) if players > 1 => refuse(format!(
                "may be the potential of {} players, or the payoffs of {players}\nhelp: say which with {}, {} or {}",
                players + 1,
                option_with("payoffs", "potential"),
                option_with("payoffs", "utilities"),
                option_with("payoffs", "costs"),
            )),
            _ => from_tables(Shape::new(lengths.to_vec())?, vec![table(&array)?], options.payoffs),
        }
    }
}

pub(super) fn parse(bytes: &[u8], options: GameOptions) -> Result<Game> {
    let game = Game::from_array(npy::parse(bytes)?.view(), options)?;
    Ok(if npy::holds_singles(bytes) { game.without_single_rounding() } else { game })
}

fn stack<'a>(array: &'a ArrayViewD<f64>, axis: usize) -> impl Iterator<Item = ArrayViewD<'a, f64>> {
    array.axis_iter(Axis(axis))
}

fn table(array: &ArrayViewD<f64>) -> Result<Vec<Exact>> {
    let exact = |(index, value): (usize, &f64)| value.into_exact().map_err(|e| e.at(format!("profile {}", index + 1)));
    array.iter().enumerate().map(exact).collect()
}
