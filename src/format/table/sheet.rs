//! From text to rows of cells, and from a cell to the text of its number.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::io::Cursor;

use csv::{Position, StringRecord};

use super::cell::{is_number, is_spreadsheet_error, split_pair};
use crate::error::{Error, Result};
use crate::format::text::{is_whole, line_at, line_of, quoted, unguarded};
use crate::limits;

/// In order of preference, where two of them split a text equally well.
const SEPARATORS: [u8; 4] = *b";\t, ";
/// How much of the text decides on its separator.
const SAMPLE_BYTES: usize = 1 << 16;

/// A text of separated cells. Blank rows, comments and a footer are no rows.
pub(crate) struct Sheet<'a> {
    text: &'a str,
    /// The lines of prose below the table.
    footer: &'a str,
    separator: u8,
    /// The empty columns to the left of the table.
    margin: usize,
    values: Values<'a>,
    /// The decimal mark of the numbers read so far.
    mark: Cell<Option<char>>,
    /// The first number whose mark may separate thousands, and whether another shows that it does not.
    grouped: (OnceCell<String>, Cell<bool>),
}

/// What a cell of data may hold, besides a number.
#[derive(Clone, Copy)]
enum Values<'a> {
    Numbers,
    /// Two numbers, as in a bimatrix.
    Pairs,
    /// A name that this function knows.
    Names(&'a dyn Fn(&str) -> bool),
}

#[derive(Clone)]
pub(crate) struct Row {
    record: StringRecord,
    offset: usize,
    columns: std::ops::Range<usize>,
}

impl Row {
    /// The number of cells, up to the last that is not empty.
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// The number of cells, with the empty ones at the end.
    pub fn fields(&self) -> usize {
        self.record.len() - self.columns.start
    }

    /// The cell in `column` without its padding; empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        let padded = self.record.get(self.columns.start + column).unwrap_or("");
        let cell = padded.trim();
        // The parser leaves the quotes on a cell that follows a space.
        let unquoted = cell.strip_circumfix('"', '"').filter(|_| padded.starts_with(' '));
        unquoted.map_or_else(|| unguarded(cell), unguarded)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }
}

impl<'a> Sheet<'a> {
    /// The sheet of `text`, unless it is damaged or has more than `most_rows` rows of numbers.
    pub fn new(text: &'a str, pairs: bool, most_rows: usize) -> Result<Self> {
        Self::holding(text, if pairs { Values::Pairs } else { Values::Numbers }, most_rows)
    }

    /// The sheet of `text`, whose data may have no number: each cell that `is_name` counts as one.
    pub fn of_names(text: &'a str, is_name: &'a dyn Fn(&str) -> bool) -> Result<Self> {
        Self::holding(text, Values::Names(is_name), usize::MAX)
    }

    fn holding(text: &'a str, values: Values<'a>, most_rows: usize) -> Result<Self> {
        let mut sheet = Self::separated(text, values);
        sheet.require_size(most_rows)?;
        sheet.require_closed_quotes()?;
        (sheet.text, sheet.footer) = text.split_at(sheet.footer_start());
        let margin = |row: Row| row.cells().take_while(|cell| cell.is_empty()).count();
        sheet.margin = sheet.sample().rows().filter(|row| sheet.has_value(row)).map(margin).min().unwrap_or(0);
        Ok(sheet)
    }

    fn of(text: &'a str, separator: u8, values: Values<'a>) -> Self {
        Self { text, footer: "", separator, margin: 0, values, mark: Cell::new(None), grouped: Default::default() }
    }

    /// The end of the text, since its head may hold nothing but names.
    fn sample(&self) -> Self {
        let start = self.text.floor_char_boundary(self.text.len().saturating_sub(SAMPLE_BYTES));
        Self::of(&self.text[start..], self.separator, self.values)
    }

    /// Takes the separator that finds the most numbers.
    fn separated(text: &'a str, values: Values<'a>) -> Self {
        let numbers = |&separator: &u8| {
            let sample = Self::of(text, separator, values).sample();
            let rows = sample.rows().map(|row| (sample.score(&row), row.len()));
            rows.fold((0, false), |(total, splits), (score, cells)| (total + score, splits || score > 0 && cells > 1))
        };
        // The last of equal maxima is taken.
        Self::of(text, SEPARATORS.into_iter().rev().max_by_key(numbers).unwrap_or(b','), values)
    }

    /// How many numbers a separator finds in `row`. Those beside a bare pair are the ends of pairs that it cut.
    fn score(&self, row: &Row) -> usize {
        let is_bare_pair = |cell: &&str| self.has_pairs() && !self.is_number(cell) && self.numbers_in(cell) == Some(1);
        match row.cells().filter(is_bare_pair).count() {
            0 => row.cells().filter_map(|cell| self.numbers_in(cell)).sum(),
            pairs => pairs,
        }
    }

