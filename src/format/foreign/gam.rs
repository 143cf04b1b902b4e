//! GameTracer's `.gam`: N, the action counts, then each player's table with the first player varying fastest.

use super::order::first_player_fastest;
use crate::error::{Error, Result};
use crate::format::text::{line_of, parse_count};
use crate::game::{Game, Sense, Shape};
use crate::number::{Exact, parse_exact};

pub(super) fn parse(text: &str) -> Result<Game> {
    let (shape, words) = layout(text)?;
    let mut tables = vec![vec![Exact::ZERO; shape.profiles()]; shape.players()];
    let places = (0..shape.players()).flat_map(|player| first_player_fastest(&shape).map(move |at| (player, at)));
    for ((player, profile), word) in places.zip(words) {
        tables[player][profile] = parse_exact(word).map_err(|error| error.at(line_of(text, word)))?;
    }
    Game::from_payoffs(shape, Sense::Utilities, tables)
}

/// Whether a text with no file name is a `.gam` file: its counts fit, and it is no plain table.
pub(super) fn recognises(text: &str) -> bool {
    let mut widths = text.lines().map(|line| line.split_whitespace().count()).filter(|&width| width > 0);
    layout(text).is_ok() && widths.next().is_some_and(|first| widths.any(|width| width != first))
}

/// The shape, and the right number of payoffs for it.
fn layout(text: &str) -> Result<(Shape, impl Iterator<Item = &str>)> {
    let mut words = text.split_whitespace();
    let mut count = |what: &str| {
        let word = words.next().ok_or_else(|| Error::Input(format!("expected {what}, but the file ends")))?;
        parse_count(word, what).map_err(|error| error.at(line_of(text, word)))
    };
    let players = count("the number of players")?;
    let shape = Shape::new((0..players).map(|_| count("a number of actions")).collect::<Result<_>>()?)?;
    match (shape.profiles() * players, words.clone().count()) {
        (expected, found) if expected == found => Ok((shape, words)),
        (expected, found) => Err(Error::Input(format!("{expected} payoffs expected, {found} found"))),
    }
}
