//! Assertions for the tests of your own simulator or solver. Each explains its failure.
//!
//! ```should_panic
//! use logitchain::testing::Reference;
//! use logitchain::{Game, LogLinear};
//!
//! let exact = Reference::new(&Game::read("fixtures/files/stag-hunt.csv")?, &LogLinear::new(1)?)?;
//! exact.assert_path(&[[0, 0], [0, 1], [1, 0]]); // "… step 2 goes from stag,hare to hare,stag …"
//! # Ok::<(), logitchain::Error>(())
//! ```

use std::borrow::Borrow;

use crate::chain::{Chain, Sparse};
use crate::dynamics::Rule;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::Real;
use crate::study::{Comparison, ExpectedLaw, States, Tolerance, compare_law, compare_matrix, compare_paths};

/// The exact chain that your code is held against.
#[derive(Clone, Debug)]
pub struct Reference {
    chain: Chain,
    states: States,
    tolerance: Tolerance,
}

/// A state on a path: its number, or each player's action. Both count from 0.
pub trait PathState {
    /// The one number, or the actions.
    fn numbers(&self) -> &[usize];
}

impl PathState for usize {
    fn numbers(&self) -> &[usize] {
        std::slice::from_ref(self)
    }
}

impl<const PLAYERS: usize> PathState for [usize; PLAYERS] {
    fn numbers(&self) -> &[usize] {
        self
    }
}

impl PathState for Vec<usize> {
    fn numbers(&self) -> &[usize] {
        self
    }
}

impl Reference {
    /// The chain of `rule` on the profiles of `game`.
    pub fn new(game: &Game, rule: &impl Rule) -> Result<Self> {
        Self::on_game(game, rule.chain(game)?)
    }

    /// Any `chain` on the profiles of `game`, such as that of a [`Protocol`](crate::dynamics::Protocol).
    pub fn on_game(game: &Game, chain: Chain) -> Result<Self> {
        match (chain.states(), game.shape().profiles()) {
            (states, profiles) if states == profiles => {
                Ok(Self { states: States::Profiles(game.clone()), ..chain.into() })
            }
            (states, profiles) => {
                Err(Error::Input(format!("the chain has {states} states, and the game {profiles} profiles")))
            }
        }
    }

    /// The same with other tolerances, or another significance.
    #[must_use]
    pub fn with_tolerance(self, tolerance: Tolerance) -> Self {
        Self { tolerance, ..self }
    }

    /// Tests `paths`, each of which has its start and the state after every step.
    pub fn compare_paths<S: PathState>(&self, paths: &[impl AsRef<[S]>]) -> Result<Comparison> {
        let numbered = |path: &[S]| path.iter().map(|state| self.number(state.numbers())).collect();
        let paths: Vec<Vec<usize>> = paths.iter().map(|path| numbered(path.as_ref())).collect::<Result<_>>()?;
        compare_paths(&self.chain, &self.states, &paths, self.tolerance.significance)
    }

    /// Compares the transition matrix with `rows`, such as a `&Vec<Vec<f64>>` or an ndarray's `rows()`.
    pub fn compare_matrix(&self, rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<f64>>>) -> Result<Comparison> {
        let (rows, count) = (rows.into_iter().map(reals).collect::<Result<Vec<_>>>()?, self.states.count());
        if let Some(row) = rows.iter().position(|row| row.len() != count) {
            return Err(Error::Input(format!(
                "row {row} has {} entries, but there are {count} states",
                rows[row].len()
            )));
        }
        let theirs =
            Sparse::from_rows(rows.len(), count, 0, |from, row| row.extend(rows[from].iter().cloned().enumerate()));
        compare_matrix(&self.chain.moves()?, &self.states, &theirs, &self.tolerance)
    }

    /// Compares the stationary law with `law`.
    pub fn compare_stationary(&self, law: impl IntoIterator<Item: Borrow<f64>>) -> Result<Comparison> {
        compare_law(&self.chain.stationary()?, &self.states, &ExpectedLaw::Masses(reals(law)?), &self.tolerance, 0.0)
    }

    /// Panics unless `path` passes [`Self::compare_paths`].
    #[track_caller]
    pub fn assert_path(&self, path: &[impl PathState]) {
        assert_matches(self.compare_paths(&[path]));
    }

    /// Panics unless `paths` pass [`Self::compare_paths`].
    #[track_caller]
    pub fn assert_paths<S: PathState>(&self, paths: &[impl AsRef<[S]>]) {
        assert_matches(self.compare_paths(paths));
    }

    /// Panics unless `rows` pass [`Self::compare_matrix`].
    #[track_caller]
    pub fn assert_matrix(&self, rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<f64>>>) {
        assert_matches(self.compare_matrix(rows));
    }

    /// Panics unless `law` passes [`Self::compare_stationary`].
    #[track_caller]
    pub fn assert_stationary(&self, law: impl IntoIterator<Item: Borrow<f64>>) {
        assert_matches(self.compare_stationary(law));
    }

    fn number(&self, numbers: &[usize]) -> Result<usize> {
        let shape = if let States::Profiles(game) = &self.states { Some(game.shape()) } else { None };
        let fits =
            |counts: &[usize]| counts.len() == numbers.len() && numbers.iter().zip(counts).all(|(a, count)| a < count);
        match (numbers, shape) {
            (&[state], _) => Ok(state),
            (_, Some(shape)) if fits(shape.counts()) => Ok(shape.profile(numbers)),
            (_, Some(shape)) => Err(Error::Input(format!(
                "a path visits {numbers:?}, but the players have {:?} actions, which count from 0",
                shape.counts()
            ))),
            (_, None) => Err(Error::Input(format!("a path visits {numbers:?}, but this chain has no players"))),
        }
    }
}

/// A chain with no game behind it. Its states are called 0, 1, ….
impl From<Chain> for Reference {
    fn from(chain: Chain) -> Self {
        Self { states: States::Numbered { first: 0, count: chain.states() }, chain, tolerance: Tolerance::default() }
    }
}

fn reals(values: impl IntoIterator<Item: Borrow<f64>>) -> Result<Vec<Real>> {
    let real = |value: f64| match value.is_finite() {
        true => Ok(value.into()),
        false => Err(Error::Input(format!("an entry is {value}"))),
    };
    values.into_iter().map(|value| real(*value.borrow())).collect()
}

#[track_caller]
fn assert_matches(comparison: Result<Comparison>) {
    match comparison {
        Ok(comparison) => assert!(comparison.matches, "{comparison}"),
        Err(error) => panic!("nothing could be compared: {error}"),
    }
}
