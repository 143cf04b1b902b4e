//! Files in, files and plots out.

mod array;
mod costs;
mod curve;
mod dot;
pub mod figures;
mod foreign;
mod games;
mod grid;
mod input;
mod journal;
mod json;
mod law;
mod matrix;
mod names;
mod npy;
mod output;
pub mod plot;
mod report;
mod sheet;
mod text;
mod views;

pub use array::{Scale, WriteNpy};
pub use costs::read_costs;
pub use curve::read_expected_curve;
pub use dot::write_dot;
pub use foreign::Payoffs;
pub use games::GameFormat;
use input::{decode, read_with};
pub use json::read_noise;
pub use law::{read_expected_law, read_law, read_start};
pub use matrix::MatrixFormat;
pub use output::{make_folder, remove_drafts, write_file, write_stream};
pub use report::{Block, Report, ReportFormat, Table};
pub(crate) use report::{Cell, Column};
pub use views::{ClaimList, Compared, HuntReport};

/// The extension of `path` in lower case, or the empty string.
pub fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
