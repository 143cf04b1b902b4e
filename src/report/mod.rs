//! One record of results, and its three forms: a page for the terminal, JSON and CSV.

mod columns;
mod csv;
mod dot;
mod journal;
mod json;
mod table;
mod text;
mod views;

use std::io::Write;
use std::path::Path;

pub(crate) use self::csv::writer as csv_writer;
pub(crate) use json::write as write_json;
pub use table::Table;
pub(crate) use table::{Cell, Column};

pub use dot::write_dot;
pub use views::{ClaimList, Compared, HuntReport};

use crate::error::{Error, Result};
use crate::format::extension;
use crate::study::Notes;

/// The result of a command. Its JSON is its own fields, after `"format": 1`.
pub trait Report: serde::Serialize {
    /// What a reader sees on the terminal, above the notes.
    fn page(&self) -> Vec<Block<'_>>;

    /// The one table that CSV holds.
    fn sheet(&self) -> Table<'_>;

    /// Why anything is missing, and what else the reader should know.
    fn notes(&self) -> &Notes;
}

/// A part of a page. An empty line stands between two of them.
pub enum Block<'a> {
    /// Lines of text.
    Text(String),
    /// Aligned columns.
    Table(Table<'a>),
}

impl Table<'_> {
    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        Ok(csv::write(self, out)?)
    }
}

/// The forms in which a [`Report`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    /// The page, with no more digits than are promised.
    Text,
    /// One object, with every digit.
    Json,
    /// The sheet, with every digit.
    Csv,
}

impl ReportFormat {
    /// The format that the extension of `path` names; `None` if it has no extension.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        match extension(path).as_str() {
            "" => Ok(None),
            "txt" => Ok(Some(Self::Text)),
            "json" => Ok(Some(Self::Json)),
            "csv" => Ok(Some(Self::Csv)),
            other => Err(Error::Input(format!(
                "{}: this result cannot be written as .{other}\nhelp: use .json, .csv or .txt",
                path.display()
            ))),
        }
    }

    /// Writes `report` in this format.
    pub fn write(self, report: &impl Report, out: &mut dyn Write) -> Result<()> {
        Ok(match self {
            Self::Text => text::write(&report.page(), report.notes(), out),
            Self::Json => json::write(report, out),
            Self::Csv => csv::write(&report.sheet(), out),
        }?)
    }
}
