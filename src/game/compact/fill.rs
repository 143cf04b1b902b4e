//! Filling a table with sums of local terms, in a few additions for each profile.
//!
//! The players enter one by one, and each adds what her action makes with those of the players before her. Profiles
//! that agree on the first players share that work.

use std::ops::{AddAssign, SubAssign};

use dashu_int::UBig;

use crate::game::payoffs::Table;
use crate::game::shape::Shape;
use crate::game::whole::over_common_denominator;
use crate::number::Exact;

pub(super) trait Summand: Clone + Default + for<'a> AddAssign<&'a Self> + for<'a> SubAssign<&'a Self> {}

impl Summand for i128 {}
impl Summand for Exact {}

/// The players who have entered so far.
pub(super) trait Entrants<T> {
    /// Lets `player` enter with `action`, and returns what that adds.
    fn enter(&mut self, player: usize, action: usize) -> T;

    /// Undoes the last entry.
    fn leave(&mut self, player: usize, action: usize);
}

/// A function of the profile that adds up some of a list of terms, each at most once.
pub(super) trait Sum {
    /// Its values, from the `terms` in some arithmetic.
    fn fill<T: Summand>(&self, shape: &Shape, terms: &[T]) -> Vec<T>;

    /// Its values, in machine integers if those can hold them.
    fn values(&self, shape: &Shape, terms: &[Exact]) -> Values {
        match over_common_denominator(terms, 2 * terms.len()) {
            Some((numerators, denominator)) => Values::Whole(self.fill(shape, &numerators), denominator),
            None => Values::Fractions(self.fill(shape, terms)),
        }
    }
}

/// One exact number for each profile.
pub(in crate::game) enum Values {
    Whole(Vec<i128>, UBig),
    Fractions(Vec<Exact>),
}

impl Values {
    pub fn into_table(self) -> Table {
        match self {
            Self::Whole(values, denominator) if denominator.is_one() => values.into_iter().map(Exact::from).collect(),
            Self::Whole(values, denominator) => {
                values.into_iter().map(|value| Exact::from_parts(value.into(), denominator.clone())).collect()
            }
            Self::Fractions(values) => values.into(),
        }
    }

    /// The largest less the least.
    pub fn range(&self) -> Exact {
        let range = || match self {
            Self::Whole(values, denominator) => {
                Some(Exact::from_parts((values.iter().max()? - values.iter().min()?).into(), denominator.clone()))
            }
            Self::Fractions(values) => Some(values.iter().max()? - values.iter().min()?),
        };
        range().unwrap_or_default()
    }
}

/// Sorts the players in the order of entry. Those who have no choice come first, and so enter only once.
pub(super) fn turn(shape: &Shape, player: usize) -> (bool, usize) {
    (shape.counts()[player] > 1, player)
}

/// For each profile, what all the players add; or, given one who enters `last`, what she alone adds.
pub(super) fn fill<T: Summand>(shape: &Shape, last: Option<usize>, entrants: impl Entrants<T>) -> Vec<T> {
    let mut order: Vec<usize> = (0..shape.players()).collect();
    order.sort_by_key(|&player| (Some(player) == last, turn(shape, player)));
    let mut filling =
        Filling { shape, entrants, is_total: last.is_none(), table: vec![T::default(); shape.profiles()] };
    filling.descend(&order, 0, &T::default());
    filling.table
}

struct Filling<'a, T, E> {
    shape: &'a Shape,
    entrants: E,
    is_total: bool,
    table: Vec<T>,
}

impl<T: Summand, E: Entrants<T>> Filling<'_, T, E> {
    fn descend(&mut self, waiting: &[usize], first: usize, before: &T) {
        let Some((&player, later)) = waiting.split_first() else { return };
        for action in 0..self.shape.counts()[player] {
            let (mut value, profile) =
                (self.entrants.enter(player, action), first + action * self.shape.stride(player));
            if self.is_total {
                value += before;
            }
            if later.is_empty() {
                self.table[profile] = value;
            } else {
                self.descend(later, profile, &value);
            }
            self.entrants.leave(player, action);
        }
    }
}
