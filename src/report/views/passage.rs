//! The way to a target, one row for each state; or a mean time for each pair of states.

use super::{describe_chain, first_rows, state_cells, state_columns};
use crate::number::Real;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Notes, Passage, States, ToTarget};

/// The most states whose times are shown as a square, and the most that are named in a heading.
const FEW_STATES: usize = 12;

impl Report for Passage {
    fn page(&self) -> Vec<Block<'_>> {
        let mut page = vec![Block::Text(describe_chain(&self.context, &self.parameters))];
        let (states, count) = (&self.states, self.states.count());
        if let Some(ToTarget { target, avoid, .. }) = &self.to_target {
            let avoid = avoid.as_ref().map_or(String::new(), |avoid| format!("; avoid {}", names(avoid)));
            page.push(Block::Lines(vec![format!("target {}{avoid}; start {}", names(target), self.context.start)]));
            page.push(Block::Table(self.sheet()));
        } else if count <= FEW_STATES {
            let ends = (0..count).map(|to| Column::new(format!("to {}", states.label(to))));
            let row = move |from: usize| {
                let times = (0..count).map(|to| self.time(from, to).into());
                std::iter::once(format!("from {}", states.label(from)).into()).chain(times).collect()
            };
            page.push(Block::Table(Table::new(
                std::iter::once(Column::new("mean time")).chain(ends).collect(),
                count,
                row,
            )));
        } else {
            page.extend(first_rows("mean times".into(), pair_columns(), count * count, |pair| self.pair(pair)));
        }
        page
    }

    fn sheet(&self) -> Table<'_> {
        let Some(ToTarget { probability, mean_time, visits, backward_committor, .. }) = &self.to_target else {
            return Table::new(pair_columns(), self.states.count().pow(2), |pair| self.pair(pair));
        };
        let mut columns = state_columns(&self.states);
        columns.extend(["probability", "mean_time", "visits"].map(Column::wide));
        columns.extend(backward_committor.as_ref().map(|_| Column::wide("backward_committor")));
        Table::new(columns, self.states.count(), move |state| {
            let mut row = state_cells(&self.states, state);
            row.extend([Some(&probability[state]), mean_time[state].as_ref(), visits[state].as_ref()].map(Cell::from));
            row.extend(backward_committor.as_ref().map(|all| Cell::from(all.as_ref().map(|all| &all[state]))));
            row
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Passage {
    fn time(&self, from: usize, to: usize) -> Option<&Real> {
        self.passage_times.as_ref()?[from][to].as_ref()
    }

    fn pair(&self, pair: usize) -> Vec<Cell> {
        let (from, to) = (pair / self.states.count(), pair % self.states.count());
        vec![self.states.label(from).into(), self.states.label(to).into(), self.time(from, to).into()]
    }
}

fn pair_columns() -> Vec<Column> {
    vec![Column::new("from"), Column::new("to"), Column::wide("passage_time")]
}

fn names(set: &States) -> String {
    match set.count() {
        count @ ..=FEW_STATES => (0..count).map(|state| set.label(state)).collect::<Vec<_>>().join(" or "),
        count => format!("any of {count} states"),
    }
}
