//! `logitchain reproduce`

use std::path::PathBuf;

use logitchain::{Result, study};

use super::Exit;
use super::output::OutputArgs;

/// The paper's Figure 1, exactly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain reproduce -o figure-1")]
pub struct Args {
    /// Write the figure (.svg, .pdf, .png) and its data (.csv, .json) into this folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Games in each setting
    #[arg(long, value_name = "N", default_value_t = 10)]
    games: usize,
    /// Seed of the first game; the others count up from it
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Print the curves as CSV in place of a table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Show one field of the JSON, such as settings.1.games, as a table or as CSV; `all` shows every field
    #[arg(long, value_name = "FIELD", conflicts_with = "json")]
    table: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let result = study::reproduce(self.games, self.seed)?;
        if let Some(folder) = &self.output {
            result.write_folder(folder)?;
        }
        OutputArgs { json: self.json, csv: self.csv, output: None, table: self.table }.emit(&result)
    }
}
