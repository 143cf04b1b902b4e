//! A simulation: its counts, or the sample paths or observables that were asked for.

use super::{describe_rule, describe_subject, state_cells, state_columns};
use crate::number::Exact;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Estimate, Notes, Observation, Simulation};

impl Report for Simulation {
    fn page(&self) -> Vec<Block<'_>> {
        let (subject, rule) = (describe_subject(&self.context), describe_rule(&self.parameters));
        let heading = format!("{subject}\n{rule}\n{}", describe_runs(self.runs, &self.steps, self.curve.as_deref()));
        let seen = |state: &usize| self.counts[*state] + self.visits[*state] > 0;
        let table = table(self, || (0..self.counts.len()).filter(seen).collect());
        vec![Block::Text(heading), Block::Table(table)]
    }

    fn sheet(&self) -> Table<'_> {
        table(self, || (0..self.counts.len()).collect())
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        self.not_in_sheet()
    }

    fn not_in_sheet(&self) -> Vec<&'static str> {
        let (has_paths, observes) = (!self.paths.is_empty(), !self.observed.is_empty());
        let curve = if observes { has_paths } else { self.curve.is_some() };
        let counts = (has_paths || observes).then_some(["counts", "visits"]);
        curve.then_some("curve").into_iter().chain(counts.into_iter().flatten()).collect()
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// How many runs there are and how long, and where their `potential` ends.
pub(super) fn describe_runs(runs: usize, steps: &Exact, potential: Option<&[Estimate]>) -> String {
    let mut text = format!("runs: {runs}, each to t = {}", Cell::from(steps));
    if let Some(last) = potential.and_then(<[Estimate]>::last) {
        text += &format!("\nmean Φ at the end: {}", Cell::from(&last.mean));
        text.extend(last.standard_error.as_ref().map(|error| format!(", with a standard error of {error:.2}")));
    }
    text
}

/// The paths if any were asked for, or else the means of any observables, or else the counts of the states `shown`.
fn table(simulation: &Simulation, shown: impl Fn() -> Vec<usize>) -> Table<'_> {
    match (&simulation.paths[..], &simulation.observed[..]) {
        ([], []) => counts(simulation, shown()),
        ([], observed) => means(simulation.curve.as_deref(), observed),
        _ => paths(simulation),
    }
}

/// A row for each time: the estimate of Φ, and each observable's mean and standard error.
pub(super) fn means<'a>(potential: Option<&'a [Estimate]>, observed: &'a [Observation]) -> Table<'a> {
    let times = potential.or(observed.first().map(|first| &first.curve[..])).unwrap_or_default();
    let mut columns = vec![Column::new("t")];
    columns.extend(potential.iter().flat_map(|_| ["mean", "std", "standard_error"].map(Column::new)));
    columns.extend(
        observed.iter().flat_map(|one| [one.name.clone(), format!("{}_standard_error", one.name)]).map(Column::new),
    );
    Table::new(columns, times.len(), move |index| {
        let mut cells = vec![Cell::from(&times[index].t)];
        if let Some(Estimate { mean, std, standard_error, .. }) = potential.map(|curve| &curve[index]) {
            cells.extend([Some(mean), std.as_ref(), standard_error.as_ref()].map(Cell::from));
        }
        for Estimate { mean, standard_error, .. } in observed.iter().map(|one| &one.curve[index]) {
            cells.extend([Some(mean), standard_error.as_ref()].map(Cell::from));
        }
        cells
    })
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
    let Simulation { states, times, paths, path_potentials, observed, .. } = simulation;
    let mut columns = vec![Column::new("run"), Column::new("t")];
    columns.extend(state_columns(states));
    columns.extend(path_potentials.first().map(|_| Column::new("potential")));
    columns.extend(observed.iter().map(|one| Column::new(&one.name)));
    Table::new(columns, paths.len() * times.len(), |row| {
        let (run, index) = (row / times.len(), row % times.len());
        let mut cells = vec![(run + 1).into(), Cell::from(&times[index])];
        cells.extend(state_cells(&paths[run], index));
        cells.extend(path_potentials.get(run).map(|values| Cell::from(&values[index])));
        cells.extend(observed.iter().map(|one| Cell::from(&one.paths[run][index])));
        cells
    })
}
