//! A matrix in JSON: a list of rows, PyDTMC's list of moves, or what `matrix --json` prints.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::list::Moves;
use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::Result;
use crate::format::text::parse_json;

#[derive(Deserialize)]
struct Move<'a> {
    state_from: String,
    state_to: String,
    #[serde(borrow)]
    probability: &'a RawValue,
}

#[derive(Deserialize)]
struct Saved<'a> {
    #[serde(borrow)]
    matrix: Vec<Vec<&'a RawValue>>,
}

pub(super) fn parse(text: &str, options: MatrixOptions) -> Result<Matrix> {
    match text.trim_start().strip_prefix('[').map(str::trim_start) {
        None => from_rows(&parse_json::<Saved>(text)?.matrix, options),
        Some(first) if first.starts_with('{') => from_moves(&parse_json::<Vec<_>>(text)?, options),
        Some(_) => from_rows(&parse_json::<Vec<_>>(text)?, options),
    }
}

/// A number, which may be written as a string.
fn number(value: &RawValue) -> &str {
    value.get().trim_matches('"')
}

fn from_rows(rows: &[Vec<&RawValue>], options: MatrixOptions) -> Result<Matrix> {
    let mut listing = Listing::new(options.transpose);
    for (row, values) in rows.iter().enumerate() {
        require_square(rows.len(), values.len()).map_err(|error| error.at(format!("row {}", row + 1)))?;
        for (column, value) in values.iter().enumerate() {
            let place = || format!("row {}, column {}", row + 1, column + 1);
            listing.push_text(row, column, number(value)).map_err(|error| error.at(place()))?;
        }
    }
    Matrix::from_listing(rows.len(), listing, StateNames::From(1), options)
}

fn from_moves(list: &[Move], options: MatrixOptions) -> Result<Matrix> {
    let mut moves = Moves::new(options);
    for (index, Move { state_from, state_to, probability }) in list.iter().enumerate() {
        moves
            .push(state_from, state_to, number(probability))
            .map_err(|error| error.at(format!("move {}", index + 1)))?;
    }
    moves.into_matrix(options)
}
