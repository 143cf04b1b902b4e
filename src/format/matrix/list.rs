//! A matrix as a list of moves between named states: from, to, value.

use crate::chain::{Listing, Matrix, MatrixOptions, StateNames};
use crate::error::{Error, Result};
use crate::format::names::Names;
use crate::format::sheet::{Row, Sheet, label};
use crate::format::text::is_whole;

const FROM: [&str; 8] = ["from", "source", "src", "statefrom", "fromstate", "origin", "t0", "row"];
const TO: [&str; 10] = ["to", "target", "dst", "dest", "stateto", "tostate", "destination", "t1", "col", "column"];
const PROBABILITY: [&str; 6] = ["probability", "prob", "p", "value", "weight", "transitionprobability"];
const RATE: [&str; 3] = ["rate", "rates", "transitionrate"];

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
        self.listing.renumber(&places);
        Matrix::from_listing(names.len(), self.listing, StateNames::Given(names.into()), options)
    }
}

/// The rows above a list. One that starts with a state of the first moves is itself a move.
fn head(sheet: &Sheet) -> Vec<Row> {
    const SAMPLE_ROWS: usize = 1000;
    const WIDEST: usize = 10;
    let moves: Vec<Row> =
        sheet.rows().skip(sheet.head().len()).take_while(|row| row.len() <= WIDEST).take(SAMPLE_ROWS).collect();
    let is_state = |name: &str| !name.is_empty() && moves.iter().any(|row| row.cell(0) == name || row.cell(1) == name);
    sheet.head_above(|row| is_state(row.cell(0)) && !is_state(row.cell(2)) && row.find(&TO).is_none())
}

/// Where a sheet keeps its list.
pub(super) struct Columns {
    /// The rows above the list.
    pub skipped: usize,
    /// Whether the first move leads to a state whose name is no number.
    pub has_text: bool,
    from: usize,
    to: usize,
    value: usize,
    rates: bool,
    width: usize,
}

impl Columns {
    pub fn by_name(sheet: &Sheet) -> Option<Self> {
        let head = head(sheet);
        head.iter().rev().find_map(|header| {
            let (from, to, rate) = (header.find(&FROM)?, header.find(&TO)?, header.find(&RATE));
            let named = header.find(&PROBABILITY).or(rate);
            let value = named.or_else(|| (header.len() == 3).then(|| 3 - from - to))?;
            let (rates, width) = (Some(value) == rate, header.len());
            Some(Self { skipped: head.len(), has_text: true, from, to, value, rates, width })
        })
    }

    /// If the rows begin like a list: two names and a number.
    pub fn by_position(sheet: &Sheet) -> Option<Self> {
        let head = head(sheet);
        let skipped = head.len();
        if head.last().is_some_and(|names| names.len() == 3 && names.cell(0).is_empty()) {
            return None;
        }
        let is_name =
            |cell: &str| label(cell).is_ok_and(|name| is_whole(name.trim_start_matches('-')) || !sheet.is_value(cell));
        let sample: Vec<Row> = sheet.rows().skip(skipped).take(4).collect();
        let has_text = !sheet.is_value(sample.first()?.cell(1));
        let is_move = |row: &Row| row.len() == 3 && is_name(row.cell(0)) && is_name(row.cell(1));
        sample.iter().all(is_move).then_some(Self {
            skipped,
            has_text,
            from: 0,
            to: 1,
            value: 2,
            rates: false,
            width: 3,
        })
    }

    pub fn parse(&self, sheet: &Sheet, options: MatrixOptions) -> Result<Matrix> {
        let mut moves = Moves::new(options);
        for row in sheet.rows().skip(self.skipped) {
            if row.len() > self.width {
                let cause = format!("this row has {} cells, but a move has {}", row.len(), self.width);
                return Err(Error::Input(cause).at(sheet.line(&row)));
            }
            let (from, to) = (sheet.read(&row, self.from, label)?, sheet.read(&row, self.to, label)?);
            sheet.read(&row, self.value, |cell| moves.push(&from, &to, &sheet.number(cell)?))?;
        }
        moves.into_matrix(MatrixOptions { rates: options.rates || self.rates, ..options })
    }
}
