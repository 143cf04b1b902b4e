//! Writing a transition matrix, with every digit.

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};
use crate::format::text::guarded;
use crate::format::{Scale, extension, npy};
use crate::format::{csv_writer, write_json};
use crate::number::{Real, Scalar};
use crate::study::{Transitions, full_row};
use crate::{interrupt, limits};

/// The forms in which a matrix is written. [`Matrix::read`](crate::Matrix::read) reads each of them, but for logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixFormat {
    /// CSV of numbers only.
    Bare,
    /// CSV with the states' names above and beside the numbers.
    Named,
    /// CSV of `from,to,probability` or `from,to,rate` rows.
    List,
    /// One JSON object.
    Json,
    /// Matrix Market coordinates.
    Mtx,
    /// PRISM's explicit transitions.
    Tra,
    /// Storm's explicit transitions.
    StormTra,
    /// A NumPy array of doubles.
    Npy(Scale),
}

impl MatrixFormat {
    /// The format that the extension of `path` names; `None` if it has no extension.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        Ok(Some(match extension(path).as_str() {
            "" => return Ok(None),
            "csv" => Self::Bare,
            "json" => Self::Json,
            "mtx" => Self::Mtx,
            "tra" => Self::Tra,
            "npy" => Self::Npy(Scale::Linear),
            other => {
                let cause =
                    format!("a matrix cannot be written as .{other}\nhelp: use .npy, .csv, .mtx, .tra or .json");
                return Err(Error::Input(cause).at(path.display()));
            }
        }))
    }

    /// Refuses a matrix of so many `states` that this format would be too large.
    pub fn require_room(self, states: usize) -> Result<()> {
        if !matches!(self, Self::List | Self::Mtx | Self::Tra | Self::StormTra)
            && 8 * (states as u64).pow(2) > limits::FILE_SIZE
        {
            let (limit, help) = (limits::FILE_SIZE >> 30, "write .mtx or .tra, which leave out the zeros");
            return Err(Error::Limit(format!(
                "{states}×{states} doubles are past the limit of {limit} GiB\nhelp: {help}"
            )));
        }
        Ok(())
    }

    /// Writes `result` in this format.
    pub fn write(self, result: &Transitions, out: &mut dyn Write) -> Result<()> {
        let states = result.matrix.rows();
        self.require_room(states)?;
        match self {
            Self::Bare => table(result, false, out),
            Self::Named => table(result, true, out),
            Self::List => list(result, out),
            Self::Json => Ok(write_json(result, out)?),
            Self::Mtx => {
                writeln!(out, "%%MatrixMarket matrix coordinate real general")?;
                writeln!(out, "{states} {states} {}", entries(result, true).count())?;
                entries(result, true)
                    .try_for_each(|(from, to, value)| Ok(writeln!(out, "{} {} {value}", from + 1, to + 1)?))
            }
            Self::Tra | Self::StormTra => transitions(result, self == Self::StormTra, out),
            Self::Npy(scale) => array(result, scale, out),
        }
    }
}

/// The entries that are not zero, in order; the diagonal of a generator only if `with_exit_rates`.
fn entries(result: &Transitions, with_exit_rates: bool) -> impl Iterator<Item = (usize, usize, &Real)> {
    (0..result.matrix.rows()).flat_map(move |from| {
        let is_kept =
            |&(to, value): &(usize, &Real)| !value.is_zero() && (to != from || with_exit_rates || !result.continuous);
        let mut row: Vec<_> = result.matrix.row(from).filter(is_kept).map(|(to, value)| (from, to, value)).collect();
        row.sort_unstable_by_key(|&(_, to, _)| to);
        row
    })
}

fn transitions(result: &Transitions, for_storm: bool, out: &mut dyn Write) -> Result<()> {
    let states = result.matrix.rows();
    if for_storm {
        writeln!(out, "{}", if result.continuous { "ctmc" } else { "dtmc" })?;
    } else {
        // PRISM 4.10 wants the sizes on the first line, but nothing else would tell rates from probabilities.
        let mark = if result.continuous { "# Transitions (CTMC)\n" } else { "" };
        writeln!(out, "{mark}{states} {}", entries(result, false).count())?;
    }
    let mut moves = entries(result, false).peekable();
    for state in 0..states {
        // Storm needs a line for each state, and a rate from a state to itself changes nothing.
        if for_storm && moves.peek().is_none_or(|&(from, ..)| from > state) {
            writeln!(out, "{state} {state} 1")?;
        }
        while let Some((_, to, value)) = moves.next_if(|&(from, ..)| from == state) {
            writeln!(out, "{state} {to} {value}")?;
        }
    }
    Ok(())
}

fn table(result: &Transitions, named: bool, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv_writer(out);
    let (states, name) = (result.matrix.rows(), |state| guarded(&result.states.label(state)));
    if named {
        writer
            .write_record(std::iter::once(String::new()).chain((0..states).map(name)))
            .map_err(std::io::Error::from)?;
    }
    for from in 0..states {
        interrupt::checkpoint()?;
        let row = full_row(&result.matrix, from);
        let cells = row.iter().map(|value| if value.is_zero() { "0".into() } else { value.to_string() });
        writer.write_record(named.then(|| name(from)).into_iter().chain(cells)).map_err(std::io::Error::from)?;
    }
    Ok(writer.flush()?)
}

fn list(result: &Transitions, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv_writer(out);
    let name = |state| guarded(&result.states.label(state));
    let header = ["from", "to", if result.continuous { "rate" } else { "probability" }].map(String::from);
    let rows = entries(result, true).map(|(from, to, value)| [name(from), name(to), value.to_string()]);
    std::iter::once(header).chain(rows).try_for_each(|row| writer.write_record(row)).map_err(std::io::Error::from)?;
    Ok(writer.flush()?)
}

fn array(result: &Transitions, scale: Scale, out: &mut dyn Write) -> Result<()> {
    let (states, zero) = (result.matrix.rows(), scale.double(&Real::zero())?);
    npy::write_header(&[states, states], out)?;
    for from in 0..states {
        interrupt::checkpoint()?;
        let mut row = vec![zero; states];
        for (to, value) in result.matrix.row(from) {
            let place = || format!("the move from {} to {}", result.states.label(from), result.states.label(to));
            row[to] = scale.double(value).map_err(|error| error.at(place()))?;
        }
        npy::write_values(&row, out)?;
    }
    Ok(())
}
