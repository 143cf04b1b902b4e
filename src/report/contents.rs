//! What a result shows in each of its forms.

use super::table::Table;
use crate::format::printable;
use crate::study::Notes;

/// The result of a command. Its JSON is its own fields, after `"format": 1`.
pub trait Report: serde::Serialize {
    /// What a reader sees on the terminal, above the notes.
    fn page(&self) -> Vec<Block<'_>>;

    /// The one table that CSV holds.
    fn sheet(&self) -> Table<'_>;

    /// The fields of the JSON, such as `path.moves`, that are lists for which the page has no room.
    /// A [`Part`](crate::report::Part) shows them.
    fn not_on_page(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Likewise, the fields whose rows are not those of the sheet.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Why anything is missing, and what else the reader should know.
    fn notes(&self) -> &Notes;
}

/// A part of a page. An empty line stands between two of them.
pub enum Block<'a> {
    /// Lines of the program's own words.
    Text(String),
    /// Lines that hold users' names. A line break within one is shown as `\n`.
    Lines(Vec<String>),
    /// Aligned columns.
    Table(Table<'a>),
}

impl Block<'_> {
    /// Its lines, with an escape for each character that would not show. A table has none.
    pub(super) fn lines(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.lines().map(|line| printable(line).into()).collect(),
            Self::Lines(lines) => lines.iter().map(|line| printable(line).into()).collect(),
            Self::Table(_) => Vec::new(),
        }
    }
}
