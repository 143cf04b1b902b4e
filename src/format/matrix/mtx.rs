//! Matrix Market: entries by their coordinates, which count from 1, or all of them column by column.

use super::size::require_mentioned;
use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::{Error, Result};
use crate::format::text::{line_of, parse_count, quoted};

/// What the first line says.
struct Banner {
    coordinate: bool,
    /// Entries have no value, and stand for 1.
    pattern: bool,
    /// Only one triangle is stored.
    symmetric: bool,
}

pub(super) fn parse(text: &str, options: MatrixOptions) -> Result<Matrix> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let at = |line| move |error: Error| error.at(line_of(text, line));
    let first = lines.next().unwrap_or(text);
    let banner = Banner::parse(first).map_err(at(first))?;
    let mut lines = lines.filter(|line| !line.starts_with('%'));
    let size = lines.next().ok_or_else(|| Error::Input("the line with the matrix's size is missing".into()))?;
    let (states, expected) = banner.size(size).map_err(at(size))?;
    let found = lines.clone().count();
    if found != expected {
        return Err(Error::Input(format!("{expected} entries expected, {found} found"))).map_err(at(size));
    }
    require_mentioned(states, found).map_err(at(size))?;
    let mut listing = Listing::new(options.transpose);
    let first_row = |column: usize| if banner.symmetric { column } else { 0 };
    let mut by_columns = (0..states).flat_map(|column| (first_row(column)..states).map(move |row| (row, column)));
    for line in lines {
        let place = if banner.coordinate { None } else { by_columns.next() };
        banner.read_entry(line, place, states, &mut listing).map_err(at(line))?;
    }
    Matrix::from_listing(states, listing, StateNames::From(1), options)
}

impl Banner {
    fn parse(line: &str) -> Result<Self> {
        let line = line.to_lowercase();
        let words: Vec<&str> = line.trim_start_matches('%').split_whitespace().collect();
        let ["matrixmarket", "matrix", layout, field, symmetry] = words[..] else {
            return Err(Error::Input("expected `%%MatrixMarket matrix coordinate real general` or the like".into()));
        };
        let allowed: [&[&str]; 3] = [
            &["coordinate", "array"],
            &["real", "double", "integer", "unsigned-integer", "pattern"],
            &["general", "symmetric"],
        ];
        for (word, allowed) in [layout, field, symmetry].into_iter().zip(allowed) {
            if !allowed.contains(&word) {
                return Err(Error::Input(format!(
                    "a chain's matrix cannot be {}, only {}",
                    quoted(word),
                    allowed.join(" or ")
                )));
            }
        }
        Ok(Self { coordinate: layout == "coordinate", pattern: field == "pattern", symmetric: symmetry == "symmetric" })
    }

    /// The number of states, and of the entries that are stored.
    fn size(&self, line: &str) -> Result<(usize, usize)> {
        let counts: Vec<usize> =
            line.split_whitespace().map(|word| parse_count(word, "a size")).collect::<Result<_>>()?;
        match (self.coordinate, &counts[..]) {
            (true, &[rows, columns, entries]) => require_square(rows, columns).map(|()| (rows, entries)),
            (false, &[rows, columns]) => require_square(rows, columns)
                .map(|()| (rows, if self.symmetric { rows * (rows + 1) / 2 } else { rows * rows })),
            (true, _) => Err(Error::Input("expected the numbers of rows, columns and entries".into())),
            (false, _) => Err(Error::Input("expected the numbers of rows and columns".into())),
        }
    }

    /// Lists the entry on `line`, which gives its own place unless `place` does.
    fn read_entry(
        &self,
        line: &str,
        place: Option<(usize, usize)>,
        states: usize,
        listing: &mut Listing,
    ) -> Result<()> {
        let mut words = line.split_whitespace();
        let mut word = || words.next().ok_or_else(|| Error::Input("the entry is cut short".into()));
        let mut index = || match parse_count(word()?, "an index")? {
            index if (1..=states).contains(&index) => Ok(index - 1),
            index => Err(Error::Input(format!("the index {index} is outside 1 to {states}"))),
        };
        let (row, column) = match place {
            Some(place) => place,
            None => (index()?, index()?),
        };
        let value = if self.pattern { "1" } else { word()? };
        if let Some(extra) = words.next() {
            return Err(Error::Input(format!("{} follows the entry", quoted(extra))));
        }
        if self.symmetric && row != column {
            listing.push_text(column, row, value)?;
        }
        listing.push_text(row, column, value)
    }
}
