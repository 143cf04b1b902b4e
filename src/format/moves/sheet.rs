//! Sample paths in CSV: a row for each step.

use std::collections::HashMap;

use super::columns::Columns;
use super::steps::{Steps, require_next};
use crate::error::{Error, Result};
use crate::format::table::{Layout, Row, label};
use crate::format::text::quoted;

/// The steps, and the row in which each new spelling of a state stands. The rows of several runs may alternate.
pub(super) fn read(mut layout: Layout, columns: &Columns) -> Result<(Steps, Vec<Row>)> {
    let (sheet, mut steps, mut firsts) = (layout.sheet, Steps::default(), Vec::new());
    (steps.are_counts, steps.prefers_zero) = (columns.are_counts, columns.is_from_zero);
    // A first row 0, 1, … may be pandas' heading. If it is a step, the test is as valid without it.
    let counts_up = layout.sample[0].cells().zip(0..).all(|(cell, number)| cell == number.to_string());
    let may_be_heading = layout.heading.is_empty() && columns.time.is_none() && counts_up && layout.sample.len() > 2;
    if may_be_heading {
        layout.note(format!("{} was passed over, as it may name the columns", sheet.line(&layout.sample[0])));
    }
    let (mut runs, mut times) = (HashMap::<String, usize>::new(), Vec::new());
    for (number, row) in layout.rows().skip(usize::from(may_be_heading)).enumerate() {
        let row = row?;
        let word = |column: usize| sheet.read(&row, column, label);
        if columns.state.is_empty() {
            for column in 0..row.len() {
                firsts.extend(steps.push(number, &[word(column)?]).then(|| row.clone()));
            }
            continue;
        }
        let name = columns.run.map(word).transpose()?.unwrap_or_default();
        let run = runs.get(&*name).copied().unwrap_or_else(|| {
            runs.insert(name.into(), times.len());
            times.push(None);
            times.len() - 1
        });
        if let Some(column) = columns.time {
            sheet.read(&row, column, |cell| {
                let time = sheet.number(cell)?.parse::<f64>();
                let time = time.map_err(|_| Error::Input(format!("{} is not the number of a step", quoted(cell))))?;
                times[run].replace(time).map_or(Ok(()), |last| require_next(last, time, columns.run.is_some()))
            })?;
        }
        let words = columns.state.iter().copied().map(word).collect::<Result<Vec<_>>>()?;
        firsts.extend(steps.push(run, &words).then(|| row.clone()));
    }
    // `simulate` writes the potential, which follows from the state.
    let known = [columns.run, columns.time, layout.find_column(&["potential"])];
    layout.pass_over(|column| {
        columns.state.is_empty() || columns.state.contains(&column) || known.contains(&Some(column))
    });
    steps.notes = layout.finish()?;
    Ok((steps, firsts))
}
