//! Rows of cells, as spreadsheets, data frames and people write them.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Cursor;

use csv::{Position, StringRecord};

use super::text::{line_at, line_of, quoted, unguarded};
use crate::error::{Error, Result};
use crate::limits;

/// In order of preference, where two of them split a text equally well.
const SEPARATORS: [u8; 4] = *b";\t, ";
/// How much of the text decides on its separator.
const SAMPLE_BYTES: usize = 1 << 16;

/// A text of separated cells. Blank rows and `#` comments are no rows.
pub(super) struct Sheet<'a> {
    text: &'a str,
    separator: u8,
    /// Whether a cell may hold two numbers, as in a bimatrix.
    pairs: bool,
    /// The decimal mark of the numbers read so far.
    mark: Cell<Option<char>>,
}

#[derive(Clone)]
pub(super) struct Row {
    record: StringRecord,
    offset: usize,
}

impl Row {
    /// The number of cells, up to the last that is not empty.
    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// The cell in `column` without its padding; empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        let padded = self.record.get(column).unwrap_or("");
        let cell = padded.trim();
        // The parser leaves the quotes on a cell that follows a space.
        let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        unguarded(unquoted.filter(|_| padded.starts_with(' ')).unwrap_or(cell))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// The first column whose [`keyword`] is one of `keywords`.
    pub fn find(&self, keywords: &[&str]) -> Option<usize> {
        self.cells().position(|name| keywords.contains(&keyword(name).as_str()))
    }
}

