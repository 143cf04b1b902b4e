//! The two stores of a given matrix, and the chain's view of them.

use std::any::Any;
use std::sync::Arc;

use rayon::prelude::*;

use super::listing::{Entry, Listing};
use crate::error::Result;
use crate::limits;
use crate::markov::{Facts, Source, Sparse};
use crate::number::{Scalar, sum};

/// A row whose sum is this near to 1 is as stochastic as doubles can show.
const DOUBLE_NOISE: f64 = 4e-15;

#[derive(Debug)]
enum Store {
    /// Row after row. No entry is near underflow, and none off the diagonal is negative.
    Dense(Arc<Vec<f64>>),
    /// Sorted, with the start of each row.
    Listed(Listing, Vec<usize>),
}

/// A square matrix as it was given, before its rows are rescaled.
#[derive(Debug)]
pub(super) struct Entries {
    store: Store,
    pub sums: Vec<f64>,
    pub facts: Facts,
}

impl Entries {
    pub fn listed(states: usize, mut listing: Listing) -> Self {
        let starts = listing.sort(states);
        let row_sum = |&[start, end]: &[usize; 2]| sum(listing.entries[start..end].iter().map(|entry| entry.value));
        let sums = starts.array_windows().map(row_sum).collect();
        let facts = Facts { states, moves: distinct(&listing), ..Facts::default() };
        Self { store: Store::Listed(listing, starts), sums, facts }
    }

    /// Keeps `values` without a copy, or hands them back if they are sparse or need a closer look.
    pub fn dense(states: usize, values: Vec<f64>) -> std::result::Result<Self, Vec<f64>> {
        let rows: Vec<Summary> = values.par_chunks(states).enumerate().map(Summary::of_row).collect();
        let moves: usize = rows.iter().map(|row| row.count).sum();
        let least = rows.iter().map(|row| row.least).fold(1.0, f64::min);
        if moves < values.len() / 4 || least < 1e-300 || !rows.iter().all(|row| row.sum.abs() <= limits::RATE) {
            return Err(values);
        }
        let facts = Facts { states, moves, ..Facts::default() };
        Ok(Self { store: Store::Dense(Arc::new(values)), sums: rows.iter().map(|row| row.sum).collect(), facts })
    }

    /// The entries of a row that are not zero, by column. A column may be repeated.
    pub fn row(&self, state: usize) -> impl Iterator<Item = Entry> {
        let states = self.facts.states;
        let (dense, listed): (&[f64], &[Entry]) = match &self.store {
            Store::Dense(values) => (&values[state * states..][..states], &[]),
            Store::Listed(listing, starts) => (&[], &listing.entries[starts[state]..starts[state + 1]]),
        };
        let dense = dense.iter().enumerate().filter(|(_, value)| **value != 0.0);
        dense.map(move |(to, &value)| Entry::of_double(state, to, value)).chain(listed.iter().copied())
    }

    /// A negative entry of a row, which is on the diagonal once rounding has been mended.
    pub fn negative_diagonal(&self, state: usize) -> Option<f64> {
        match &self.store {
            Store::Dense(values) => Some(values[state * (self.facts.states + 1)]).filter(|&value| value < 0.0),
            Store::Listed(..) => self.row(state).map(|entry| entry.value).find(|value| value.is_sign_negative()),
        }
    }

    /// What the entries of a row that were printed like `0.000` may have been.
    pub fn rounded_away(&self, state: usize) -> f64 {
        match &self.store {
            Store::Listed(listing, _) => listing.rounded_away.get(state).copied().unwrap_or(0.0),
            Store::Dense(_) => 0.0,
        }
    }

    /// Without the `negatives`, which are in order, and with a sure move from each of `absorbing` to itself.
    pub fn changed(self, negatives: &[Entry], absorbing: &[usize]) -> Self {
        let states = self.facts.states;
        match self.store {
            _ if negatives.is_empty() && absorbing.is_empty() => self,
            Store::Dense(values) => {
                let mut values = Arc::unwrap_or_clone(values);
                negatives.iter().for_each(|entry| values[entry.from as usize * states + entry.to as usize] = 0.0);
                absorbing.iter().for_each(|state| values[state * (states + 1)] = 1.0);
                let facts = Facts { moves: self.facts.moves + absorbing.len() - negatives.len(), ..self.facts };
                let sums = values.chunks(states).enumerate().map(|row| Summary::of_row(row).sum).collect();
                Self { store: Store::Dense(Arc::new(values)), sums, facts }
            }
            Store::Listed(mut listing, _) => {
                let place = |entry: &Entry| (entry.from, entry.to);
                let is_dropped = |entry: &Entry| negatives.binary_search_by_key(&place(entry), place).is_ok();
                listing.entries.retain(|entry| !(entry.value.is_sign_negative() && is_dropped(entry)));
                listing.entries.extend(absorbing.iter().map(|&state| Entry::of_double(state, state, 1.0)));
                Self::listed(states, listing)
            }
        }
    }

