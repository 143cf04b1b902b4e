//! Transition matrices in files.

mod json;
mod labels;
mod list;
mod mtx;
mod table;
mod tra;
mod write;

pub use write::MatrixFormat;

use std::fs::File;
use std::path::Path;

use ndarray::ArrayD;

use super::sheet::Sheet;
use super::text::{decode_lines, is_json};
use super::{extension, npy, read_with};
use crate::chain::{Matrix, MatrixOptions};
use crate::error::{Error, Result};
use crate::number::{Exact, parse_exact};

/// How many more states a file may claim than its entries could mention.
const SPARE_STATES: usize = 1 << 16;

impl Matrix {
    /// Reads CSV, Matrix Market, `.npy`, JSON, or a PRISM or Storm `.tra` file; `-` is standard input.
    ///
    /// ```
    /// use logitchain::{Matrix, MatrixOptions};
    ///
    /// let weather = Matrix::read("fixtures/files/weather.csv", MatrixOptions::default())?;
    /// assert_eq!(weather.state_name(0), "sun");
    /// # Ok::<(), logitchain::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>, options: MatrixOptions) -> Result<Self> {
        let (path, extension) = (path.as_ref(), extension(path.as_ref()));
        if extension == "npy" && path.is_file() {
            // Straight into the array, which for a large matrix saves a copy.
            let read = || from_array(npy::read(&mut File::open(path)?, path.metadata()?.len())?, options);
            return read().map_err(|error| error.at(path.display()));
        }
        read_with(path, |bytes| parse(bytes, &extension, options))
    }

    /// Reads the contents of a file that [`Matrix::read`] reads.
    pub fn from_bytes(bytes: &[u8], options: MatrixOptions) -> Result<Self> {
        parse(bytes, "", options)
    }

    /// Adds the labels of a PRISM or Storm `.lab` file, for [`Matrix::labelled`].
    pub fn with_labels(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.labels = read_with(path.as_ref(), |bytes| labels::parse(&decode_lines(bytes)?, self.states()))?;
        Ok(self)
    }
}

/// Refuses a size that is far beyond what a file lists. Each state would cost memory, as a class of its own.
fn require_mentioned(states: usize, entries: usize) -> Result<()> {
    if states <= 2 * entries + SPARE_STATES {
        return Ok(());
    }
    let help = "check the size and the states' numbers; list a state that stands alone as a move to itself";
    Err(Error::Input(format!("it has {states} states, but its entries mention at most {}\nhelp: {help}", 2 * entries)))
}

fn from_array(array: ArrayD<f64>, options: MatrixOptions) -> Result<Matrix> {
    let not_flat = Error::Input(format!("a matrix has two axes, but this array has shape {:?}", array.shape()));
    Matrix::from_array(array.into_dimensionality().map_err(|_| not_flat)?, options)
}

fn parse(bytes: &[u8], extension: &str, options: MatrixOptions) -> Result<Matrix> {
    if npy::recognises(bytes) {
        return from_array(npy::parse(bytes)?, options);
    }
    if matches!(extension, "nfg" | "gam") {
        return Err(Error::Input("this is a game, not a transition matrix\nhelp: leave out --matrix".into()));
    }
    let text = decode_lines(bytes)?;
    if extension == "mtx" || text.trim_start().starts_with('%') {
        mtx::parse(&text, options)
    } else if extension == "tra" || (!matches!(extension, "csv" | "tsv") && tra::recognises(&text)) {
        tra::parse(&text, options)
    } else if is_json(&text) {
        json::parse(&text, options)
    } else {
        parse_sheet(&Sheet::new(&text, false, usize::MAX)?, options)
    }
}

/// Three columns are a list of moves, unless they make a valid table of two or three states.
fn parse_sheet(sheet: &Sheet, options: MatrixOptions) -> Result<Matrix> {
    if let Some(columns) = list::Columns::by_name(sheet) {
        return columns.parse(sheet, options);
    }
    let Some(columns) = list::Columns::by_position(sheet) else { return table::parse(sheet, options) };
    // In a table of rates that cell is on the diagonal, which is rarely positive.
    let is_positive =
        |cell: &str| sheet.number(cell).and_then(|text| parse_exact(&text)).is_ok_and(|rate| rate > Exact::ZERO);
    let ends_in_a_rate = || sheet.rows().last().is_some_and(|row| is_positive(row.cell(2)));
    match sheet.rows().skip(columns.skipped).take(5).count() {
        5 => columns.parse(sheet, options),
        3 if options.rates
            && ends_in_a_rate()
            && table::parse(sheet, options).is_ok()
            && columns.parse(sheet, options).is_ok() =>
        {
            let help = "head a list with `from,to,rate`; in a table, write 0 on the diagonal";
            Err(Error::Input(format!("this may be three moves, or a table of three states\nhelp: {help}")))
        }
        rows => table::parse(sheet, options).or_else(|as_table| {
            columns
                .parse(sheet, options)
                .map_err(|as_list| if rows == 3 && !columns.has_text { as_table } else { as_list })
        }),
    }
}
