//! The names that a formula can use, with their definitions.

use serde::Serialize;

use crate::quantity::{self, Kind, Quantities, Quantity};
use crate::report::{Block, Column, Report, Table};
use crate::study::{Notes, OptionSet};

/// The list of all quantities, and of the rules' parameters, as a report.
#[derive(Debug, Serialize)]
pub struct QuantityList {
    quantities: Vec<Entry>,
    notes: Notes,
}

#[derive(Debug, Serialize)]
struct Entry {
    name: &'static str,
    arguments: &'static [&'static str],
    kind: &'static str,
    definition: String,
}

impl Default for QuantityList {
    fn default() -> Self {
        let measured = quantity::ALL.iter().map(|&&Quantity { name, arguments, kind, doc, .. }| {
            let kind = match kind {
                Kind::Number | Kind::Time => "number",
                Kind::Bracket => "bracket",
                Kind::Truth => "truth",
            };
            Entry { name, arguments, kind, definition: doc.into() }
        });
        let parameters = Quantities::parameters().map(|param| Entry {
            name: param.key,
            arguments: &[],
            kind: "parameter",
            definition: OptionSet::Chain.help(param),
        });
        Self { quantities: measured.chain(parameters).collect(), notes: Notes::default() }
    }
}

impl Report for QuantityList {
    fn page(&self) -> Vec<Block<'_>> {
        vec![Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        Table::new(["name", "kind", "definition"].map(Column::new).into(), self.quantities.len(), |index| {
            let Entry { name, arguments, kind, definition } = &self.quantities[index];
            let call =
                if arguments.is_empty() { name.to_string() } else { format!("{name}({})", arguments.join(", ")) };
            vec![call.into(), (*kind).into(), definition.as_str().into()]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
