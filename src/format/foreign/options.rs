//! What a table or an array of payoffs does not say about itself.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::format::table::words;
use crate::format::text::quoted;
use crate::game::{Game, Sense, Shape};
use crate::number::Exact;
use crate::param::by_name;
use crate::spelling::option_with;

/// How to read a game from CSV or from an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameOptions {
    /// What the numbers are.
    pub payoffs: Option<Payoffs>,
    /// Where an array of the players' tables has the player.
    pub players_axis: Option<PlayersAxis>,
}

/// What the numbers of a table or an array are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoffs {
    /// One table, which is every player's utility.
    Potential,
    /// One table for each player.
    PerPlayer(Sense),
    /// One table, which the first of two players gains and the second loses.
    ZeroSum,
}

/// The axis of an array along which the players' tables are stacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayersAxis {
    /// As from `numpy.stack([A, B])`.
    First,
    /// As in QuantEcon's `payoff_profile_array`.
    Last,
}

impl FromStr for Payoffs {
    type Err = Error;

    /// Reads `potential`, `utilities`, `costs` or `zero-sum`.
    fn from_str(text: &str) -> Result<Self> {
        let name = |payoffs| match payoffs {
            Self::Potential => "potential",
            Self::PerPlayer(Sense::Utilities) => "utilities",
            Self::PerPlayer(Sense::Costs) => "costs",
            Self::ZeroSum => "zero-sum",
        };
        let all = [Self::Potential, Self::PerPlayer(Sense::Utilities), Self::PerPlayer(Sense::Costs), Self::ZeroSum];
        by_name("kind of payoffs", &all, name, text)
    }
}

impl FromStr for PlayersAxis {
    type Err = Error;

    /// Reads `first` or `last`.
    fn from_str(text: &str) -> Result<Self> {
        by_name("axis", &[Self::First, Self::Last], |axis| if axis == Self::First { "first" } else { "last" }, text)
    }
}

/// The game of one table for each player, or of one for all. By default they are utilities.
pub(super) fn from_tables(shape: Shape, mut tables: Vec<Vec<Exact>>, payoffs: Option<Payoffs>) -> Result<Game> {
    let refuse = |value: &str, need: &str| Err(Error::Input(format!("{} needs {need}", option_with("payoffs", value))));
    match (payoffs, tables.len()) {
        (None | Some(Payoffs::Potential), 1) => Game::from_potential(shape, tables.remove(0)),
        (Some(Payoffs::ZeroSum), 1) if shape.players() == 2 => {
            tables.push(tables[0].iter().map(|gain| -gain).collect());
            Game::from_payoffs(shape, Sense::Utilities, tables)
        }
        (Some(Payoffs::ZeroSum), _) => refuse("zero-sum", "two players, and one number for each profile"),
        (Some(Payoffs::Potential), _) => refuse("potential", "one number for each profile"),
        (None, _) => Game::from_payoffs(shape, Sense::Utilities, tables),
        (Some(Payoffs::PerPlayer(sense)), count) => {
            let tables = if count == 1 { vec![tables.remove(0); shape.players()] } else { tables };
            Game::from_payoffs(shape, sense, tables)
        }
    }
}

/// Refuses `titles` that call the numbers costs or zero-sum, unless `payoffs` says what they are.
pub(super) fn require_no_other_sense<'a>(
    titles: impl Iterator<Item = &'a String>,
    payoffs: Option<Payoffs>,
) -> Result<()> {
    for title in titles.filter(|_| payoffs.is_none()) {
        let has = |wanted: &[&str]| words(title).any(|word| wanted.contains(&&*word));
        // `Cost matrix` speaks of costs, but `utility = value - cost` does not.
        let sense = match () {
            () if has(&["cost", "costs"]) && !has(&["utility", "utilities"]) => "costs",
            () if has(&["zero"]) && has(&["sum"]) && !has(&["non", "not"]) => "zero-sum",
            () => continue,
        };
        let (title, that, not) = (quoted(title), option_with("payoffs", sense), option_with("payoffs", "utilities"));
        return Err(Error::Input(format!(
            "the table is titled as {sense} by {title}\nhelp: pass {that} to read it so, or {not} to read it as it stands"
        )));
    }
    Ok(())
}
