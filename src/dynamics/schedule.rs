//! Who revises when, and the options that every rule with revising players shares.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::number::Exact;
use crate::param::{Domain, Fallback, Param, Range, Value, Values};
use crate::spelling::{option, option_with};

/// Who revises in one step. K_i is the matrix of a step in which player i alone revises.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Schedule {
    /// One player, drawn uniformly: P = Σ K_i / N.
    #[default]
    One,
    /// One player, drawn in proportion to these positive weights.
    Weighted(Arc<[Exact]>),
    /// Each player in turn, who sees the moves before hers: P = K_1 K_2 ⋯ K_N.
    RoundRobin,
    /// All players at once.
    Everybody,
    /// Each player with this probability, all at once. A step in which nobody revises counts.
    Independent(Exact),
}

/// The kind of [`Schedule`]. It is left out of results unless it is given.
pub const SCHEDULE: Param = Param {
    key: "schedule",
    symbol: "schedule",
    doc: "Who revises in a step",
    domain: Domain::Word(&["one", "round-robin", "everybody", "independent"]),
    default: Fallback::Derived("one"),
};

/// The probability p of [`Schedule::Independent`].
pub const UPDATE_PROBABILITY: Param = Param {
    key: "update_probability",
    symbol: "p",
    doc: "Each player's chance to revise, under independent",
    domain: Domain::Number(Range::PositiveUnit),
    default: Fallback::Value("1/2"),
};

/// The weights of [`Schedule::Weighted`].
pub const PLAYER_WEIGHTS: Param = Param {
    key: "player_weights",
    symbol: "weights",
    doc: "How often each player revises, under one",
    domain: Domain::List(Range::Positive),
    default: Fallback::Unset,
};

/// What β is multiplied by, for each player.
pub const BETA_FACTORS: Param = Param {
    key: "beta_factors",
    symbol: "β factors",
    doc: "Each player's β, as a multiple of β",
    domain: Domain::List(Range::NonNegative),
    default: Fallback::Unset,
};

/// The options above.
pub(crate) static SCHEDULING: [&Param; 4] = [&SCHEDULE, &UPDATE_PROBABILITY, &PLAYER_WEIGHTS, &BETA_FACTORS];

impl Schedule {
    /// The schedule that `values` ask for. It refuses an option of another schedule.
    pub(crate) fn of(values: &Values) -> Result<Self> {
        let schedule = match (values.text(&SCHEDULE), values.list(&PLAYER_WEIGHTS)) {
            (Some("round-robin"), _) => Self::RoundRobin,
            (Some("everybody"), _) => Self::Everybody,
            (Some("independent"), _) => Self::Independent(values.number(&UPDATE_PROBABILITY)?),
            (_, Some(weights)) => Self::Weighted(weights),
            (_, None) => Self::One,
        };
        if values.given(&PLAYER_WEIGHTS).is_some() && !matches!(schedule, Self::Weighted(_)) {
            let weights = option(PLAYER_WEIGHTS.key);
            return Err(Error::Input(format!("{weights} says how the one reviser is drawn, but here {schedule}")));
        }
        if values.given(&UPDATE_PROBABILITY).is_some() && !matches!(schedule, Self::Independent(_)) {
            let needed = option_with(SCHEDULE.key, "independent");
            return Err(Error::Input(format!("{} needs {needed}", option(UPDATE_PROBABILITY.key))));
        }
        Ok(schedule)
    }

    /// The first option among `given` that asks for more than one uniform reviser and one β.
    pub(super) fn first_option(given: &Values) -> Option<&'static Param> {
        SCHEDULING.into_iter().find(|param| given.given(param).is_some_and(|value| !is_usual(value)))
    }

    /// Each player's chance to revise, if they revise at once.
    pub(crate) fn update_probability(&self) -> Option<Exact> {
        match self {
            Self::Everybody => Some(Exact::ONE),
            Self::Independent(probability) => Some(probability.clone()),
            Self::One | Self::Weighted(_) | Self::RoundRobin => None,
        }
    }

    /// The chance of each of the `players` to be the one who revises, if only one does.
    pub(super) fn shares(&self, players: usize) -> Option<Vec<Exact>> {
        match self {
            Self::One => Some(vec![Exact::ONE / Exact::from(players); players]),
            Self::Weighted(weights) => {
                let total = weights.iter().fold(Exact::ZERO, |total, weight| total + weight);
                Some(weights.iter().map(|weight| weight / &total).collect())
            }
            Self::RoundRobin | Self::Everybody | Self::Independent(_) => None,
        }
    }

    /// Whether one player revises, and each is as likely to.
    pub(crate) fn is_uniform(&self) -> bool {
        match self {
            Self::Weighted(weights) => weights.iter().all(|weight| *weight == weights[0]),
            other => *other == Self::One,
        }
    }

    /// Refuses numbers that do not fit a game of so many `players`.
    pub(super) fn require_fit(&self, players: usize) -> Result<()> {
        match self {
            Self::Weighted(weights) => require_one_each(&PLAYER_WEIGHTS, weights, players),
            Self::Independent(probability) => UPDATE_PROBABILITY.check(&probability.clone().into()),
            Self::One | Self::RoundRobin | Self::Everybody => Ok(()),
        }
    }
}

/// Whether this is the schedule `one`, which holds anyway.
pub(super) fn is_usual(value: &Value) -> bool {
    matches!(value, Value::Text(word) if word == "one")
}

/// Refuses `numbers` unless there is one for each of the `players`, in the range of `param`.
pub(super) fn require_one_each(param: &Param, numbers: &[Exact], players: usize) -> Result<()> {
    if numbers.len() != players {
        let cause = format!("one number is needed for each of the {players} players, not {}", numbers.len());
        return Err(Error::Input(cause).at_option(param.key));
    }
    param.check(&Value::List(numbers.to_vec()))
}

/// As a clause, such as "the players revise in turn".
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::One => "one player is drawn uniformly",
            Self::Weighted(_) => "the reviser is drawn by weights",
            Self::RoundRobin => "the players revise in turn",
            Self::Everybody => "all players revise at once",
            Self::Independent(_) => "the players revise independently",
        })
    }
}
