//! Small chains for the tests of the solvers.

use std::sync::Arc;

use crate::dynamics::Rule;
use crate::dynamics::rules::{Binary, FixedShare, LogLinear, Metropolis, Noisy};
use crate::error::Result;
use crate::game::{Game, Shape, family};
use crate::markov::{Facts, Source, Sparse};
use crate::number::{Exact, Scalar, parse_exact};
use crate::{Chain, Objective};

pub fn exact(text: &str) -> Exact {
    parse_exact(text).unwrap()
}

/// A chain of exact fractions.
#[derive(Clone)]
pub struct Fractions {
    rows: Arc<[Vec<(usize, Exact)>]>,
    continuous: bool,
}

impl Fractions {
    /// Rows end in `;`. An entry `_` is what is left of its row.
    pub fn matrix(text: &str) -> Self {
        let row = |text: &str| {
            let rest = text
                .split_whitespace()
                .filter(|entry| *entry != "_")
                .fold(Exact::ONE, |rest, entry| rest - exact(entry));
            text.split_whitespace()
                .map(|entry| if entry == "_" { rest.clone() } else { exact(entry) })
                .enumerate()
                .collect()
        };
        Self { rows: text.split(';').map(row).collect(), continuous: false }
    }

    pub fn rates(text: &str) -> Self {
        Self { continuous: true, ..Self::matrix(text) }
    }

    /// Each state has the moves that `row` lists, each column once.
    pub fn from_rows(states: usize, row: impl FnMut(usize) -> Vec<(usize, Exact)>) -> Self {
        Self { rows: (0..states).map(row).collect(), continuous: false }
    }

    /// Each step goes one way round with the chance `forward`, and otherwise stays.
    pub fn ring(states: usize, forward: &str) -> Self {
        Self::from_rows(states, |state| {
            vec![(state, Exact::ONE - exact(forward)), ((state + 1) % states, exact(forward))]
        })
    }

    pub fn chain(self) -> Chain {
        Chain::new(self)
    }
}

impl Source for Fractions {
    fn facts(&self) -> Facts {
        let moves = self.rows.iter().flatten().filter(|(_, value)| !value.is_zero()).count();
        Facts { states: self.rows.len(), moves, continuous: self.continuous, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        Ok(Sparse::from_rows(self.rows.len(), self.rows.len(), 0, |state, entries| {
            let listed = self.rows[state].iter().filter(|(_, value)| !value.is_zero());
            entries.extend(listed.map(|(next, value)| (*next, S::from_exact(value, bits))));
        }))
    }
}

pub fn random_game(actions: &[usize], seed: u64) -> (Game, Objective) {
    let game = family::random(Shape::new(actions.to_vec()).unwrap(), seed).unwrap();
    let objective = Objective::new(game.potential().unwrap().values().clone());
    (game, objective)
}

/// The chains of log-linear, binary, Metropolis, fixed-share and noisy learning.
pub fn every_rule(game: &Game, beta: &str) -> [Chain; 5] {
    [
        LogLinear::new(beta).unwrap().chain(game),
        Binary::new(beta).unwrap().chain(game),
        Metropolis::new(beta).unwrap().chain(game),
        FixedShare::new(beta, "1e-9").unwrap().chain(game),
        Noisy::drawn(beta, "0.01", 1).unwrap().chain(game),
    ]
    .map(Result::unwrap)
}