    /// Refuses a row of too many cells, or more than `most_rows` with a digit, without splitting any.
    fn require_size(&self, most_rows: usize) -> Result<()> {
        let limit = limits::CSV_COLUMNS;
        if self.text.len() <= limit {
            return Ok(());
        }
        let mut rows = 0usize;
        for line in self.text.lines() {
            let cells = || 1 + line.bytes().filter(|&byte| byte == self.separator).count();
            if line.len() >= limit && cells() > limit {
                let cause = format!("the row has {} cells; the limit is {limit}", cells());
                return Err(Error::Limit(cause).at(line_of(self.text, line)));
            }
            rows += usize::from(line.bytes().any(|byte| byte.is_ascii_digit()));
        }
        // The row of names may hold digits too.
        if rows.saturating_sub(1) > most_rows {
            return Err(Error::Limit(format!("the table has {rows} rows; the limit is {most_rows}")));
        }
        Ok(())
    }

    /// The parser never fails: it takes all that follows an open quote for one cell, and those rows would be lost.
    fn require_closed_quotes(&self) -> Result<()> {
        let marks = [',', ';', '\t', char::from(self.separator)];
        let opens_cell = |line: &str| {
            !self.is_comment(line.trim_start())
                && line.rsplit_once('"').is_some_and(|(before, _)| before.is_empty() || before.ends_with(marks))
        };
        let lines = self.text.contains('"').then(|| self.text.lines()).into_iter().flatten();
        let uneven = lines.filter(|line| line.matches('"').count() % 2 == 1);
        match uneven.fold(None, |open, line| if open.is_none() && opens_cell(line) { Some(line) } else { None }) {
            Some(line) => Err(Error::Input("a quote is never closed".into()).at(line_of(self.text, line))),
            None => Ok(()),
        }
    }

    /// A footer is set off by an empty row, and each of its lines is one cell of several words.
    fn footer_start(&self) -> usize {
        let mut start = self.text.len();
        for line in self.text.lines().rev() {
            let content = line.trim_end_matches([char::from(self.separator), ' ']);
            let is_prose = content.contains(' ') && content.trim_start_matches('"').starts_with(char::is_alphabetic);
            let is_data = |row: Row| self.has_value(&row) || (row.len() > 1 && self.separator != b' ');
            if content.is_empty() {
                start = self.text.substr_range(line).map_or(start, |range| range.start);
            } else if !is_prose || Self::of(content, self.separator, Values::Numbers).rows().any(is_data) {
                break;
            }
        }
        start
    }

    /// A code fence counts as a comment. A row that starts with a name such as `#1` does not.
    fn is_comment(&self, rest: &str) -> bool {
        let Some(after) = rest.strip_prefix('#') else { return rest.starts_with("```") };
        let mut cells = after.lines().next().unwrap_or("").split(char::from(self.separator));
        let name = cells.next().unwrap_or("");
        let (is_name, is_rank) = (name.starts_with(char::is_alphanumeric) && !name.contains(' '), is_whole(name));
        let is_cell =
            |cell: &str| is_rank && self.separator != b' ' || self.is_value(cell.trim_matches([' ', '"', '(']));
        !(is_spreadsheet_error(rest) || is_name && cells.any(is_cell))
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let (text, mut builder, mut record) = (self.text, csv::ReaderBuilder::new(), StringRecord::new());
        builder.has_headers(false).flexible(true).delimiter(self.separator);
        let mut reader = builder.from_reader(Cursor::new(text));
        std::iter::from_fn(move || {
            loop {
                let rest = text[reader.position().byte() as usize..].trim_start();
                let offset = text.len() - rest.len();
                // The parser must not see a comment, in which a quote would swallow the rows below.
                if self.is_comment(rest) {
                    let end = offset + rest.find('\n')?;
                    reader.seek(Position::new().set_byte(end as u64).clone()).ok()?;
                    continue;
                }
                reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
                let is_empty = |cell: &&str| cell.trim().is_empty();
                let record = match self.separator {
                    b' ' => record.iter().filter(|cell| !is_empty(cell)).collect(),
                    _ => record.clone(),
                };
                let start = record.iter().take(self.margin).take_while(is_empty).count();
                let end = record.len() - record.iter().rev().take_while(is_empty).count();
                if end > 0 {
                    return Some(Row { record, offset, columns: start..end });
                }
            }
        })
    }

    /// The comments and the lines of the footer, and whether each stands above `row`.
    pub(super) fn asides(&self, row: &Row) -> Vec<(&'a str, bool)> {
        let lines = self.text.contains('#').then(|| self.text.lines()).into_iter().flatten().map(str::trim);
        let comments = lines.filter(|line| line.starts_with('#') && self.is_comment(line));
        let is_above = |line: &str| self.text.substr_range(line).is_some_and(|range| range.start < row.offset);
        let footer = self.footer.lines().map(|line| line.trim_end_matches([char::from(self.separator), ' ']));
        comments.chain(footer.filter(|line| !line.is_empty())).map(|line| (line, is_above(line))).collect()
    }

    pub(super) fn separator(&self) -> char {
        self.separator.into()
    }

