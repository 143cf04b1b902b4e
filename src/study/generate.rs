//! The families of games by name, each with its options.

use std::str::FromStr;

use super::idle::only_for;
use super::notes::Notes;
use crate::error::{Error, Result};
use crate::game::{AnyGame, Shape, SymmetricGame, family, require_compact_players};
use crate::number::Exact;
use crate::param::{Domain, Fallback, Param, Range, SEED, Value, Values, by_name, distinct};
use crate::spelling::option;

/// The most profiles of a symmetric family that the form `auto` tabulates.
const TABULATED_PROFILES: f64 = 65_536.0;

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
            let usual = (players * players.saturating_sub(1)).div_ceil(4).min(5 * players);
            let edges = game.values.whole(&EDGES).unwrap_or(usual);
            game.compact(family::max_cut(players, edges, game.is_weighted(), game.seed())?.into())
        },
    },
];

const fn count(key: &'static str, doc: &'static str, default: Fallback) -> Param {
    Param { key, symbol: key, doc, domain: Domain::Number(Range::Whole), default }
}

const PLAYERS: Param =
    count("players", "Number of players", Fallback::Derived("2; funnel 12, congestion 4, max-cut 8"));
const WELLS: Param = count("wells", "Number of deep wells", Fallback::Derived("the least number of actions"));
const RADIUS: Param = count("radius", "Players off the first action at which Φ is down to 0", Fallback::Value("3"));
const RESOURCES: Param = count("resources", "Number of resources", Fallback::Value("6"));
const EDGES: Param = count("edges", "Number of edges", Fallback::Derived("half of all pairs, at most 5 a player"));
pub(super) const ACTIONS: Param = Param {
    domain: Domain::List(Range::Whole),
    ..count("actions", "Number of actions of each player", Fallback::Derived("10; funnel and congestion 4, max-cut 2"))
};
const DELTA: Param = Param {
    key: "delta",
    symbol: "Δ",
    doc: "From the highest peak of the potential to the next",
    domain: Domain::Number(Range::Any),
    default: Fallback::Value("0.1"),
};
const WEIGHTED: Param = Param {
    key: "weighted",
    symbol: "weighted",
    doc: "Draw weights for the players or the edges",
    domain: Domain::Switch,
    default: Fallback::Unset,
};
const FORM: Param = Param {
    key: "form",
    symbol: "form",
    doc: "The game's form, where auto tabulates only a symmetric family of up to 65,536 profiles",
    domain: Domain::Word(&["auto", "table", "compact"]),
    default: Fallback::Value("auto"),
};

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

    /// Each player's number of actions.
    pub(super) fn action_counts(&self, values: &Values) -> Result<Vec<usize>> {
        let whole = |number: &Exact| usize::try_from(number.trunc()).unwrap_or(usize::MAX);
        let (given, [usual_players, usual_actions]) = (values.whole(&PLAYERS), self.size);
        let players = given.unwrap_or(usual_players);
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

/// The size and the options of one game of a family.
struct Recipe<'a> {
    name: &'static str,
    counts: Vec<usize>,
    values: &'a Values,
}

impl Recipe<'_> {
    fn players(&self) -> usize {
        self.counts.len()
    }

    fn actions(&self) -> Result<usize> {
        if self.counts.iter().any(|&count| count != self.counts[0]) {
            return Err(Error::Input(format!("{} needs the same number of actions for all players", self.name)));
        }
        Ok(self.counts.first().copied().unwrap_or(0))
    }

    fn shape(&self) -> Result<Shape> {
        if self.has_form("compact") {
            return Err(Error::Input(format!("{} is not symmetric, so it has no compact form", self.name)));
        }
        Shape::new(self.counts.clone())
    }

    fn delta(&self) -> Result<Exact> {
        self.values.number(&DELTA)
    }

    fn seed(&self) -> u64 {
        self.values.whole(&SEED).unwrap_or_default()
    }

    fn count(&self, param: &Param) -> usize {
        self.values.whole(param).unwrap_or(usize::MAX)
    }

    fn is_weighted(&self) -> bool {
        self.values.given(&WEIGHTED).is_some()
    }

    fn has_form(&self, form: &str) -> bool {
        self.values.get(&FORM) == Some(Value::Text(form.into()))
    }

    fn compact(&self, game: AnyGame) -> Result<AnyGame> {
        if self.has_form("table") { game.tabulate().map(AnyGame::from) } else { Ok(game) }
    }

    fn symmetric(&self, game: SymmetricGame) -> Result<AnyGame> {
        let profiles = (game.counts().actions() as f64).powi(game.counts().players() as i32);
        if self.has_form("auto") && profiles <= TABULATED_PROFILES {
            return game.tabulate().map(AnyGame::from);
        }
        self.compact(AnyGame::Symmetric(game))
    }
}
