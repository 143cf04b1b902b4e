//! Numbers for the names that a list of rows mentions.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::game::Game;

/// Distinct names, each with its number.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    /// The number of `name`, which is the next one if it is new. Accents count alike in either encoding.
    pub fn number(&mut self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or_else(|| {
            let next = self.0.len();
            *self.0.entry(name.nfc().collect()).or_insert(next)
        })
    }

    /// The names in their final order, and each number's place in it: ascending if they are all
    /// integers, and else by `rank` of their numbers.
    pub fn into_ordered(self, rank: impl Fn(usize) -> usize) -> (Vec<String>, Vec<usize>) {
        let mut named: Vec<(String, usize)> = self.0.into_iter().collect();
        named.sort_unstable_by_key(|&(_, number)| (rank(number), number));
        if named.iter().all(|(name, _)| name.parse::<i64>().is_ok()) {
            named.sort_by_cached_key(|(name, _)| name.parse::<i64>().ok());
        }
        let mut places = vec![0; named.len()];
        for (place, &(_, number)) in named.iter().enumerate() {
            places[number] = place;
        }
        (named.into_iter().map(|(name, _)| name).collect(), places)
    }
}

/// Whether `names` are `first`, `first + 1` and so on.
fn count_up_from(first: usize, names: &[impl AsRef<str>]) -> bool {
    names.iter().zip(first..).all(|(name, number)| name.as_ref() == number.to_string())
}

/// Whether `names` are what pandas or R gives an edge that has none: 0, 1, …, or 1, 2, …, or V1, V2, ….
pub(super) fn is_numbering(names: &[String]) -> bool {
    let numerals: Vec<&str> = names.iter().map(|name| name.trim_start_matches(['V', 'X'])).collect();
    count_up_from(0, names) || count_up_from(1, &numerals)
}

/// Names that only count from 1 are no names.
pub(super) fn named(game: Game, names: Vec<Vec<String>>) -> Result<Game> {
    if let Some(player) = names.iter().position(|names| names.iter().any(String::is_empty)) {
        return Err(Error::Input(format!("an action of player {} has an empty name", player + 1)));
    }
    if names.iter().all(|names| count_up_from(1, names)) { Ok(game) } else { game.with_names(names) }
}
