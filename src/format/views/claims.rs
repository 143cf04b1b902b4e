//! Verdicts, one row for each claim and rule.

use super::{describe_rule, describe_subject};
use crate::claims::{Claim, Finding, Relation, Status, Verdict};
use crate::format::{Block, Cell, Column, Report, Table};
use crate::number::Precision;
use crate::study::{Check, Distances, Notes};

/// The table of `findings` and the reasons beneath it.
pub(super) fn verdicts<'a>(findings: &[&'a Finding], with_beta: bool) -> Vec<Block<'a>> {
    let mut reasons: Vec<&str> = Vec::new();
    let mut row = |finding: &'a Finding| {
        let mark = finding.reason.as_deref().map(|reason| {
            let known = reasons.iter().position(|known| *known == reason);
            known.unwrap_or_else(|| {
                reasons.push(reason);
                reasons.len() - 1
            })
        });
        let verdict = mark.map_or(finding.verdict.to_string(), |mark| format!("{} [{}]", finding.verdict, mark + 1));
        let id = if finding.status == Status::Ours { format!("{}*", finding.id) } else { finding.id.into() };
        let mut cells = vec![id.into(), finding.rule.name().into()];
        cells.extend(with_beta.then(|| finding.beta.as_ref().map(|beta| Precision::Double.real(beta)).into()));
        cells.push(verdict.into());
        cells.extend(comparison(finding));
        cells
    };
    let rows = findings.iter().map(|finding| row(finding)).collect();
    let heads = ["claim", "rule", "β", "verdict", "quantity", "measured", "", "bound", "slack"];
    let columns = heads.into_iter().filter(|head| with_beta || *head != "β").map(Column::new).collect();
    let ours = findings.iter().any(|finding| finding.status == Status::Ours);
    let legend = ours.then(|| "* not the paper's: a repaired or added claim, proved in docs/claims.md".to_string());
    let lines = (1..).zip(reasons).map(|(mark, reason)| format!("[{mark}] {}", reason.replace("\nhelp:", ";")));
    let footer = lines.chain(legend).collect::<Vec<_>>().join("\n");
    let footer = (!footer.is_empty()).then_some(Block::Text(footer));
    std::iter::once(Block::Table(Table::from_rows(columns, rows))).chain(footer).collect()
}

/// Quantity, measured value, relation, bound and slack. Beside a measured value, a missing number is infinite.
fn comparison(finding: &Finding) -> Vec<Cell> {
    let Some(relation) = finding.relation else { return vec!["".into(); 5] };
    let or = |value: &Option<_>, infinite: &str| value.as_ref().map_or(infinite.into(), Cell::from);
    let endless = if finding.verdict == Verdict::Violated && relation == Relation::AtMost { "-∞" } else { "∞" };
    vec![
        finding.quantity.into(),
        or(&finding.measured, "∞"),
        if relation == Relation::AtMost { "≤" } else { "≥" }.into(),
        or(&finding.bound, endless),
        or(&finding.slack, "∞"),
    ]
}

pub(super) fn sheet(findings: &[Finding]) -> Table<'_> {
    let mut columns = Vec::from(["id", "rule", "verdict"].map(Column::new));
    columns.extend(["measured", "bound", "slack"].map(Column::wide));
    columns.extend(["beta", "quantity", "vacuous", "reason"].map(Column::new));
    Table::new(columns, findings.len(), |index| {
        let Finding { id, rule, verdict, measured, bound, slack, beta, quantity, vacuous, reason, .. } =
            &findings[index];
        let mut row = vec![(*id).into(), rule.name().into(), verdict.to_string().into()];
        row.extend([measured, bound, slack].map(|number| number.as_ref().into()));
        row.extend([beta.as_ref().into(), (*quantity).into(), vacuous.to_string().into(), reason.clone().into()]);
        row
    })
}

impl Report for Check {
    fn page(&self) -> Vec<Block<'_>> {
        let beta = self.beta.as_ref().map_or(String::new(), |beta| format!(", β = {}", Cell::from(beta)));
        let heading = format!("{}\nε = {}{beta}", describe_subject(&self.context), Cell::from(&self.context.epsilon));
        let concerned: Vec<&Finding> = self.claims.iter().filter(|finding| finding.concerns_rule).collect();
        let shown = if concerned.is_empty() { self.claims.iter().collect() } else { concerned };
        let all = [Verdict::Holds, Verdict::Violated, Verdict::Undecided, Verdict::NotApplicable];
        let count =
            |verdict| format!("{verdict}: {}", shown.iter().filter(|finding| finding.verdict == verdict).count());
        let mut page = vec![Block::Text(heading)];
        page.extend(verdicts(&shown, self.beta.is_none() && shown.iter().any(|finding| finding.beta.is_some())));
        page.push(Block::Text(all.map(count).join(", ")));
        page
    }

    fn sheet(&self) -> Table<'_> {
        sheet(&self.claims)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Report for Distances {
    fn page(&self) -> Vec<Block<'_>> {
        let (laws, matrices) = (self.stationary_distance_l2.as_ref(), self.matrix_distance_l2.as_ref());
        let distances = format!("‖μ₁−μ₂‖₂ = {}\n‖P₁−P₂‖₂ = {}", Cell::from(laws), Cell::from(matrices));
        let heading = format!("{}\n{}", describe_subject(&self.context), describe_rule(&self.parameters));
        let mut page = vec![Block::Text(heading), Block::Text(distances)];
        page.extend(verdicts(&self.claims.iter().collect::<Vec<_>>(), false));
        page
    }

    fn sheet(&self) -> Table<'_> {
        sheet(&self.claims)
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
            vec![claim.id.into(), format!("{:?}", claim.status).to_lowercase().into(), claim.statement.into()]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
