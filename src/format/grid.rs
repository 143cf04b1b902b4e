//! A rectangle of numbers in a sheet, with or without names along its edges.

use super::names::count_up_from;
use super::sheet::{Row, Sheet, keyword};
use super::text::is_whole;
use crate::error::{Error, Result};

/// How many rows show which columns hold text.
const SAMPLE_ROWS: usize = 6;

pub(super) struct Grid<'s> {
    sheet: &'s Sheet<'s>,
    /// The rows above the numbers.
    skipped: usize,
    /// The cells of each row, names and remarks included.
    width: usize,
    /// The number of rows of numbers.
    pub height: usize,
    /// The columns of the sheet that hold numbers.
    pub columns: Vec<usize>,
    /// One for each of [`Self::columns`].
    pub column_names: Option<Vec<String>>,
    pub row_names: Option<Vec<String>>,
}

impl<'s> Grid<'s> {
    /// Finds the rectangle. If it is known to be `square`, its size tells numerals that are names from numbers.
    pub fn find(sheet: &'s Sheet<'s>, square: bool) -> Result<Self> {
        let head = sheet.head();
        let sample: Vec<Row> = sheet.rows().skip(head.len()).take(SAMPLE_ROWS).collect();
        let Some(first) = sample.first() else { return Err(Error::Input("it holds no table of numbers".into())) };
        let (mut skipped, width) = (head.len(), sample.get(1).unwrap_or(first).len());
        let mut height = sheet.rows().count() - skipped;
        let fits = |row: &Row| row.len() == width || (row.len() + 1 == width && row.len() > 1);
        let mut header = head.into_iter().rfind(fits);
        let has_numeral_header = header.is_none() && fits(first) && is_numeral_header(sheet, &sample, square, height);
        if has_numeral_header {
            (header, skipped, height) = (Some(first.clone()), skipped + 1, height - 1);
        }
        let numbers = &sample[usize::from(has_numeral_header)..];
        let text = text_columns(sheet, numbers);
        // A header that is one cell short lacks the corner, which is on the left unless the names are on the right.
        let shift = header.as_ref().map_or(0, |header| if text == [width - 1] { 0 } else { width - header.len() });
        let has_corner = header.as_ref().is_some_and(|header| {
            header.cell(0).is_empty() || shift > 0 || (square && width - text.len() == height + 1)
        });
        let are_remarks =
            |column: usize| column > 0 && numbers.windows(2).any(|two| two[0].cell(column) == two[1].cell(column));
        let labels = if has_corner { Some(0) } else { text.first().copied().filter(|&column| !are_remarks(column)) };
        let columns: Vec<usize> = (0..width).filter(|c| text.binary_search(c).is_err() && Some(*c) != labels).collect();
        let name = |header: &Row, column: usize| header.cell(column - shift).to_owned();
        let column_names = header.map(|header| columns.iter().map(|&column| name(&header, column)).collect());
        let mut grid = Self { sheet, skipped, width, height, columns, column_names, row_names: None };
        grid.row_names = labels.map(|column| grid.rows().map(|row| row.cell(column).to_owned()).collect());
        grid.require_no_total()?;
        Ok(grid)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> + use<'s> {
        self.sheet.rows().skip(self.skipped)
    }

    /// Calls `read(row, column, cell)` on each cell of numbers, row after row.
    pub fn read(&self, mut read: impl FnMut(usize, usize, &str) -> Result<()>) -> Result<()> {
        let least_width = self.columns.last().map_or(0, |last| last + 1);
        for (index, row) in self.rows().enumerate() {
            if !(least_width..=self.width).contains(&row.len()) {
                let help = if row.len() < least_width { "\nhelp: an empty cell is not read as 0" } else { "" };
                let cause = format!("this row has {} cells, but others have {}{help}", row.len(), self.width);
                return Err(Error::Input(cause).at(self.sheet.line(&row)));
            }
            for (place, &column) in self.columns.iter().enumerate() {
                self.sheet.read(&row, column, |cell| read(index, place, cell))?;
            }
        }
        Ok(())
    }

    fn require_no_total(&self) -> Result<()> {
        let is_total = |names: &Option<Vec<String>>| {
            names.iter().filter_map(|names| names.last()).any(|name| matches!(&*keyword(name), "total" | "sum"))
        };
        if is_total(&self.row_names) || is_total(&self.column_names) {
            return Err(Error::Input(
                "the table ends in totals\nhelp: delete them, or rename them if they are none".into(),
            ));
        }
        Ok(())
    }
}

/// The columns in which every one of `rows` has text, ascending.
fn text_columns(sheet: &Sheet, rows: &[Row]) -> Vec<usize> {
    let is_text = |cell: &str| !cell.is_empty() && !sheet.is_value(cell);
    let width = rows.iter().map(Row::len).min().unwrap_or(0);
    (0..width).filter(|&column| rows.iter().all(|row| is_text(row.cell(column)))).collect()
}

/// Whether the first of the `sample` rows, of `height` in all, names the columns although it holds numerals.
fn is_numeral_header(sheet: &Sheet, sample: &[Row], square: bool, height: usize) -> bool {
    let [first, second, ..] = sample else { return false };
    let text = text_columns(sheet, &sample[1..]);
    let (corner, names) = (first.cell(0), first.cells().skip(1).collect::<Vec<_>>());
    if corner.is_empty() {
        let counts_up = count_up_from(0, &names) || count_up_from(1, &names);
        let are_names = square && !names.iter().any(|name| name.contains('.') && sheet.is_value(name));
        return are_names || text.contains(&0) || counts_up || names.first() == Some(&second.cell(0));
    }
    if first.len() < second.len() {
        return text.contains(&0);
    }
    let numbers = second.len() - text.len();
    // Probabilities in a row too many must not pass for names.
    let total: f64 = first.cells().filter_map(|cell| cell.replace(',', ".").parse::<f64>().ok()).sum();
    let are_names = names.iter().all(|name| is_whole(name) || !sheet.is_value(name)) || total > 1.5;
    square && are_names && (height == numbers + 1 || (height == numbers && text.is_empty() && !sheet.is_value(corner)))
}
