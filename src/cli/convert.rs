//! `logitchain convert`

use std::path::PathBuf;

use logitchain::Result;

use super::Exit;
use super::files::PayoffsArgs;

/// A game from any format, as JSON or as Gambit's .nfg
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain convert fixtures/files/stag-hunt.csv -o stag-hunt.nfg")]
pub struct Args {
    /// The game's file, or - for standard input
    game: PathBuf,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    /// Write to a file, whose extension picks the format: .json or .nfg [default: JSON on standard output]
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let game = self.payoffs.read(&self.game)?;
        super::progress::stop();
        game.write(&self.output)?;
        let notes: Vec<String> = game.notes().iter().cloned().chain(game.lost_in(&self.output)).collect();
        super::tell_notes(&notes[..].into());
        Ok(Exit::Done)
    }
}
