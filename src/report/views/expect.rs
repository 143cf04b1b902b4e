//! A result together with its comparison against a file.

use serde::Serialize;

use crate::number::Scalar;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Comparison, Difference, Notes, Test};

/// A report whose JSON gains the field `expect`, and whose page is the comparison alone.
#[derive(Serialize)]
pub struct Compared<'a, R> {
    /// The result.
    #[serde(flatten)]
    pub report: &'a R,
    /// How it differs from what was expected.
    pub expect: &'a Comparison,
}

impl<R: Report> Report for Compared<'_, R> {
    fn page(&self) -> Vec<Block<'_>> {
        let Comparison { test, worst, skipped, .. } = self.expect;
        let names = match test {
            Test::Entries { .. } => ["worst entries", "computed", "expected", "difference", "ratio"],
            Test::Fit(_) => ["worst entries", "mean count", "count", "difference", "ratio"],
        };
        let table = Table::new(names.map(Column::new).into(), worst.len(), |index| {
            let Difference { entry, computed, expected } = &worst[index];
            let ratio = (!computed.is_zero()).then(|| format!("{:.4}", expected / computed));
            vec![
                entry.clone().into(),
                Cell::from(computed),
                Cell::from(expected),
                format!("{:.3}", expected - computed).into(),
                ratio.into(),
            ]
        });
        let mut verdict: Vec<String> = verdict(self.expect).lines().map(String::from).collect();
        if !skipped.is_empty() {
            verdict.push(format!("not compared, since no column of a curve is named so: {}", skipped.join(", ")));
        }
        std::iter::once(Block::Lines(verdict)).chain((!worst.is_empty()).then_some(Block::Table(table))).collect()
    }

    fn sheet(&self) -> Table<'_> {
        self.report.sheet()
    }

    fn not_in_sheet(&self) -> Vec<&'static str> {
        self.report.not_in_sheet()
    }

    fn notes(&self) -> &Notes {
        self.report.notes()
    }
}

fn verdict(comparison: &Comparison) -> String {
    let compared = comparison.compared;
    match (&comparison.test, comparison.matches) {
        (Test::Entries { rtol, atol, .. }, true) => {
            format!("match: all {compared} entries are within rtol {rtol:.6}, atol {atol:.6}")
        }
        (Test::Entries { differing, rtol, atol }, false) => {
            format!("mismatch: {differing} of {compared} entries are outside rtol {rtol:.6}, atol {atol:.6}")
        }
        (Test::Fit(fit), true) => {
            format!(
                "match: {} visits fit the law (p = {:.2}, significance {})",
                fit.draws, fit.p_value, fit.significance
            )
        }
        (Test::Fit(fit), false) => format!(
            "mismatch: {} visits do not fit the law (p ≤ {:.2}, significance {})\n\
             The test needs one state from each independent run; the steps of one path fail it.",
            fit.draws, fit.p_value, fit.significance
        ),
    }
}
