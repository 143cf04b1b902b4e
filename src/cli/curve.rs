//! `logitchain curve`

use logitchain::dynamics::RuleSpec;
use logitchain::number::parse_exact;
use logitchain::plot::figures;
use logitchain::study::{self, CurveOptions, Observable, parse_values};
use logitchain::{Exact, Result};

use super::Exit;
use super::expect::CheckedOutputArgs;
use super::options::{CertifyArgs, StudyArgs, whole};
use super::params::rule_help;
use super::plot::PlotArgs;

/// The value of one `--times`.
type Times = Vec<Exact>;

/// Expected potential, distance from the stationary law and mass on the maximisers, against time
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain curve fixtures/wells-4x4.json --beta 1200 --times 0,10,1e400
  logitchain curve fixtures/planted-10x10.json --rule log-linear,binary --csv")]
pub struct Args {
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "log-linear"))]
    rule: Vec<&'static RuleSpec>,
    /// The times, such as 0,10,1e400 or 0..100:5 [default: a log grid up to the time that the chain has mixed]
    #[arg(long, value_name = "T,…", value_parser = parse_values, allow_hyphen_values = true)]
    times: Vec<Times>,
    /// The most times on the default grid
    #[arg(long, value_name = "N", default_value_t = CurveOptions::default().points, conflicts_with = "times")]
    points: usize,
    /// Add the law at each time
    #[arg(long)]
    laws: bool,
    /// Add the mean of a formula in potential, welfare, utility(i), action(i) and count(a); may be repeated
    #[arg(long, value_name = "NAME=F")]
    observe: Vec<String>,
    /// Add the mean potential of this many seeded runs, and its standard error
    #[arg(long, value_name = "RUNS", value_parser = whole::<usize>)]
    simulate: Option<usize>,
    /// The last time to simulate [default: as far as 2e8 steps in all go]
    #[arg(long, value_name = "T", value_parser = parse_exact, requires = "simulate")]
    simulate_until: Option<Exact>,
    /// β at the step from t to t + 1, as a formula in t, such as 'log(t+2)/3'
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    anneal: Option<String>,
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
        let Self { rule: rules, times, points, laws, simulate, simulate_until, anneal, .. } = self;
        let observe = Observable::parse_each(&self.observe)?;
        let mut options =
            CurveOptions { rules, times: times.concat(), points, laws, observe, simulate, simulate_until, anneal };
        let study = self.study.read()?.with_certify(self.proof.certify);
        let expected = self.output.expect.as_deref().map(|path| options.read_expected(path, &study)).transpose()?;
        let mut result = study::curve(&study, &options)?;
        let expected = expected.map(|expected| expected.tell(&mut result.notes));
        let comparison = expected.map(|expected| result.compare(&expected, &self.output.tolerance())).transpose()?;
        let exit = self.output.emit(&result, comparison)?;
        let landmarks = || study::landmarks(&study, &result, options.times.is_empty());
        self.plot.draw(|| figures::curve(&result.context, &landmarks()?))?;
        Ok(exit)
    }
}
