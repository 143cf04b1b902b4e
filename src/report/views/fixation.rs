//! Fixation probabilities and times, one row for each pair of actions.

use super::describe_chain;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Fixation, Invasion, Notes};

impl Report for Fixation {
    fn page(&self) -> Vec<Block<'_>> {
        let mutants = if self.count == 1 { "1 mutant".into() } else { format!("{} mutants", self.count) };
        let start = format!("{mutants}; without selection the probability is {}", Cell::from(&self.neutral));
        let heading = describe_chain(&self.context, &self.parameters);
        vec![Block::Text(heading), Block::Lines(vec![start]), Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        let columns = ["mutant", "resident"].map(Column::new).into_iter().chain(Invasion::FIELDS.map(Column::wide));
        Table::new(columns.collect(), self.invasions.len(), |index| {
            let invasion = &self.invasions[index];
            let actions = [&invasion.mutant, &invasion.resident].map(|name| Cell::Text(name.clone()));
            actions.into_iter().chain(invasion.values().map(Cell::from)).collect()
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
