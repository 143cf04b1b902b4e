//! `logitchain simulate`

use logitchain::dynamics::RuleSpec;
use logitchain::number::parse_exact;
use logitchain::plot::figures;
use logitchain::study::{self, Observable, SimulateOptions};
use logitchain::{Exact, Result};

use super::Exit;
use super::options::{Input, StudyArgs, whole};
use super::output::OutputArgs;
use super::params::rule_help;
use super::plot::PlotArgs;

/// Seeded sample paths of a rule, and their visit counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain simulate fixtures/wells-4x4.json --beta 5 --runs 1e4 -o counts.csv")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    /// Independent runs
    #[arg(long, value_name = "N", value_parser = whole::<usize>, default_value_t = SimulateOptions::default().runs)]
    runs: usize,
    /// Steps of each run; in continuous time, its length, which need not be whole
    #[arg(long, value_name = "T", value_parser = parse_exact, default_value_t = SimulateOptions::default().steps)]
    steps: Exact,
    /// List the first K runs as sample paths, in place of the counts
    #[arg(long, value_name = "K", value_parser = whole::<usize>, default_value_t = SimulateOptions::default().paths)]
    paths: usize,
    /// Steps between two observations of a run [default: a hundredth of --steps]
    #[arg(long, value_name = "T", value_parser = parse_exact)]
    every: Option<Exact>,
    /// Add the mean of a formula in potential, welfare, utility(i), action(i) and count(a); may be repeated
    #[arg(long, value_name = "NAME=F")]
    observe: Vec<String>,
    /// β at the step from t to t + 1, as a formula in t, such as 'log(t+2)/3'
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    anneal: Option<String>,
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
        let Self { rule, runs, steps, paths, every, anneal, .. } = self;
        let options = SimulateOptions {
            rule,
            runs,
            steps,
            every,
            paths,
            anneal,
            observe: Observable::parse_each(&self.observe)?,
        };
        match self.study.read_unless(study::is_played)? {
            Input::Study(study) => {
                let simulation = study::simulate(&study, &options)?;
                let exit = self.output.emit(&simulation)?;
                self.plot.draw(|| Ok(figures::simulation(&simulation))).map(|()| exit)
            }
            Input::Compact(game, settings) => {
                let play = study::play(&game, &settings, &options)?;
                let exit = self.output.emit(&play)?;
                self.plot.draw(|| figures::play(&play)).map(|()| exit)
            }
        }
    }
}
