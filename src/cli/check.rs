//! `logitchain check`

use logitchain::Result;
use logitchain::claims::Verdict;
use logitchain::dynamics::RuleSpec;
use logitchain::plot::figures;
use logitchain::report::InFull;

use super::Exit;
use super::formulas::BoundArgs;
use super::options::{CertifyArgs, StudyArgs};
use super::output::OutputArgs;
use super::params::rule_help;
use super::plot::PlotArgs;

/// Whether the paper's claims or your own bounds hold, and how tightly
///
/// It shows the verdict, what is violated or undecided, the tightest bounds, and a count of the rest.
/// With no claim or bound named, all the paper's claims but the misprints are checked.
/// Without --beta, a claim with a threshold on β is checked at that threshold, where it is tightest.
/// The exit code is 1 if a claim is violated.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain check fixtures/planted-4x4.json --beta 4 \\
    --bound 'mixing_time <= log(4/mu_min)/gap'
  logitchain check fixtures/counterexamples/lemma-4-2x2.json --epsilon 0.22 \\
    --claim lemma-4,lemma-4-corrected")]
pub struct Args {
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "the first four, and modified on a symmetric game; log-linear for --bound"))]
    rule: Vec<&'static RuleSpec>,
    #[command(flatten)]
    bounds: BoundArgs,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Show and draw every verdict; JSON and CSV always have them all
    #[arg(long, help_heading = "Output")]
    all: bool,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let result = self.bounds.read()?.check(&self.study.read()?.with_certify(self.proof.certify), &self.rule)?;
        let is_violated = result.count(Verdict::Violated) > 0;
        let exit = if self.all {
            let result = InFull(result);
            self.output.emit(&result).and_then(|exit| self.plot.draw(|| figures::every_slack(&result.0)).map(|()| exit))
        } else {
            self.output.emit(&result).and_then(|exit| self.plot.draw(|| figures::slack(&result)).map(|()| exit))
        };
        Ok(exit?.or_finding(is_violated))
    }
}
