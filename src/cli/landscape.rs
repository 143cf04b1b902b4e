//! `logitchain landscape`

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::plot::figures;
use logitchain::study::{self, LandscapeOptions};

use super::Exit;
use super::options::StudyArgs;
use super::output::OutputArgs;
use super::params::rule_help;
use super::plot::PlotArgs;

/// Wells, barriers, stochastically stable profiles, and the least and the fastest β for ε
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain landscape fixtures/wells-4x4.json --plot tree.svg")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    /// Give the passage times among the best K wells
    #[arg(long, value_name = "K", default_value_t = LandscapeOptions::default().passages)]
    passages: usize,
    /// Compute every part, even one that takes long on a large game
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let options = LandscapeOptions { rule: self.rule, passages: self.passages, full: self.full };
        let landscape = study::landscape(&self.study.read()?, &options)?;
        let exit = self.output.emit(&landscape)?;
        self.plot.draw(|| figures::barrier_tree(&landscape))?;
        Ok(exit)
    }
}
