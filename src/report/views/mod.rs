//! How each study's record is laid out as a [`Report`](crate::report::Report).

mod analyze;
mod best_response;
mod check;
mod claims;
mod curve;
mod equilibria;
mod expect;
mod fixation;
mod hunt;
mod landscape;
mod law_test;
mod no_regret;
mod overview;
mod passage;
mod play;
mod quantities;
mod reproduce;
mod shared;
mod simulate;
mod spectrum;
mod stationary;
mod sweep;

pub use check::InFull;
pub use claims::ClaimList;
pub use expect::Compared;
pub use hunt::HuntReport;
pub use quantities::QuantityList;
pub(super) use sweep::sheet as sweep_sheet;

use shared::{
    PAGE_ROWS, columns, describe_chain, describe_game, describe_rule, describe_subject, first_rows, in_words,
    potential_cell, state_cells, state_columns, value_cell, within,
};
