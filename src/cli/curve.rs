//! `logitchain curve`

use logitchain::format::read_expected_curve;
use logitchain::number::parse_exact;
use logitchain::study::{self, CurveOptions, RuleName};
use logitchain::{Exact, Result};

use super::Exit;
use super::expect::CheckedOutputArgs;
use super::options::SetupArgs;

/// Expected potential, distance from the stationary law and mass on the maximisers, against time
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain curve fixtures/wells-4x4.json --beta 1200 --times 0,10,1e400
  logitchain curve fixtures/planted-10x10.json --rule log-linear,binary --csv")]
pub struct Args {
    /// Any of log-linear, binary, fixed-share, noisy, modified, metropolis [default: log-linear]
    #[arg(long, value_name = "R,…", value_delimiter = ',')]
    rule: Vec<RuleName>,
    /// The times, such as 0,10,1e400 [default: a log grid up to the time that the chain has mixed]
    #[arg(long, value_name = "T,…", value_delimiter = ',', value_parser = parse_exact, allow_hyphen_values = true)]
    times: Vec<Exact>,
    /// The most times on the default grid
    #[arg(long, value_name = "N", default_value_t = CurveOptions::default().points, conflicts_with = "times")]
    points: usize,
    /// Add the law at each time
    #[arg(long)]
    laws: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    output: CheckedOutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let mut options = CurveOptions { rules: self.rule, times: self.times, points: self.points, laws: self.laws };
        let setup = self.setup.read()?;
        let read = |path| {
            let states = setup.model(setup.rules(&options.rules, &[RuleName::LogLinear])[0])?.states();
            read_expected_curve(path, &states, setup.settings().options.precision, options.times.len() == 1)
        };
        let expected = self.output.expect.as_deref().map(read).transpose()?;
        expected.iter().for_each(|expected| expected.complete(&mut options));
        let result = study::curve(&setup, &options)?;
        let comparison = expected.map(|expected| result.compare(&expected, &self.output.tolerance())).transpose()?;
        self.output.emit(&result, comparison)
    }
}
