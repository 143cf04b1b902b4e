//! Verdicts, one row for each claim and rule.

use std::collections::BTreeSet;

use super::{describe_rule, describe_subject, within};
use crate::claims::{Claim, Finding, Relation, Status, VACUOUS, Verdict};
use crate::number::{Precision, Real, Scalar};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Distances, Notes};

/// A list of claims is broken into lines of about this many characters.
const LINE: usize = 110;

/// The table of the `findings` that have numbers, its footnotes, and the others under their reasons. They are some
/// of `all`, which are in the order of the claims.
pub(super) fn verdicts<'a>(
    findings: &[&'a Finding],
    all: &[&Finding],
    with_beta: bool,
    is_certified: bool,
) -> Vec<Block<'a>> {
    let (measured, bare): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|row| row.relation.is_some());
    let notes = distinct(measured.iter().filter_map(|finding| footnote(finding)));
    let row = |finding: &&Finding| {
        let mark = footnote(finding).and_then(|own| notes.iter().position(|note| *note == own));
        let mark = mark.map_or(String::new(), |mark| format!(" [{}]", mark + 1));
        let mut cells = vec![label(finding).into(), finding.rule.name().into()];
        cells.extend(with_beta.then(|| finding.beta.as_ref().map(|beta| Precision::Double.real(beta)).into()));
        cells.push(format!("{}{}{mark}", finding.verdict, if finding.vacuous { ", vacuous" } else { "" }).into());
        cells.extend(comparison(finding));
        cells
    };
    let heads = ["claim", "rule", "β", "verdict", "quantity", "measured", "", "bound", "slack"];
    let columns = heads.into_iter().filter(|head| with_beta || *head != "β").map(Column::new).collect();
    let table = (!measured.is_empty()).then(|| Table::from_rows(columns, measured.iter().map(row).collect()));
    let mut lines: Vec<String> = (1..).zip(&notes).map(|(mark, note)| format!("[{mark}] {note}")).collect();
    let is_shown = |finding: &Finding| findings.iter().any(|shown| std::ptr::eq(*shown, finding));
    for (verdict, reason) in distinct(bare.iter().map(|finding| (finding.verdict, footnote(finding)))) {
        lines.push(reason.as_ref().map_or_else(|| format!("{verdict}:"), |reason| format!("{verdict}: {reason}")));
        lines.extend(names(all, |finding| {
            is_shown(finding) && finding.relation.is_none() && finding.verdict == verdict && footnote(finding) == reason
        }));
    }
    let decided = || findings.iter().filter(|finding| matches!(finding.verdict, Verdict::Holds | Verdict::Violated));
    let violations =
        names(all, |finding| is_shown(finding) && finding.certified && finding.verdict == Verdict::Violated);
    if is_certified && decided().next().is_some() {
        lines.push("certified: every verdict of holds or violated".into());
    } else if !violations.is_empty() {
        lines.extend(std::iter::once("certified as violated:".into()).chain(violations));
    }
    lines.extend(findings.iter().any(|finding| finding.vacuous).then(|| VACUOUS.into()));
    let ours = findings.iter().any(|finding| finding.status == Status::Ours);
    lines.extend(ours.then(|| "* not the paper's: a repaired or added claim, proved in docs/claims.md".into()));
    table.map(Block::Table).into_iter().chain((!lines.is_empty()).then(|| Block::Lines(lines))).collect()
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        kept.extend((!kept.contains(&item)).then_some(item));
        kept
    })
}

fn label(finding: &Finding) -> String {
    if finding.status == Status::Ours { format!("{}*", finding.id) } else { finding.id.clone() }
}

/// The reason on one line, without what the verdict's cell says.
fn footnote(finding: &Finding) -> Option<String> {
    let reason = finding.reason.as_ref()?.replace("\nhelp:", ";");
    let parts: Vec<&str> = reason.split("; ").filter(|part| *part != VACUOUS).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// The claims with a `chosen` finding, as indented lines. Rules are named unless all of a claim's are chosen.
fn names(findings: &[&Finding], chosen: impl Fn(&Finding) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for own in findings.chunk_by(|one, next| one.id == next.id) {
        let rules: Vec<&str> = own.iter().filter(|row| chosen(row)).map(|row| row.rule.name()).collect();
        let name = match rules.len() {
            0 => continue,
            all if all == own.len() => label(own[0]),
            _ => format!("{} ({})", label(own[0]), rules.join(", ")),
        };
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < LINE => *line += &format!(", {name}"),
            _ => lines.push(format!("    {name}")),
        }
    }
    lines
}

/// The statement of each claim if the check `is_short`, and else of those that are violated.
pub(super) fn statements(findings: &[&Finding], is_short: bool) -> Option<Block<'static>> {
    let cited = findings.iter().filter(|finding| is_short || finding.verdict == Verdict::Violated);
    let state = |finding: &&Finding| {
        let given = (!finding.hypotheses.is_empty()).then(|| format!("given {}", finding.hypotheses.join("; ")));
        let source = finding.source.as_ref().map(|source| format!("source: {source}"));
        let lines = [Some(format!("{}: {}", label(finding), finding.statement)), given, source];
        let lines: Vec<String> = lines.iter().flatten().map(|line| line.replace(['\n', '\r', '\t'], " ")).collect();
        lines.join("\n    ")
    };
    let lines = distinct(cited.map(state));
    let title = if is_short { "" } else { "violated:\n" };
    (!lines.is_empty()).then(|| Block::Text(format!("{title}{}", lines.join("\n"))))
}

