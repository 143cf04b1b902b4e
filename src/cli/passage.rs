//! `logitchain passage`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::study::{self, PassageOptions};

use super::Exit;
use super::expect::ArrayOutputArgs;
use super::options::{CertifyArgs, StudyArgs};
use super::params::rule_help;

/// The chance, the mean time and the visits on the way to a target, or the mean times between all states
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain passage fixtures/wells-4x4.json --target 1,1 --avoid 4,4
  logitchain passage --matrix fixtures/hard/cycle.csv --pairs")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    /// A state that ends the passage without reaching a target; may be repeated
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    avoid: Vec<String>,
    /// Give the mean time from every state to every other, with return times on the diagonal
    #[arg(long)]
    pairs: bool,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: ArrayOutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let study = self.study.read()?.with_certify(self.proof.certify);
        let options = PassageOptions { rule: self.rule, avoid: self.avoid, pairs: self.pairs };
        self.output.emit(&study::passage(&study, &options)?)
    }
}
