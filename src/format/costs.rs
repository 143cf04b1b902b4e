//! A learner's costs: a row for each round and a column for each action.

use ndarray::Array2;

use super::json::Part;
use super::table::{Grid, Layout, Sheet, Size, keyword};
use super::text::{decode_lines, is_json, quoted};
use super::{Input, Noted, npy};
use crate::error::{Error, Result};
use crate::number::Real;

const CLOCKS: [&str; 4] = ["round", "t", "time", "step"];

/// Reads costs from a table of text, JSON lists or a `.npy` array. A column named `round`, `t`, `time` or `step` is left out.
pub fn read_costs(input: &(impl Input + ?Sized)) -> Result<Noted<Array2<f64>>> {
    let no_table = |_| Error::Input("the costs need a row for each round, each with a cost for each action".into());
    input.read_noted(|bytes| {
        if npy::recognises(bytes) {
            return Ok((npy::parse(bytes)?.into_dimensionality().map_err(no_table)?, Vec::new()));
        }
        let text = decode_lines(bytes)?;
        let (rows, notes) = if is_json(&text) { (lists(&text)?, Vec::new()) } else { table(&text)? };
        let width = rows.first().map_or(0, Vec::len);
        match rows.iter().position(|row| row.len() != width) {
            Some(row) => Err(Error::Input(format!("round {} has {} costs, not {width}", row + 1, rows[row].len()))),
            None => Ok((Array2::from_shape_vec((rows.len(), width), rows.concat()).map_err(no_table)?, notes)),
        }
    })
}

fn double(text: &str) -> Result<f64> {
    let cost = text.parse::<Real>()?.as_double();
    cost.ok_or_else(|| Error::Input(format!("{} is past the range of a double", quoted(text))))
}

fn lists(text: &str) -> Result<Vec<Vec<f64>>> {
    let cost = |part: Part| double(&part.name()?).map_err(|error| part.blame(error));
    Part::whole(text).list()?.into_iter().map(|row| row.list()?.into_iter().map(cost).collect()).collect()
}

fn table(text: &str) -> Result<(Vec<Vec<f64>>, Vec<String>)> {
    let sheet = Sheet::new(text, false, usize::MAX)?;
    let mut grid = Grid::new(Layout::find(&sheet, Size::Any, &|name| CLOCKS.contains(&&*keyword(name)))?)?;
    let clock = grid.layout.find_column(&CLOCKS).and_then(|column| column.checked_sub(grid.columns.start));
    match clock {
        Some(clock) => grid.layout.pass_over(|column| column != grid.columns.start + clock),
        // Many a round costs 0 and 1.
        None => grid.require_no_bare_labels(3)?,
    }
    let mut rows = Vec::new();
    grid.read(|round, column, cell| {
        rows.resize(round + 1, Vec::new());
        if Some(column) != clock {
            rows[round].push(double(&sheet.number(cell)?)?);
        }
        Ok(())
    })?;
    Ok((rows, grid.layout.finish()?))
}
