//! `logitchain stationary`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::format::read_expected_law;
use logitchain::plot::figures;
use logitchain::study::{self};

use super::Exit;
use super::expect::CheckedOutputArgs;
use super::options::{CertifyArgs, StudyArgs};
use super::params::rule_help;
use super::plot::PlotArgs;

/// The stationary law, one row per profile
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain stationary fixtures/wells-4x4.json --rule fixed-share --beta 2100")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: CheckedOutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let study = self.study.read()?.with_certify(self.proof.certify);
        let mut result = study::stationary(&study, self.rule)?;
        let compare = |path| {
            let expected = read_expected_law(path, &result.states, study.settings().goal.precision)?;
            let expected = expected.tell(&mut result.notes);
            result.compare(&expected, &self.output.tolerance())
        };
        let comparison = self.output.expect.as_deref().map(compare).transpose()?;
        let exit = self.output.emit(&result, comparison)?;
        self.plot.draw(|| Ok(figures::stationary(&result)))?;
        Ok(exit)
    }
}
