//! The points of a sweep: every game at every combination of the parameters.

use std::collections::{BTreeMap, HashSet};

use super::values::{Parameter, whole};
use crate::dynamics::rules::{ALPHA, NOISE_BOUND, XI};
use crate::error::{Error, Result};
use crate::number::{Exact, exact_text};
use crate::param::{BETA, EPSILON, SEED};
use crate::study::{Family, Recipe, Settings, Subject, generate};

/// Where the game of a point comes from.
#[derive(Clone)]
pub enum GameSource {
    /// A game as it was given, as [`GameSource::read`] and [`GameSource::given`] make it.
    Given {
        /// What its rows call it.
        name: String,
        /// A digest of its payoffs, by which a saved row is known to be about this game.
        digest: u64,
        /// The game, or why its points fail.
        subject: Result<Box<Subject>>,
    },
    /// A game that is generated from the point's size, Δ and seed.
    Family(Family),
}

impl GameSource {
    /// The entry in the column `game`.
    pub fn name(&self) -> &str {
        match self {
            Self::Given { name, .. } => name,
            Self::Family(family) => family.name(),
        }
    }

    fn identity(&self) -> String {
        match self {
            Self::Given { name, digest, .. } => format!("{name}#{digest}"),
            Self::Family(family) => family.name().into(),
        }
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[derive(Clone)]
pub(super) struct Grid {
    pub games: Vec<GameSource>,
    pub values: BTreeMap<Parameter, Vec<Exact>>,
}

pub(super) struct Point<'a> {
    pub game: &'a GameSource,
    pub values: BTreeMap<Parameter, &'a Exact>,
}

impl Grid {
    /// Leaves out what is repeated, and refuses a value that no point could use.
    pub fn new(mut games: Vec<GameSource>, mut values: BTreeMap<Parameter, Vec<Exact>>) -> Result<Self> {
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.identity()));
        let Some(game) = games.first() else {
            return Err(Error::Input("there is no game to sweep\nhelp: give games, or a --family".into()));
        };
        if let Some(idle) = values.keys().next().filter(|&&first| first < Parameter::Seed)
            && games.iter().any(|game| matches!(game, GameSource::Given { .. }))
        {
            return Err(Error::Input(format!("{} is for a --family, not for a given game", idle.option())));
        }
        let usual = Settings::default();
        let (seed, epsilon, xi) = (usual.seed(), usual.epsilon(), usual.values.number(&XI)?);
        for (parameter, usual) in [(Parameter::Seed, seed.into()), (Parameter::Epsilon, epsilon), (Parameter::Xi, xi)] {
            values.entry(parameter).or_insert(vec![usual]);
        }
        for (&parameter, list) in &mut values {
            if list.is_empty() {
                return Err(Error::Input(format!("{} has no value", parameter.option())));
            }
            let mut seen = HashSet::new();
            list.retain(|value| seen.insert(value.clone()));
            for value in list.iter() {
                let alone = Point { game, values: [(parameter, value)].into() };
                alone.recipe().and(alone.settings(&Settings::default()))?.values.validate()?;
            }
        }
        Ok(Self { games, values })
    }

    /// The number of values along the games, and then along each parameter.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.games.len()).chain(self.values.values().map(Vec::len))
    }

    pub fn point(&self, mut index: usize) -> Point<'_> {
        let mut values = BTreeMap::new();
        for (&parameter, list) in self.values.iter().rev() {
            values.insert(parameter, &list[index % list.len()]);
            index /= list.len();
        }
        Point { game: &self.games[index], values }
    }
}

impl Point<'_> {
    /// A text that no other point of any sweep has.
    pub fn identity(&self) -> String {
        let values = self.values.iter().map(|(parameter, value)| format!(" {}={value}", parameter.name()));
        std::iter::once(self.game.identity()).chain(values).collect()
    }

    /// The point in a few words, such as `planted, seed 3, epsilon 0.05`.
    pub fn label(&self) -> String {
        let values =
            self.values.iter().map(|(parameter, value)| format!(", {} {}", parameter.name(), exact_text(value)));
        std::iter::once(self.game.name().into()).chain(values).collect()
    }

    pub fn subject(&self) -> Result<Subject> {
        match self.game {
            GameSource::Given { subject, .. } => subject.clone().map(|subject| *subject),
            GameSource::Family(family) => Subject::new(generate(*family, &self.recipe()?)?),
        }
    }

    /// The number of profiles, without making the game; 0 if there will be no game.
    pub fn profiles(&self) -> f64 {
        let counts = match self.game {
            GameSource::Given { subject, .. } => subject.as_ref().ok().and_then(|subject| subject.summary().actions),
            GameSource::Family(family) => self.recipe().and_then(|recipe| recipe.action_counts(*family)).ok(),
        };
        counts.map_or(0.0, |counts| counts.iter().map(|&count| count as f64).product())
    }

    /// `shared`, with this point's parameters.
    pub fn settings(&self, shared: &Settings) -> Result<Settings> {
        let params = [&BETA, &EPSILON, &XI, &NOISE_BOUND, &ALPHA, &SEED].into_iter();
        let values = params.filter_map(|param| Some((param, self.value(param.key.parse().ok()?)?.into())));
        Ok(Settings { values: values.collect(), ..shared.clone() })
    }

    fn recipe(&self) -> Result<Recipe> {
        Ok(Recipe {
            players: self.whole(Parameter::Players)?,
            actions: self.whole(Parameter::Actions)?.into_iter().collect(),
            delta: self.value(Parameter::Delta),
            wells: self.whole(Parameter::Wells)?,
            radius: self.whole(Parameter::Radius)?,
            resources: self.whole(Parameter::Resources)?,
            edges: self.whole(Parameter::Edges)?,
            seed: self.whole(Parameter::Seed)?.unwrap_or_default(),
            ..Recipe::default()
        })
    }

    pub fn value(&self, parameter: Parameter) -> Option<Exact> {
        self.values.get(&parameter).copied().cloned()
    }

    fn whole<T: TryFrom<dashu_int::IBig>>(&self, parameter: Parameter) -> Result<Option<T>> {
        self.values.get(&parameter).map(|value| whole(parameter, value)).transpose()
    }
}
