//! `logitchain stationary`

use logitchain::Result;
use logitchain::study::{self, RuleName};

use super::Exit;
use super::options::SetupArgs;
use super::output::OutputArgs;

/// The stationary law, one row per profile
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain stationary fixtures/wells-4x4.json --rule fixed-share --beta 2100")]
pub struct Args {
    /// log-linear, binary, fixed-share, noisy, modified or metropolis [default: log-linear]
    #[arg(long, value_name = "R")]
    rule: Option<RuleName>,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        self.output.emit(&study::stationary(&self.setup.read()?, self.rule)?)
    }
}
