//! One record of results, and its forms: a page for the terminal, a paper or a notebook, JSON and CSV.

mod columns;
mod contents;
mod csv;
mod dot;
mod form;
#[cfg(feature = "python")]
mod game;
#[cfg(feature = "python")]
mod html;
mod journal;
mod latex;
mod markdown;
mod part;
mod table;
mod text;
mod typeset;
mod views;

#[cfg(feature = "plots")]
pub(crate) use self::csv::write as write_csv;
pub use contents::{Block, Report};
pub use dot::write_dot;
pub use form::ReportFormat;
#[cfg(feature = "python")]
pub(crate) use form::whole_page;
#[cfg(feature = "python")]
pub(crate) use game::game_page;
#[cfg(feature = "python")]
pub(crate) use html::html;
pub use part::Part;
pub use table::Table;
pub(crate) use table::{Cell, Column};
#[cfg(feature = "plots")]
pub(crate) use typeset::{escaped_markup, power_of_ten};
pub use views::{ClaimList, Compared, HuntReport, InFull, QuantityList};
