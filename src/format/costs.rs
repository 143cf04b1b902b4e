//! A learner's costs: a row for each round and a column for each action.

use std::path::Path;

use ndarray::Array2;

use super::grid::Grid;
use super::json::Part;
use super::sheet::{Row, Sheet};
use super::text::{decode_lines, is_json, quoted};
use super::{npy, read_with};
use crate::error::{Error, Result};
use crate::number::Real;

/// Reads costs from a table of text, JSON lists or a `.npy` array. A column named `round`, `t`, `time` or `step` is left out.
pub fn read_costs(path: &Path) -> Result<Array2<f64>> {
    let no_table = |_| Error::Input("the costs need a row for each round, each with a cost for each action".into());
    read_with(path, |bytes| {
        if npy::recognises(bytes) {
            return npy::parse(bytes)?.into_dimensionality().map_err(no_table);
        }
        let text = decode_lines(bytes)?;
        let rows: Vec<Vec<f64>> = if is_json(&text) { lists(&text)? } else { table(&text)? };
        let width = rows.first().map_or(0, Vec::len);
        match rows.iter().position(|row| row.len() != width) {
            Some(row) => Err(Error::Input(format!("round {} has {} costs, not {width}", row + 1, rows[row].len()))),
            None => Array2::from_shape_vec((rows.len(), width), rows.concat()).map_err(no_table),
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

fn table(text: &str) -> Result<Vec<Vec<f64>>> {
    let sheet = Sheet::new(text, false, usize::MAX)?;
    let grid = Grid::find(&sheet, false)?;
    // The names need not be the last row above the numbers: units may follow them.
    let width = grid.rows().next().map_or(0, |row| row.len());
    let clock_in = |head: &Row| Some(head.find(&["round", "t", "time", "step"])? + width.saturating_sub(head.len()));
    let clock = sheet.head().iter().filter(|head| head.len() >= grid.columns.len()).find_map(clock_in);
    let mut rows = vec![Vec::new(); grid.height];
    grid.read(|round, column, cell| {
        if Some(grid.columns[column]) != clock {
            rows[round].push(double(&sheet.number(cell)?)?);
        }
        Ok(())
    })?;
    Ok(rows)
}
