//! A chain that is given by its transition matrix, or by its rates.

mod entries;
mod listing;
mod options;
mod rows;
mod size;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use nalgebra::DMatrix;
use ndarray::Array2;

use crate::error::{Error, Result};
use crate::markov::{Source, Sparse, generator};
use crate::number::{Big, Precision, Real, Wide};
use entries::Entries;
pub(crate) use listing::Listing;
pub use options::MatrixOptions;
pub(crate) use options::StateNames;
pub(crate) use size::{require_square, require_states};

/// A transition matrix or a generator whose rows have been checked. Clones share their entries.
///
/// A row that misses 1 by the rounding of its digits is divided by its sum, which
/// [`notes`](Self::notes) reports; one that is further off is refused. A row of zeros absorbs.
/// A double stands for the
/// decimal that it prints as.
///
/// ```
/// use logitchain::{Matrix, MatrixOptions};
///
/// let matrix = Matrix::from_array(ndarray::array![[0.4, 0.6], [0.2, 0.8]], MatrixOptions::default())?;
/// let law = matrix.chain().stationary()?;
/// assert!((law[0].to_f64() - 0.25).abs() < 1e-15);
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix {
    entries: Arc<Entries>,
    pub(crate) names: StateNames,
    pub(crate) labels: BTreeMap<String, Vec<usize>>,
    pub(crate) notes: Vec<String>,
}

impl Matrix {
    /// From an ndarray in either layout. A dense one is kept without a copy.
    pub fn from_array(array: Array2<f64>, options: MatrixOptions) -> Result<Self> {
        require_square(array.nrows(), array.ncols())?;
        let (states, by_columns) = (array.nrows(), array.t().is_standard_layout());
        let array =
            if by_columns || array.is_standard_layout() { array } else { array.as_standard_layout().into_owned() };
        let (mut values, offset) = array.into_raw_vec_and_offset();
        values.drain(..offset.unwrap_or(0));
        values.truncate(states * states);
        Self::from_values(states, values, by_columns, options)
    }

    /// From a nalgebra matrix.
    pub fn from_dmatrix(matrix: DMatrix<f64>, options: MatrixOptions) -> Result<Self> {
        require_square(matrix.nrows(), matrix.ncols())?;
        Self::from_values(matrix.nrows(), matrix.data.into(), true, options)
    }

    /// From `(from, to, value)` triplets in any order, with states numbered from 0. Repeated ones add up.
    pub fn from_triplets(
        states: usize,
        triplets: impl IntoIterator<Item = (usize, usize, f64)>,
        options: MatrixOptions,
    ) -> Result<Self> {
        require_states(states)?;
        let mut listing = Listing::new(options.transpose);
        for (from, to, value) in triplets {
            let listed = match from.max(to) < states {
                true => listing.push_double(from, to, value),
                false => Err(Error::Input(format!("the states are 0 to {}", states - 1))),
            };
            listed.map_err(|error| error.at(format!("the move from {from} to {to}")))?;
        }
        Self::from_listing(states, listing, StateNames::From(0), options)
    }

    fn from_values(states: usize, mut values: Vec<f64>, by_columns: bool, options: MatrixOptions) -> Result<Self> {
        if by_columns != options.transpose {
            transpose(states, &mut values);
        }
        let entries = Entries::dense(states, values).or_else(|values| {
            let mut listing = Listing::new(false);
            for (index, &value) in values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
                let (from, to) = (index / states, index % states);
                let (row, column) = if options.transpose { (to, from) } else { (from, to) };
                let place = || format!("row {}, column {}", row + 1, column + 1);
                listing.push_double(from, to, value).map_err(|error| error.at(place()))?;
            }
            Ok::<_, Error>(Entries::listed(states, listing))
        })?;
        Self::checked(entries, StateNames::From(1), options)
    }

    /// Every entry of `listing` must lie within `states`.
    pub(crate) fn from_listing(
        states: usize,
        listing: Listing,
        names: StateNames,
        options: MatrixOptions,
    ) -> Result<Self> {
        require_states(states)?;
        require_distinct(&names)?;
        Self::checked(Entries::listed(states, listing), names, options)
    }

    fn checked(entries: Entries, names: StateNames, options: MatrixOptions) -> Result<Self> {
        let (entries, notes) = rows::checked(entries, &names, options)?;
        Ok(Self { entries: Arc::new(entries), names, labels: BTreeMap::new(), notes })
    }

    /// The same matrix, with `notes` on its file before its own.
    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.notes.splice(..0, notes);
        self
    }

    /// The same matrix with a name for each state.
    pub fn with_names(self, names: Vec<String>) -> Result<Self> {
        if names.len() != self.states() {
            return Err(Error::Input(format!("there are {} names for {} states", names.len(), self.states())));
        }
        let names = StateNames::Given(names.into());
        require_distinct(&names)?;
        Ok(Self { names, ..self })
    }

    /// The same chain on the states of `other`, with each of its own at `places[state]`.
    pub(crate) fn onto(&self, other: &Self, places: &[usize]) -> Self {
        Self { entries: Arc::new(self.entries.renumbered(places)), notes: self.notes.clone(), ..other.clone() }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.entries.facts.states
    }

    /// The entries, as a chain reads them.
    pub(crate) fn source(&self) -> impl Source + use<> {
        self.entries.clone()
    }

    /// The entries as they were given, whatever their rows sum to.
    pub(crate) fn as_written(&self, precision: Precision) -> Sparse<Real> {
        let entries = match precision {
            Precision::Double => self.entries.rows::<Wide>(precision.bits(), false).map(|&entry| entry.into()),
            Precision::Digits(_) => self.entries.rows::<Big>(precision.bits(), false).map(|entry| entry.clone().into()),
        };
        if self.is_continuous() { generator(&entries) } else { entries }
    }

    pub(crate) fn is_continuous(&self) -> bool {
        self.entries.facts.continuous
    }

    /// The name of a state. Unnamed states have the numbers that their format gives them, or else count from 1.
    pub fn state_name(&self, state: usize) -> String {
        self.names.of(state)
    }

    /// The states that carry `label`, ascending.
    pub fn labelled(&self, label: &str) -> Result<&[usize]> {
        self.labels.get(label.trim()).map(Vec::as_slice).filter(|states| !states.is_empty()).ok_or_else(|| {
            let used = self.labels.iter().filter(|(_, states)| !states.is_empty()).map(|(label, _)| label.as_str());
            let used = used.collect::<Vec<_>>().join(", ");
            Error::Input(format!("no state has the name or label `{label}`\nhelp: the labels in use are {used}"))
        })
    }

    /// What was mended or assumed while the matrix was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn require_distinct(names: &StateNames) -> Result<()> {
    let StateNames::Given(names) = names else { return Ok(()) };
    let mut seen = HashSet::new();
    match names.iter().position(|name| name.is_empty() || !seen.insert(name)) {
        Some(state) if names[state].is_empty() => Err(Error::Input(format!("state {} has an empty name", state + 1))),
        Some(state) => Err(Error::Input(format!("two states are named `{}`", names[state]))),
        None => Ok(()),
    }
}

/// In place, tile by tile. Small tiles keep rows whose length is a power of two from evicting each other.
fn transpose(states: usize, values: &mut [f64]) {
    const TILE: usize = 8;
    for top in (0..states).step_by(TILE) {
        for left in (top..states).step_by(TILE) {
            for row in top..states.min(top + TILE) {
                for column in left.max(row + 1)..states.min(left + TILE) {
                    values.swap(row * states + column, column * states + row);
                }
            }
        }
    }
}
