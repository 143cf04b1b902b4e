//! `logitchain stationary`

use logitchain::Result;
use logitchain::format::read_expected_law;
use logitchain::plot::figures;
use logitchain::study::{self, RuleName};

use super::Exit;
use super::expect::CheckedOutputArgs;
use super::options::SetupArgs;
use super::plot::PlotArgs;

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
    output: CheckedOutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let setup = self.setup.read()?;
        let result = study::stationary(&setup, self.rule)?;
        let compare = |path| {
            let expected = read_expected_law(path, &result.states, setup.settings().options.precision)?;
            result.compare(&expected, &self.output.tolerance())
        };
        let exit = self.output.emit(&result, self.output.expect.as_deref().map(compare).transpose()?)?;
        self.plot.draw(|| Ok(figures::stationary(&result)))?;
        Ok(exit)
    }
}
