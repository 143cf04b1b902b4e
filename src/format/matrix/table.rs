//! A matrix as a square CSV table, with or without the states' names.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::{Error, Result};
use crate::format::grid::Grid;
use crate::format::names::count_up_from;
use crate::format::sheet::Sheet;
use crate::format::text::quoted;

pub(super) fn parse(sheet: &Sheet, options: MatrixOptions) -> Result<Matrix> {
    let grid = Grid::find(sheet, true)?;
    let mut listing = Listing::new(options.transpose);
    let places = match (&grid.row_names, &grid.column_names) {
        (Some(rows), Some(columns)) if rows.len() == columns.len() => match_columns(rows, columns)?,
        _ => None,
    };
    let state_of = |column: usize| places.as_ref().map_or(column, |places| places[column]);
    grid.read(|row, column, cell| listing.push_text(row, state_of(column), &sheet.number(cell)?))?;
    require_square(grid.height, grid.columns.len())?;
    let names = match (grid.row_names, grid.column_names) {
        // A data frame's default index says less than its columns do.
        (Some(rows), Some(columns)) if places.is_none() && (count_up_from(0, &rows) || count_up_from(1, &rows)) => {
            Some(columns)
        }
        (rows, columns) => rows.or(columns),
    };
    let names = names.map_or(StateNames::From(1), |names| StateNames::Given(names.into()));
    Matrix::from_listing(grid.height, listing, names, options)
}

/// The row that each column names, or `None` if the two edges are named apart and go by position.
fn match_columns(rows: &[String], columns: &[String]) -> Result<Option<Vec<usize>>> {
    let matches = |fold: fn(&str) -> String| -> Vec<Option<usize>> {
        let mut unmatched: HashMap<String, usize> = rows.iter().map(|name| fold(name)).zip(0..).collect();
        columns.iter().map(|name| unmatched.remove(&fold(name))).collect()
    };
    let exact = matches(str::to_owned);
    let found = if exact.contains(&None) { matches(|name| name.to_lowercase().nfc().collect()) } else { exact };
    let Some(stray) = found.iter().position(Option::is_none) else { return Ok(found.into_iter().collect()) };
    if found.iter().all(Option::is_none) {
        return Ok(None);
    }
    Err(Error::Input(format!(
        "the column {} has no row of its own\nhelp: give rows and columns the same names, each once",
        quoted(&columns[stray])
    )))
}
