//! Readers and writers of games, matrices, laws and curves.

mod array;
mod bounds;
mod costs;
mod curve;
mod foreign;
mod game_format;
mod games;
mod graph;
mod input;
pub(crate) mod json;
mod law;
mod matrix;
mod moves;
mod names;
mod noted;
mod npy;
mod output;
mod piped;
mod result_json;
mod table;
mod terminal;
pub(crate) mod text;

pub use array::{Scale, WriteNpy};
pub use costs::read_costs;
pub use curve::read_expected_curve;
pub use foreign::{GameOptions, Payoffs, PlayersAxis};
pub use game_format::GameFormat;
pub use graph::{read_graph_option, read_network};
pub(crate) use input::{decode, read_with};
pub use json::read_noise;
pub use law::{read_expected_law, read_law, read_start};
pub use matrix::MatrixFormat;
pub use moves::MovesFile;
pub use noted::{Input, Noted};
pub(crate) use output::csv_writer;
pub use output::{make_folder, remove_drafts, write_file, write_stream};
pub(crate) use result_json::write_json;
pub(crate) use terminal::printable;
pub use terminal::{TerminalSafe, printable_message};

/// The extension of `path` in lower case, or the empty string.
pub fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
