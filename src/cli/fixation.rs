//! `logitchain fixation`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::study::{self, FixationOptions};

use super::Exit;
use super::options::{CertifyArgs, StudyArgs, whole};
use super::output::OutputArgs;

/// The chance that mutants take over a population, and how long that takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain fixation fixtures/populations/donation.json --rule moran --beta 1")]
pub struct Args {
    /// fermi or moran [default: fermi, or moran with --selection]
    #[arg(long, value_name = "R")]
    rule: Option<&'static RuleSpec>,
    /// The action of the mutants [default: each in turn]
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    mutant: Option<String>,
    /// The action of all the others [default: each in turn]
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    resident: Option<String>,
    /// How many mutants there are at first
    #[arg(long, value_name = "K", value_parser = whole::<usize>, default_value_t = FixationOptions::default().count)]
    count: usize,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let study = self.study.read()?.with_certify(self.proof.certify);
        let Self { rule, mutant, resident, count, .. } = self;
        self.output.emit(&study::fixation(&study, &FixationOptions { rule, mutant, resident, count })?)
    }
}
