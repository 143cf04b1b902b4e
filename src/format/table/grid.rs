//! A rectangle of numbers in a sheet, with or without names along its edges.

use std::ops::Range;

use super::cell::{are_distinct, count_from, count_up, is_numeral, keyword, label, may_be_data};
use super::layout::{Layout, Size};
use crate::error::{Error, Result};
use crate::format::text::quoted;

pub(crate) struct Grid<'s> {
    pub layout: Layout<'s>,
    /// The columns of the sheet that hold numbers.
    pub columns: Range<usize>,
    /// The column that names the rows.
    labels: Option<usize>,
    /// One for each of [`Self::columns`].
    pub column_names: Option<Vec<String>>,
    /// These three are known once the grid has been [read](Self::read).
    pub row_names: Option<Vec<String>>,
    pub height: usize,
    /// The rows that follow an empty line or a comment.
    pub gaps: Vec<usize>,
}

impl<'s> Grid<'s> {
    /// Names stand to the left of the numbers, and remarks to their right.
    pub fn new(mut layout: Layout<'s>) -> Result<Self> {
        let is_named = |column: usize| layout.heading.get(column).is_some_and(|name| !name.is_empty());
        let names_follow =
            layout.width > 2 && (layout.is_words(1) || is_named(1) && layout.is_corner(&layout.heading[1]));
        let first = usize::from(names_follow && layout.has_index());
        let mut labels = (first == 1 || has_row_names(&layout)).then_some(first);
        let start = labels.map_or(0, |column| column + 1);
        let is_remarks = |column: usize| layout.is_words(column) && !layout.column(column).into_iter().any(may_be_data);
        let is_blank = |column: usize| {
            let is_for_remarks =
                |name: &String| ["remark", "note", "comment"].contains(&keyword(name).trim_end_matches('s'));
            layout.heading.get(column).is_some_and(is_for_remarks) && layout.column(column).concat().is_empty()
        };
        let end =
            (start..layout.width).rfind(|&c| !is_remarks(c) && !is_blank(c)).map_or(layout.width, |last| last + 1);
        if start == end {
            return Err(Error::Input("it holds no table of numbers".into()));
        }
        if labels.is_none() && end < layout.width && !is_named(end) && !layout.column(end).contains(&"") {
            labels = are_distinct(&layout.column(end)).then_some(end);
        }
        if labels == Some(0) && layout.is_names(0) && !layout.is_words(0) && !layout.has_corner() {
            layout.note("the first column was read as the names of the rows".into());
        }
        layout.pass_over(|column| (start..end).contains(&column) || labels == Some(column));
        let name = |name: &String| label(name).unwrap_or_default().into_owned();
        let column_names = layout.heading.get(start..end).map(|names| names.iter().map(name).collect());
        Ok(Self { layout, columns: start..end, labels, column_names, row_names: None, height: 0, gaps: Vec::new() })
    }

    /// Calls `read(row, column, cell)` on each cell of numbers, row after row.
    pub fn read(&mut self, mut read: impl FnMut(usize, usize, &str) -> Result<()>) -> Result<()> {
        let (sheet, mut names) = (self.layout.sheet, Vec::new());
        for row in self.layout.rows() {
            let row = row?;
            if row.fields() < self.columns.end {
                let cause = format!("this row has {} cells, but others have {}", row.fields(), self.columns.end);
                return Err(Error::Input(cause).at(sheet.line(&row)));
            }
            for (place, column) in self.columns.clone().enumerate() {
                sheet.read(&row, column, |cell| read(self.height, place, cell))?;
            }
            for column in (self.columns.end..row.len()).filter(|&column| Some(column) != self.labels) {
                let is_lost = |cell: &str| Error::Input(format!("{} stands in a column of remarks", quoted(cell)));
                sheet.read(&row, column, |cell| if sheet.is_value(cell) { Err(is_lost(cell)) } else { Ok(()) })?;
            }
            names.extend(self.labels.map(|column| sheet.read(&row, column, label).map(String::from)).transpose()?);
            self.gaps.extend(sheet.follows_gap(&row).then_some(self.height));
            self.height += 1;
        }
        self.row_names = self.labels.map(|_| names);
        self.require_no_totals()
    }

