//! A report as a page of aligned text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Block, Table};
use crate::study::Notes;

pub(super) fn write(page: &[Block<'_>], notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    let notes: Vec<String> = notes.lines().iter().map(|line| format!("note: {line}")).collect();
    let notes = (!notes.is_empty()).then(|| Block::Text(notes.join("\n")));
    for (index, block) in page.iter().chain(&notes).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Text(text) => text.lines().try_for_each(|line| writeln!(out, "{}", printable(line.into())))?,
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

/// Makes the rows twice, first for their widths, so that a million of them need no memory.
fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let lines = || {
        let head: Vec<String> = table.columns.iter().map(|column| printable(column.name.clone())).collect();
        let body = table.rows().map(|row| row.iter().map(|cell| printable(cell.to_string())).collect());
        std::iter::once(head).chain(body)
    };
    let mut widths = vec![0; table.columns.len()];
    for line in lines() {
        widths.iter_mut().zip(line).for_each(|(width, text)| *width = text.width().max(*width));
    }
    for line in lines() {
        let mut padding = 0;
        for (text, width) in line.iter().zip(&widths) {
            if !text.is_empty() {
                write!(out, "{}{text}", " ".repeat(std::mem::take(&mut padding)))?;
            }
            padding += width - text.width() + 2;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Escapes the control characters of a name, which would break a row or drive the terminal.
fn printable(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
