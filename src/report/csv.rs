//! A table as CSV that pandas and pgfplots read as it is.

use std::io::{self, Write};

use super::table::{Cell, Table};
use crate::format::csv_writer;
use crate::format::text::guarded;
use crate::number::{Precision, exact_text};

pub(crate) fn write(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv_writer(out);
    for column in &table.columns {
        writer.write_field(guarded(&column.name))?;
        if column.wide {
            writer.write_field(format!("log10_{}", column.name))?;
        }
    }
    writer.write_record(None::<&[u8]>)?;
    for row in table.rows() {
        for (cell, column) in row.iter().zip(&table.columns) {
            writer.write_field(field(cell))?;
            if column.wide {
                let logarithm = cell.number().map(|value| value.log10()).filter(|log| log.is_finite());
                writer.write_field(logarithm.map(|log| format!("{log:?}")).unwrap_or_default())?;
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Missing => String::new(),
        Cell::Text(text) | Cell::Numeral(text) => guarded(text),
        Cell::Exact(value) => match exact_text(value) {
            fraction if fraction.contains('/') => Precision::Double.real(value).to_string(),
            decimal => decimal,
        },
        Cell::Real(value) | Cell::Within(value, _) => value.to_string(),
    }
}
