//! Which rows of a sheet are titles, which is the heading, and which are data.

use super::cell::{are_distinct, count_up, is_damaged_number, is_numeral, is_whole_label, keyword, label, may_be_data};
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::format::text::{quoted, some_of};

/// How many rows show what each column holds.
const SAMPLE_ROWS: usize = 64;
/// The headings of a column that names the rows.
const CORNERS: [&str; 9] = ["", "unnamed0", "index", "row", "state", "action", "strategy", "player1", "rowname"];
/// These are such headings in a matrix only.
const SQUARE_CORNERS: [&str; 2] = ["from", "source"];

/// What a reader knows of the number of values. It tells numerals that are names from numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    Any,
    /// As many rows as columns.
    Square,
    Values(usize),
}

/// The heading and the data of a sheet.
#[derive(Clone)]
pub(crate) struct Layout<'s> {
    pub sheet: &'s Sheet<'s>,
    /// A name for each column, or none at all. A name may be empty.
    pub heading: Vec<String>,
    /// The first rows of data. There is at least one.
    pub sample: Vec<Row>,
    pub width: usize,
    /// The titles and comments above the data.
    pub titles: Vec<String>,
    pub(super) size: Size,
    /// The rows above the data.
    skipped: usize,
    /// The titles, comments and footers.
    asides: Vec<String>,
    notes: Vec<String>,
}

impl<'s> Layout<'s> {
    /// `is_known` says whether a word is a heading that means something to the reader.
    pub fn find(sheet: &'s Sheet<'s>, size: Size, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut head: Vec<Row> = sheet.rows().take_while(|row| !sheet.has_value(row)).collect();
        let sample: Vec<Row> = sheet.rows().skip(head.len()).take(SAMPLE_ROWS).collect();
        let asides = sheet.asides(sample.first().ok_or_else(|| Error::Input("it holds no numbers".into()))?);
        let width = sample.iter().map(Row::len).max().unwrap_or(0);
        let (heading, titles, notes) = Default::default();
        let mut layout = Self { sheet, heading, sample, width, titles, size, skipped: 0, asides: Vec::new(), notes };
        let mut comments: Vec<&str> = asides.iter().filter(|aside| aside.1).map(|aside| aside.0).collect();

        let fitting = (0..head.len()).filter(|&at| layout.fits(&head[at], is_known));
        let is_sure = |&at: &usize| head[at].cell(0).is_empty() || head[at].cells().any(is_known);
        let named = fitting.clone().max_by_key(|at| (head[*at].len() >= width, is_sure(at), *at));
        // Below the heading, only a row of units is no data.
        let is_data = |row: &Row| match named {
            Some(_) => !row.cell(0).is_empty(),
            None => layout.is_damaged_data(row, is_known),
        };
        let below = named.map_or(0, |at| at + 1);
        let start = (below..head.len()).find(|&at| is_data(&head[at])).unwrap_or(head.len());
        let has_damaged_data = start < head.len();
        layout.sample.splice(..0, head.drain(start..));
        layout.skipped = start;

        if let Some(at) = named {
            layout.head_with(&head.remove(at));
        } else if !has_damaged_data && layout.has_numeral_heading() {
            let row = layout.sample.remove(0);
            layout.skipped += 1;
            layout.width = layout.sample.iter().map(Row::len).max().unwrap_or(0);
            layout.head_with(&row);
            if !(layout.has_corner() && row.cells().skip(1).all(is_whole_label) || row.cells().any(is_known)) {
                layout.note(format!("{} was read as the names of the columns", sheet.line(&row)));
            }
        } else if let Some(names) = comments.last().and_then(|comment| layout.comment_heading(comment, is_known)) {
            comments.pop();
            layout.heading = names;
        }
        let titles = head.iter().map(|row| row.cells().collect::<Vec<_>>().join(" ").trim().to_owned());
        layout.titles = titles.chain(comments.into_iter().map(String::from)).collect();
        let others = asides.iter().filter(|aside| !aside.1).map(|aside| aside.0.to_owned());
        layout.asides = layout.titles.iter().cloned().chain(others).collect();
        Ok(layout)
    }

    /// Whether a `row` without numbers can name the columns.
    fn fits(&self, row: &Row, is_known: &dyn Fn(&str) -> bool) -> bool {
        let names: Vec<&str> = row.cells().filter(|name| !name.is_empty()).collect();
        let is_wide = (self.width..=self.sample[0].fields().max(self.width)).contains(&row.len());
        let is_short = row.len() + 1 == self.width && row.len() > 1 && names.len() + 1 >= row.len();
        let lacks_one = || self.is_words(self.width - 1) || (names.len() == row.len() && self.has_names_beside(row));
        are_distinct(&names) && (is_wide && !self.is_damaged_data(row, is_known) || is_short && lacks_one())
    }

