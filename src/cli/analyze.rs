//! `logitchain analyze`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::study::{self, Field};

use super::Exit;
use super::formulas::LetArgs;
use super::options::{CertifyArgs, StudyArgs};
use super::output::OutputArgs;
use super::params::rule_help;

/// Where play ends up, how long that takes and why, for each rule side by side
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain analyze fixtures/planted-10x10.json
  logitchain analyze fixtures/wells-4x4.json --rule binary --beta 1200 \\
    --only gap,mixing_time --json")]
pub struct Args {
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "the first four"))]
    rule: Vec<&'static RuleSpec>,
    #[arg(long, value_name = "FIELD,…", value_delimiter = ',', help = only_help())]
    only: Vec<String>,
    #[command(flatten)]
    values: LetArgs,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn only_help() -> String {
    let names: Vec<String> = Field::all().iter().map(Field::to_string).collect();
    format!(
        "Compute just these fields, or names from --let. `usual` is all that is shown by default. The fields: {}",
        names.join(", ")
    )
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let only = self.values.read()?.fields(&self.only)?;
        self.output.emit(&study::analyze(&self.study.read()?.with_certify(self.proof.certify), &self.rule, &only)?)
    }
}
