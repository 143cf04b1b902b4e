//! A curve in a file: a saved result, or columns from other code.

use std::collections::HashMap;

use super::json::{Object, Part};
use super::law::expected_law;
use super::table::{Layout, Row, Sheet, Size, keyword};
use super::text::{decode_lines, is_json, require_modest_exponents};
use super::{Input, Noted, npy};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Precision, parse_exact, parse_scalar};
use crate::study::{CurveColumn, CurveOptions, CurvePoint, ExpectedCurve, ExpectedPoint, States, Study};

impl CurveOptions {
    /// Reads what the curve of `study` is compared with, and adds to these options what that comparison needs.
    pub fn read_expected(&mut self, input: &(impl Input + ?Sized), study: &Study) -> Result<Noted<ExpectedCurve>> {
        let states = study.model_or_usual(self.rules.first().copied())?.states();
        let expected = read_expected_curve(input, &states, study.settings().goal.precision, self.times.len() == 1)?;
        expected.value.complete(self);
        Ok(expected)
    }
}

/// Reads what a curve over `states` is compared with.
///
/// The file is a saved curve (JSON, CSV or `.npy`), CSV with some of its columns, or bare numbers:
/// one column, or two of which the first is the time. If the curve has `one_time` only, it may also be
/// a law or visit counts, as for [`read_expected_law`](super::read_expected_law).
pub fn read_expected_curve(
    input: &(impl Input + ?Sized),
    states: &States,
    precision: Precision,
    one_time: bool,
) -> Result<Noted<ExpectedCurve>> {
    input.read_noted(|bytes| {
        let table = Columns::parse(bytes, states);
        if one_time && !table.as_ref().is_ok_and(|table| table.is_named) {
            let law = expected_law(bytes, states, precision);
            if law.is_ok() || !table.as_ref().is_ok_and(|table| table.rows.len() == 1) {
                return law.map(|(law, notes)| (ExpectedCurve::Law(law), notes));
            }
        }
        let table = table?;
        Ok((ExpectedCurve::Points { points: table.points(precision)?, skipped: table.skipped }, table.notes))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Rule,
    Time,
    Values(CurveColumn),
    Other,
}

/// Rows of text, in which a value that does not exist is empty.
struct Columns {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
    is_named: bool,
    skipped: Vec<String>,
    notes: Vec<String>,
}

fn fields_then_masses() -> impl Iterator<Item = Column> {
    (0..CurvePoint::FIELDS.len()).map(CurveColumn::Field).chain((0..).map(CurveColumn::Mass)).map(Column::Values)
}

impl Columns {
    fn parse(bytes: &[u8], states: &States) -> Result<Self> {
        if npy::recognises(bytes) {
            let array = npy::parse(bytes)?;
            let width = array.shape().get(1..).and_then(<[usize]>::last).copied().unwrap_or(1);
            let texts: Vec<String> =
                array.iter().map(|v| if v.is_nan() { String::new() } else { format!("{v:e}") }).collect();
            return Self::bare(texts.chunks(width).map(<[String]>::to_vec).collect(), states);
        }
        let text = decode_lines(bytes)?;
        if is_json(&text) {
            Self::from_json(Part::whole(&text), states)
        } else {
            Self::from_sheet(&Sheet::new(&text, false, limits::PROFILES)?, states)
        }
    }

    fn bare(rows: Vec<Vec<String>>, states: &States) -> Result<Self> {
        let columns = Self::bare_columns(rows.iter().map(Vec::len).max().unwrap_or(0), states)?;
        Ok(Self { columns, rows, is_named: false, skipped: Vec::new(), notes: Vec::new() })
    }

    /// Values; times and values; or the columns of our own `.npy`.
    fn bare_columns(width: usize, states: &States) -> Result<Vec<Column>> {
        let saved = 1 + CurvePoint::FIELDS.len();
        Ok(match width {
            1 => vec![Column::Values(CurveColumn::Unnamed)],
            2 => vec![Column::Time, Column::Values(CurveColumn::Unnamed)],
            _ if width == saved || width == saved + states.count() => {
                std::iter::once(Column::Time).chain(fields_then_masses()).take(width).collect()
            }
            _ => {
                let help = format!("name them, from t, {}", CurvePoint::FIELDS.join(", "));
                return Err(Error::Input(format!("it is unclear what its {width} columns hold\nhelp: {help}")));
            }
        })
    }

    fn from_json(json: Part, states: &States) -> Result<Self> {
        let points = if json.is_list() { json } else { json.object()?.in_known_format()?.require("curve")? }.list()?;
        let Some(first) = points.first().filter(|point| point.is_object()) else {
            return Self::bare(points.into_iter().map(Part::leaves).collect::<Result<_>>()?, states);
        };
        let first = first.object()?;
        let (keys, unread): (Vec<&str>, Vec<&str>) =
            first.members.iter().map(|(key, _)| key.as_str()).partition(|key| named(key) != Column::Other);
        let leaves = |point: &Object, key: &str| point.get(key)?.map_or(Ok(Vec::new()), Part::leaves);
        let row = |point: Part| {
            let point = point.object()?;
            let cells = keys.iter().map(|key| Ok(leaves(&point, key)?.concat())).collect::<Result<Vec<_>>>()?;
            Ok([cells, leaves(&point, "law")?].concat())
        };
        let masses = fields_then_masses().skip(CurvePoint::FIELDS.len()).take(leaves(&first, "law")?.len());
        Ok(Self {
            columns: keys.iter().map(|key| named(key)).chain(masses).collect(),
            rows: points.into_iter().map(row).collect::<Result<_>>()?,
            is_named: true,
            skipped: skipped(unread.into_iter().filter(|&key| key != "law")),
            notes: Vec::new(),
        })
    }

    fn from_sheet(sheet: &Sheet, states: &States) -> Result<Self> {
        let laws: HashMap<String, usize> =
            (0..states.count()).map(|state| (format!("law_{}", states.parts(state).join("_")), state)).collect();
        let column =
            |name: &str| laws.get(name).map_or_else(|| named(name), |&state| Column::Values(CurveColumn::Mass(state)));
        let mut layout = Layout::find(sheet, Size::Any, &|name| column(name) != Column::Other)?;
        let mut columns: Vec<Column> = layout.heading.iter().map(|name| column(name)).collect();
        let is_named = columns.iter().any(|column| matches!(column, Column::Values(_)));
        let unread = layout.heading.iter().filter(|name| is_named && column(name) == Column::Other);
        let skipped = skipped(unread.map(String::as_str));
        if !is_named {
            // A data frame's index is the time, unless another column is.
            let index = usize::from(layout.width == 3 && layout.has_index());
            let is_time_last = columns.len() == index + 2 && columns[index + 1] == Column::Time;
            columns = [vec![Column::Other; index], Self::bare_columns(layout.width - index, states)?].concat();
            if is_time_last {
                columns.swap(index, index + 1);
            }
            layout.pass_over(|column| column >= index);
        } else {
            let has_name: Vec<bool> = layout.heading.iter().map(|name| !name.is_empty()).collect();
            layout.pass_over(|column| has_name[column]);
        }
        let cell = |row: &Row, index: usize| match row.cell(index) {
            text if text.is_empty() || matches!(columns[index], Column::Rule | Column::Other) => Ok(text.to_owned()),
            _ => sheet.read(row, index, |cell| Ok(sheet.number(cell)?.into_owned())),
        };
        let cells = |row: Row| (0..row.len()).map(|index| cell(&row, index)).collect();
        let rows = layout.rows().map(|row| cells(row?)).collect::<Result<_>>()?;
        Ok(Self { columns, rows, is_named, skipped, notes: layout.finish()? })
    }

    fn points(&self, precision: Precision) -> Result<Vec<ExpectedPoint>> {
        if let Some(time) = self.columns.iter().position(|&column| column == Column::Time) {
            let times: Vec<&str> = self.rows.iter().filter_map(|row| Some(row.get(time)?.as_str())).collect();
            require_modest_exponents(&times.join(" "))?;
        }
        let read: Vec<_> =
            self.columns.iter().copied().enumerate().filter(|(_, column)| *column != Column::Other).collect();
        let point = |(index, row): (usize, &Vec<String>)| {
            Self::point(&read, row, precision).map_err(|e| e.at(format!("point {}", index + 1)))
        };
        self.rows.iter().enumerate().map(point).collect()
    }

    fn point(columns: &[(usize, Column)], row: &[String], precision: Precision) -> Result<ExpectedPoint> {
        let mut point = ExpectedPoint::default();
        for &(index, column) in columns {
            let text = row.get(index).map_or("", String::as_str);
            match column {
                Column::Rule => point.rule = Some(text.parse::<&'static RuleSpec>()?),
                Column::Time => point.t = Some(parse_exact(text)?),
                Column::Values(quantity) if text.is_empty() => point.values.push((quantity, None)),
                Column::Values(quantity) => point.values.push((quantity, Some(parse_scalar(text, precision.bits())?))),
                Column::Other => {}
            }
        }
        Ok(point)
    }
}

/// Of the `unread` names, those that are neither an index nor a saved curve's logarithms.
fn skipped<'a>(unread: impl Iterator<Item = &'a str>) -> Vec<String> {
    unread.filter(|name| !name.is_empty() && !name.starts_with("log10_")).map(String::from).collect()
}

fn named(name: &str) -> Column {
    let name = keyword(name);
    match (name.as_str(), CurvePoint::FIELDS.iter().position(|field| keyword(field) == name)) {
        (_, Some(index)) => Column::Values(CurveColumn::Field(index)),
        ("t" | "time" | "step" | "steps", _) => Column::Time,
        ("rule", _) => Column::Rule,
        _ => Column::Other,
    }
}
