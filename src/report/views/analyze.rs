//! An analysis: on a page one column for each rule, in CSV one row.

use super::claims::verdicts;
use super::overview::explain;
use super::{describe_subject, within};
use crate::claims::{Claim, Finding};
use crate::dynamics::rules;
use crate::number::{Interval, Precision};
use crate::param::{BETA, Param, SEED};
use crate::quantity::{EXPECTED_POTENTIAL, Kind, Lumping};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Analysis, Field, Notes, RuleAnalysis, Value};

/// One quantity, and its cell for each rule.
type Series = (Column, Vec<Cell>);

impl Report for Analysis {
    fn page(&self) -> Vec<Block<'_>> {
        let (epsilon, start) = (Cell::from(&self.context.epsilon), &self.context.start);
        let heading = vec![describe_subject(&self.context), format!("ε = {epsilon}, start {start}")];
        let rules = self.rules.iter().map(|rule| rule.parameters.rule.name());
        let columns = std::iter::once("").chain(rules).map(Column::new).collect();
        let row = |(column, cells): Series| {
            std::iter::once(column.name.into()).chain(cells.into_iter().map(shorten)).collect()
        };
        let table = Table::from_rows(columns, self.series().into_iter().map(row).collect());
        let mut page = vec![Block::Lines(heading), Block::Table(table)];
        page.extend(self.overview.as_ref().and_then(|overview| explain(self, overview)));
        let findings: Vec<_> = self.rules.iter().flat_map(|rule| rule.claims.iter().flatten()).collect();
        if !findings.is_empty() {
            let of = |claim: &'static Claim| findings.iter().copied().filter(|finding| finding.id == claim.id);
            let findings: Vec<_> = Claim::all().flat_map(of).collect();
            page.extend(verdicts(&findings, &findings, false, self.context.certify));
        }
        page
    }

    fn sheet(&self) -> Table<'_> {
        let names = self.each(Column::new("rule"), |rule| rule.parameters.rule.name().into());
        let all =
            std::iter::once(names).chain(self.series()).chain(Claim::all().flat_map(|claim| self.claim_series(claim)));
        let (columns, cells): (Vec<_>, Vec<_>) = all.unzip();
        Table::new(columns, self.rules.len(), move |rule| cells.iter().map(|cells| cells[rule].clone()).collect())
    }

    /// The reasons and details of the verdicts.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        let has_claims = self.rules.iter().any(|rule| rule.claims.iter().flatten().next().is_some());
        has_claims.then_some("rules").into_iter().collect()
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// Keeps the columns narrow: a parameter of many digits is shown like a measured number.
fn shorten(cell: Cell) -> Cell {
    match cell {
        Cell::Exact(value) => Precision::Double.real(&value).into(),
        other => other,
    }
}

impl Analysis {
    fn each(&self, column: Column, cell: impl Fn(&RuleAnalysis) -> Cell) -> Series {
        (column, self.rules.iter().map(cell).collect())
    }

    fn series(&self) -> Vec<Series> {
        let rules: Vec<_> = self.rules.iter().map(|rule| rule.parameters.rule).collect();
        let params = std::iter::once(&BETA).chain(rules::params(&rules)).filter(|param| **param != SEED);
        let of_param = |param: &Param| {
            self.each(Column::new(param.key), |rule| {
                let found = rule.parameters.reported().find(|(reported, _)| *reported == param);
                found.map_or(Cell::Missing, |(_, value)| super::value_cell(&value))
            })
        };
        let is_used = |(_, cells): &Series| cells.iter().any(|cell| *cell != Cell::Missing);
        let mut all: Vec<Series> = params.map(of_param).filter(is_used).collect();
        for field in self.rules.first().into_iter().flat_map(|rule| rule.values.keys()) {
            let is_bracket = matches!(field, Field::Quantity(quantity) if quantity.kind == Kind::Bracket);
            let column = match field {
                Field::Quantity(quantity) if **quantity == EXPECTED_POTENTIAL || quantity.kind == Kind::Truth => {
                    Column::new(field.to_string())
                }
                Field::Named(value) if value.formula.is_condition() => Column::new(field.to_string()),
                _ => Column::wide(field.to_string()),
            };
            all.extend((!is_bracket).then(|| self.each(column, |rule| measured_cell(rule, field))));
            let ends = [(0, "lower"), (1, "upper")].map(|(end, side)| {
                self.each(Column::wide(format!("{field}_{side}")), |rule| bound_cell(rule, field, end))
            });
            all.extend(ends.into_iter().filter(|series| is_bracket || is_used(series)));
        }
        all
    }

    /// The columns that a sweep has for `claim`, if any rule was checked against it.
    fn claim_series(&self, claim: &Claim) -> Vec<Series> {
        let name = |part: &str| format!("{}_{part}", claim.id.replace('-', "_"));
        let part = |column, cell: fn(&Finding) -> Cell| {
            self.each(column, |rule| {
                rule.claims.iter().flatten().find(|own| own.id == claim.id).map_or(Cell::Missing, cell)
            })
        };
        let verdicts = part(Column::new(name("verdict")), |finding| finding.verdict.to_string().into());
        if verdicts.1.iter().all(|cell| *cell == Cell::Missing) {
            return Vec::new();
        }
        vec![
            verdicts,
            part(Column::wide(name("measured")), |finding| finding.measured.as_ref().into()),
            part(Column::wide(name("bound")), |finding| finding.bound.as_ref().into()),
            part(Column::wide(name("slack")), |finding| finding.slack.as_ref().into()),
        ]
    }
}

fn measured_cell(rule: &RuleAnalysis, field: &Field) -> Cell {
    match (rule.values.get(field), rule.accuracy.get(field.name())) {
        (Some(Some(Value::Truth(truth))), _) => (*truth).into(),
        (Some(Some(Value::Number(value))), Some(accuracy)) => within(Some(value), Some(&accuracy.amount(value))),
        _ => Cell::Missing,
    }
}

/// The lower (0) or the upper (1) `end` of a bracket, or the bound that a lumped chain gives there.
fn bound_cell(rule: &RuleAnalysis, field: &Field, end: usize) -> Cell {
    let of = |bracket: &Interval| Some(bracket.printed_ends()[end].clone()).filter(|end| end.is_finite()).into();
    match (rule.values.get(field), rule.bounds.get(&format!("{field}_bounds"))) {
        (Some(Some(Value::Bracket(bracket))), _) | (_, Some(bracket)) => of(bracket),
        _ if matches!(field, Field::Quantity(own) if own.lumping == [Lumping::BoundsBelow, Lumping::BoundsAbove][end]) => {
            rule.lumped.get(field).into()
        }
        _ => Cell::Missing,
    }
}
