//! A page as HTML, for a notebook.

use super::contents::Block;
use super::table::Table;
use super::typeset::{Typeset, escaped_markup, number_columns};
use crate::format::printable;

/// A longer table shows only so many rows at each end, and a wider one only its first columns.
const ROWS: usize = 60;
const END_ROWS: usize = 10;
const COLUMNS: usize = 40;

pub(crate) fn html(page: &[Block<'_>]) -> String {
    let block = |block: &Block<'_>| match block {
        Block::Table(own) => table(own),
        _ => format!("<p style=\"white-space: pre-wrap\">{}</p>\n", escaped(&block.lines().join("\n"))),
    };
    // The classes keep MathJax from reading a name between dollars as a formula.
    format!("<div class=\"tex2jax_ignore mathjax_ignore\">\n{}</div>", page.iter().map(block).collect::<String>())
}

fn table(table: &Table<'_>) -> String {
    let (numbers, length, width) = (number_columns(table), table.len(), table.columns.len());
    let line = |tag: &str, cells: &mut dyn Iterator<Item = String>| {
        let cell = |(text, right): (String, &bool)| {
            format!("<{tag} style=\"text-align: {}\">{}</{tag}>", if *right { "right" } else { "left" }, escaped(&text))
        };
        format!("<tr>{}</tr>\n", cells.zip(&numbers).take(COLUMNS).map(cell).collect::<String>())
    };
    let row = |index: usize| line("td", &mut table.row(index).iter().map(|cell| Typeset::from(cell).unicode()));
    let head = line("th", &mut table.columns.iter().map(|column| printable(&column.name).into()));
    let body: String = if length <= ROWS {
        (0..length).map(row).collect()
    } else {
        let gap = line("td", &mut std::iter::repeat("⋮".into()));
        (0..END_ROWS).map(row).chain([gap]).chain((length - END_ROWS..length).map(row)).collect()
    };
    let is_cut = length > ROWS || width > COLUMNS;
    let size = if is_cut { format!("<p>a part of {length} rows and {width} columns</p>\n") } else { String::new() };
    format!("<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n{size}")
}

fn escaped(text: &str) -> String {
    // MathJax does not join a formula across elements, even where it is not told to stay out.
    escaped_markup(text).replace('$', "<span>$</span>")
}
