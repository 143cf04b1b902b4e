//! The points of a sweep: every game at every combination of the parameters.

use std::collections::HashSet;

use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::number::{Exact, exact_text};
use crate::param::{EPSILON, Param, SEED, Values};
use crate::spelling::option;
use crate::study::{Family, OptionSet, Subject};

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
    Family(&'static Family),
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
    /// The first varies slowest.
    pub axes: Vec<(&'static Param, Vec<Exact>)>,
    /// The options that are the same at every point.
    fixed: Values,
}

pub(super) struct Point<'a> {
    pub game: &'a GameSource,
    place: Vec<(&'static Param, &'a Exact)>,
    /// Its place on the axes, and the fixed options.
    pub values: Values,
}

/// Puts options in the order of the columns: that of the built-in ones, and then that of the `rules` that have them.
pub(super) fn column_order(rules: &[&'static RuleSpec]) -> impl Fn(&Param) -> usize + use<> {
    let order = [OptionSet::Sweep.params(), rules::params(rules)].concat();
    move |param| order.iter().position(|known| *known == param).unwrap_or(order.len())
}

impl Grid {
    /// Leaves out what is repeated, and refuses a value that no point could use.
    pub fn new(
        mut games: Vec<GameSource>,
        mut axes: Vec<(&'static Param, Vec<Exact>)>,
        fixed: Values,
        rules: &[&'static RuleSpec],
    ) -> Result<Self> {
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.identity()));
        if games.is_empty() {
            return Err(Error::Input(format!("there is no game to sweep\nhelp: give games, or {}", option("family"))));
        }
        let given: Vec<&Param> =
            axes.iter().map(|(param, _)| *param).chain(fixed.iter().map(|(param, _)| param)).collect();
        for (place, &param) in given.iter().enumerate() {
            if given[..place].contains(&param) {
                return Err(Error::Input(format!("{} is given twice", option(param.key))));
            }
            if is_of_a_family(param) && games.iter().any(|game| matches!(game, GameSource::Given { .. })) {
                let (param, family) = (option(param.key), option("family"));
                return Err(Error::Input(format!("{param} is for a {family}, not for a given game")));
            }
        }
        // Saved sweeps have these three in their columns and in the id of every row.
        for param in [&SEED, &EPSILON, &rules::XI] {
            if axes.iter().all(|(known, _)| *known != param) {
                axes.push((param, vec![fixed.number(param)?]));
            }
        }
        let order = column_order(rules);
        axes.sort_by_key(|(param, _)| order(param));
        fixed.validate()?;
        for (param, list) in &mut axes {
            if list.is_empty() {
                return Err(Error::Input(format!("{} has no value", option(param.key))));
            }
            let mut seen = HashSet::new();
            list.retain(|value| seen.insert(value.clone()));
            list.iter().try_for_each(|value| param.check(&value.clone().into()))?;
        }
        Ok(Self { games, axes, fixed })
    }

    /// The number of values along the games, and then along each axis.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.games.len()).chain(self.axes.iter().map(|(_, list)| list.len()))
    }

    pub fn point(&self, mut index: usize) -> Point<'_> {
        let mut place = Vec::new();
        for (param, list) in self.axes.iter().rev() {
            place.insert(0, (*param, &list[index % list.len()]));
            index /= list.len();
        }
        let values = place.iter().fold(self.fixed.clone(), |values, &(param, value)| values.with(param, value.clone()));
        Point { game: &self.games[index], place, values }
    }

    /// The families among the games.
    pub fn families(&self) -> impl Iterator<Item = &'static Family> {
        self.games.iter().filter_map(|game| if let GameSource::Family(family) = game { Some(*family) } else { None })
    }
}

/// Whether `param` describes a generated game, and nothing else.
pub(super) fn is_of_a_family(param: &Param) -> bool {
    Family::params().contains(&param) && !OptionSet::Chain.params().contains(&param)
}

/// Those of `values` that do not describe a generated game.
pub(super) fn of_rules(values: &Values) -> Values {
    values.iter().filter(|(param, _)| !is_of_a_family(param)).map(|(param, value)| (param, value.clone())).collect()
}

impl Point<'_> {
    /// A text that no other point of the sweep has.
    pub fn identity(&self) -> String {
        let values = self.place.iter().map(|(param, value)| format!(" {}={value}", param.key));
        std::iter::once(self.game.identity()).chain(values).collect()
    }

    /// The point in a few words, such as `planted, seed 3, epsilon 0.05`.
    pub fn label(&self) -> String {
        let values = self.place.iter().map(|(param, value)| format!(", {} {}", param.key, exact_text(value)));
        std::iter::once(self.game.name().into()).chain(values).collect()
    }

    pub fn subject(&self) -> Result<Subject> {
        match self.game {
            GameSource::Given { subject, .. } => subject.clone().map(|subject| *subject),
            GameSource::Family(family) => Subject::new(family.game(&self.values)?),
        }
    }

    /// The number of profiles, without making the game; 0 if there will be no game.
    pub fn profiles(&self) -> f64 {
        let counts = match self.game {
            GameSource::Given { subject, .. } => subject.as_ref().ok().and_then(|subject| subject.summary().actions),
            GameSource::Family(family) => family.action_counts(&self.values).ok(),
        };
        counts.map_or(0.0, |counts| counts.iter().map(|&count| count as f64).product())
    }

    /// Its value on the axis of `param`, if there is one.
    pub fn value(&self, param: &Param) -> Option<Exact> {
        self.place.iter().find(|(axis, _)| *axis == param).map(|&(_, value)| value.clone())
    }
}