/// A column's name without its letter case, spaces and punctuation.
pub(super) fn keyword(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Sheet<'a> {
    /// The sheet of `text`, unless it is damaged or has more than `most_rows` rows of numbers.
    pub fn new(text: &'a str, pairs: bool, most_rows: usize) -> Result<Self> {
        let sheet = Self::separated(text, pairs);
        sheet.require_size(most_rows)?;
        sheet.require_closed_quotes()?;
        Ok(sheet)
    }

    /// Takes the separator that finds the most numbers.
    fn separated(text: &'a str, pairs: bool) -> Self {
        let sheet = |text, separator| Self { text, separator, pairs, mark: Cell::new(None) };
        let numbers = |&separator: &u8| {
            // Past the head of the text, which may hold nothing but names.
            let sample = sheet(&text[text.floor_char_boundary(text.len().saturating_sub(SAMPLE_BYTES))..], separator);
            let rows = sample.rows().map(|row| (sample.score(&row), row.len()));
            rows.fold((0, false), |(total, splits), (score, cells)| (total + score, splits || score > 0 && cells > 1))
        };
        // The last of equal maxima is taken.
        sheet(text, SEPARATORS.into_iter().rev().max_by_key(numbers).unwrap_or(b','))
    }

    /// Refuses a row of too many cells, or more than `most_rows` with a digit, without splitting any.
    fn require_size(&self, most_rows: usize) -> Result<()> {
        let limit = limits::CSV_COLUMNS;
        if self.text.len() <= limit {
            return Ok(());
        }
        let mut rows = 0usize;
        for line in self.text.lines() {
            let cells = 1 + line.bytes().filter(|&byte| byte == self.separator).count();
            if cells > limit {
                let cause = format!("the row has {cells} cells; the limit is {limit}");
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
            !is_comment(line.trim_start())
                && line.rsplit_once('"').is_some_and(|(before, _)| before.is_empty() || before.ends_with(marks))
        };
        let uneven = self.text.lines().filter(|line| line.matches('"').count() % 2 == 1);
        match uneven.fold(None, |open, line| if open.is_none() && opens_cell(line) { Some(line) } else { None }) {
            Some(line) => Err(Error::Input("a quote is never closed".into()).at(line_of(self.text, line))),
            None => Ok(()),
        }
    }

    /// How many numbers a separator finds in `row`. Those beside a bare pair are the ends of pairs that it cut.
    fn score(&self, row: &Row) -> usize {
        let is_bare_pair = |cell: &&str| !self.is_number(cell) && self.numbers_in(cell) == Some(1);
        match row.cells().filter(is_bare_pair).count() {
            0 => row.cells().filter_map(|cell| self.numbers_in(cell)).sum(),
            pairs => pairs,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> + use<'a> {
        let (text, separator) = (self.text, self.separator);
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(Cursor::new(text));
        let mut record = StringRecord::new();
        std::iter::from_fn(move || {
            loop {
                let rest = text[reader.position().byte() as usize..].trim_start();
                let offset = text.len() - rest.len();
                // The parser must not see a comment, in which a quote would swallow the rows below.
                if is_comment(rest) {
                    let end = offset + rest.find('\n')?;
                    reader.seek(Position::new().set_byte(end as u64).clone()).ok()?;
                    continue;
                }
                reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
                let mut record = match separator {
                    b' ' => record.iter().filter(|cell| !cell.trim().is_empty()).collect(),
                    _ => record.clone(),
                };
                record.truncate(record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count());
                if !record.is_empty() {
                    return Some(Row { record, offset });
                }
            }
        })
    }

    /// The rows above the first that holds a number: titles, and perhaps the names of the columns.
    pub fn head(&self) -> Vec<Row> {
        self.rows().take_while(|row| !row.cells().any(|cell| self.is_value(cell))).collect()
    }

    /// The comments above the first row that holds a number.
    pub fn comments_in_head(&self) -> impl Iterator<Item = &str> {
        let end = self.rows().nth(self.head().len()).map_or(0, |row| row.offset);
        self.text[..end].lines().map(str::trim).filter(|line| is_comment(line))
    }

    /// [`Self::head`] without the rows at its end that are data after all, though their number is damaged.
    pub fn head_above(&self, is_data: impl Fn(&Row) -> bool) -> Vec<Row> {
        let mut head = self.head();
        while head.pop_if(|row| is_data(row)).is_some() {}
        head
    }

    /// Whether an empty line or a comment stands just above `row`.
    pub fn follows_gap(&self, row: &Row) -> bool {
        self.text[..row.offset]
            .rsplit('\n')
            .nth(1)
            .map(str::trim)
            .is_some_and(|line| line.is_empty() || is_comment(line))
    }

    /// Whether `cell` is meant as a number or a pair of them, even one that is not finite.
    pub fn is_value(&self, cell: &str) -> bool {
        self.numbers_in(cell).is_some()
    }

    fn is_number(&self, cell: &str) -> bool {
        is_number(cell) || (self.has_decimal_comma(cell) && is_number(&cell.replace(',', ".")))
    }

    fn numbers_in(&self, cell: &str) -> Option<usize> {
        if self.is_number(cell) {
            return Some(1);
        }
        // A bare `1,2` must not outvote the comma as a separator.
        let weight = if cell.starts_with(['(', '[']) { 2 } else { 1 };
        split_pair(cell).filter(|pair| self.pairs && pair.iter().copied().all(is_number)).map(|_| weight)
    }

    /// Whether a comma in `cell` can be a decimal mark.
    pub fn has_decimal_comma(&self, cell: &str) -> bool {
        matches!(self.separator, b';' | b'\t') && cell.contains(',')
    }

    /// The text of the number in `cell`, with a decimal point.
    pub fn number<'c>(&self, cell: &'c str) -> Result<Cow<'c, str>> {
        if cell.is_empty() {
            return Err(Error::Input("the cell is empty".into()));
        }
        let mark = if self.has_decimal_comma(cell) { Some(',') } else { cell.contains('.').then_some('.') };
        if mark.is_some() && self.mark.replace(mark).is_some_and(|earlier| Some(earlier) != mark) {
            return Err(Error::Input(format!(
                "{} has another decimal mark than the numbers before it\n\
                 help: use one decimal mark, and no thousands separator",
                quoted(cell)
            )));
        }
        if let Some(size) = cell.strip_prefix('−') {
            return Ok(format!("-{}", size.replace(',', ".")).into());
        }
        Ok(if mark == Some(',') { cell.replace(',', ".").into() } else { cell.into() })
    }

    pub fn line(&self, row: &Row) -> String {
        line_at(self.text, row.offset)
    }

    /// `read` of a cell, with the cell's place in any error.
    pub fn read<'r, T>(&self, row: &'r Row, column: usize, read: impl FnOnce(&'r str) -> Result<T>) -> Result<T> {
        read(row.cell(column)).map_err(|error| error.at(format!("{}, column {}", self.line(row), column + 1)))
    }
}

fn is_number(cell: &str) -> bool {
    cell.splitn(2, '/').all(|part| part.trim().trim_start_matches('−').parse::<f64>().is_ok())
}

/// A code fence counts as a comment; a spreadsheet's error in place of a row's first number does not.
fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    line.starts_with("```") || (line.starts_with('#') && !ERRORS.iter().any(|error| line.starts_with(error)))
}

/// The two parts of `3,5`, `3 5`, `(3, 5)` or `[3; 5]`.
pub(super) fn split_pair(cell: &str) -> Option<[&str; 2]> {
    let inside = cell.trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim();
    let (first, second) = inside.split_once([',', ';']).or_else(|| inside.split_once(' '))?;
    Some([first.trim(), second.trim()])
}

/// A cell that names a state or an action. NumPy writes the number 2 as `2.000e+00`, which is `2` here.
pub(super) fn label(cell: &str) -> Result<Cow<'_, str>> {
    if cell.is_empty() {
        return Err(Error::Input("the cell is empty".into()));
    }
    let number = cell.contains('.').then(|| cell.parse::<f64>().ok()).flatten();
    Ok(match number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
        Some(whole) => whole.to_string().into(),
        None => cell.into(),
    })
}
