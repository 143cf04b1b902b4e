//! The families of games by name, each with its options.

mod options;
mod recipe;

use std::str::FromStr;

pub use self::options::GRAPH;
pub(super) use self::options::{ACTIONS, DELTA, STAGE, UTILITY};
use self::options::{DETECTION, EDGES, FORM, PLAYERS, RADIUS, REACH, RESOURCES, WALK, WEIGHTED, WELLS};
pub(super) use self::recipe::design;
use self::recipe::{Recipe, size_of_pairs, size_of_sensors};
use super::idle::only_for;
use super::notes::Notes;
use crate::error::{Error, Result};
use crate::game::{AnyGame, Graphical, PopulationGame, family, require_compact_players, usual_edges};
use crate::number::Exact;
use crate::param::{Param, SEED, Value, Values, by_name, distinct};
use crate::spelling::option;

/// A family of seeded games. Get one from its name, as in `"planted".parse()`.
#[derive(Debug)]
pub struct Family {
    name: &'static str,
    /// The numbers of players and of actions, where they are not given.
    size: [usize; 2],
    /// Its options, besides those that all families have.
    pub(super) params: &'static [&'static Param],
    build: fn(&Recipe<'_>) -> Result<AnyGame>,
}

static FAMILIES: &[Family] = &[
    Family {
        name: "planted",
        size: [2, 10],
        params: &[&DELTA, &SEED],
        build: |game| family::planted(game.shape()?, game.delta()?, game.seed()).map(AnyGame::from),
    },
    Family {
        name: "random",
        size: [2, 10],
        params: &[&SEED],
        build: |game| family::random(game.shape()?, game.seed()).map(AnyGame::from),
    },
    Family {
        name: "wells",
        size: [2, 10],
        params: &[&DELTA, &WELLS, &SEED],
        build: |game| {
            let usual = if game.players() == 1 { 1 } else { game.counts.iter().copied().min().unwrap_or(0) };
            let wells = game.values.whole(&WELLS).unwrap_or(usual);
            family::wells(game.shape()?, wells, game.delta()?, game.seed()).map(AnyGame::from)
        },
    },
    Family {
        name: "coordination",
        size: [2, 10],
        params: &[&DELTA, &SEED],
        build: |game| {
            game.symmetric(family::coordination(game.players(), game.actions()?, game.delta()?, game.seed())?)
        },
    },
    Family {
        name: "funnel",
        size: [12, 4],
        params: &[&RADIUS],
        build: |game| game.symmetric(family::funnel(game.players(), game.actions()?, game.count(&RADIUS))?),
    },
    Family {
        name: "congestion",
        size: [4, 4],
        params: &[&RESOURCES, &WEIGHTED, &SEED],
        build: |game| {
            let drawn = family::congestion(&game.counts, game.count(&RESOURCES), game.is_weighted(), game.seed())?;
            game.compact(AnyGame::Congestion(drawn))
        },
    },
    Family {
        name: "max-cut",
        size: [8, 2],
        params: &[&EDGES, &WEIGHTED, &SEED],
        build: |game| {
            if game.counts.iter().any(|&count| count != 2) {
                return Err(Error::Input("in max-cut every player has two actions".into()));
            }
            let players = game.players();
            let edges = game.values.whole(&EDGES).unwrap_or(usual_edges(players));
            game.compact(family::max_cut(players, edges, game.is_weighted(), game.seed())?.into())
        },
    },
    Family {
        name: "graphical",
        size: [8, 2],
        params: &[&GRAPH, &STAGE, &DELTA, &WEIGHTED, &SEED],
        build: |game| game.compact(Graphical::new(game.players(), game.network()?.edges, game.stage()?)?.into()),
    },
    Family {
        name: "polymatrix",
        size: [6, 3],
        params: &[&GRAPH, &WEIGHTED, &SEED],
        build: |game| game.compact(family::polymatrix(game.counts.clone(), &game.network()?, game.seed())?.into()),
    },
    Family {
        name: "population",
        size: [20, 2],
        params: &[&STAGE, &DELTA, &SEED],
        build: |game| game.compact(PopulationGame::new(game.players(), game.stage()?)?.into()),
    },
    Family {
        name: "coverage",
        size: [3, 9],
        params: &[&GRAPH, &REACH, &DETECTION, &UTILITY, &WALK, &SEED],
        build: |game| game.compact(game.sensors()?.game(game.seed())?.into()),
    },
];

