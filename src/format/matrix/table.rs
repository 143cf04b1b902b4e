//! A matrix as a CSV table, with or without the states' names.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::{Error, Result};
use crate::format::names::is_numbering;
use crate::format::table::{Grid, Layout, keyword};
use crate::format::text::quoted;

pub(super) fn parse(layout: Layout, options: MatrixOptions) -> Result<Matrix> {
    let (sheet, mut grid) = (layout.sheet, Grid::new(layout)?);
    let (mut listing, mut blanks) = (Listing::new(options.transpose), 0usize);
    listing.is_unaligned = grid.column_names.is_some();
    grid.read(|row, column, cell| {
        blanks += usize::from(cell.is_empty());
        if cell.is_empty() { Ok(()) } else { listing.push_text(row, column, &sheet.number(cell)?) }
    })?;
    let Grid { mut layout, columns, column_names, row_names, height, .. } = grid;
    if blanks > 0 {
        layout.note(format!("empty cells were read as 0 ({blanks} of them)"));
    }
    let names = match (row_names, column_names) {
        (Some(rows), Some(columns)) => {
            let (names, [rows, columns]) = align(&mut layout, rows, columns)?;
            listing.renumber(&rows, &columns);
            Some(names)
        }
        (rows, names) => require_square(height, columns.len()).map(|()| rows.or(names))?,
    };
    let (states, notes) = (names.as_ref().map_or(height, Vec::len), layout.finish()?);
    let names = names.map_or(StateNames::From(1), |names| StateNames::Given(names.into()));
    Ok(Matrix::from_listing(states, listing, names, options)?.with_notes(notes))
}

/// The states, and the state of each row and of each column. They are matched by name.
fn align(layout: &mut Layout, rows: Vec<String>, columns: Vec<String>) -> Result<(Vec<String>, [Vec<usize>; 2])> {
    let in_order = |names: &[String]| (0..names.len()).collect::<Vec<_>>();
    let fold = |names: &[String]| names.iter().map(|name| name.to_lowercase().nfc().collect()).collect::<Vec<String>>();
    let [bare_rows, bare_columns] = [&rows, &columns].map(|names| without_affixes(names));
    let bare = find(&fold(&bare_rows), &fold(&bare_columns));
    let found = [find(&rows, &columns), find(&fold(&rows), &fold(&columns))];
    let found = found.into_iter().rev().max_by_key(|found| found.iter().flatten().count()).unwrap_or_default();
    let (is_square, shared) = (rows.len() == columns.len(), found.iter().flatten().count());
    let is_index = is_square && layout.heading[0].is_empty() && is_numbering(&rows);

    if shared == 0 {
        let is_complete = bare.iter().flatten().count() == rows.len().min(columns.len());
        let keeps_order = bare.iter().enumerate().all(|(column, row)| *row == Some(column));
        let has_words = |names: &[String]| names.iter().any(|name| name.parse::<f64>().is_err());
        let is_numbered = is_index || (is_numbering(&rows) && has_words(&columns));
        // A numbering names nothing, so it cannot disagree with the other edge.
        if is_square && (is_numbered || is_numbering(&columns) && has_words(&rows)) && (keeps_order || !is_complete) {
            let (names, edge) = if is_numbered { (columns, "rows") } else { (rows, "columns") };
            layout.note(format!("the {edge} are only numbered, so they were taken in the order of the names"));
            let places = in_order(&names);
            return Ok((names, [places.clone(), places]));
        }
        if !is_complete || is_index {
            let (row, column) = (quoted(&rows[0]), quoted(&columns[0]));
            return Err(misnamed(format!("the rows, such as {row}, and the columns, such as {column}, share no name")));
        }
        layout.note(format!("the row {} was read as {}, and so on", quoted(&rows[0]), quoted(&bare_rows[0])));
        return Ok(unite(bare_rows, bare_columns, &bare));
    }
    let mut is_entered = vec![false; rows.len()];
    found.iter().flatten().for_each(|&row| is_entered[row] = true);
    let lone_rows: Vec<usize> = (0..rows.len()).filter(|&row| !is_entered[row]).collect();
    for column in (0..columns.len()).filter(|&column| found[column].is_none()) {
        // A chain of observed moves may have a state that is only left, and one that is only entered.
        let name = &columns[column];
        let is_misspelt = |&row: &usize| {
            (row == column && layout.heading[0].is_empty())
                || (!name.contains(char::is_numeric) && strsim::jaro(&keyword(name), &keyword(&rows[row])) > 0.8)
        };
        if is_index || lone_rows.iter().take(1000).any(is_misspelt) {
            return Err(misnamed(format!("the column {} has no row of its own", quoted(name))));
        }
    }
    if let Some(&row) = lone_rows.first() {
        let (name, others) = (quoted(&rows[row]), lone_rows.len() - 1);
        let others = if others > 0 { format!(", and likewise {others} more") } else { String::new() };
        layout.note(format!("the row {name} has no column of its own{others}"));
    }
    Ok(unite(rows, columns, &found))
}

fn misnamed(cause: String) -> Error {
    let help = "give rows and columns the same names, each once; a row may be all zeros";
    Error::Input(format!("{cause}\nhelp: {help}"))
}

/// The row that each column names. A repeated name finds none, and is refused later.
fn find(rows: &[String], columns: &[String]) -> Vec<Option<usize>> {
    let mut unmatched: HashMap<&String, usize> = rows.iter().zip(0..).collect();
    columns.iter().map(|name| unmatched.remove(name)).collect()
}

/// The states of the rows, and then of the columns that were not `found` among them. Numerals ascend if some were not.
fn unite(mut names: Vec<String>, columns: Vec<String>, found: &[Option<usize>]) -> (Vec<String>, [Vec<usize>; 2]) {
    let rows = names.len();
    let mut add = |name: String| {
        names.push(name);
        names.len() - 1
    };
    let columns: Vec<usize> =
        columns.into_iter().zip(found).map(|(name, row)| row.unwrap_or_else(|| add(name))).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    if names.len() > rows && names.iter().all(|name| name.parse::<i64>().is_ok()) {
        order.sort_by_cached_key(|&state| names[state].parse::<i64>().ok());
    }
    let mut places = vec![0; names.len()];
    order.iter().enumerate().for_each(|(place, &state)| places[state] = place);
    let columns = columns.into_iter().map(|state| places[state]).collect();
    (order.into_iter().map(|state| std::mem::take(&mut names[state])).collect(), [places[..rows].to_vec(), columns])
}

/// `names` without the words that all of them start or end with, as in `to_idle`, or R's `X` before a numeral.
fn without_affixes(names: &[String]) -> Vec<String> {
    let is_break = |c: char| !c.is_alphanumeric();
    let (first, all) = (names[0].as_str(), || names.iter());
    let prefixes = first.match_indices(is_break).map(|(at, mark)| &first[..at + mark.len()]);
    let prefix = prefixes.take_while(|prefix| all().all(|name| name.starts_with(prefix))).last();
    let is_numeral = |name: &String| name.strip_prefix('X').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let prefix = prefix.unwrap_or(if all().all(is_numeral) { "X" } else { "" });
    let suffixes = first.rmatch_indices(is_break).map(|(at, _)| &first[at..]);
    let suffix = suffixes.take_while(|suffix| all().all(|name| name.ends_with(suffix))).last().unwrap_or("");
    all().map(|name| name.strip_circumfix(prefix, suffix).unwrap_or(name).into()).collect()
}
