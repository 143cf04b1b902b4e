//! One point of a search: a small game, with β and the other numbers that go with it.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::axis::to_f64;
use super::patterns::Source;
use super::payoffs::{Payoffs, UNIT};
use crate::error::Result;
use crate::game::AnyGame;
use crate::number::{Exact, exact_text};
use crate::param::{BETA, Domain, EPSILON, Fallback, Param, Range, SEED, Value, Values};
use crate::study::generate::{ACTIONS, DELTA, GRAPH, STAGE, UTILITY};

/// The graphs on the players that are tried where none is given.
const GRAPHS: [&str; 7] = ["ring", "path", "star", "complete", "grid", "random", "random"];

/// What a payoff of [`UNIT`] is worth. A formula sees the payoffs unscaled, so it may fail only on large or small ones.
pub(super) const SCALE: Param = Param {
    key: "scale",
    symbol: "scale",
    doc: "Scale of the payoffs",
    domain: Domain::Number(Range::Positive),
    default: Fallback::Value("1"),
};

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub payoffs: Payoffs,
    /// The family and the seed that the payoffs were first drawn from.
    pub origin: (Source, u64),
    /// β, ε, the scale, and the options of the rule and of the family.
    pub values: Values,
    /// The number of one value of each of the claim's variables. Trying them all would cost as many games.
    pub point: Vec<usize>,
}

impl Candidate {
    pub fn game(&self) -> Result<AnyGame> {
        let (Source::Generated(family), seed) = self.origin else { return self.payoffs.game(&self.scale()) };
        let counts = self.payoffs.layout.counts().iter().map(|&count| count.into()).collect();
        let mut values = self.values.clone().with(&ACTIONS, Value::List(counts)).with(&SEED, seed);
        if values.given(&GRAPH).is_none() && !family.takes(&UTILITY) {
            values.set(&GRAPH, Value::Text(GRAPHS[seed as usize % GRAPHS.len()].into()));
        }
        if family.takes(&STAGE) && values.given(&STAGE).or(values.given(&DELTA)).is_none() {
            values.set(&STAGE, Value::List(stage(self.payoffs.layout.size()[1], seed)));
        }
        family.game(&values)
    }

    pub fn with(&self, param: &'static Param, value: Exact) -> Self {
        Self { values: self.values.clone().with(param, value), ..self.clone() }
    }

    pub fn with_payoffs(&self, payoffs: Payoffs) -> Self {
        Self { payoffs, origin: self.origin, values: self.values.clone(), point: self.point.clone() }
    }

    /// The value of `param`, if it has been set.
    pub fn number(&self, param: &Param) -> Option<&Exact> {
        if let Some(Value::Number(number)) = self.values.given(param) { Some(number) } else { None }
    }

    pub fn scale(&self) -> Exact {
        self.number(&SCALE).cloned().unwrap_or(Exact::ONE)
    }

    /// β times the range of the payoffs.
    pub fn coldness(&self) -> f64 {
        let [least, most] = self.payoffs.extremes();
        self.number(&BETA).map_or(0.0, to_f64) * to_f64(&self.scale()) * f64::from(most - least) / f64::from(UNIT)
    }

    /// Whether a state lies exactly ε or ε/2 below the maximum, so that a reader who checks the game in doubles may
    /// count m(ε) otherwise.
    pub fn sits_on_a_tie(&self) -> bool {
        let Some(epsilon) = self.number(&EPSILON).map(|epsilon| to_f64(epsilon) * f64::from(UNIT)) else {
            return false;
        };
        let [least, top] = self.payoffs.extremes();
        let epsilon = epsilon * (f64::from(top - least) / f64::from(UNIT)).max(1.0);
        let is_at = |depth: i32| (f64::from(depth) - epsilon).abs() < 1e-6;
        self.payoffs.values().any(|value| is_at(top - value) || is_at(2 * (top - value)))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.payoffs == other.payoffs
            && (&self.values, &self.point) == (&other.values, &other.point)
            && (!self.payoffs.tables.is_empty() || self.origin.1 == other.origin.1)
    }

    pub fn bulk(&self) -> Bulk {
        let layout = &self.payoffs.layout;
        (self.payoffs.tables.len() > 1, layout.states(), layout.players(), layout.counts().iter().sum())
    }

    /// About how many characters it takes to write down. Each distinct payoff and each parameter counts extra.
    pub fn length(&self) -> usize {
        let written =
            |value: &Exact| exact_text(value).len() + usize::from(!value.is_zero()) + usize::from(!value.is_one());
        let unit = self.scale() / Exact::from(UNIT);
        let mut payoffs: Vec<i32> = self.payoffs.values().collect();
        payoffs.sort_unstable();
        let levels = payoffs.chunk_by(i32::eq).map(|same| written(&(&unit * Exact::from(same[0]))) * (4 + same.len()));
        let numbers =
            self.values.iter().filter(|(param, _)| **param != SCALE).filter_map(|(param, _)| self.number(param));
        let cover = self.payoffs.cover.iter().map(|cover| 4 * cover.length());
        levels.chain(numbers.map(|number| 2 * written(number))).chain(cover).sum()
    }
}

/// A matrix of tenths for so many `actions`, row by row. It is diagonal, symmetric, or neither.
fn stage(actions: usize, seed: u64) -> Vec<Exact> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (kind, tenths): (u8, Vec<u8>) =
        (random.random_range(0..3), (0..actions * actions).map(|_| random.random_range(0..=10)).collect());
    let entry = |(row, column): (usize, usize)| match kind {
        0 if row != column => 0,
        1 => tenths[row.min(column) * actions + row.max(column)],
        _ => tenths[row * actions + column],
    };
    (0..actions * actions).map(|at| Exact::from(entry((at / actions, at % actions))) / Exact::from(10)).collect()
}

/// The lesser, the smaller the game: whether each player has a table of her own, and its states, players and actions.
pub(super) type Bulk = (bool, usize, usize, usize);
