//! What the text of one cell is.

use std::borrow::Cow;

use crate::error::{Error, Result};

const SPREADSHEET_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const MISSING: [&str; 10] = ["na", "n/a", "n.a.", "<na>", "null", "none", "-", "—", "?", "."];

/// Whether `cell` is meant as a number, even one that is not finite.
pub(super) fn is_number(cell: &str) -> bool {
    let mut parts = cell.strip_suffix('%').unwrap_or(cell).splitn(2, '/');
    parts.all(|part| part.trim().trim_start_matches('−').parse::<f64>().is_ok())
}

pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// Whether `cell` stands where a number should, as `NA` or `$1,200` does.
pub(super) fn is_damaged_number(cell: &str) -> bool {
    is_spreadsheet_error(cell)
        || MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
        || is_number(&cell.replace(|c: char| !c.is_alphanumeric() && !"+-./_:".contains(c), ""))
}

/// Whether a cell that is no number may stand for one, as `$1` or `5 kg` may.
pub(super) fn may_be_data(cell: &str) -> bool {
    cell.split(' ').take(2).any(|word| word.contains(char::is_numeric) && is_damaged_number(word))
        || cell.starts_with(char::is_numeric)
}

/// A heading without its letter case, spaces and punctuation.
pub(crate) fn keyword(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a heading or a title, in lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The two parts of `3,5`, `3 5`, `(3, 5)` or `[3; 5]`.
pub(crate) fn split_pair(cell: &str) -> Option<[&str; 2]> {
    let inside = cell.trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim();
    let (first, second) = inside.split_once([',', ';']).or_else(|| inside.split_once(' '))?;
    Some([first.trim(), second.trim()])
}

/// A cell that names a state or an action. NumPy's `2.000e+00`, pandas' `2.0` and R's `[2,]` are all `2`.
pub(crate) fn label(cell: &str) -> Result<Cow<'_, str>> {
    if cell.is_empty() {
        return Err(Error::Input("the cell is empty".into()));
    }
    if let Some(number) = cell.strip_circumfix("[", ",]").or_else(|| cell.strip_circumfix("[,", "]")) {
        return Ok(number.into());
    }
    let number = cell.contains('.').then(|| cell.parse::<f64>().ok()).flatten();
    Ok(match number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
        Some(whole) => whole.to_string().into(),
        None => cell.into(),
    })
}

/// Whether `cell` is a whole number as labels are written: `2`, or NumPy's `2.000e+00`, but not a typed `2.0`.
pub(super) fn is_numeral(cell: &str) -> bool {
    cell.parse::<i64>().is_ok() || (cell.contains("e+") && label(cell).is_ok_and(|name| name.parse::<i64>().is_ok()))
}

/// Whether `cell` is a whole number in any spelling, `2.0` too.
pub(super) fn is_whole_label(cell: &str) -> bool {
    label(cell).is_ok_and(|name| is_numeral(&name))
}

/// Whether `cells` are the numerals `first`, `first + 1` and so on.
pub(super) fn count_from(first: usize, cells: &[&str]) -> bool {
    let is = |cell: &str, number: usize| is_numeral(cell) && cell.parse() == Ok(number as f64);
    cells.iter().zip(first..).all(|(cell, number)| is(cell, number))
}

pub(super) fn count_up(cells: &[&str]) -> bool {
    count_from(0, cells) || count_from(1, cells)
}

pub(super) fn are_distinct(cells: &[&str]) -> bool {
    cells.iter().collect::<std::collections::HashSet<_>>().len() == cells.len()
}
