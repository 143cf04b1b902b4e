//! A simulation: its counts, or its sample paths if any were asked for.

use super::{describe_rule, describe_subject, state_cells, state_columns};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Notes, Simulation};

impl Report for Simulation {
    fn page(&self) -> Vec<Block<'_>> {
        let (subject, rule) = (describe_subject(&self.context), describe_rule(&self.parameters));
        let mut heading = format!("{subject}\n{rule}\nruns: {}, each to t = {}", self.runs, Cell::from(&self.steps));
        if let Some(last) = self.curve.as_ref().and_then(|curve| curve.last()) {
            heading += &format!("\nmean Φ at the end: {}", Cell::from(&last.mean));
            heading.extend(last.standard_error.as_ref().map(|error| format!(", with a standard error of {error:.2}")));
        }
        let seen = |state: &usize| self.counts[*state] + self.visits[*state] > 0;
        let table = if self.paths.is_empty() {
            counts(self, (0..self.counts.len()).filter(seen).collect())
        } else {
            paths(self)
        };
        vec![Block::Text(heading), Block::Table(table)]
    }

    fn sheet(&self) -> Table<'_> {
        if self.paths.is_empty() { counts(self, (0..self.counts.len()).collect()) } else { paths(self) }
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        self.not_in_sheet()
    }

    fn not_in_sheet(&self) -> Vec<&'static str> {
        let counts = (!self.paths.is_empty()).then_some(["counts", "visits"]);
        self.curve.iter().map(|_| "curve").chain(counts.into_iter().flatten()).collect()
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

fn counts(simulation: &Simulation, shown: Vec<usize>) -> Table<'_> {
    let Simulation { states, counts, visits, .. } = simulation;
    let columns = state_columns(states).into_iter().chain(["count", "visits"].map(Column::new));
    Table::new(columns.collect(), shown.len(), move |row| {
        let numbers = [counts, visits].map(|all| Cell::Exact(all[shown[row]].into()));
        state_cells(states, shown[row]).into_iter().chain(numbers).collect()
    })
}

fn paths(simulation: &Simulation) -> Table<'_> {
    let Simulation { states, times, paths, path_potentials, .. } = simulation;
    let mut columns = vec![Column::new("run"), Column::new("t")];
    columns.extend(state_columns(states));
    columns.extend(path_potentials.first().map(|_| Column::new("potential")));
    Table::new(columns, paths.len() * times.len(), |row| {
        let (run, index) = (row / times.len(), row % times.len());
        let mut cells = vec![(run + 1).into(), Cell::from(&times[index])];
        cells.extend(state_cells(&paths[run], index));
        cells.extend(path_potentials.get(run).map(|values| Cell::from(&values[index])));
        cells
    })
}
