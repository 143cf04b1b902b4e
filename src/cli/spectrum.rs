//! `logitchain spectrum`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::study::{self, SpectrumOptions};

use super::Exit;
use super::options::{CertifyArgs, StudyArgs, whole};
use super::output::OutputArgs;
use super::params::rule_help;

/// The eigenvalues of largest modulus, each with 1 − |λ| and its timescale
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain spectrum fixtures/wells-4x4.json --beta 1200 --count 4")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    /// How many eigenvalues, counting the eigenvalue 1
    #[arg(long, value_name = "K", value_parser = whole::<usize>, default_value_t = SpectrumOptions::default().count)]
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
        self.output.emit(&study::spectrum(&study, &SpectrumOptions { rule: self.rule, count: self.count })?)
    }
}
