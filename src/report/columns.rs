//! A table as named columns, which are those of its CSV.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::table::{Cell, Table};
use crate::number::serialize_exact;

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut columns = vec![Vec::new(); self.columns.len()];
        self.rows().for_each(|row| columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell)));
        let mut map = to.serialize_map(None)?;
        for (column, cells) in self.columns.iter().zip(columns) {
            map.serialize_entry(&column.name, &cells)?;
            if column.wide {
                let logarithms: Vec<f64> =
                    cells.iter().map(|cell| cell.number().map_or(f64::NAN, |x| x.log10())).collect();
                map.serialize_entry(&format!("log10_{}", column.name), &logarithms)?;
            }
        }
        map.end()
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Missing => to.serialize_none(),
            Self::Text(text) | Self::Numeral(text) => to.serialize_str(text),
            Self::Exact(value) => serialize_exact(value, to),
            Self::Real(value) | Self::Within(value, _) => value.serialize(to),
        }
    }
}