    /// Whether an empty line or a comment stands just above `row`.
    pub fn follows_gap(&self, row: &Row) -> bool {
        let above = self.text[..row.offset].rsplit('\n').nth(1).map(|line| line.trim_matches([self.separator(), ' ']));
        above.is_some_and(|line| line.is_empty() || self.is_comment(line))
    }

    pub(super) fn opens_quote(&self, row: &Row) -> bool {
        self.text[row.offset..].starts_with('"')
    }

    /// Whether the first cell of `row` is in quotes and the last is not, which is how R tells names from numbers.
    pub(super) fn starts_quoted(&self, row: &Row) -> bool {
        let line = self.text[row.offset..].lines().next().unwrap_or("");
        !row.cell(0).contains([',', ' ']) && self.opens_quote(row) && line.matches('"').count() == 2 && row.len() > 1
    }

    /// Whether `cell` is meant as a number or a pair of them, even one that is not finite.
    pub fn is_value(&self, cell: &str) -> bool {
        self.numbers_in(cell).is_some()
    }

    pub(super) fn has_value(&self, row: &Row) -> bool {
        row.cells().any(|cell| self.is_value(cell))
    }

    fn is_number(&self, cell: &str) -> bool {
        is_number(cell) || (self.has_decimal_comma(cell) && is_number(&cell.replace(',', ".")))
    }

    fn has_pairs(&self) -> bool {
        matches!(self.values, Values::Pairs)
    }

    fn numbers_in(&self, cell: &str) -> Option<usize> {
        if self.is_number(cell) || matches!(self.values, Values::Names(is_name) if is_name(cell)) {
            return Some(1);
        }
        // A bare `1,2` must not outvote the comma as a separator.
        let weight = if cell.starts_with(['(', '[']) { 2 } else { 1 };
        split_pair(cell).filter(|pair| self.has_pairs() && pair.iter().copied().all(is_number)).map(|_| weight)
    }

    /// Whether a comma in `cell` can be a decimal mark.
    pub fn has_decimal_comma(&self, cell: &str) -> bool {
        matches!(self.separator, b';' | b'\t') && cell.contains(',')
    }

    /// The text of the number in `cell`, with a decimal point and no percent sign.
    pub fn number<'c>(&self, cell: &'c str) -> Result<Cow<'c, str>> {
        if cell.is_empty() {
            return Err(Error::Input("the cell is empty".into()));
        }
        if let Some(percent) = cell.strip_suffix('%').filter(|_| self.is_number(cell)) {
            let number = self.number(percent.trim_end())?;
            return Ok(format!("{number}{}", if number.contains(['e', 'E']) { "/100" } else { "e-2" }).into());
        }
        let mark = if self.has_decimal_comma(cell) { Some(',') } else { cell.contains('.').then_some('.') };
        mark.filter(|_| cell.ends_with(char::is_numeric)).map_or(Ok(()), |mark| self.record_mark(mark, cell))?;
        if let Some(size) = cell.strip_prefix('−') {
            return Ok(format!("-{}", size.replace(',', ".")).into());
        }
        Ok(if mark == Some(',') { cell.replace(',', ".").into() } else { cell.into() })
    }

    fn record_mark(&self, mark: char, cell: &str) -> Result<()> {
        if self.mark.replace(Some(mark)).is_some_and(|earlier| earlier != mark) {
            let help = "use one decimal mark, and no thousands separator";
            let cause = format!("{} has another decimal mark than the numbers before it", quoted(cell));
            return Err(Error::Input(format!("{cause}\nhelp: {help}")));
        }
        // Where semicolons separate the cells, a point may separate thousands.
        let (first, is_decimal) = &self.grouped;
        if !is_decimal.get() && (mark == ',' || self.separator == b';') {
            let (head, tail) = cell.trim_start_matches(['-', '−']).split_once(mark).unwrap_or_default();
            is_decimal.set(!(is_whole(head) && head.len() <= 3 && !head.starts_with('0') && tail.len() == 3));
            first.get_or_init(|| quoted(cell));
        }
        Ok(())
    }

    /// Refuses the numbers that were read, if each of their marks may as well separate thousands.
    pub(super) fn require_clear_mark(&self) -> Result<()> {
        let (first, is_decimal) = &self.grouped;
        first.get().filter(|_| !is_decimal.get()).map_or(Ok(()), |cell| {
            let help = "write no thousands separator; if it is a decimal mark, add a fourth decimal to one number";
            Err(Error::Input(format!("the mark in {cell} may separate thousands or decimals\nhelp: {help}")))
        })
    }

    pub fn line(&self, row: &Row) -> String {
        line_at(self.text, row.offset)
    }

    /// `read` of a cell, with the cell's place in any error.
    pub fn read<'r, T>(&self, row: &'r Row, column: usize, read: impl FnOnce(&'r str) -> Result<T>) -> Result<T> {
        let place = || format!("{}, column {}", self.line(row), row.columns.start + column + 1);
        read(row.cell(column)).map_err(|error| error.at(place()))
    }
}
