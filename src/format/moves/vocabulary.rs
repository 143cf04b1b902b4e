//! From the words that a file has for a state to its number.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::format::table::label;
use crate::format::text::{quoted, some_of};
use crate::study::States;

/// What the numerals of a file stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numerals {
    Names,
    /// Places in the order of the actions or the states, counted from this number.
    From(usize),
}

/// The names of one player's actions, or of all states.
struct Alphabet {
    names: Vec<String>,
    places: HashMap<String, usize>,
}

pub(super) struct Vocabulary {
    pub states: States,
    /// One for each player.
    actions: Vec<Alphabet>,
    /// The labels of the states, unless they are profiles.
    labels: Alphabet,
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

impl Alphabet {
    fn new(names: Vec<String>) -> Self {
        // A name as it is written wins over one that differs only in case, or is the same number.
        let loose = names.iter().map(|name| folded(&label(name).unwrap_or_default())).zip(0..);
        Self { places: loose.chain(names.iter().cloned().zip(0..)).collect(), names }
    }

    fn named(&self, word: &str) -> Option<usize> {
        self.places.get(word).or_else(|| self.places.get(&folded(word))).copied()
    }

    fn find(&self, word: &str, numerals: Numerals) -> Option<usize> {
        match numerals {
            Numerals::From(first) if word.parse::<i64>().is_ok() => place(word, first, self.names.len()),
            _ => self.named(word),
        }
    }
}

fn place(numeral: &str, first: usize, count: usize) -> Option<usize> {
    numeral.parse::<usize>().ok()?.checked_sub(first).filter(|&place| place < count)
}

/// The parts of `1,3`, `(1, 3)`, `[1 3]` or `('stag', 'hare')`.
fn split(cell: &str) -> Vec<String> {
    let inside = cell.trim().trim_matches(['(', ')', '[', ']']);
    let parts: Vec<&str> =
        if inside.contains(',') { inside.split(',').collect() } else { inside.split_whitespace().collect() };
    parts.into_iter().map(|part| label(part.trim().trim_matches(['\'', '"'])).unwrap_or_default().into()).collect()
}

impl Vocabulary {
    pub fn new(states: States) -> Self {
        let labelled = if matches!(states, States::Profiles(_)) { 0 } else { states.count() };
        Self {
            actions: states.action_names().into_iter().flatten().map(Alphabet::new).collect(),
            labels: Alphabet::new((0..labelled).map(|state| states.label(state)).collect()),
            states,
        }
    }

    /// The number of players; 0 for a matrix.
    pub fn players(&self) -> usize {
        self.actions.len()
    }

    /// The number of words in a state that is written out.
    pub fn parts(&self) -> usize {
        self.players().max(1)
    }

    /// Whether `cell` looks like an action or a state.
    pub fn knows(&self, cell: &str) -> bool {
        let is_word = |word: &str| self.actions.iter().chain([&self.labels]).any(|names| names.named(word).is_some());
        is_word(cell) || {
            let parts = split(cell);
            parts.len() == self.players().max(2)
                && parts.iter().all(|part| is_word(part) || part.parse::<u32>().is_ok())
        }
    }

    /// The state of `words`: an action for each player, a count for each action if `are_counts`, or one label or number.
    pub fn find(&self, words: &[String], are_counts: bool, numerals: Numerals) -> Result<usize> {
        let players = self.players();
        match words {
            _ if are_counts => self.state(&words.join(","), Numerals::Names),
            [word] if players == 0 => self.state(word, numerals),
            [word] if players > 1 => match split(word) {
                parts if parts.len() == players => self.profile(&parts, numerals),
                parts if parts.len() > 1 => self.state(&parts.join(","), Numerals::Names),
                _ => self.state(word, numerals),
            },
            _ if words.len() == players => self.profile(words, numerals),
            _ if players == 0 => Err(Error::Input(format!("{} is not one state", quoted(&words.join(","))))),
            _ => Err(Error::Input(format!(
                "{} is not one action for each of the {players} players",
                quoted(&words.join(","))
            ))),
        }
    }

    fn state(&self, word: &str, numerals: Numerals) -> Result<usize> {
        let count = self.states.count();
        let found = match numerals {
            Numerals::From(first) if word.parse::<i64>().is_ok() => place(word, first, count),
            _ => self.labels.named(word),
        };
        found.ok_or_else(|| {
            let [first, last] = [0, count - 1].map(|state| quoted(&self.states.label(state)));
            Error::Input(format!(
                "there is no state {}\nhelp: the {count} states go from {first} to {last}",
                quoted(word)
            ))
        })
    }

    fn profile(&self, words: &[String], numerals: Numerals) -> Result<usize> {
        let action = |(player, (word, names)): (usize, (&String, &Alphabet))| {
            names.find(word, numerals).ok_or_else(|| {
                let help = match numerals {
                    Numerals::From(first) if word.parse::<i64>().is_ok() => {
                        format!("her actions are numbered {first} to {}", first + names.names.len() - 1)
                    }
                    _ => format!("her actions are {}", some_of(&names.names)),
                };
                Error::Input(format!("player {player} has no action {}\nhelp: {help}", quoted(word)))
            })
        };
        let actions = (1..).zip(words.iter().zip(&self.actions)).map(action).collect::<Result<Vec<_>>>()?;
        match &self.states {
            States::Counts(game) => Ok(game.counts().state_of_actions(actions)),
            States::Profiles(game) => Ok(game.shape().profile(&actions)),
            _ => unreachable!("only a game has players"),
        }
    }
}
