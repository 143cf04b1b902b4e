//! Nested lists of exact numbers, read in one pass and with no tree in between.

use super::document::{Part, Token};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, parse_exact};

/// A rectangular table, with its first index outermost.
pub(super) struct Tensor {
    pub sizes: Vec<usize>,
    pub values: Vec<Exact>,
}

impl Tensor {
    /// Reads `part`, which errors call `name`.
    pub fn read(part: Part<'_>, name: &str) -> Result<Self> {
        if !part.is_list() {
            return Err(part.error(format!("{name} must be a table: lists within lists, one level for each player")));
        }
        let (entries, limit) = (part.commas() + 1, limits::PROFILES);
        if entries > limit {
            return Err(part.blame(Error::Limit(format!("{name} has {entries} profiles; the limit is {limit}"))));
        }
        let mut reader = Reader { values: Vec::with_capacity(entries), ..Reader::default() };
        for token in part.tokens() {
            let (at, step) = match token {
                Token::Open(at) => (at, reader.open()),
                Token::Close(at) => (at, reader.close()),
                Token::Leaf(at) => (at, at.word().and_then(|text| reader.push(parse_exact(&text)?))),
                Token::Comma => {
                    reader.path.last_mut().into_iter().for_each(|index| *index += 1);
                    continue;
                }
            };
            step.map_err(|failure| {
                let path = if matches!(failure, Error::Limit(_)) { &[] } else { &reader.path[..] };
                let indices: String = path.iter().map(|index| format!("[{index}]")).collect();
                at.blame(failure.at(format_args!("{name}{indices}")))
            })?;
        }
        Ok(Self { sizes: reader.sizes.into_iter().flatten().collect(), values: reader.values })
    }

    /// The values, if they are nested as the players' action `counts` say, or are one flat list of as many.
    pub fn of_size(self, counts: &[usize], name: &str) -> Result<Vec<Exact>> {
        let profiles = counts.iter().try_fold(1usize, |product, &count| product.checked_mul(count));
        if self.sizes == counts || (self.sizes.len() == 1 && Some(self.values.len()) == profiles) {
            return Ok(self.values);
        }
        Err(Error::Input(format!("{name} is {}, but the game is {}", dimensions(&self.sizes), dimensions(counts))))
    }
}

/// The rows of a square matrix.
pub(super) fn square(part: Part<'_>) -> Result<Vec<Vec<Exact>>> {
    let Tensor { sizes, values } = Tensor::read(part, "matrix")?;
    match sizes[..] {
        [rows, columns] if rows == columns => Ok(values.chunks(rows).map(<[Exact]>::to_vec).collect()),
        _ => Err(part
            .error(format!("the matrix is {}, but must have a row and a column for each action", dimensions(&sizes)))),
    }
}

pub(super) fn dimensions(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("×")
}

#[derive(Default)]
struct Reader {
    /// The length of the lists at each depth, once one of them has ended.
    sizes: Vec<Option<usize>>,
    values: Vec<Exact>,
    /// The indices of the entry that is being read.
    path: Vec<usize>,
    /// Whether the last list that was opened has no entry yet.
    is_empty: bool,
}

impl Reader {
    fn push(&mut self, value: Exact) -> Result<()> {
        if self.path.len() != self.sizes.len() {
            return Err(Error::Input("the table is ragged: this is a number, where others are lists".into()));
        }
        self.values.push(value);
        self.is_empty = false;
        Ok(())
    }

    fn open(&mut self) -> Result<()> {
        if self.path.len() == limits::NESTING {
            return Err(Error::Limit(format!("lists are nested deeper than the limit of {}", limits::NESTING)));
        }
        if self.path.len() == self.sizes.len() {
            if !self.values.is_empty() {
                return Err(Error::Input("the table is ragged: this is a list, where others are numbers".into()));
            }
            self.sizes.push(None);
        }
        self.path.push(0);
        self.is_empty = true;
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let length = self.path.pop().unwrap_or(0) + 1;
        match *self.sizes[self.path.len()].get_or_insert(length) {
            _ if self.is_empty => Err(Error::Input("the list is empty".into())),
            usual if usual == length => Ok(()),
            usual => Err(Error::Input(format!("the table is ragged: this list has length {length}, not {usual}"))),
        }
    }
}