    /// Takes the entries as rates, whose diagonal means nothing.
    pub fn into_rates(self) -> Self {
        let Self { store, sums, mut facts } = self;
        facts.continuous = true;
        let store = match store {
            Store::Dense(values) => {
                let mut values = Arc::unwrap_or_clone(values);
                let diagonal = values.iter_mut().step_by(facts.states + 1);
                facts.moves -= diagonal.map(std::mem::take).filter(|&value| value != 0.0).count();
                Store::Dense(Arc::new(values))
            }
            Store::Listed(mut listing, _) => {
                listing.entries.retain(|entry| entry.from != entry.to);
                facts.moves = distinct(&listing);
                let starts = listing.sort(facts.states);
                Store::Listed(listing, starts)
            }
        };
        Self { store, sums, facts }
    }

    /// The same entries, with each state under the number `places[state]`.
    pub fn renumbered(&self, places: &[usize]) -> Self {
        let states = self.facts.states;
        let store = match &self.store {
            Store::Dense(values) => {
                let mut moved = vec![0.0; values.len()];
                for (row, from) in values.chunks(states).zip(places) {
                    row.iter().zip(places).for_each(|(&value, to)| moved[from * states + to] = value);
                }
                Store::Dense(Arc::new(moved))
            }
            Store::Listed(listing, _) => {
                let mut listing = listing.clone();
                listing.renumber(places, places);
                let starts = listing.sort(states);
                Store::Listed(listing, starts)
            }
        };
        let mut sums = vec![0.0; states];
        self.sums.iter().zip(places).for_each(|(&sum, &place)| sums[place] = sum);
        Self { store, sums, facts: self.facts.clone() }
    }

    pub fn texts(&self) -> &str {
        match &self.store {
            Store::Listed(listing, _) => &listing.texts,
            Store::Dense(_) => "",
        }
    }

    fn needs_rescaling(&self, state: usize, bits: usize) -> bool {
        !self.facts.continuous
            && (bits > f64::MANTISSA_DIGITS as usize || (self.sums[state] - 1.0).abs() > DOUBLE_NOISE)
    }
}

fn distinct(listing: &Listing) -> usize {
    listing.entries.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)).count()
}

impl Source for Arc<Entries> {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let states = self.facts.states;
        if let Store::Dense(values) = &self.store
            && let Some(values) = (values as &dyn Any).downcast_ref::<Arc<Vec<S>>>()
            && !(0..states).any(|state| self.needs_rescaling(state, 0))
        {
            return Ok(Sparse::full(states, values.clone()));
        }
        Ok(self.rows(bits, true))
    }
}

impl Entries {
    /// The rows; if `is_rescaled`, each divided by its sum.
    pub fn rows<S: Scalar>(&self, bits: usize, is_rescaled: bool) -> Sparse<S> {
        let Facts { states, moves, .. } = self.facts;
        let mut row: Vec<(usize, S::Ranged)> = Vec::new();
        Sparse::from_rows(states, states, moves, |state, entries| {
            for entry in self.row(state) {
                let value: S::Ranged = entry.value_in(self.texts(), bits);
                match row.last_mut() {
                    Some((to, earlier)) if *to == entry.to as usize => *earlier += value,
                    _ => row.push((entry.to as usize, value)),
                }
            }
            let total = (is_rescaled && self.needs_rescaling(state, bits))
                .then(|| sum(row.iter().map(|(_, value)| value.clone())));
            entries.extend(row.drain(..).map(|(to, value)| match &total {
                Some(total) => (to, (value / total).convert()),
                None => (to, value.convert()),
            }));
        })
    }
}

/// What one pass over a dense row finds.
struct Summary {
    sum: f64,
    /// The entries that are not zero.
    count: usize,
    /// The least of those, with the diagonal taken by its size.
    least: f64,
}

impl Summary {
    fn of_row((state, row): (usize, &[f64])) -> Self {
        const LANES: usize = 8;
        let diagonal = row[state];
        let (mut total, mut counts, mut least) = (diagonal, [0.0; LANES], [1.0; LANES]);
        // Lanes let the loop vectorise, and blocks keep the rounding of the sum small.
        for block in row[..state].chunks(32 * LANES).chain(row[state + 1..].chunks(32 * LANES)) {
            let mut sums = [0.0; LANES];
            let (whole, rest) = block.as_chunks::<LANES>();
            let padded: [f64; LANES] = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
            let mut add = |values: &[f64; LANES]| {
                for (lane, &value) in values.iter().enumerate() {
                    sums[lane] += value;
                    counts[lane] += if value == 0.0 { 0.0 } else { 1.0 };
                    let size = if value == 0.0 { 1.0 } else { value };
                    least[lane] = if size < least[lane] { size } else { least[lane] };
                }
            };
            whole.iter().for_each(&mut add);
            add(&padded);
            total += sums.iter().sum::<f64>();
        }
        let count = counts.iter().sum::<f64>() as usize + usize::from(diagonal != 0.0);
        Self {
            sum: total,
            count,
            least: least.into_iter().fold(if diagonal == 0.0 { 1.0 } else { diagonal.abs() }, f64::min),
        }
    }
}
