//! Curves, one row for each curve and time.

use super::{describe_rule, describe_subject, potential_cell, value_cell, within};
use crate::param::distinct;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Curve, CurvePart, Curves, Notes};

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

impl Report for Curves {
    fn page(&self) -> Vec<Block<'_>> {
        if let Some(only) = self.single() {
            return only.page();
        }
        let has_names = self.parts.iter().any(|part| part.source.game != self.parts[0].source.game);
        let subject = |CurvePart { source, curve }: &CurvePart| match describe_subject(&curve.context) {
            subject if has_names => format!("{}: {subject}", source.game),
            subject => subject,
        };
        let rules = self.each().map(|(part, rule, _)| format!("{}, start {}", describe_rule(rule), part.source.start));
        vec![Block::Lines(distinct(self.parts.iter().map(subject).chain(rules))), Block::Table(self.sheet())]
    }

    /// Before the columns of one curve stand those that tell the curves apart.
    fn sheet(&self) -> Table<'_> {
        if let Some(only) = self.single() {
            return only.sheet();
        }
        let tables = self.parts.iter().map(|part| {
            let curve = &part.curve;
            let labels: Vec<_> = curve.rules.iter().map(|rule| self.labels(part, rule)).collect();
            let (columns, times) =
                (labels[0].iter().map(|(key, _)| Column::new(*key)).collect(), curve.curve.len() / labels.len());
            let cells = move |row: usize| {
                labels[row / times].iter().map(|(_, value)| value.as_ref().map(value_cell).into()).collect()
            };
            curve.sheet().after(columns, cells)
        });
        Table::stacked(tables.collect())
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
