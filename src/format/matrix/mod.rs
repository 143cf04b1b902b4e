//! Transition matrices in files.

mod json;
mod labels;
mod list;
mod mtx;
mod npz;
mod size;
mod table;
mod tra;
mod write;

pub use write::MatrixFormat;

use std::fs::File;
use std::path::Path;

use super::table::{Layout, Sheet, Size};
use super::text::{decode_lines, is_json};
use super::{extension, npy, read_with};
use crate::chain::{Matrix, MatrixOptions};
use crate::error::{Error, Result};
use crate::number::{Exact, parse_exact};
use crate::spelling::option;
use size::with_two_axes;

impl Matrix {
    /// Reads CSV, Matrix Market, `.npy`, SciPy's `.npz`, JSON, or a PRISM or Storm `.tra` file; `-` is standard input.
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
            let read = || {
                Self::from_array(with_two_axes(npy::read(&mut File::open(path)?, path.metadata()?.len())?)?, options)
            };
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

fn parse(bytes: &[u8], extension: &str, options: MatrixOptions) -> Result<Matrix> {
    if npy::recognises(bytes) {
        return Matrix::from_array(with_two_axes(npy::parse(bytes)?)?, options);
    }
    if npz::recognises(bytes) {
        return npz::parse(bytes, options);
    }
    if matches!(extension, "nfg" | "gam") {
        return Err(Error::Input(format!(
            "this is a game, not a transition matrix\nhelp: leave out {}",
            option("matrix")
        )));
    }
    let text = decode_lines(bytes)?;
    let text = rows_of_printout(&text)?.unwrap_or(text);
    if extension == "mtx" || text.trim_start().starts_with('%') {
        mtx::parse(&text, options)
    } else if extension == "tra" || (!matches!(extension, "csv" | "tsv") && tra::recognises(&text)) {
        tra::parse(&text, options)
    } else if is_json(&text) && !text.trim_start().starts_with("[,1]") {
        json::parse(&text, options)
    } else {
        parse_sheet(&Sheet::new(&text, false, usize::MAX)?, options)
    }
}

/// The rows of a matrix as NumPy prints it, unless that is JSON too.
fn rows_of_printout(text: &str) -> Result<Option<String>> {
    let text = text.trim_start();
    let Some((before, rest)) = text[..text.floor_char_boundary(12)].find("[[").map(|at| text.split_at(at)) else {
        return Ok(None);
    };
    let first_row = rest.split(']').next().unwrap_or_default();
    let is_spaced = before.is_empty() && !first_row.contains(',') && first_row.contains(' ');
    if !(is_spaced || ["array(", "np.array(", "matrix("].contains(&before)) {
        return Ok(None);
    }
    let help = "save it with numpy.save, which keeps every digit too";
    let rows = rest.rsplit_once("]]").filter(|(rows, after)| !rows.contains("...") && !after.trim().contains('\n'));
    let (rows, _) =
        rows.ok_or_else(|| Error::Input(format!("this is not the printout of one whole array\nhelp: {help}")))?;
    Ok(Some(rows.replace(['\n', '[', ','], " ").replace(']', "\n")))
}

/// A few rows of three columns may be a list of moves or a table. They are read both ways.
fn parse_sheet(sheet: &Sheet, options: MatrixOptions) -> Result<Matrix> {
    let read_table = |options| table::parse(Layout::find(sheet, Size::Square, &list::is_heading)?, options);
    let layout = Layout::find(sheet, Size::Any, &list::is_heading)?;
    let Some(columns) = list::Columns::find(&layout, options)? else { return read_table(options) };
    if columns.is_certain {
        // States may be called `start`, `end` and `rate`, but no list is a square whose rows sum to 1.
        let is_stochastic = |matrix: Matrix| matrix.notes().is_empty() && !matrix.is_continuous();
        let is_table = layout.sample.len() == layout.width
            && read_table(MatrixOptions { rates: false, normalize: false, ..options }).is_ok_and(is_stochastic);
        return if is_table { read_table(options) } else { columns.parse(layout, options) };
    }
    let is_positive =
        |cell: &&str| sheet.number(cell).and_then(|text| parse_exact(&text)).is_ok_and(|x| x > Exact::ZERO);
    let (values, [from, to]) = (layout.column(columns.value), columns.ends.map(|end| layout.column(end)));
    // Nobody lists a move that cannot happen, and a table of rates has no positive diagonal.
    let may_be_list = values.iter().all(is_positive) && (options.rates || to.iter().all(|state| from.contains(state)));
    let (rows, may_be_table) = (values.len(), !options.rates || !values.last().is_some_and(is_positive));
    match (read_table(options), columns.parse(layout.clone(), options)) {
        (Ok(_), Ok(list)) if may_be_list && !may_be_table && rows != 3 => Ok(list),
        (Ok(_), Ok(_)) if may_be_list => {
            let (rows, value) =
                (["two", "three", "four"][rows.clamp(2, 4) - 2], if options.rates { "rate" } else { "count" });
            let help = format!("head a list with `from,to,{value}`; in a table, name the states along both edges");
            Err(Error::Input(format!("this may be {rows} moves, or a table\nhelp: {help}")))
        }
        (Err(_), list) if rows != 3 || (list.is_ok() && values.iter().all(is_positive)) => list,
        (table, _) => table,
    }
}
