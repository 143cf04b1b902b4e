//! The forms of a report, and writing it in one.

use std::io::Write;
use std::path::Path;

use super::contents::Report;
use super::{csv, text};
use crate::error::{Error, Result};
use crate::format::{extension, write_json};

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
            Self::Json => write_json(report, out),
            Self::Csv => csv::write(&report.sheet(), out),
        }?)
    }
}
