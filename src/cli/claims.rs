//! `logitchain claims`

use logitchain::Result;
use logitchain::report::ClaimList;

use super::Exit;
use super::output::OutputArgs;

/// The claims that check and hunt take: id, status and statement
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain claims")]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.emit(&ClaimList::default())
    }
}
