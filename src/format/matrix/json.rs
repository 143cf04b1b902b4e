//! A matrix in JSON: a list of rows, PyDTMC's list of moves, or what `matrix --json` prints.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::list::Moves;
use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::{Error, Result};
use crate::format::json::Part;
use crate::format::text::{parse_json, require_format};
use crate::spelling::option;

#[derive(Deserialize)]
struct Move<'a> {
    state_from: String,
    state_to: String,
    #[serde(borrow)]
    probability: &'a RawValue,
}

#[derive(Deserialize)]
struct Saved<'a> {
    format: Option<u64>,
    #[serde(borrow)]
    states: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    matrix: Option<Vec<Vec<&'a RawValue>>>,
}

impl Saved<'_> {
    fn into_matrix(self, options: MatrixOptions) -> Result<Matrix> {
        require_format(self.format)?;
        let missing =
            || Error::Input(format!("it has no `matrix`\nhelp: if it is a game, leave out {}", option("matrix")));
        let matrix = from_rows(&self.matrix.ok_or_else(missing)?, options)?;
        match self.states {
            Some(states) => {
                let name = |state: &RawValue| Ok(Part::whole(state.get()).leaves()?.join(","));
                matrix.with_names(states.into_iter().map(name).collect::<Result<_>>()?)
            }
            None => Ok(matrix),
        }
    }
}

pub(super) fn parse(text: &str, options: MatrixOptions) -> Result<Matrix> {
    match text.trim_start().strip_prefix('[').map(str::trim_start) {
        None => parse_json::<Saved>(text)?.into_matrix(options),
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
