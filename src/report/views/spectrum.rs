//! Eigenvalues, one row for each.

use super::{describe_chain, within};
use crate::chain::Eigenvalue;
use crate::report::{Block, Column, Report, Table};
use crate::study::{Notes, Spectrum};

impl Report for Spectrum {
    fn page(&self) -> Vec<Block<'_>> {
        vec![Block::Text(describe_chain(&self.context, &self.parameters)), Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        let columns =
            vec![Column::new("real"), Column::new("imaginary"), Column::wide("abs_gap"), Column::wide("timescale")];
        Table::new(columns, self.eigenvalues.len(), |index| {
            let Eigenvalue { real, imaginary, abs_gap, timescale, error, .. } = &self.eigenvalues[index];
            vec![
                within(Some(real), Some(error)),
                within(Some(imaginary), Some(error)),
                abs_gap.into(),
                timescale.as_ref().into(),
            ]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
