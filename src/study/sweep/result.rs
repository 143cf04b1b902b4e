//! The rows of a finished sweep.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Entry, Heading, Row, Sweep};
use crate::study::Notes;

/// The result of a [`Sweep`]. In JSON, `rows` is a list of objects with the columns' names.
#[derive(Clone)]
pub struct SweepResult {
    /// The sweep.
    pub sweep: Sweep,
    /// Its rows, in order.
    pub rows: Vec<Row>,
    /// The options that have no effect, and how many rows failed or are incomplete.
    pub notes: Notes,
}

impl SweepResult {
    pub(super) fn new(sweep: Sweep, rows: Vec<Row>) -> Self {
        let mut notes = sweep.notes.clone();
        for status in [Heading::FAILED, Heading::INCOMPLETE] {
            let wanted = Entry::Text(status.into());
            let found: Vec<&Row> = rows.iter().filter(|row| *sweep.entry(row, Heading::Status) == wanted).collect();
            if let Some(Entry::Text(reason)) = found.first().map(|row| sweep.entry(row, Heading::Reason)) {
                notes.add(format!("{status}: {} of {} rows; the first says: {reason}", found.len(), rows.len()));
            }
        }
        Self { sweep, rows, notes }
    }

    /// Whether there are rows, and every one of them failed.
    pub fn has_failed(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(|row| self.sweep.has_failed(row))
    }
}

impl Serialize for SweepResult {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let names: Vec<String> = self.sweep.headings().iter().map(|heading| heading.name()).collect();
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("rows", &self.rows.iter().map(|row| NamedRow(&names, row)).collect::<Vec<_>>())?;
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}

struct NamedRow<'a>(&'a [String], &'a Row);

impl Serialize for NamedRow<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().zip(&self.1.entries))
    }
}