    /// Whether a `row` without numbers is data all the same: it has `NA` or `$1` for them, or a name of later rows.
    fn is_damaged_data(&self, row: &Row, is_known: &dyn Fn(&str) -> bool) -> bool {
        let numbers = (0..self.width).filter(|&column| self.sheet.is_value(self.sample[0].cell(column)));
        let mut values = numbers.map(|column| row.cell(column));
        let recurs = |column: usize| self.is_words(column) && self.column(column).contains(&row.cell(0));
        row.len() == self.width
            && !row.cell(0).is_empty()
            && (values.clone().all(is_damaged_number) || (recurs(0) || recurs(1)) && !values.all(is_known))
    }

    /// Whether the first column holds names, given a `heading` that lacks the corner.
    fn has_names_beside(&self, heading: &Row) -> bool {
        let rows = &self.sample[usize::from(self.sheet.has_value(heading))..];
        let names: Vec<&str> = rows.iter().map(|row| row.cell(0)).collect();
        rows.iter().all(|row| self.sheet.starts_quoted(row) || !self.sheet.is_value(row.cell(0)))
            || (names.len() > 1 && (count_up(&names) || heading.cells().take(names.len()).eq(names)))
    }

    /// Whether the first row of the sample names the columns, although it holds numerals.
    fn has_numeral_heading(&self) -> bool {
        let [first, below @ ..] = &self.sample[..] else { return false };
        let (cells, is_value) = (first.cells().collect::<Vec<_>>(), |cell: &str| self.sheet.is_value(cell));
        let (corner, names) = (cells[0], &cells[1..]);
        let starts: Vec<&str> = below.iter().map(|row| row.cell(0)).collect();
        if below.is_empty() {
            return false;
        }
        // pandas heads an unnamed column with `0`.
        if let [labels @ .., "0"] = &cells[..]
            && labels.len() > 1
            && !labels.iter().any(|cell| is_value(cell))
        {
            let recurs = |name: &&str| !name.is_empty() && below.iter().any(|row| row.cells().any(|c| c == *name));
            return !labels.iter().any(recurs);
        }
        if !are_distinct(&cells) || names.contains(&"") {
            return false;
        }
        if below.iter().all(|row| row.len() == first.len() + 1) && first.len() > 1 {
            return self.has_names_beside(first);
        }
        let is_shared = |name: &&str| starts.iter().any(|start| label(start).ok() == label(name).ok());
        let has_words_below = !starts.iter().any(|start| start.is_empty() || is_value(start));
        // A matrix with blanks for zeros may start with an empty cell too.
        if corner.is_empty() {
            let are_names = self.size != Size::Square || has_words_below || names.iter().all(|name| is_numeral(name));
            return !starts.contains(&"") && (are_names || names.iter().any(is_shared));
        }
        if !is_value(corner) && !is_damaged_number(corner) && (self.is_corner(corner) || !may_be_data(corner)) {
            let is_pivot = match self.size {
                // An action or a state may be called `row`.
                _ if has_words_below => {
                    self.is_corner(corner)
                        && names.iter().all(|name| is_numeral(name))
                        && (names.len() > 1 || names == ["0"])
                        && (self.size != Size::Square || self.sample.len() != names.len())
                }
                _ if starts.iter().all(|start| is_value(start)) => names.iter().all(|name| is_value(name)),
                size => size == Size::Square && starts.iter().all(|start| names.contains(start)),
            };
            if is_pivot && are_distinct(&starts) {
                return true;
            }
        }
        let are_numerals = cells.iter().all(|cell| is_numeral(cell));
        let numbers = below[0].len() - usize::from(has_words_below);
        let height = || self.sheet.rows().count() - self.skipped - 1;
        match self.size {
            Size::Any => false,
            // Probabilities or counts in a row too many must not pass for names.
            Size::Square => {
                let labels = if has_words_below { names } else { &cells };
                (count_up(labels) || self.stand_out(labels, below[0].cells())) && height() == numbers
            }
            // Two rows of a label and a mass may look the same.
            Size::Values(count) => {
                let may_be_listed = cells.len() == 2 && below.len() == 1 && is_numeral(below[0].cell(0));
                are_numerals && count_up(&cells) && !may_be_listed && height() * numbers == count
            }
        }
    }