/// The options that every family has.
const COMMON: [&Param; 3] = [&PLAYERS, &ACTIONS, &FORM];

impl Family {
    /// Every family.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FAMILIES.iter()
    }

    /// The name on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The game that `values` describe, and a note if it has no use for their seed. What they leave out has its
    /// default. Another family's option is refused.
    pub fn generate(&self, values: &Values) -> Result<(AnyGame, Notes)> {
        let mut notes = Notes::default();
        for (param, _) in values.iter().filter(|(param, _)| !self.takes(param)) {
            if *param != SEED {
                let (name, key) = (self.name, option(param.key));
                return Err(Error::Input(format!("{name} takes no {key}\nhelp: {}", Self::who_takes(param))));
            }
            notes.add_idle(param.key, "nothing is drawn at random");
        }
        Ok((self.game(values)?, notes))
    }

    /// The game that those of `values` describe which are this family's.
    pub(super) fn game(&self, values: &Values) -> Result<AnyGame> {
        values.validate()?;
        (self.build)(&Recipe { name: self.name, counts: self.action_counts(values)?, values })
    }

    /// The options of all families, each once and the seed last.
    pub(super) fn params() -> Vec<&'static Param> {
        let mut params = distinct(COMMON.into_iter().chain(Self::all().flat_map(|family| family.params).copied()));
        params.sort_by_key(|param| (**param == SEED, **param == FORM));
        params
    }

    /// The families that have `param` as one of their own.
    pub(super) fn owners(param: &Param) -> Vec<&'static str> {
        Self::all().filter(|family| family.params.contains(&param)).map(Self::name).collect()
    }

    pub(super) fn who_takes(param: &Param) -> String {
        only_for("family", "families", &Self::owners(param))
    }

    pub(super) fn takes(&self, param: &Param) -> bool {
        COMMON.contains(&param) || self.params.contains(&param)
    }

    /// The numbers of players and of actions that follow from this family's own options among `values`.
    pub(super) fn implied_size(&self, values: &Values) -> Result<[Option<usize>; 2]> {
        let [players, actions] =
            if self.takes(&REACH) { return size_of_sensors(values) } else { size_of_pairs(values)? };
        Ok([players.filter(|_| self.takes(&GRAPH)), actions.filter(|_| self.takes(&STAGE))])
    }

    /// Each player's number of actions.
    pub(super) fn action_counts(&self, values: &Values) -> Result<Vec<usize>> {
        let whole = |number: &Exact| usize::try_from(number.trunc()).unwrap_or(usize::MAX);
        let (given, [own_players, own_actions]) = (values.whole(&PLAYERS), self.implied_size(values)?);
        let (players, usual_actions) =
            (given.or(own_players).unwrap_or(self.size[0]), own_actions.unwrap_or(self.size[1]));
        require_compact_players(players)?;
        let actions: Vec<usize> = match values.given(&ACTIONS) {
            Some(Value::List(each)) => each.iter().map(whole).collect(),
            _ => values.whole(&ACTIONS).into_iter().collect(),
        };
        match actions[..] {
            [] => Ok(vec![usual_actions; players]),
            [actions] => Ok(vec![actions; players]),
            _ if given.is_none_or(|players| players == actions.len()) => Ok(actions),
            _ => Err(Error::Input(format!("{} action counts are given for {players} players", actions.len()))),
        }
    }
}

impl FromStr for &'static Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("family", &Family::all().collect::<Vec<_>>(), Family::name, text)
    }
}
