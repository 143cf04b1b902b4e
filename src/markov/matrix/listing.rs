//! A matrix as a list of entries. Each keeps its text, so that any arithmetic can read it exactly.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Scalar, Wide, parse_scalar, printed_rounding};

/// The [`Entry::text`] of an entry that was given as a double.
const NO_TEXT: u32 = u32::MAX;

/// What rounding in single precision can leave of a probability, however many digits were printed.
pub(super) const SINGLE_ROUNDING: f64 = 5e-7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub from: u32,
    pub to: u32,
    /// The nearest double, which may have underflowed.
    pub value: f64,
    text: u32,
    length: u32,
}

impl Entry {
    pub fn of_double(from: usize, to: usize, value: f64) -> Self {
        Self { from: from as u32, to: to as u32, value, text: NO_TEXT, length: 0 }
    }

    /// As written in `texts`; a double stands for the decimal that it prints as.
    pub fn text<'t>(&self, texts: &'t str) -> Cow<'t, str> {
        match self.text {
            NO_TEXT => format!("{:e}", self.value).into(),
            start => texts[start as usize..][..self.length as usize].into(),
        }
    }

    /// The value in an arithmetic in which nothing underflows.
    #[inline]
    pub fn value_in<S: Scalar>(&self, texts: &str, bits: usize) -> S {
        if bits <= f64::MANTISSA_DIGITS as usize && (self.value.is_normal() || self.text == NO_TEXT) {
            return S::from_f64(self.value);
        }
        parse_scalar(&self.text(texts), bits).expect("an entry is checked when it is listed")
    }
}

/// The entries of a matrix that is being read, in any order. Repeated ones add up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub(super) entries: Vec<Entry>,
    pub(super) texts: String,
    /// For each row, what entries printed like `0.000` may have been.
    pub(super) rounded_away: Vec<f64>,
    transposed: bool,
    /// Whether rows and columns are still numbered apart, so that the diagonal is not known.
    pub is_unaligned: bool,
}

impl Listing {
    /// With `transposed`, the entry at (i, j) is the move from j to i.
    pub fn new(transposed: bool) -> Self {
        Self { transposed, ..Self::default() }
    }

    /// Lists the number that `text` spells at (`row`, `column`).
    pub fn push_text(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        if text == "0" {
            return Ok(());
        }
        let (from, to) = self.ends(row, column)?;
        let (value, is_zero) = match text.parse::<f64>() {
            Ok(value) if value.is_normal() && text.len() <= limits::NUMBER_LENGTH => (value, false),
            Ok(0.0) if !text.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9']) => (0.0, true),
            _ => parse_scalar::<Wide>(text, 0).map(|wide| (wide.to_f64().copysign(wide.mantissa), wide.is_zero()))?,
        };
        if is_zero {
            self.allow_for_zero(from, text);
            return Ok(());
        }
        let start = u32::try_from(self.texts.len()).ok().filter(|&start| start != NO_TEXT);
        let start = start.ok_or_else(|| Error::Limit("the entries are past the limit of 4 GiB of text".into()))?;
        self.texts.push_str(text);
        self.push(Entry { text: start, length: text.len() as u32, ..Entry::of_double(from, to, value) })
    }

    /// Lists `value` at (`row`, `column`).
    pub fn push_double(&mut self, row: usize, column: usize, value: f64) -> Result<()> {
        if value == 0.0 {
            return Ok(());
        }
        if !value.is_finite() {
            return Err(Error::Input(format!("`{value}` is not a finite number")));
        }
        let (from, to) = self.ends(row, column)?;
        self.push(Entry::of_double(from, to, value))
    }

    /// Gives each row the number `rows[row]`, and each column likewise.
    pub fn renumber(&mut self, rows: &[usize], columns: &[usize]) {
        let (sources, targets) = if self.transposed { (columns, rows) } else { (rows, columns) };
        for entry in &mut self.entries {
            (entry.from, entry.to) = (sources[entry.from as usize] as u32, targets[entry.to as usize] as u32);
        }
        let zeros = vec![0.0; sources.iter().max().map_or(0, |last| last + 1)];
        for (state, rounding) in std::mem::replace(&mut self.rounded_away, zeros).iter().enumerate() {
            self.rounded_away[sources[state]] = *rounding;
        }
    }

    /// Sorts the entries, and returns where each of the `states` rows starts, and where the last ends.
    pub(super) fn sort(&mut self, states: usize) -> Vec<usize> {
        self.entries.sort_unstable_by_key(|entry| (entry.from, entry.to));
        let mut starts = vec![0; states + 1];
        for entry in &self.entries {
            starts[entry.from as usize + 1] += 1;
        }
        for state in 0..states {
            starts[state + 1] += starts[state];
        }
        starts
    }

    fn ends(&self, row: usize, column: usize) -> Result<(usize, usize)> {
        super::require_states(row.max(column).saturating_add(1))?;
        Ok(if self.transposed { (column, row) } else { (row, column) })
    }

    /// A bare `0` or `0.0` is taken as exact.
    fn allow_for_zero(&mut self, from: usize, text: &str) {
        if text.len() > "0.0".len() {
            self.rounded_away.resize(self.rounded_away.len().max(from + 1), 0.0);
            self.rounded_away[from] += printed_rounding(text);
        }
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        // A smaller one is judged beside its row.
        if entry.value < -SINGLE_ROUNDING && !self.is_unaligned && entry.from != entry.to {
            return Err(Error::Input(format!("the entry {} is negative", entry.text(&self.texts))));
        }
        if entry.value.abs() > limits::RATE {
            let (text, limit) = (entry.text(&self.texts), limits::RATE);
            return Err(Error::Limit(format!(
                "the entry {text} is no probability, and past the limit of {limit:e} for a rate"
            )));
        }
        self.entries.push(entry);
        Ok(())
    }
}
