//! A curve, one row for each rule and time.

use super::{describe_rule, describe_subject, potential_cell, within};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Curve, Notes};

impl Report for Curve {
    fn page(&self) -> Vec<Block<'_>> {
        let mut heading = vec![describe_subject(&self.context)];
        heading.extend(self.rules.iter().map(|rule| format!("{}, start {}", describe_rule(rule), self.context.start)));
        vec![Block::Lines(heading), Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        let mut columns = vec![Column::new("rule"), Column::wide("t"), Column::new("expected_potential")];
        columns.extend(["tv", "relative_entropy", "optimal_mass"].map(Column::wide));
        let reached = self.accuracy.get("reached");
        columns.extend(reached.map(|_| Column::wide("reached")));
        let observed = self.curve.first().map_or(&[][..], |point| &point.observed.0);
        columns.extend(observed.iter().map(|mean| Column::new(&mean.name)));
        let simulated = self.curve.iter().any(|point| point.simulated.is_some());
        if simulated {
            columns.extend(["simulated_mean", "simulated_std", "standard_error"].map(Column::new));
        }
        if let Some(states) = &self.states {
            columns.extend(
                (0..states.count()).map(|state| Column::wide(format!("law_{}", states.parts(state).join("_")))),
            );
        }
        Table::new(columns, self.curve.len(), move |index| {
            let point = &self.curve[index];
            let mut row = vec![point.rule.name().into(), Cell::from(&point.t)];
            row.extend(
                point.values().into_iter().zip(point.column_errors()).map(|(value, error)| within(value, Some(error))),
            );
            row.extend(reached.map(|accuracy| within(point.reached.as_ref(), Some(&accuracy.error))));
            row.extend(point.observed.0.iter().map(|mean| within(Some(&mean.value), Some(&mean.error))));
            if simulated {
                let runs = point.simulated.as_ref();
                row.push(potential_cell(&self.context, runs.map(|runs| &runs.mean)));
                row.push(runs.and_then(|runs| runs.std.as_ref()).into());
                row.push(runs.and_then(|runs| runs.standard_error.as_ref()).into());
            }
            row.extend(
                point.law.iter().flat_map(|law| law.iter()).map(|mass| within(Some(mass), Some(&point.errors.law))),
            );
            row
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
