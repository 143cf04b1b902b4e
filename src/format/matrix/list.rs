//! A matrix as a list of moves between named states: from, to, value.

use std::collections::HashSet;

use crate::chain::{Listing, Matrix, MatrixOptions, StateNames};
use crate::error::{Error, Result};
use crate::format::names::Names;
use crate::format::table::{Layout, keyword, label, words};
use crate::format::text::quoted;

const FROM: [&str; 12] =
    ["from", "source", "src", "origin", "t0", "row", "i", "current", "previous", "prev", "start", "before"];
const TO: [&str; 12] =
    ["to", "target", "dst", "dest", "destination", "t1", "col", "column", "j", "next", "end", "after"];
const PROBABILITY: [&str; 6] = ["probability", "probabilities", "prob", "p", "pij", "proportion"];
const RATE: [&str; 6] = ["rate", "rates", "intensity", "hazard", "q", "qij"];
const AMOUNT: [&str; 7] = ["value", "weight", "count", "freq", "frequency", "n", "0"];

/// Whether `heading` has one of `keywords` as a word, as in `Rate (1/s)`, `next_state` or `toState`.
fn speaks_of(heading: &str, keywords: &[&str]) -> bool {
    let bare = keyword(heading).replace("state", "").replace("transition", "");
    keywords.contains(&&*bare) || words(heading).any(|word| word.len() > 1 && keywords.contains(&&*word))
}

pub(super) fn is_heading(name: &str) -> bool {
    name != "0" && [&FROM[..], &TO, &PROBABILITY, &RATE, &AMOUNT].iter().any(|keywords| speaks_of(name, keywords))
}

/// Moves whose states are numbered as their names appear.
pub(super) struct Moves {
    listing: Listing,
    names: Names,
    /// For each state, how many moves came before the first that leaves it.
    first_left: Vec<usize>,
    count: usize,
}

impl Moves {
    pub fn new(options: MatrixOptions) -> Self {
        Self { listing: Listing::new(options.transpose), names: Names::default(), first_left: Vec::new(), count: 0 }
    }

    pub fn push(&mut self, from: &str, to: &str, value: &str) -> Result<()> {
        let (from, to) = (self.names.number(from), self.names.number(to));
        self.first_left.resize(self.first_left.len().max(from.max(to) + 1), usize::MAX);
        self.first_left[from] = self.first_left[from].min(self.count);
        self.count += 1;
        self.listing.push_text(from, to, value)
    }

    /// Numerals ascend; other names keep the order of their rows.
    pub fn into_matrix(mut self, options: MatrixOptions) -> Result<Matrix> {
        let (names, places) = self.names.into_ordered(|state| self.first_left[state]);
        let never_left = (0..names.len()).filter(|&state| self.first_left[state] == usize::MAX);
        require_one_spelling(&names, never_left.map(|state| &names[places[state]]).collect())?;
        self.listing.renumber(&places, &places);
        Matrix::from_listing(names.len(), self.listing, StateNames::Given(names.into()), options)
    }
}

/// A misspelt target would absorb, and a move that was commented out would bring a state of its own.
fn require_one_spelling(names: &[String], never_left: HashSet<&String>) -> Result<()> {
    let is_suspect = |name: &&String| name.starts_with('#') || never_left.contains(name);
    let fold = |name: &str| name.trim_start_matches('#').to_lowercase().replace([' ', '_'], "");
    let suspects: std::collections::HashMap<String, &String> =
        names.iter().filter(is_suspect).map(|name| (fold(name), name)).collect();
    let others = names.iter().filter(|name| !suspects.is_empty() && !is_suspect(name));
    match others.filter_map(|name| Some((name, *suspects.get(&fold(name))?))).next() {
        Some((name, other)) => Err(Error::Input(format!(
            "{} and {} may be one state\nhelp: spell each state in one way; start a comment with `# `",
            quoted(name),
            quoted(other)
        ))),
        None => Ok(()),
    }
}

/// Where a sheet keeps its list.
pub(super) struct Columns {
    pub ends: [usize; 2],
    pub value: usize,
    rates: bool,
    /// Whether the heading or the names rule out a table.
    pub is_certain: bool,
}

