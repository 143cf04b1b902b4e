//! How count vectors are numbered.

use std::sync::Arc;

use dashu_int::UBig;

use super::{Shape, Table};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Exact;

/// The count vectors v of N players on A actions, with Σv = N. They are numbered from (N, 0, …, 0)
/// down to (0, …, 0, N), which is the order in which they first occur among the profiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    players: usize,
    actions: usize,
    vectors: Arc<[usize]>,
    /// `ways[a][n]`: the number of count vectors of n players on a + 1 actions.
    ways: Arc<[Vec<usize>]>,
}

impl Counts {
    /// Refuses a game with no player or no action, and too many count vectors.
    pub fn new(players: usize, actions: usize) -> Result<Self> {
        require_within_limits(players, actions)?;
        let mut ways = vec![vec![1; players + 1]];
        for fewer in 0..actions - 1 {
            let running_total = |total: &mut usize, ways: &usize| {
                *total += ways;
                Some(*total)
            };
            ways.push(ways[fewer].iter().scan(0, running_total).collect());
        }
        Ok(Self { players, actions, vectors: list_vectors(players, actions).into(), ways: ways.into() })
    }

    /// C(N + A − 1, N) without listing the vectors; infinite if a double cannot hold it.
    pub(crate) fn number(players: usize, actions: usize) -> f64 {
        let (fewer, more) = (players.min(actions - 1), players.max(actions - 1) as f64);
        // Each factor is at least 2, so the product is infinite long before this many.
        (1..=fewer.min(2000)).fold(1.0, |ways, k| ways * (more + k as f64) / k as f64)
    }

    /// N, the number of players.
    pub fn players(&self) -> usize {
        self.players
    }

    /// A, the number of actions.
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// Y = C(N + A − 1, A − 1), the number of count vectors.
    pub fn states(&self) -> usize {
        self.vectors.len() / self.actions
    }

    /// The count vector with the number `state`.
    pub fn vector(&self, state: usize) -> &[usize] {
        &self.vectors[state * self.actions..][..self.actions]
    }

    /// The number of `vector`, which must have A entries that sum to N.
    pub fn state(&self, vector: &[usize]) -> usize {
        let (mut left, mut earlier) = (self.players, 0);
        for (count, ways) in vector.iter().zip(self.ways.iter().rev()) {
            left -= count;
            if left == 0 {
                break;
            }
            earlier += ways[left - 1];
        }
        earlier
    }

    /// The number of `vector`, or why it is not a count vector of this game.
    pub fn find(&self, vector: &[usize]) -> Result<usize> {
        let total = vector.iter().try_fold(0usize, |total, &count| total.checked_add(count));
        if vector.len() != self.actions || total != Some(self.players) {
            let Self { players, actions, .. } = self;
            return Err(Error::Input(format!("the counts {vector:?} are not {actions} numbers that sum to {players}")));
        }
        Ok(self.state(vector))
    }

    /// The number of the count vector in which the players take these `actions`.
    pub(crate) fn state_of_actions(&self, actions: impl IntoIterator<Item = usize>) -> usize {
        let mut vector = vec![0; self.actions];
        actions.into_iter().for_each(|action| vector[action] += 1);
        self.state(&vector)
    }

    /// The number of each profile's count vector, in profile order.
    pub fn states_of_profiles(&self, shape: &Shape) -> impl Iterator<Item = usize> {
        let (mut actions, mut vector) = (vec![0; self.players], self.vector(0).to_vec());
        (0..shape.profiles()).map(move |_| {
            let state = self.state(&vector);
            for action in actions.iter_mut().rev() {
                vector[*action] -= 1;
                *action = if *action + 1 == self.actions { 0 } else { *action + 1 };
                vector[*action] += 1;
                if *action > 0 {
                    break;
                }
            }
            state
        })
    }

    /// A `table` on count vectors, as one on profiles.
    pub(crate) fn spread(&self, shape: &Shape, table: &[Exact]) -> Table {
        self.states_of_profiles(shape).map(|state| table[state].clone()).collect()
    }

    /// N!/Πv_j!, the number of profiles with each count vector.
    pub fn multiplicities(&self) -> Vec<UBig> {
        let mut sizes = vec![UBig::ONE];
        for state in 1..self.states() {
            // Moving a player to the first action gives an earlier vector.
            let mut vector = self.vector(state).to_vec();
            let from = vector.iter().rposition(|&count| count > 0).unwrap_or(0);
            vector[from] -= 1;
            vector[0] += 1;
            sizes.push(&sizes[self.state(&vector)] * vector[0] / (vector[from] + 1));
        }
        sizes
    }
}

fn require_within_limits(players: usize, actions: usize) -> Result<()> {
    if players == 0 || actions == 0 {
        return Err(Error::Input("a symmetric game needs at least one player and one action".into()));
    }
    if players > limits::SYMMETRIC_PLAYERS {
        return Err(Error::Limit(format!(
            "the game has {players} players; the limit is {}",
            limits::SYMMETRIC_PLAYERS
        )));
    }
    let (vectors, most) = (Counts::number(players, actions), limits::PROFILES / actions);
    if vectors > most as f64 {
        let vectors = limits::size_past(vectors, most as f64);
        return Err(Error::Limit(format!(
            "{players} players have {vectors} count vectors on {actions} actions; the limit is {most}"
        )));
    }
    Ok(())
}

fn list_vectors(players: usize, actions: usize) -> Vec<usize> {
    let mut vector = vec![0; actions];
    vector[0] = players;
    let mut vectors = vector.clone();
    while let Some(place) = vector[..actions - 1].iter().rposition(|&count| count > 0) {
        let tail = std::mem::take(&mut vector[actions - 1]);
        vector[place] -= 1;
        vector[place + 1] = tail + 1;
        vectors.extend(&vector);
    }
    vectors
}
