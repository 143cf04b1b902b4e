//! A subject with its start and targets: what every rule's model of it shares, at every β.

use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::lumping::{Orbits, fill_orbits, start_on};
use super::states::{States, symmetric_profile};
use super::subject::Subject;
use super::threshold::Levels;
use crate::chain::{Method, Start};
use crate::error::{Error, Result};
use crate::game::{Game, SymmetricGame};
use crate::limits;
use crate::memo::MemoMap;
use crate::number::Exact;

/// Where the chains start.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum StartAt {
    /// The same mass on every profile, or on every state of a population or of a matrix.
    #[default]
    Uniform,
    /// One state, as [`States::find`](super::States::find) reads it.
    State(String),
    /// One probability for each state.
    Law(Arc<[Exact]>),
    /// Distinct profiles as actions from 0, each with its weight. A compact game has no states for them.
    Profiles(Arc<[(Vec<usize>, Exact)]>),
}

pub(crate) struct Input {
    pub subject: Subject,
    /// Over the subject's states.
    pub start: Start,
    /// The targets that were named, among the subject's states and ascending.
    pub targets: Vec<usize>,
    pub(super) start_at: StartAt,
    pub(super) target_names: Vec<String>,
    pub(super) method: Method,
    detected: OnceLock<Option<SymmetricGame>>,
    tables: OnceLock<Result<Game>>,
    orbits: OnceLock<Result<Orbits>>,
    multiplicities: OnceLock<Vec<UBig>>,
    levels: MemoMap<(Exact, bool), Arc<Levels>>,
}

impl Input {
    /// Refuses a start and targets that `subject` does not have.
    pub fn new(subject: Subject, start_at: &StartAt, target_names: &[String], method: Method) -> Result<Self> {
        let (start, targets) = match &subject {
            // Its states depend on the rule, so each model places them.
            Subject::Population(_) => Default::default(),
            subject => place(&subject.states(), |text| subject.find(text), start_at, target_names)?,
        };
        let (detected, tables, orbits, multiplicities, levels) = Default::default();
        let (start_at, target_names) = (start_at.clone(), target_names.to_vec());
        Ok(Self {
            subject,
            start,
            targets,
            start_at,
            target_names,
            method,
            detected,
            tables,
            orbits,
            multiplicities,
            levels,
        })
    }

    /// The game on count vectors, if it was given so or turns out to be symmetric.
    pub fn symmetric(&self) -> Option<&SymmetricGame> {
        match &self.subject {
            Subject::Game(game) => self.detected.get_or_init(|| SymmetricGame::detect(game)).as_ref(),
            Subject::Symmetric(game) => Some(game),
            Subject::Population(_) | Subject::Matrix(_) => None,
        }
    }

    /// The same, or the potential of a population, or why there is neither.
    pub fn require_symmetric(&self) -> Result<&SymmetricGame> {
        if let Subject::Population(game) = &self.subject {
            return game.potential_game();
        }
        self.symmetric().ok_or_else(|| Error::Undefined("needs a symmetric potential game".into()))
    }

    /// The game as tables. A large compact game is tabulated only for the dense method.
    pub fn tables(&self) -> Result<&Game> {
        let tabulate = || match &self.subject {
            Subject::Symmetric(game) if self.method == Method::Auto => {
                let (players, actions, limit) =
                    (game.counts().players(), game.counts().actions(), limits::UNFOLDED_PROFILES);
                if (actions as f64).powi(players as i32) > limit as f64 {
                    return Err(Error::Limit(format!(
                        "this needs all {actions}^{players} profiles; the limit is {limit}"
                    )));
                }
                game.tabulate()
            }
            Subject::Population(_) => Err(Error::Undefined("a population has count vectors, and no profiles".into())),
            other => other.tabulate(),
        };
        self.tables.get_or_init(tabulate).as_ref().map_err(Error::clone)
    }

    /// The levels of Φ for `epsilon`: over profiles, or `over_counts` with each count vector counted once.
    pub fn levels(&self, epsilon: &Exact, over_counts: bool) -> Result<Arc<Levels>> {
        self.levels.get((epsilon.clone(), over_counts), || {
            Ok(Arc::new(match &self.subject {
                _ if over_counts => Levels::of_counts(self.require_symmetric()?, epsilon),
                compact @ (Subject::Symmetric(_) | Subject::Population(_)) => {
                    Levels::new(compact.potential()?, Some(self.multiplicities()), epsilon)
                }
                subject => Levels::new(subject.potential()?, None, epsilon),
            }))
        })
    }

    /// Whether the start is even within each orbit, so that lumping keeps the whole law at every time.
    pub fn has_symmetric_start(&self) -> Result<bool> {
        Ok(match (&self.subject, &self.start_at) {
            (Subject::Symmetric(game), StartAt::Profiles(profiles)) => fill_orbits(game.counts(), profiles),
            (Subject::Symmetric(game), _) => is_whole_orbit(self.start_profile(game)),
            _ => self.orbits()?.is_even(&self.start),
        })
    }

    /// Whether the targets are whole orbits, so that lumping keeps the time to reach them.
    pub fn has_symmetric_targets(&self) -> Result<bool> {
        if let Subject::Symmetric(game) = &self.subject {
            return Ok(self.target_names.iter().all(|text| is_whole_orbit(symmetric_profile(game, text).ok())));
        }
        Ok(self.targets.is_empty()
            || self.orbits()?.spread_set(&self.orbits()?.gather_set(&self.targets)) == self.targets)
    }

    /// The number of profiles with each count vector; none unless the game is symmetric.
    pub(super) fn multiplicities(&self) -> &[UBig] {
        self.multiplicities
            .get_or_init(|| self.require_symmetric().map_or(Vec::new(), |game| game.counts().multiplicities()))
    }

    pub(super) fn orbits(&self) -> Result<&Orbits> {
        let list = || Ok(Orbits::new(self.require_symmetric()?.counts(), self.tables()?.shape()));
        self.orbits.get_or_init(list).as_ref().map_err(Error::clone)
    }

    /// The start of a compact game, if it was written as a profile and not as counts.
    pub(super) fn start_profile(&self, game: &SymmetricGame) -> Option<Vec<usize>> {
        let StartAt::State(text) = &self.start_at else { return None };
        symmetric_profile(game, text).ok()
    }
}

/// The start and the targets, ascending, among `states`, in which a name is found by `find`.
pub(super) fn place(
    states: &States,
    find: impl Fn(&str) -> Result<Vec<usize>>,
    start_at: &StartAt,
    target_names: &[String],
) -> Result<(Start, Vec<usize>)> {
    let start = match start_at {
        StartAt::Uniform => Ok(Start::Uniform),
        StartAt::State(text) => find(text).map(|found| Start::among(&found, states.count())),
        StartAt::Law(law) => Ok(Start::Weights(law.clone())),
        StartAt::Profiles(profiles) => start_on(states, profiles),
    };
    let start = start.and_then(|start| start.law::<f64>(states.count(), 0).map(|_| start));
    let targets: Result<Vec<_>> = target_names.iter().map(|text| find(text)).collect();
    let start = start.map_err(|error| error.at_option("start"))?;
    let mut targets = targets.map_err(|error| error.at_option("target"))?.concat();
    targets.sort_unstable();
    targets.dedup();
    Ok((start, targets))
}

/// Whether a state of a compact game, written as counts or as this `profile`, is all of its orbit.
fn is_whole_orbit(profile: Option<Vec<usize>>) -> bool {
    profile.is_none_or(|actions| actions.iter().all(|&action| action == actions[0]))
}