impl Columns {
    /// `None` if the sheet cannot be a list.
    pub fn find(layout: &Layout, options: MatrixOptions) -> Result<Option<Self>> {
        let find = |keywords: &[&str], taken: &[Option<usize>]| {
            let exact = |column: &usize| keywords.contains(&&*keyword(&layout.heading[*column]));
            let columns = (0..layout.heading.len()).filter(|column| !taken.contains(&Some(*column)));
            let mut found = columns.filter(|&column| speaks_of(&layout.heading[column], keywords));
            found.clone().find(exact).or(found.next())
        };
        let (probability, rate) = (find(&PROBABILITY, &[]), find(&RATE, &[]));
        let named = if options.rates { rate.or(probability) } else { probability.or(rate) };
        let to = find(&TO, &[probability, rate]);
        let from = find(&FROM, &[probability, rate, to]).or_else(|| to.and(layout.find_column(&["state"])));
        let first = usize::from(layout.width > 3 && layout.has_index());
        let amount = named.or_else(|| find(&AMOUNT, &[from, to]));
        let mut rest = (first..layout.width).filter(|&column| ![from, to, amount].contains(&Some(column)));
        let is_headed = from.is_some() && to.is_some() && from != to;
        // In a table of states called `start` and `end`, the rows are named as the columns are.
        let starts = layout.column(0);
        let is_row_name = |column: Option<usize>| column.is_some_and(|c| starts.contains(&&*layout.heading[c]));
        let are_row_names = layout.heading.len() > 2 && (1..layout.width).all(|column| is_row_name(Some(column)));
        if are_row_names || is_row_name(from) && is_row_name(to) {
            return Ok(None);
        }
        if layout.width - first != 3 && !(is_headed && amount.is_some()) {
            return match is_headed
                && layout.width > 3
                && layout.is_names(from.unwrap_or(0))
                && layout.is_words(to.unwrap_or(0))
            {
                true => Err(Error::Input("no column is headed `probability`, `rate` or `count`".into())),
                false => Ok(None),
            };
        }
        let (Some(from), Some(to), Some(value)) =
            (from.or_else(|| rest.next()), to.or_else(|| rest.next()), amount.or_else(|| rest.next()))
        else {
            return Ok(None);
        };
        let are_names = layout.is_names(from) && layout.is_names(to);
        let is_plain = |column: usize| ["from", "to"].contains(&&*keyword(&layout.heading[column]));
        let is_table = match &layout.heading[first.min(layout.heading.len())..] {
            [corner, second, ..] if corner.is_empty() => !second.is_empty() && !layout.is_words(to),
            [names @ .., last] => {
                names.iter().chain(Some(last).filter(|last| *last != "0")).any(|n| layout.sheet.is_value(n))
            }
            [] => false,
        };
        let is_plain = is_headed && is_plain(from) && is_plain(to);
        if from == to || is_table || !(are_names || is_plain) {
            return Ok(None);
        }
        let is_worded = named.is_some_and(|column| layout.heading[column].len() > 1);
        let is_certain =
            is_plain || (is_headed && amount.is_some()) || is_worded || layout.is_words(to) || layout.sample.len() > 4;
        Ok(Some(Self { ends: [from, to], value, rates: rate == Some(value), is_certain }))
    }

    pub fn parse(&self, mut layout: Layout, options: MatrixOptions) -> Result<Matrix> {
        let (sheet, mut moves) = (layout.sheet, Moves::new(options));
        for row in layout.rows() {
            let row = row?;
            let (from, to) = (sheet.read(&row, self.ends[0], label)?, sheet.read(&row, self.ends[1], label)?);
            sheet.read(&row, self.value, |cell| moves.push(&from, &to, &sheet.number(cell)?))?;
        }
        layout.pass_over(|column| self.ends.contains(&column) || column == self.value);
        let notes = layout.finish()?;
        Ok(moves.into_matrix(MatrixOptions { rates: options.rates || self.rates, ..options })?.with_notes(notes))
    }
}
