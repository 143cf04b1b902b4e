//! One record of results, and its three forms: a page for the terminal, JSON and CSV.

mod columns;
mod contents;
mod csv;
mod dot;
mod form;
mod journal;
mod part;
mod table;
mod text;
mod views;

#[cfg(feature = "plots")]
pub(crate) use self::csv::write as write_csv;
pub use contents::{Block, Report};
pub use dot::write_dot;
pub use form::ReportFormat;
pub use part::Part;
pub use table::Table;
pub(crate) use table::{Cell, Column};
pub use views::{ClaimList, Compared, HuntReport, InFull, QuantityList};
