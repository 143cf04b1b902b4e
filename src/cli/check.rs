//! `logitchain check`

use logitchain::Result;
use logitchain::claims::{Claim, Verdict};
use logitchain::dynamics::RuleSpec;
use logitchain::plot::figures;
use logitchain::study::{self};

use super::Exit;
use super::options::{CertifyArgs, StudyArgs};
use super::output::OutputArgs;
use super::params::rule_help;
use super::plot::PlotArgs;

/// Every claim of the paper for each rule: measured value, bound, slack and verdict
///
/// Without --beta, a claim with a threshold on β is checked at that threshold, where it is tightest.
/// The exit code is 1 if a claim is violated.
#[derive(clap::Args)]
#[command(after_help = "Example:
  logitchain check fixtures/counterexamples/lemma-4-2x2.json --epsilon 0.22 \\
    --claim lemma-4,lemma-4-corrected")]
pub struct Args {
    /// The claims, by the ids that `logitchain claims` lists [default: all but the misprints]
    #[arg(long, value_name = "ID,…", value_delimiter = ',', value_parser = Claim::named)]
    claim: Vec<&'static Claim>,
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "the first four, and modified on a symmetric game"))]
    rule: Vec<&'static RuleSpec>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let result = study::check(&self.study.read()?.with_certify(self.proof.certify), &self.claim, &self.rule)?;
        let exit = self.output.emit(&result)?;
        self.plot.draw(|| figures::slack(&result))?;
        Ok(exit.or_finding(result.count(Verdict::Violated) > 0))
    }
}