    /// Whether `names` are no probabilities, while the numbers among `others` are.
    pub(super) fn stand_out<'c>(&self, names: &[&str], others: impl Iterator<Item = &'c str>) -> bool {
        let number = |cell: &str| cell.replace(',', ".").parse::<f64>().ok().map(f64::abs);
        let is_probability = |cell: &str| number(cell).is_some_and(|size| size <= 1.0);
        let stands_out =
            names.iter().any(|name| !name.is_empty() && !is_probability(name) && !name.contains(['/', '%']));
        stands_out && others.filter_map(number).sum::<f64>() < 1.5
    }

    /// The names in the `comment` above the data, where `numpy.savetxt` puts its heading.
    fn comment_heading(&self, comment: &str, is_known: &dyn Fn(&str) -> bool) -> Option<Vec<String>> {
        let text = comment.trim_start_matches('#').trim().trim_end_matches(self.sheet.separator());
        [self.sheet.separator(), ',', ';', '\t', ' '].into_iter().find_map(|separator| {
            let names = text.split(separator).map(|name| name.trim().trim_matches('"'));
            let names: Vec<&str> = names.filter(|name| separator != ' ' || !name.is_empty()).collect();
            let known = names.iter().filter(|name| is_known(name)).count();
            // Spaces split prose too.
            let are_names = match separator {
                ' ' => 2 * known >= names.len() && known > 0,
                _ => known > 0 || (names.len() > 1 && !names.iter().any(|name| name.contains([' ', '"']))),
            };
            let fits = names.len() == self.width && are_distinct(&names);
            let is_heading = fits && are_names && !names.iter().any(|name| self.sheet.is_value(name));
            is_heading.then(|| names.into_iter().map(String::from).collect())
        })
    }

    /// A heading that is one cell short lacks the corner, unless the last column holds remarks.
    fn head_with(&mut self, row: &Row) {
        let has_index_of_r = || count_up(&self.column(0)) && self.sheet.opens_quote(&self.sample[0]);
        let lacks_corner =
            row.len() < self.width && !row.cell(0).is_empty() && (!self.is_words(self.width - 1) || has_index_of_r());
        self.width = self.width.max(row.len());
        self.heading = lacks_corner.then_some("").into_iter().chain(row.cells()).map(String::from).collect();
        self.heading.resize(self.width, String::new());
    }

    /// The cells of the sample in `column`.
    pub fn column(&self, column: usize) -> Vec<&str> {
        self.sample.iter().map(|row| row.cell(column)).collect()
    }

    /// Whether the sample has words in `column`, and no number.
    pub fn is_words(&self, column: usize) -> bool {
        let mut cells = self.sample.iter().map(|row| row.cell(column));
        !cells.clone().any(|cell| self.sheet.is_value(cell))
            && cells.any(|cell| !cell.is_empty() && !is_damaged_number(cell))
    }

    /// Whether each cell of the sample in `column` is a word or a whole number, as names are.
    pub fn is_names(&self, column: usize) -> bool {
        let is_name = |cell: &&str| label(cell).is_ok_and(|name| is_numeral(&name) || !self.sheet.is_value(&name));
        self.column(column).iter().all(is_name)
    }

    /// Whether the heading marks the first column as the names of the rows.
    pub fn has_corner(&self) -> bool {
        self.heading.first().is_some_and(|corner| self.is_corner(corner))
    }

    pub(super) fn is_corner(&self, name: &str) -> bool {
        let word = keyword(name);
        CORNERS.contains(&&*word)
            || name.contains('\\')
            || self.size == Size::Square && SQUARE_CORNERS.contains(&&*word)
    }

    /// Whether the first column is a data frame's numbers for its rows.
    pub fn has_index(&self) -> bool {
        let numerals = self.column(0);
        match self.heading.first() {
            Some(corner) => CORNERS[..3].contains(&&*keyword(corner)) && numerals.into_iter().all(is_whole_label),
            None => count_up(&numerals) && numerals.len() > 1,
        }
    }

    /// The first column whose [`keyword`] is one of `keywords`, of which the earlier are preferred.
    pub fn find_column(&self, keywords: &[&str]) -> Option<usize> {
        keywords.iter().find_map(|word| self.heading.iter().position(|name| keyword(name) == *word))
    }

    /// The rows of data. One that is wider than the table is an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> + use<'s> {
        let (sheet, width) = (self.sheet, self.width);
        sheet.rows().skip(self.skipped).map(move |row| match row.len() {
            cells if cells > width => {
                Err(Error::Input(format!("this row has {cells} cells, but others have {width}")).at(sheet.line(&row)))
            }
            _ => Ok(row),
        })
    }

    /// Names in a note each column that is not `used`.
    pub fn pass_over(&mut self, is_used: impl Fn(usize) -> bool) {
        let name = |column: usize| match self.heading.get(column).filter(|name| !name.is_empty()) {
            Some(name) => quoted(name),
            None if column == 0 => "the index".into(),
            None => format!("number {}", column + 1),
        };
        let names: Vec<String> = (0..self.width).filter(|&column| !is_used(column)).map(name).collect();
        if !names.is_empty() {
            self.note(format!("columns that were passed over: {}", some_of(&names)));
        }
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// The notes, once all numbers have been read.
    pub fn finish(mut self) -> Result<Vec<String>> {
        self.sheet.require_clear_mark()?;
        if !self.asides.is_empty() {
            let asides: Vec<String> = self.asides.iter().map(|line| quoted(line)).collect();
            self.notes.insert(0, format!("titles and comments that were passed over: {}", some_of(&asides)));
        }
        Ok(self.notes)
    }
}
