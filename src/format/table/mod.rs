//! Tables of text, as spreadsheets, data frames and people write them.
//!
//! A [`Sheet`] splits the text into cells. A [`Layout`] tells the heading from the titles and the data, and a [`Grid`]
//! tells the names along the edges from the numbers. Every reader of CSV goes through them. Each cell is used or named
//! in a note, and what can be read in two ways is refused.

mod cell;
mod grid;
mod layout;
mod sheet;

pub(super) use cell::{keyword, label, split_pair, words};
pub(super) use grid::Grid;
pub(super) use layout::{Layout, Size};
pub(super) use sheet::{Row, Sheet};
