//! The rows of P, laid out for counting moves and for drawing them.

use std::ops::Range;

use crate::chain::{Chain, Sparse, Start};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Real, Scalar};
use crate::quantity::States;

/// A move that is rarer than the likeliest of its row by this many nats, or more, has the likeliness 0.
const LIKELINESS_RANGE: f64 = 6.0;
/// The most states of a chain in continuous time, whose e^Q is dense.
const CONTINUOUS_STATES: usize = 2048;
/// The kind of a step that keeps the state.
pub(super) const STAY: usize = 0;
/// The kind of a move to a state that is later in the order. Those after it say who moves.
pub(super) const LATER: usize = 1;
pub(super) const FIRST_MOVER: usize = 2;

/// A move that P allows.
pub(super) struct Move {
    pub to: usize,
    pub chance: f64,
    /// Its logarithm, which is finite even if the chance underflows.
    pub log_chance: f64,
    /// The logarithm of the chance, scaled so that the likeliest move of the row has 1.
    pub likeliness: f64,
    /// A bit for each kind that the move is of.
    pub kinds: u32,
}

pub(super) struct Rows {
    pub moves: Vec<Move>,
    /// The players who have a choice, whose moves are kinds. Without profiles, one kind holds all moves.
    pub movers: Vec<usize>,
    starts: Vec<usize>,
    /// For each state and kind, the chance of a step of that kind.
    kind_chances: Vec<f64>,
    /// Walker's alias tables: the part of its slot that each move keeps, and the move that gets the rest.
    aliases: Vec<(f64, usize)>,
}

impl Rows {
    /// The chances of one step of `chain`; in continuous time, of one unit of time.
    pub fn new(chain: &Chain, states: &States) -> Result<Self> {
        let matrix = if chain.facts().continuous { after_unit_time(chain)? } else { chain.moves()? };
        limits::require_memory("a test of sample paths", 96.0 * matrix.stored() as f64)?;
        let shape = if let States::Profiles(game) = states { Some(game.shape()) } else { None };
        let movers = shape.iter().flat_map(|shape| (0..shape.players()).filter(|&player| shape.counts()[player] > 1));
        let (moves, kind_chances, aliases) = Default::default();
        let mut rows = Self { moves, movers: movers.collect(), starts: vec![0], kind_chances, aliases };
        for from in 0..matrix.rows() {
            let kinds = |to: usize| {
                let differs =
                    |player| shape.is_some_and(|shape| shape.action(from, player) != shape.action(to, player));
                let movers = rows.movers.iter().rfold(0, |bits, &player| bits << 1 | u32::from(differs(player)));
                if to == from { 1 << STAY } else { u32::from(to > from) << LATER | movers.max(1) << FIRST_MOVER }
            };
            let allowed = matrix.row(from).filter(|(_, chance)| **chance > Real::zero());
            let row = allowed.map(|(to, chance)| {
                let log_chance = chance.log10() * std::f64::consts::LN_10;
                Move { to, chance: chance.to_f64(), log_chance, likeliness: 0.0, kinds: kinds(to) }
            });
            let row = row.collect();
            rows.push(row);
        }
        Ok(rows)
    }

    fn push(&mut self, mut row: Vec<Move>) {
        row.sort_unstable_by_key(|one| one.to);
        let likeliest = row.iter().map(|one| one.log_chance).fold(f64::NEG_INFINITY, f64::max);
        for one in &mut row {
            one.likeliness = (1.0 + (one.log_chance - likeliest) / LIKELINESS_RANGE).max(0.0);
        }
        for kind in 0..self.kinds() {
            let chance: f64 = row.iter().filter(|one| one.kinds >> kind & 1 == 1).map(|one| one.chance).sum();
            self.kind_chances.push(chance.min(1.0));
        }
        self.aliases.extend(alias_table(&row, self.moves.len()));
        self.moves.extend(row);
        self.starts.push(self.moves.len());
    }

    pub fn states(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn kinds(&self) -> usize {
        FIRST_MOVER + self.movers.len().max(1)
    }

    /// The numbers of the moves out of `state`.
    pub fn row(&self, state: usize) -> Range<usize> {
        self.starts[state]..self.starts[state + 1]
    }

    pub fn kind_chance(&self, state: usize, kind: usize) -> f64 {
        self.kind_chances[state * self.kinds() + kind]
    }

    /// The number of a move, unless it is impossible.
    pub fn find(&self, from: usize, to: usize) -> Option<usize> {
        let row = self.row(from);
        self.moves[row.clone()].binary_search_by_key(&to, |one| one.to).ok().map(|place| row.start + place)
    }

    /// The move out of `state` that a `uniform` number in [0, 1) draws.
    pub fn draw(&self, state: usize, uniform: f64) -> usize {
        let row = self.row(state);
        let place = uniform * (row.end - row.start) as f64;
        let slot = place as usize;
        let (kept, alias) = self.aliases[row.start + slot];
        std::hint::select_unpredictable(place - (slot as f64) < kept, row.start + slot, alias)
    }
}

/// Vose's construction, for a `row` whose moves are numbered from `first`.
fn alias_table(row: &[Move], first: usize) -> Vec<(f64, usize)> {
    let mut table: Vec<_> = row.iter().zip(first..).map(|(one, own)| (one.chance * row.len() as f64, own)).collect();
    let (mut short, mut long): (Vec<usize>, Vec<usize>) = (0..row.len()).partition(|&slot| table[slot].0 < 1.0);
    while let (Some(slot), Some(&donor)) = (short.pop(), long.last()) {
        table[slot].1 = first + donor;
        table[donor].0 -= 1.0 - table[slot].0;
        if table[donor].0 < 1.0 {
            short.extend(long.pop());
        }
    }
    table
}

/// e^Q, for the generator Q.
fn after_unit_time(chain: &Chain) -> Result<Sparse<Real>> {
    let (states, limit) = (chain.states(), CONTINUOUS_STATES);
    if states > limit {
        let cause = format!("the chain runs in continuous time and has {states} states");
        return Err(Error::Limit(format!("{cause}; paths can be tested on at most {limit}")));
    }
    let laws = (0..states).map(|state| chain.law_at(&Start::State(state), &Exact::ONE)).collect::<Result<Vec<_>>>()?;
    Ok(Sparse::from_rows(states, states, states * states, |from, row| {
        row.extend(laws[from].iter().cloned().enumerate())
    }))
}
