//! Tables whose rows are made as they are written.

use std::collections::HashMap;
use std::fmt;

use crate::number::{Exact, Precision, Real, Scalar, exact_text};

/// The significant digits on a page. The weakest relative promise is 1e-8.
const DIGITS: usize = 6;

/// One value of a table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// What does not exist, or was not computed.
    Missing,
    /// Words, or a user's name for something. A spreadsheet will not take it for a formula.
    Text(String),
    /// A number that is already written out, perhaps after `<` or `>`.
    Numeral(String),
    /// A number that is known exactly.
    Exact(Exact),
    /// A number with a small relative error.
    Real(Real),
    /// A number, and log10 of the absolute error that it has in double precision.
    Within(Real, f64),
}

/// The head of a column.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(super) wide: bool,
}

/// Columns, and a way to make each row. It serialises as a map from each column's name to its values.
pub struct Table<'a> {
    pub(super) columns: Vec<Column>,
    length: usize,
    row: Box<dyn Fn(usize) -> Vec<Cell> + 'a>,
}

impl Column {
    /// A column of text, or of numbers that a double holds.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), wide: false }
    }

    /// A column of numbers that can leave the range of a double. CSV gives it a twin, `log10_NAME`.
    pub fn wide(name: impl Into<String>) -> Self {
        Self { name: name.into(), wide: true }
    }
}

impl<'a> Table<'a> {
    /// A table of `length` rows, each of which `row` makes from its index.
    pub(crate) fn new(columns: Vec<Column>, length: usize, row: impl Fn(usize) -> Vec<Cell> + 'a) -> Self {
        Self { columns, length, row: Box::new(row) }
    }

    /// A table of rows that are already made.
    pub(crate) fn from_rows(columns: Vec<Column>, rows: Vec<Vec<Cell>>) -> Self {
        Self::new(columns, rows.len(), move |index| rows[index].clone())
    }

    /// The same table with more `columns`, whose cells `row` makes from its index.
    pub(crate) fn beside(mut self, columns: Vec<Column>, row: impl Fn(usize) -> Vec<Cell> + 'a) -> Self {
        self.columns.extend(columns);
        let own = self.row;
        Self::new(self.columns, self.length, move |index| own(index).into_iter().chain(row(index)).collect())
    }

    /// The same table with a column for each of `facts`, which are about the whole result and so repeat
    /// in every row. A table without rows gets an empty one to hold them.
    pub(crate) fn with_facts(self, facts: Vec<(Column, Cell)>) -> Self {
        let (columns, cells): (Vec<Column>, Vec<Cell>) = facts.into_iter().unzip();
        let empty = vec![Cell::Missing; self.columns.len()];
        let table = if self.length == 0 { Self::from_rows(self.columns, vec![empty]) } else { self };
        table.beside(columns, move |_| cells.clone())
    }

    /// The rows of all the `tables` in turn. Each column stands once, and is empty in a table that lacks it.
    pub(crate) fn stacked(tables: Vec<Self>) -> Self {
        let (mut columns, mut known) = (Vec::new(), HashMap::new());
        let mut place = |column: &Column| {
            *known.entry(column.name.clone()).or_insert_with(|| {
                columns.push(column.clone());
                columns.len() - 1
            })
        };
        let places: Vec<Vec<usize>> =
            tables.iter().map(|table| table.columns.iter().map(&mut place).collect()).collect();
        let (mut starts, mut length) = (Vec::new(), 0);
        for table in &tables {
            starts.push(length);
            length += table.length;
        }
        let width = columns.len();
        Self::new(columns, length, move |index| {
            let (own, mut row) = (starts.partition_point(|&start| start <= index) - 1, vec![Cell::Missing; width]);
            tables[own].row(index - starts[own]).into_iter().zip(&places[own]).for_each(|(cell, &at)| row[at] = cell);
            row
        })
    }

    /// The same table after more `columns`, whose cells `row` makes from its index.
    pub(crate) fn after(self, columns: Vec<Column>, row: impl Fn(usize) -> Vec<Cell> + 'a) -> Self {
        Self::new(columns, self.length, row).beside(self.columns, self.row)
    }

    #[cfg(feature = "python")]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    pub(super) fn row(&self, index: usize) -> Vec<Cell> {
        (self.row)(index)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        (0..self.length).map(&self.row)
    }
}

impl Cell {
    pub(super) fn number(&self) -> Option<Real> {
        match self {
            Self::Missing | Self::Text(_) | Self::Numeral(_) => None,
            Self::Exact(value) => Some(Precision::Double.real(value)),
            Self::Real(value) | Self::Within(value, _) => Some(value.clone()),
        }
    }
}

/// The cell as a page shows it: with no more digits than are promised.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("-"),
            Self::Text(text) | Self::Numeral(text) => f.write_str(text),
            Self::Exact(value) => match exact_text(value) {
                text if text.len() <= if text.contains('/') { 15 } else { 40 } => f.write_str(&text),
                _ => write!(f, "{:.DIGITS$}", Precision::Double.real(value)),
            },
            Self::Real(value) | Self::Within(value, _) if value.precision() != Precision::Double => {
                write!(f, "{value}")
            }
            Self::Within(value, error) if error.is_finite() => match (value.abs().log10().floor() - error).floor() {
                digits if digits >= 1.0 => write!(f, "{value:.*}", DIGITS.min(digits as usize)),
                _ if value.is_zero() => f.write_str("0"),
                _ => write!(f, "<1e{}", (error - 1e-9).ceil() + 1.0),
            },
            Self::Real(value) | Self::Within(value, _) => write!(f, "{value:.DIGITS$}"),
        }
    }
}

macro_rules! cell_from {
    ($($type:ty => |$value:ident| $cell:expr;)*) => {$(
        impl From<$type> for Cell {
            fn from($value: $type) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    String => |text| Self::Text(text);
    &str => |text| Self::Text(text.into());
    usize => |count| Self::Exact(count.into());
    &Exact => |value| Self::Exact(value.clone());
    Real => |value| Self::Real(value);
    &Real => |value| Self::Real(value.clone());
    bool => |truth| Self::Text(truth.to_string());
    f64 => |value| Self::Real(value.into());
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
