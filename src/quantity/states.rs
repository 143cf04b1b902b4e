//! What the states of a chain are called.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::dynamics::CountGame;
use crate::error::{Error, Result};
use crate::game::{Game, PopulationGame, SymmetricGame, Wells};

/// The labels of a chain's states. In JSON a profile is a list of action names, a count vector a
/// list of numbers, and any other state a string.
#[derive(Clone, Debug)]
pub enum States {
    /// The profiles of a game.
    Profiles(Game),
    /// The count vectors of a symmetric game, or of a population.
    Counts(CountGame),
    /// States with names of their own.
    Named(Arc<[String]>),
    /// States that are numbered.
    Numbered {
        /// The number of the first, 0 or 1.
        first: usize,
        /// How many there are.
        count: usize,
    },
    /// Some of the states of another list.
    Subset(Arc<States>, Arc<[usize]>),
}

impl States {
    /// The actions of a population, which alpha-rank takes for its states.
    pub(crate) fn actions_of(game: &PopulationGame) -> Self {
        Self::Named((0..game.actions()).map(|action| game.action_name(action)).collect())
    }

    /// The number of states.
    pub fn count(&self) -> usize {
        match self {
            Self::Profiles(game) => game.shape().profiles(),
            Self::Counts(game) => game.counts().states(),
            Self::Named(names) => names.len(),
            Self::Numbered { count, .. } => *count,
            Self::Subset(_, kept) => kept.len(),
        }
    }

    /// Only these `states`, in their order.
    pub(crate) fn subset(&self, states: impl Into<Arc<[usize]>>) -> Self {
        Self::Subset(Arc::new(self.clone()), states.into())
    }

    /// What each of the [parts](Self::parts) of a label stands for.
    pub(crate) fn headings(&self) -> Vec<String> {
        match self {
            Self::Profiles(game) => (1..=game.shape().players()).map(|player| format!("player_{player}")).collect(),
            Self::Counts(game) => {
                (0..game.counts().actions()).map(|a| format!("count_{}", game.action_name(a))).collect()
            }
            Self::Named(_) | Self::Numbered { .. } => vec!["state".into()],
            Self::Subset(all, _) => all.headings(),
        }
    }

    /// The names of each player's actions, for the states of a game.
    pub(crate) fn action_names(&self) -> Option<Vec<Vec<String>>> {
        match self {
            Self::Profiles(game) => {
                let of = |(player, &count): (usize, &usize)| (0..count).map(|a| game.action_name(player, a)).collect();
                Some(game.shape().counts().iter().enumerate().map(of).collect())
            }
            Self::Counts(game) => {
                Some(vec![(0..game.counts().actions()).map(|a| game.action_name(a)).collect(); game.counts().players()])
            }
            _ => None,
        }
    }

    /// The label of `state` in parts: each player's action, each action's count, or one name.
    pub fn parts(&self, state: usize) -> Vec<String> {
        match self {
            Self::Profiles(game) => game.profile_names(state),
            Self::Counts(game) => game.counts().vector(state).iter().map(usize::to_string).collect(),
            Self::Named(names) => vec![names[state].clone()],
            Self::Numbered { first, .. } => vec![(first + state).to_string()],
            Self::Subset(all, kept) => all.parts(kept[state]),
        }
    }

    /// The label of `state` as one text, such as `1,3`.
    pub fn label(&self, state: usize) -> String {
        self.parts(state).join(",")
    }

    /// The state that `text` names. A profile is written `1,3`, in action names or else in numbers
    /// from 1. In a symmetric game that stands for its count vector, which `counts=2,0` names directly.
    /// A population's state is written as its counts, or as the one action that everybody plays.
    pub fn find(&self, text: &str) -> Result<usize> {
        match self {
            Self::Profiles(game) => {
                let actions =
                    read_profile(text, game.shape().counts(), |player, action| game.action_name(player, action));
                Ok(game.shape().profile(&actions?))
            }
            Self::Counts(game) => find_counts(game, text),
            _ => position(self.count(), |state| self.label(state).trim().into(), text.trim()).ok_or_else(|| {
                let known = some_of(self.count(), |state| self.label(state));
                Error::Input(format!("there is no state `{text}`\nhelp: the states are {known}"))
            }),
        }
    }

    /// The wells of Φ among them.
    pub(crate) fn wells(&self) -> Result<Wells> {
        match self {
            Self::Profiles(game) => Wells::of(game),
            Self::Counts(CountGame::Symmetric(game)) => Ok(Wells::of_counts(game)),
            Self::Counts(CountGame::Population(game, _)) => Wells::of_population(game),
            _ => Err(Error::Undefined("these states have no potential".into())),
        }
    }

    /// For `#[serde(serialize_with)]`: the first state alone.
    pub(crate) fn serialize_first<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        Label(self, 0).serialize(to)
    }
}

/// The actions of the profile `text` in a symmetric game.
pub(crate) fn symmetric_profile(game: &SymmetricGame, text: &str) -> Result<Vec<usize>> {
    read_profile(text, &vec![game.counts().actions(); game.counts().players()], |_, action| game.action_name(action))
}

