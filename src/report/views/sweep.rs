//! A sweep: in CSV every column, on a page those that vary.

use super::first_rows;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Entry, Field, Heading, Notes, Row, Sweep, SweepResult};

impl Report for SweepResult {
    fn page(&self) -> Vec<Block<'_>> {
        let varied = self.sweep.axes().into_iter().filter(|&(_, values)| values > 1).map(|(heading, _)| heading);
        let is_result = |heading: &Heading| matches!(heading, Heading::Status | Heading::Field(_));
        let shown: Vec<Heading> = varied.chain(self.sweep.headings().iter().copied().filter(is_result)).collect();
        let title = format!("{} rows of {} columns", self.rows.len(), self.sweep.headings().len());
        let columns = shown.iter().map(|heading| Column::new(heading.name())).collect();
        first_rows(title, columns, self.rows.len(), move |row| {
            shown.iter().map(|&heading| self.sweep.entry(&self.rows[row], heading).into()).collect()
        })
    }

    fn sheet(&self) -> Table<'_> {
        sheet(&self.sweep, &self.rows)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// Before the reason stands the version that computed the row, so that another version computes it again.
pub(crate) fn sheet<'a>(sweep: &Sweep, rows: &'a [Row]) -> Table<'a> {
    let column = |&heading: &Heading| match heading.is_measurement() {
        true if heading != Heading::Field(Field::ExpectedPotential) => Column::wide(heading.name()),
        _ => Column::new(heading.name()),
    };
    let mut columns: Vec<Column> = sweep.headings().iter().map(column).collect();
    columns.insert(columns.len() - 1, Column::new("version"));
    Table::new(columns, rows.len(), |row| {
        let mut cells: Vec<Cell> = rows[row].entries.iter().map(Cell::from).collect();
        cells.insert(cells.len() - 1, env!("CARGO_PKG_VERSION").into());
        cells
    })
}

impl From<&Entry> for Cell {
    fn from(entry: &Entry) -> Self {
        match entry {
            Entry::Missing => Self::Missing,
            Entry::Text(text) => text.as_str().into(),
            Entry::Exact(value) => value.into(),
            Entry::Real(value) => value.into(),
        }
    }
}
