//! `logitchain bounds`

use std::path::PathBuf;

use logitchain::Result;
use logitchain::format::write_file;
use logitchain::study::BoundsFile;

use super::Exit;

/// The library of known bounds, as a TOML file to read or to copy
///
/// `check --bounds library` checks them all, and `check --claim ID` some.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain bounds -o mine.toml")]
pub struct Args {
    /// Write to a file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let path = self.output.unwrap_or_else(|| "-".into());
        write_file(&path, |out| Ok(out.write_all(BoundsFile::library().text.as_bytes())?)).map(|()| Exit::Done)
    }
}
