//! Files in, files and plots out.

mod games;
mod input;
mod json;
mod output;
pub mod plot;
mod report;
mod views;

pub use games::GameFormat;
pub use input::{decode, read_with};
pub use json::read_noise;
pub use output::{write_file, write_stream};
pub use report::{Block, Cell, Column, Report, ReportFormat, Table};

/// The extension of `path` in lower case, or the empty string.
pub fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
