//! How a message names an option.
//!
//! The library knows an option by its key, such as `noise_bound`. The front end says how its users write
//! that, and a message is spelled as it is made. No finished text is searched for flags, so what it quotes of
//! the user's own stays as it was.

use std::fmt::Display;
use std::sync::OnceLock;

/// The part that an option plays in a sentence.
#[derive(Clone, Copy, Debug)]
pub enum Mention<'a> {
    /// The place of a fault, before a colon.
    Place,
    /// Something to give a value, or to leave out.
    Option,
    /// Something to turn on.
    Switch,
    /// Something to give this value.
    With(&'a str),
}

static SPELLING: OnceLock<fn(&str, Mention<'_>) -> String> = OnceLock::new();

/// Has every later message `spell` an option's key so. A program has one front end: only the first call counts.
pub fn set(spell: fn(&str, Mention<'_>) -> String) {
    SPELLING.get_or_init(|| spell);
}

pub(crate) fn spell(key: &str, mention: Mention<'_>) -> String {
    match (SPELLING.get(), mention) {
        (Some(spell), _) => spell(key, mention),
        (None, Mention::Place) => key.into(),
        (None, Mention::Option | Mention::Switch) => format!("`{key}`"),
        (None, Mention::With(value)) => format!("`{key}: {value}`"),
    }
}

/// The option `key`, which takes a value.
pub(crate) fn option(key: &str) -> String {
    spell(key, Mention::Option)
}

/// The option `key`, turned on.
pub(crate) fn switch(key: &str) -> String {
    spell(key, Mention::Switch)
}

/// The option `key` with this `value`.
pub(crate) fn option_with(key: &str, value: impl Display) -> String {
    spell(key, Mention::With(&value.to_string()))
}
