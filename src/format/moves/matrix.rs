//! A user's matrix, as it is written, on the states of a chain.

use crate::chain::{Matrix, MatrixOptions, Sparse, StateNames};
use crate::error::{Error, Result};
use crate::format::law::Index;
use crate::format::names::is_numbering;
use crate::format::text::quoted;
use crate::number::{Precision, Real};
use crate::study::{StateSpace, States};

/// The entries in `bytes`, and the notes. A row that misses 1 is neither mended nor refused: it is what a test should find.
pub(super) fn read(bytes: &[u8], space: &StateSpace, precision: Precision) -> Result<(Sparse<Real>, Vec<String>)> {
    let rates = space.chain.facts().continuous;
    let matrix =
        Matrix::from_bytes(bytes, MatrixOptions { rates, normalize: !rates, transpose: false }).or_else(|_| {
            match Matrix::from_bytes(bytes, MatrixOptions::default())? {
                matrix if matrix.is_continuous() == rates => Ok(matrix),
                _ if rates => {
                    Err(Error::Input("it holds probabilities, but the chain has rates in continuous time".into()))
                }
                _ => Err(Error::Input("it holds rates in continuous time, but the chain moves in steps".into())),
            }
        })?;
    let mut notes: Vec<String> =
        matrix.notes().iter().filter(|note| !note.ends_with("divided by its sum")).cloned().collect();
    let (places, written) = (places(&matrix, &space.states, &mut notes)?, matrix.as_written(precision));
    let (count, mut sources) = (space.states.count(), vec![None; space.states.count()]);
    for (source, &place) in places.iter().enumerate() {
        if sources[place].replace(source).is_some() {
            return Err(Error::Input(format!("the state {} has two rows", quoted(&space.states.label(place)))));
        }
    }
    let entries = Sparse::from_rows(count, count, written.stored(), |from, row| {
        row.extend(
            sources[from]
                .into_iter()
                .flat_map(|source| written.row(source))
                .map(|(to, entry)| (places[to], entry.clone())),
        );
    });
    Ok((entries, notes))
}

/// The state of each row: by name, or else in order.
fn places(matrix: &Matrix, states: &States, notes: &mut Vec<String>) -> Result<Vec<usize>> {
    let (size, count) = (matrix.states(), states.count());
    if let StateNames::Given(names) = &matrix.names {
        let index = Index::new(states);
        let found: Vec<_> = names.iter().map(|name| index.get(name)).collect();
        let are_apart = found.iter().all(Option::is_none);
        match found.iter().position(Option::is_none) {
            None => return Ok(found.into_iter().flatten().collect()),
            Some(_) if is_numbering(names) || are_apart && matches!(states, States::Numbered { .. }) => {
                notes.push("its rows were taken in the order of the states".into());
            }
            Some(row) => {
                let help = format!("name the states like {}, or leave the names out", quoted(&states.label(0)));
                return Err(Error::Input(format!("there is no state {}\nhelp: {help}", quoted(&names[row]))));
            }
        }
    }
    if size != count {
        return Err(Error::Input(format!("the matrix is {size}×{size}, but there are {count} states")));
    }
    Ok((0..count).collect())
}
