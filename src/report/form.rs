//! The forms of a report, and writing it in one.

use std::io::Write;
use std::path::Path;

use super::contents::{Block, Report};
use super::{csv, latex, markdown, text};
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
    /// The page, with its tables as Markdown.
    Markdown,
    /// The tables of the page as LaTeX, and its words as comments.
    Latex,
}

impl ReportFormat {
    /// The format that the extension of `path` names; `None` if it has no extension.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        match extension(path).as_str() {
            "" => Ok(None),
            "txt" => Ok(Some(Self::Text)),
            "json" => Ok(Some(Self::Json)),
            "csv" => Ok(Some(Self::Csv)),
            "md" => Ok(Some(Self::Markdown)),
            "tex" => Ok(Some(Self::Latex)),
            other => Err(Error::Input(format!(
                "{}: this result cannot be written as .{other}\nhelp: use .json, .csv, .txt, .md or .tex",
                path.display()
            ))),
        }
    }

    /// Writes `report` in this format.
    pub fn write(self, report: &impl Report, out: &mut dyn Write) -> Result<()> {
        Ok(match self {
            Self::Text => text::write(&whole_page(report), out),
            Self::Markdown => markdown::write(&whole_page(report), out),
            Self::Latex => {
                let mut page = whole_page(report);
                // Comments alone would print nothing.
                if !page.iter().any(|block| matches!(block, Block::Table(_))) {
                    page.push(Block::Table(report.sheet()));
                }
                latex::write(&page, out)
            }
            Self::Json => write_json(report, out),
            Self::Csv => csv::write(&report.sheet(), out),
        }?)
    }
}

/// The page of `report`, and its notes below it.
pub(crate) fn whole_page(report: &impl Report) -> Vec<Block<'_>> {
    let notes: Vec<String> = report.notes().lines().iter().map(|line| format!("note: {line}")).collect();
    report.page().into_iter().chain((!notes.is_empty()).then_some(Block::Lines(notes))).collect()
}
