//! A report as a page of aligned text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::contents::Block;
use super::table::{Cell, Table};
use crate::format::printable;

pub(super) fn write(page: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in page.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Table(table) => write_table(table, out)?,
            _ => block.lines().iter().try_for_each(|line| writeln!(out, "{line}"))?,
        }
    }
    Ok(())
}

/// Until the widths are known, the rows wait in one text. A tab ends each cell, since no printable one holds any.
fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let head = table.columns.iter().map(|column| Cell::Text(column.name.clone())).collect();
    let (mut lines, mut widths) = (String::new(), vec![0; table.columns.len()]);
    for row in std::iter::once(head).chain(table.rows()) {
        for (cell, width) in row.into_iter().zip(&mut widths) {
            let text = if let Cell::Text(text) = cell { text } else { cell.to_string() };
            let text = printable(&text);
            *width = text.width().max(*width);
            lines.extend([&text, "\t"]);
        }
        lines.push('\n');
    }
    let mut aligned = String::new();
    for line in lines.lines() {
        let mut padding = 0;
        for (text, width) in line.split_terminator('\t').zip(&widths) {
            if !text.is_empty() {
                aligned.extend(std::iter::repeat_n(' ', std::mem::take(&mut padding)));
                aligned.push_str(text);
            }
            padding += width - text.width() + 2;
        }
        writeln!(out, "{aligned}")?;
        aligned.clear();
    }
    Ok(())
}
