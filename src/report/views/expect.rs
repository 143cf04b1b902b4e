//! A result together with its comparison against a file.

use std::fmt;

use serde::Serialize;

use super::{columns, describe_chain};
use crate::number::{Real, Scalar};
use crate::report::{Block, Cell, Column, Report, ReportFormat, Table};
use crate::study::{Comparison, Difference, Impossible, Move, MoveComparison, Notes, PathFit, Pattern, Test};

/// Paths that change their state less often than this say little about P.
const FEW_CHANGES: u64 = 100;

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
        page(self.expect)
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

impl Report for MoveComparison {
    fn page(&self) -> Vec<Block<'_>> {
        let mut page = page(&self.expect);
        let chain = describe_chain(&self.context, &self.parameters);
        page.extend(
            (!self.expect.matches)
                .then(|| Block::Text(format!("P is that of {}", chain.trim_end().replace('\n', "; ")))),
        );
        page
    }

    fn sheet(&self) -> Table<'_> {
        let mut names = columns(&["from", "to", "visits"]);
        names.extend(["computed", "expected"].map(Column::wide));
        Table::new(names, self.expect.worst.len(), |index| {
            let Difference { computed, expected, ends, .. } = &self.expect.worst[index];
            ends.iter().flat_map(move_cells).chain([computed.into(), expected.into()]).collect()
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// The verdict and the worst entries, as the command line prints them.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        ReportFormat::Text.write(&Alone(self, Notes::default()), &mut text).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

/// A comparison with no result behind it.
#[derive(Serialize)]
struct Alone<'a>(&'a Comparison, Notes);

impl Report for Alone<'_> {
    fn page(&self) -> Vec<Block<'_>> {
        page(self.0)
    }

    fn sheet(&self) -> Table<'_> {
        Table::from_rows(Vec::new(), Vec::new())
    }

    fn notes(&self) -> &Notes {
        &self.1
    }
}

fn move_cells(Move { from, to, visits }: &Move) -> [Cell; 3] {
    [from.clone().into(), to.clone().into(), visits.map(|visits| Cell::Exact(visits.into())).unwrap_or(Cell::Missing)]
}

fn ratio(Difference { computed, expected, .. }: &Difference) -> Cell {
    (!computed.is_zero()).then(|| format!("{:.4}", expected / computed)).into()
}

fn page(comparison: &Comparison) -> Vec<Block<'_>> {
    let Comparison { matches, compared, test, worst, skipped } = comparison;
    let (mut verdict, names) = match test {
        Test::Paths(fit) => return paths_page(fit, comparison),
        Test::Entries { differing, rtol, atol, transposed } => {
            let verdict = match matches {
                true => format!("match: all {compared} entries are within rtol {rtol:.6}, atol {atol:.6}"),
                false => {
                    format!("mismatch: {differing} of {compared} entries are outside rtol {rtol:.6}, atol {atol:.6}")
                }
            };
            let hint =
                transposed.then(|| "Its transpose matches: each row of P holds the moves out of one state.".into());
            (std::iter::once(verdict).chain(hint).collect(), ["computed", "expected"])
        }
        Test::Fit(fit) => {
            let (draws, odds) = (fit.draws, odds(*matches, &fit.p_value, fit.significance));
            let lines = match matches {
                true => vec![format!("match: {draws} visits fit the law {odds}")],
                false => vec![
                    format!("mismatch: {draws} visits do not fit the law {odds}"),
                    "The test needs one state from each independent run. The steps of one path are tested by `matrix`."
                        .into(),
                ],
            };
            (lines, ["mean count", "count"])
        }
    };
    let table =
        Table::new(columns(&["worst entries", names[0], names[1], "difference", "ratio"]), worst.len(), |index| {
            let one @ Difference { entry, computed, expected, .. } = &worst[index];
            vec![
                entry.clone().into(),
                computed.into(),
                expected.into(),
                format!("{:.3}", expected - computed).into(),
                ratio(one),
            ]
        });
    if !skipped.is_empty() {
        verdict.push(format!("not compared, since no column of a curve is named so: {}", skipped.join(", ")));
    }
    std::iter::once(Block::Lines(verdict)).chain((!worst.is_empty()).then_some(Block::Table(table))).collect()
}

fn odds(matches: bool, p_value: &Real, significance: f64) -> String {
    format!("(p {} {p_value:.2}, significance {significance})", if matches { "=" } else { "≤" })
}

fn paths_page<'a>(fit: &PathFit, Comparison { matches, worst, .. }: &'a Comparison) -> Vec<Block<'a>> {
    let PathFit { steps, changes, visited_states, states, .. } = *fit;
    let odds = odds(*matches, &fit.p_value, fit.significance);
    let mut lines = match &fit.impossible {
        Some(impossible) => impossible_lines(impossible, fit),
        None if *matches => vec![format!("match: {steps} steps fit the transition matrix {odds}")],
        None => vec![format!("mismatch: {steps} steps do not fit the transition matrix {odds}")],
    };
    if *matches {
        let little =
            if changes < FEW_CHANGES { " That is too few to show much: run longer, or at a smaller β." } else { "" };
        lines.push(format!(
            "They start from {visited_states} of the {states} states, and {changes} of them change the state.{little}"
        ));
    }
    lines.extend(fit.patterns.iter().map(pattern_line));
    if let (Some(Difference { computed, expected, ends: Some(ends), .. }), None) = (worst.first(), &fit.impossible) {
        let (lead, visits) =
            (if *matches { "Worst fit, within chance" } else { "Worst fit" }, ends.visits.unwrap_or(0));
        let what = if ends.from == ends.to { "stayed there".into() } else { format!("went to {}", ends.to) };
        lines.push(format!(
            "{lead}: of {visits} steps from {}, {expected} {what}, against {} on average.",
            ends.from,
            mean(computed)
        ));
    }
    let table = Table::new(columns(&["from", "to", "visits", "count", "mean count", "ratio"]), worst.len(), |index| {
        let one @ Difference { computed, expected, ends, .. } = &worst[index];
        ends.iter()
            .flat_map(move_cells)
            .chain([expected.to_string().into(), mean(computed).into(), ratio(one)])
            .collect()
    });
    std::iter::once(Block::Lines(lines)).chain((!matches).then_some(Block::Table(table))).collect()
}

/// A mean count: whole if it is large, and else in three digits.
fn mean(count: &Real) -> String {
    if count.log10() >= 2.0 { format!("{:.0}", count.to_f64()) } else { format!("{count:.3}") }
}

fn impossible_lines(Impossible { steps, run, step, from, to, players }: &Impossible, fit: &PathFit) -> Vec<String> {
    let run = if fit.runs > 1 { format!(" of run {run}") } else { String::new() };
    let mut lines = vec![
        format!(
            "mismatch: {steps} of {} steps {} impossible under the transition matrix",
            fit.steps,
            if *steps == 1 { "is" } else { "are" }
        ),
        format!("The first: step {step}{run} goes from {from} to {to}."),
    ];
    if players.len() > 1 {
        let causes =
            "Look for simultaneous updates, steps that were not recorded, or runs joined without a column `run`.";
        lines.push(format!("{} players change their actions in it. {causes}", players.len()));
    }
    lines
}

fn pattern_line(Pattern { event, deviations, .. }: &Pattern) -> String {
    let (way, size) = (if *deviations > 0.0 { "often" } else { "seldom" }, Real::from(deviations.abs()));
    format!("Over all states, {event} too {way}, by {size:.3} standard deviations.")
}
