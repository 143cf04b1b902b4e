//! A report as Markdown, with tables as GitHub and Pandoc read them.

use std::io::{self, Write};

use super::contents::Block;
use super::table::Table;
use super::typeset::{Typeset, number_columns};
use crate::format::printable;

pub(super) fn write(page: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in page.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        if let Block::Table(table) = block {
            write_table(table, out)?;
        } else {
            // Two spaces end a line within a paragraph.
            writeln!(out, "{}", block.lines().iter().map(|line| prose(line.trim())).collect::<Vec<_>>().join("  \n"))?;
        }
    }
    Ok(())
}

fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(table.columns.iter().map(|column| escaped(&printable(&column.name))).collect())?;
    line(number_columns(table).into_iter().map(|right| if right { "--:" } else { "---" }.into()).collect())?;
    table.rows().try_for_each(|row| line(row.iter().map(|cell| escaped(&Typeset::from(cell).unicode())).collect()))
}

/// A line whose start does not make it a list or underline a heading.
fn prose(line: &str) -> String {
    let mut text = escaped(line);
    let digits = text.len() - text.trim_start_matches(|digit: char| digit.is_ascii_digit()).len();
    if text[digits..].starts_with(if digits == 0 { &['-', '+', '='][..] } else { &['.', ')'][..] }) {
        text.insert(digits, '\\');
    }
    text
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let acts = match character {
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            // An address would become a link, and a word between colons a picture.
            ':' => !after.is_empty() && !after.starts_with(' '),
            '.' => before.ends_with("www"),
            _ => r"\`*[]<>|&#~$^@".contains(character),
        };
        escaped.extend(acts.then_some('\\').into_iter().chain([character]));
    }
    escaped
}
