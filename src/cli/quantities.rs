//! `logitchain quantities`

use logitchain::Result;
use logitchain::report::QuantityList;

use super::Exit;
use super::output::OutputArgs;

/// The quantities that formulas and --only can name, with their definitions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain quantities")]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.emit(&QuantityList::default())
    }
}