/// The action of a population that `text` names, or else numbers from 1.
pub(crate) fn find_action(game: &PopulationGame, text: &str) -> Result<usize> {
    read_profile(text, &[game.actions()], |_, action| game.action_name(action)).map(|one| one[0]).map_err(|_| {
        let known = some_of(game.actions(), |action| game.action_name(action));
        Error::Input(format!("there is no action `{text}`\nhelp: the actions are {known}"))
    })
}

fn find_counts(game: &CountGame, text: &str) -> Result<usize> {
    let counts = game.counts();
    let (actions, help) = match game {
        CountGame::Symmetric(game) => (symmetric_profile(game, text).ok(), "is no profile and no count vector".into()),
        CountGame::Population(population, _) => {
            let example = States::Counts(game.clone()).label(0);
            let help = format!("a state looks like {example}, which may also be written {}", game.action_name(0));
            (
                find_action(population, text).ok().map(|action| vec![action; counts.players()]),
                format!("is no count vector and no action\nhelp: {help}"),
            )
        }
    };
    if let Some(actions) = actions {
        return Ok(counts.state_of_actions(actions));
    }
    let vector =
        split(text.trim().trim_start_matches("counts=")).map(str::parse).collect::<std::result::Result<_, _>>();
    let vector: Vec<usize> = vector.map_err(|_| Error::Input(format!("`{text}` {help}")))?;
    counts.find(&vector)
}

/// Where `word` is among `count` names. An accent may be typed as one character with its letter, or as two,
/// and a reader may have trimmed the spaces around a name.
fn position(count: usize, name: impl Fn(usize) -> String, word: &str) -> Option<usize> {
    (0..count)
        .find(|&at| name(at) == word)
        .or_else(|| (0..count).find(|&at| name(at).trim().nfc().eq(word.trim().nfc())))
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let inner = [('(', ')'), ('[', ']')].iter().find_map(|(open, close)| text.strip_circumfix(*open, *close));
    inner.unwrap_or(text).split(',').map(str::trim)
}

/// Reads one action for each player, or `all=ACTION`.
pub(crate) fn read_profile(text: &str, counts: &[usize], name: impl Fn(usize, usize) -> String) -> Result<Vec<usize>> {
    if let Some(actions) = read_names(text, counts, &name) {
        return Ok(actions);
    }
    let words: Vec<&str> = match text.trim().strip_prefix("all=") {
        Some(action) => vec![action.trim(); counts.len()],
        None => split(text.trim()).collect(),
    };
    if words.len() != counts.len() {
        let example: Vec<String> = match counts.len() {
            ..=20 => (0..counts.len()).map(|player| name(player, 0)).collect(),
            _ => vec![format!("all={}", name(0, 0))],
        };
        return Err(Error::Input(format!(
            "`{text}` is not one action for each of the {} players\nhelp: a profile looks like {}",
            counts.len(),
            example.join(",")
        )));
    }
    let action = |(player, word): (usize, &str)| {
        let named = position(counts[player], |action| name(player, action), word);
        let numbered = word.parse::<usize>().ok().filter(|number| (1..=counts[player]).contains(number));
        named.or(numbered.map(|number| number - 1)).ok_or_else(|| {
            let known = some_of(counts[player], |action| name(player, action));
            Error::Input(format!("player {} has no action `{word}`\nhelp: her actions are {known}", player + 1))
        })
    };
    words.into_iter().enumerate().map(action).collect()
}

/// Reads a profile that is written exactly as its label, whose names may hold commas or brackets.
fn read_names(text: &str, counts: &[usize], name: &impl Fn(usize, usize) -> String) -> Option<Vec<usize>> {
    let text = format!("{text},");
    let mut rest = text.as_str();
    let next = |(player, &count): (usize, &usize)| {
        let after = |action| Some((action, rest.strip_prefix(&name(player, action))?.strip_prefix(',')?));
        let (action, left) = (0..count).filter_map(after).min_by_key(|(_, left)| left.len())?;
        rest = left;
        Some(action)
    };
    let actions = counts.iter().enumerate().map(next).collect::<Option<_>>()?;
    rest.is_empty().then_some(actions)
}

/// All of a few names, or the first and the last of many.
fn some_of(count: usize, name: impl Fn(usize) -> String) -> String {
    match count {
        ..=8 => (0..count).map(name).collect::<Vec<_>>().join(", "),
        _ => format!("{}, {}, …, {}", name(0), name(1), name(count - 1)),
    }
}

struct Label<'a>(&'a States, usize);

impl Serialize for Label<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(states, state) = *self;
        match states {
            States::Profiles(_) => states.parts(state).serialize(to),
            States::Counts(game) => game.counts().vector(state).serialize(to),
            States::Named(_) | States::Numbered { .. } => states.label(state).serialize(to),
            States::Subset(all, kept) => Label(all, kept[state]).serialize(to),
        }
    }
}

impl Serialize for States {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_seq((0..self.count()).map(|state| Label(self, state)))
    }
}