    fn require_no_totals(&self) -> Result<()> {
        let last = [&self.row_names, &self.column_names].map(|names| names.iter().flatten().last());
        let is_total = |name: &&String| matches!(keyword(name).trim_end_matches('s'), "total" | "sum" | "grandtotal");
        // pandas calls them `All`, which may also be one of two actions.
        let are_margins = last.iter().all(|name| name.is_some_and(|name| name == "All")) && self.height > 2;
        if are_margins || last.iter().flatten().any(is_total) {
            let help = "delete them, or rename them if they are none";
            return Err(Error::Input(format!("the table ends in totals\nhelp: {help}")));
        }
        Ok(())
    }

    /// For a table of any size, whose first row or column may be labels although nothing marks them.
    ///
    /// It is refused if they count up as a data frame's do, from 0 past `least` of them, or are the only whole numbers.
    pub fn require_no_bare_labels(&mut self, least: usize) -> Result<()> {
        let rows: Vec<Vec<&str>> = self
            .layout
            .sample
            .iter()
            .map(|row| self.columns.clone().map(|column| row.cell(column)).collect())
            .collect();
        let (top, left) = (&rows[0], &rows.iter().map(|row| row[0]).collect::<Vec<_>>());
        let has_points = |cells: &[&str]| cells.iter().all(|cell| cell.contains(['.', ',']) && !is_numeral(cell));
        // Both edges of a table of distances count up. A data frame would leave the corner empty.
        let both_count = self.labels.is_none() && self.column_names.is_none() && count_up(top) && count_up(left);
        let may_be_labels = |edge: &[&str], across: usize, others_have_points: bool, least_from_one: usize| {
            let stands_out = others_have_points && edge.iter().all(|cell| is_numeral(cell)) && are_distinct(edge);
            let counts =
                (count_from(0, edge) && edge.len() >= least) || (count_from(1, edge) && edge.len() >= least_from_one);
            let is_square_without = count_up(edge) && across == edge.len() + 1 && edge.len() >= least;
            let has_other_edge = self.labels.is_some() || self.column_names.is_some();
            edge.len() > 1
                && (across > 1 && stands_out
                    || across > 2
                        && (counts && !(both_count && across == edge.len()) || is_square_without && has_other_edge))
        };
        let edges = [
            ("row", top, left.len(), rows[1..].iter().all(|row| has_points(row)), self.column_names.is_none()),
            ("column", left, top.len(), rows.iter().all(|row| has_points(&row[1..])), self.labels.is_none()),
        ];
        let mut note = None;
        for (line, edge, across, others_have_points, _) in edges.into_iter().filter(|edge| edge.4) {
            // R numbers its rows from 1, but calls its columns V1, V2, ….
            let is_column = line == "column";
            if may_be_labels(edge, across, others_have_points, if is_column { 3 } else { 5 }) {
                return Err(Error::Input(format!(
                    "the first {line} may hold names or numbers\n\
                     help: for names, delete it, or name both edges and leave the corner cell empty; \
                     for numbers, write one of them with a point, as in 1.0"
                )));
            }
            if (edge.len() > 2 && across > 1 || is_column && edge.len() == 2 && across > 2)
                && count_up(edge)
                && !both_count
            {
                note = Some(format!("the first {line} counts up as labels do, but was read as numbers"));
            }
        }
        note.into_iter().for_each(|note| self.layout.note(note));
        Ok(())
    }
}

fn has_row_names(layout: &Layout) -> bool {
    let (names, sheet, numbers) = (layout.column(0), layout.sheet, layout.width - 1);
    let is_quoted = layout.sample.iter().all(|row| sheet.starts_quoted(row));
    if numbers == 0 || layout.is_words(0) || is_quoted || layout.heading.first().is_some_and(String::is_empty) {
        return numbers > 0;
    }
    let is_heading = |name: &&str| layout.heading[1..].iter().any(|other| label(other).ok() == label(name).ok());
    let height = || layout.rows().count();
    match layout.size {
        _ if !are_distinct(&names) => false,
        // A chain may have a state called `source`.
        Size::Square if layout.has_corner() && height() != layout.width => true,
        Size::Square if !layout.heading.is_empty() && names.iter().any(is_heading) && height() <= numbers => {
            names.iter().skip(1).all(is_heading) || height() == numbers
        }
        Size::Square => {
            let are_names = count_up(&names) || layout.stand_out(&names, layout.sample[0].cells().skip(1));
            (are_names || names.iter().any(|name| !sheet.is_value(name)) && numbers > 1) && height() == numbers
        }
        Size::Values(count) => layout.is_names(0) && height() * numbers == count,
        Size::Any => {
            layout.has_corner()
                || layout.heading.get(1..).is_some_and(|rest| rest.iter().all(|name| sheet.is_value(name)))
        }
    }
}
