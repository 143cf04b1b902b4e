//! Any field of a result's JSON as a table, so that text and CSV can show all that JSON holds.

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::contents::{Block, Report};
use super::table::{Cell, Column, Table};
use crate::error::{Error, Result};
use crate::format::write_json;
use crate::study::Notes;

/// One field of a report, with every digit of its JSON.
///
/// A list of records or of lists has a row for each. Anything else has the columns `field` and `value`.
pub struct Part {
    json: Box<RawValue>,
    path: String,
    notes: Notes,
}

impl Part {
    /// The field at `path`, such as `prices` or `rules.1.claims`, where a list counts from 1. `all` is the
    /// whole report.
    pub fn of(report: &impl Report, path: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        write_json(report, &mut bytes)?;
        Self::find(&bytes, path, report.notes())
    }

    fn find(json: &[u8], path: &str, notes: &Notes) -> Result<Self> {
        let mut found: &RawValue = serde_json::from_slice(json).map_err(|error| Error::Input(error.to_string()))?;
        let path = if path == "all" { "" } else { path };
        for step in path.split_terminator('.') {
            let inner = members(found).unwrap_or_default();
            found = inner.iter().find(|(name, _)| name == step).map(|(_, value)| *value).ok_or_else(|| {
                let names: Vec<&str> = inner.iter().map(|(name, _)| name.as_str()).collect();
                let known = match names[..] {
                    [] => "the field before it has no parts".into(),
                    ["1", .., last] => format!("use a number from 1 to {last}"),
                    _ => format!("use one of {}", names.join(", ")),
                };
                Error::Input(format!("the result has no field `{step}`\nhelp: {known}"))
            })?;
        }
        Ok(Self { json: found.to_owned(), path: path.into(), notes: notes.clone() })
    }
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_map([(if self.path.is_empty() { "all" } else { &self.path }, &self.json)])
    }
}

impl Report for Part {
    fn page(&self) -> Vec<Block<'_>> {
        vec![Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        let items = members(&self.json).filter(|_| self.json.get().starts_with('[')).unwrap_or_default();
        if !items.iter().any(|(_, item)| item.get().starts_with(['{', '['])) {
            let rows = leaves(&self.json, &self.path).into_iter().map(|(name, cell)| vec![name.into(), cell]);
            return Table::from_rows(["field", "value"].map(Column::new).into(), rows.collect());
        }
        let (mut columns, mut places, mut rows) = (Vec::new(), HashMap::new(), Vec::new());
        for (_, item) in items {
            let mut row = Vec::new();
            for (name, cell) in leaves(item, "") {
                let place = *places.entry(name).or_insert_with_key(|name| {
                    columns.push(Column::new(name));
                    columns.len() - 1
                });
                row.resize(columns.len(), Cell::Missing);
                row[place] = cell;
            }
            rows.push(row);
        }
        rows.iter_mut().for_each(|row| row.resize(columns.len(), Cell::Missing));
        Table::from_rows(columns, rows)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// The members of an object or the items of a list, in order. `None` for anything else.
fn members(json: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    let text = json.get();
    if text.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        return Some((1..).map(|number: usize| number.to_string()).zip(items).collect());
    }
    let fields: HashMap<String, &RawValue> = text.starts_with('{').then(|| serde_json::from_str(text).ok())??;
    let mut fields: Vec<_> = fields.into_iter().collect();
    fields.sort_unstable_by_key(|(_, value)| text.substr_range(value.get()).map(|range| range.start));
    Some(fields)
}

/// Each number, string, truth value and null within `json`, under its path from `name` on.
fn leaves(json: &RawValue, name: &str) -> Vec<(String, Cell)> {
    let Some(inner) = members(json) else {
        return vec![(name.into(), leaf(json.get()))];
    };
    let path = |step: String| if name.is_empty() { step } else { format!("{name}.{step}") };
    inner.into_iter().flat_map(|(step, value)| leaves(value, &path(step))).collect()
}

/// JSON has as a string each number that a double would lose. Any other string is words or a name.
fn leaf(json: &str) -> Cell {
    let is_past_doubles = |text: &str| {
        text.parse::<f64>().is_ok_and(|double| text.contains('e') && (!double.is_normal() || text.len() > 20))
    };
    match serde_json::from_str::<Option<String>>(json) {
        Ok(Some(text)) if is_past_doubles(&text) => Cell::Numeral(text),
        Ok(text) => text.into(),
        Err(_) if json.parse::<bool>().is_ok() => json.into(),
        Err(_) => Cell::Numeral(json.into()),
    }
}
