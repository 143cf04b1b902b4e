//! A sweep: in CSV every column, on a page those that vary, under the values of the others.

use crate::quantity::EXPECTED_POTENTIAL;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Entry, Heading, Notes, Row, Sweep, SweepResult};

impl Report for SweepResult {
    fn page(&self) -> Vec<Block<'_>> {
        let entries = |heading: Heading| self.rows.iter().map(move |row| self.sweep.entry(row, heading));
        let is_used =
            |&heading: &Heading| heading != Heading::Id && entries(heading).any(|entry| *entry != Entry::Missing);
        let is_shared = |&heading: &Heading| {
            let is_result = heading.is_measurement() || matches!(heading, Heading::Status | Heading::Verdict(_));
            !is_result && entries(heading).all(|entry| Some(entry) == entries(heading).next())
        };
        let (shared, shown): (Vec<Heading>, Vec<Heading>) =
            self.sweep.headings().iter().copied().filter(is_used).partition(is_shared);
        let state = |heading: Heading| format!("{} = {}", heading.name(), Cell::from(entries(heading).next()));
        let title = format!("{} rows of {} columns", self.rows.len(), self.sweep.headings().len());
        let shared = shared.into_iter().map(state).collect::<Vec<_>>().join(", ");
        let columns = shown.iter().map(|heading| Column::new(heading.name())).collect();
        let table = Table::new(columns, self.rows.len(), move |row| {
            shown.iter().map(|&heading| self.sweep.entry(&self.rows[row], heading).into()).collect()
        });
        vec![Block::Lines(vec![title, shared]), Block::Table(table)]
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
        true if heading != Heading::Field(&EXPECTED_POTENTIAL) => Column::wide(heading.name()),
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