/// Quantity, measured value, relation, bound and slack. Beside a measured value, a missing number is infinite.
fn comparison(finding: &Finding) -> Vec<Cell> {
    let is_upper = matches!(finding.relation, Some(Relation::AtMost | Relation::Below));
    let sides = [(&finding.measured, &finding.measured_error), (&finding.bound, &finding.bound_error)];
    let [measured, bound] = sides.map(|(value, error)| within(value.as_ref(), error.as_ref()));
    let or = |cell: Cell, infinite: &str| if cell == Cell::Missing { infinite.into() } else { cell };
    let endless = if finding.verdict == Verdict::Violated && is_upper { "-∞" } else { "∞" };
    let time = finding.details.get("time").filter(|time| Some(*time) != finding.bound.as_ref());
    let time = time.map_or(String::new(), |time| format!(", t = {time:.3}"));
    let place = finding.place_in_words().map_or(String::new(), |place| format!(", {place}"));
    vec![
        format!("{}{time}{place}", finding.quantity.as_deref().unwrap_or_default()).into(),
        or(measured, "∞"),
        finding.relation.map(|relation| format!("{relation:#}")).into(),
        or(bound, endless),
        if matches!(finding.relation, Some(Relation::Equal | Relation::Unequal)) {
            Cell::Missing
        } else {
            or(slack(finding), "∞")
        },
    ]
}

/// The slack, in the digits that the two sides allow. With none, it comes from their safe ends, and is a bound.
fn slack(finding: &Finding) -> Cell {
    let part = |value: &Option<Real>, error: &Option<Real>| match value.as_ref().zip(error.as_ref()) {
        Some((value, error)) if !value.is_zero() => error / value.abs(),
        _ => Real::zero(),
    };
    let part = part(&finding.measured, &finding.measured_error) + part(&finding.bound, &finding.bound_error);
    match &finding.slack {
        Some(slack) if part > 0.005.into() && finding.verdict == Verdict::Holds && slack.log10() >= 0.01 => {
            Cell::Numeral(format!(">1e{}", (slack.log10() - 0.05).floor().max(0.0)))
        }
        Some(slack) if part > 0.005.into() => Cell::Numeral(format!("{slack:.1}")),
        slack => within(slack.as_ref(), slack.as_ref().map(|slack| slack * part).as_ref()),
    }
}

pub(super) fn sheet(findings: &[Finding]) -> Table<'_> {
    let mut columns = Vec::from(["id", "rule", "verdict"].map(Column::new));
    columns.extend(["measured", "bound", "slack"].map(Column::wide));
    columns.extend(["beta", "quantity", "vacuous", "reason"].map(Column::new));
    columns.extend(["relation", "status", "statement", "hypotheses", "certified"].map(Column::new));
    columns.extend(["measured_error", "bound_error"].map(Column::wide));
    columns.extend(["where", "source"].map(Column::new));
    let details: BTreeSet<&str> = findings.iter().flat_map(|finding| finding.details.keys().copied()).collect();
    columns.extend(details.iter().map(|name| Column::wide(format!("detail_{name}"))));
    Table::new(columns, findings.len(), move |index| {
        let finding @ Finding { id, rule, verdict, measured, bound, slack, beta, quantity, vacuous, reason, .. } =
            &findings[index];
        let mut row = vec![id.as_str().into(), rule.name().into(), verdict.to_string().into()];
        row.extend([measured, bound, slack].map(|number| number.as_ref().into()));
        row.extend([
            beta.as_ref().into(),
            quantity.as_deref().into(),
            vacuous.to_string().into(),
            reason.clone().into(),
        ]);
        row.push(finding.relation.map(|relation| relation.to_string()).into());
        row.extend([status(finding.status), finding.statement.as_str().into(), finding.hypotheses.join("; ").into()]);
        row.extend([
            finding.certified.into(),
            finding.measured_error.as_ref().into(),
            finding.bound_error.as_ref().into(),
        ]);
        row.extend([finding.place_in_words().into(), finding.source.clone().into()]);
        row.extend(details.iter().map(|name| finding.details.get(name).into()));
        row
    })
}

fn status(status: Status) -> Cell {
    format!("{status:?}").to_lowercase().into()
}

impl Report for Distances {
    fn page(&self) -> Vec<Block<'_>> {
        let (laws, matrices) = (self.stationary_distance_l2.as_ref(), self.matrix_distance_l2.as_ref());
        let distances = format!("‖μ₁−μ₂‖₂ = {}\n‖P₁−P₂‖₂ = {}", Cell::from(laws), Cell::from(matrices));
        let heading = format!("{}\n{}", describe_subject(&self.context), describe_rule(&self.parameters));
        let mut page = vec![Block::Text(heading), Block::Text(distances)];
        let findings: Vec<&Finding> = self.claims.iter().collect();
        page.extend(verdicts(&findings, &findings, false, self.context.certify));
        page
    }

    fn sheet(&self) -> Table<'_> {
        sheet(&self.claims).with_facts(vec![
            (Column::wide("stationary_distance_l2"), self.stationary_distance_l2.as_ref().into()),
            (Column::wide("matrix_distance_l2"), self.matrix_distance_l2.as_ref().into()),
        ])
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// The list of all claims, as a report.
#[derive(Debug, serde::Serialize)]
pub struct ClaimList {
    claims: Vec<&'static Claim>,
    notes: Notes,
}

impl Default for ClaimList {
    fn default() -> Self {
        Self { claims: Claim::all().collect(), notes: Notes::default() }
    }
}

impl Report for ClaimList {
    fn page(&self) -> Vec<Block<'_>> {
        vec![Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        Table::new(["id", "status", "statement"].map(Column::new).into(), self.claims.len(), |index| {
            let claim = self.claims[index];
            vec![claim.id.as_str().into(), status(claim.status), claim.statement.as_str().into()]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
