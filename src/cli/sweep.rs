//! `logitchain sweep`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use logitchain::dynamics::RuleSpec;
use logitchain::format::TerminalSafe;
use logitchain::plot::figures::SweepPlot;
use logitchain::report::ReportFormat;
use logitchain::study::{Family, GameSource, Shard, Sweep, SweepOptions, SweepResult};
use logitchain::{Error, Result};

use super::files::PayoffsArgs;
use super::formulas::BoundArgs;
use super::generate::family_names;
use super::options::ComputationArgs;
use super::output::print;
use super::params::{OfSweep, ParamArgs, rule_help};
use super::plot::PlotArgs;
use super::{Exit, progress, tell_notes};

/// analyze over a grid of games and parameters, as CSV with one row for each rule at each point
///
/// A LIST is numbers and ranges with commas between them: 1,2,5 or 0..99 or 0..1:0.1 (in steps of 0.1) or
/// 1e-4..1:log9 (nine values, evenly spaced in the logarithm). With -o, the same command resumes a sweep
/// that was killed. A point that fails is a row with its reason.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("reading").arg("payoffs").requires("games")))]
#[command(after_help = "Examples:
  logitchain sweep --family planted --actions 4 --seed 1..10 --beta 1,10 \\
    --only gap,mixing_time
  logitchain sweep fixtures/planted-4x4.json --rule fixed-share --beta 5 \\
    --xi 1e-4..1:log9 --only stationary_distance_l2")]
pub struct Args {
    /// The games' files
    #[arg(value_name = "GAME", required_unless_present = "family")]
    games: Vec<PathBuf>,
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "the first four; log-linear for --bound"))]
    rule: Vec<&'static RuleSpec>,
    /// Compute just these fields of analyze, or names from --let
    #[arg(long, value_name = "FIELD,…", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    bounds: BoundArgs,
    #[arg(help = format!("Generate the games: any of {}", family_names()))]
    #[arg(long, value_name = "F,…", value_delimiter = ',', help_heading = "Generated games")]
    family: Vec<&'static Family>,
    #[command(flatten)]
    params: ParamArgs<OfSweep>,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    /// uniform, or a profile such as 1,3 (action names, else numbers from 1) [default: uniform]
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Chain")]
    start: Option<String>,
    /// A state for the hitting time, in place of the maximisers; may be repeated
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Chain")]
    target: Vec<String>,
    #[command(flatten)]
    computation: ComputationArgs,
    /// Compute only every N-th point, from the I-th on; I counts from 0 or from 1
    #[arg(long, value_name = "I/N", help_heading = "Computation")]
    shard: Option<Shard>,
    /// Take finished rows from these CSV files, such as those of the shards
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard", help_heading = "Computation")]
    merge: Vec<PathBuf>,
    /// Write to a .csv, .json, .txt, .md or .tex file, and resume from it
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Print JSON at the end, in place of CSV as it goes
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print CSV, as is done without -o
    #[arg(long, conflicts_with_all = ["json", "output"], help_heading = "Output")]
    csv: bool,
    #[command(flatten)]
    plot: PlotArgs,
    /// The column across the plot [default: the parameter with the most values]
    #[arg(long, value_name = "COLUMN", requires = "plot", help_heading = "Plot")]
    x: Option<String>,
    /// The columns to draw [default: convergence_time, or else those of --only and --claim]
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', requires = "plot", help_heading = "Plot")]
    y: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let read = |path: &PathBuf| GameSource::given(path.display().to_string(), self.payoffs.read(path));
        let families = self.family.iter().copied().map(GameSource::Family);
        let (bounds, mut values) = (self.bounds.read()?, self.params.values.clone());
        tell_notes(&logitchain::format::read_graph_option(&mut values)?);
        let sweep = Sweep::new(SweepOptions {
            games: self.games.iter().map(read).chain(families).collect(),
            axes: self.params.axes.clone(),
            values,
            rules: self.rule.clone(),
            only: bounds.fields(&self.only)?,
            bounds,
            start: self.start.clone(),
            targets: self.target.clone(),
            goal: self.computation.goal()?,
            shard: self.shard.unwrap_or_default(),
        })?;
        let plot = self.plot.plot.as_ref().map(|_| SweepPlot::new(&sweep, self.x.as_deref(), &self.y)).transpose()?;
        let Some(result) = self.compute(&sweep)? else { return Ok(Exit::Done) };
        progress::stop();
        if self.json {
            print(ReportFormat::Json, &result)?;
        }
        tell_notes(&result.notes);
        if result.has_failed() {
            return Ok(Exit::Refused);
        }
        plot.map_or(Ok(()), |plot| self.plot.draw(|| plot.figure(&result))).map(|()| Exit::Done)
    }

    /// `None` if the reader of standard output went away, and no plot needs the rest.
    fn compute(&self, sweep: &Sweep) -> Result<Option<SweepResult>> {
        let total = sweep.indices().count();
        let show = |known: usize| progress::headline(format!("{known} of {total} rows: "));
        let quietly = || sweep.run(sweep.read_rows(&self.merge)?, |_| Ok(())).map(Some);
        match self.output.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => sweep.run_into(path, &self.merge, show).map(Some),
            None if self.json => quietly(),
            None => {
                if std::io::stdout().is_terminal() {
                    progress::stop();
                }
                match sweep.stream(&self.merge, &mut TerminalSafe::new(std::io::stdout())) {
                    Err(Error::Interrupted) if self.plot.plot.is_some() => quietly(),
                    Err(Error::Interrupted) => Ok(None),
                    result => result.map(Some),
                }
            }
        }
    }
}
