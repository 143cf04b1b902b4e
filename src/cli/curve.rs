//! `logitchain curve`

use std::path::PathBuf;

use logitchain::dynamics::RuleSpec;
use logitchain::number::parse_exact;
use logitchain::plot::figures::CurvePlot;
use logitchain::study::{self, CurveOptions, CurveSource, Notes, Observable, Study, Subject, parse_values};
use logitchain::{Exact, Result};

use super::Exit;
use super::expect::CheckedOutputArgs;
use super::files::{MatrixArgs, PayoffsArgs};
use super::options::{CertifyArgs, ComputationArgs, read_settings, whole};
use super::params::{OfCurves, ParamArgs, rule_help};
use super::plot::PlotArgs;

/// The value of one `--times`.
type Times = Vec<Exact>;

/// Expected potential, distance from the stationary law and mass on the maximisers, against time
///
/// Several games, rules, starts and values of a parameter give a curve for each combination, in one file and one plot.
/// A LIST is numbers and ranges with commas between them: 5,10 or 0..1:0.25 or 1..100:log5.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain curve fixtures/wells-4x4.json --beta 1200 --times 0,10,1e400
  logitchain curve fixtures/planted-10x10.json --rule log-linear,binary --csv
  logitchain curve fixtures/planted-4x4.json --beta 2,5,10 -o curves.csv \\
    --plot tv.pdf --y tv --yscale log --size 8.5cm")]
pub struct Args {
    /// The games' files (.json, .nfg, .gam, .csv or .npy), or - for standard input
    #[arg(value_name = "GAME", required_unless_present = "matrix", conflicts_with_all = ["transpose", "rates", "normalize", "labels"])]
    game: Vec<PathBuf>,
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
    payoffs: PayoffsArgs,
    /// In place of GAME: any transition matrix or generator (.csv, .mtx, .npy, .npz, .tra or .json); may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "payoffs", "players_axis"], help_heading = "Input")]
    matrix: Vec<PathBuf>,
    #[command(flatten)]
    matrix_args: MatrixArgs,
    #[command(flatten)]
    params: ParamArgs<OfCurves>,
    /// uniform, a profile such as 1,3 or all=2 (action names, else numbers from 1), or a file holding a law; may be repeated
    #[arg(long, value_name = "S", default_value = "uniform", allow_hyphen_values = true, help_heading = "Chain")]
    start: Vec<String>,
    /// A state to reach, for the column `reached`; may be repeated
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Chain")]
    target: Vec<String>,
    #[command(flatten)]
    computation: ComputationArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: CheckedOutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
    /// The columns to draw, each in a panel [default: those of --observe, else expected_potential, else tv]
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', requires = "plot", help_heading = "Plot")]
    y: Vec<String>,
    /// Leave out the target, the convergence times and the theorems' times
    #[arg(long, requires = "plot", help_heading = "Plot")]
    no_landmarks: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let mut options = CurveOptions {
            rules: self.rule.clone(),
            times: self.times.concat(),
            points: self.points,
            laws: self.laws,
            observe: Observable::parse_each(&self.observe)?,
            simulate: self.simulate,
            simulate_until: self.simulate_until.clone(),
            anneal: self.anneal.clone(),
        };
        let drawn = CurvePlot { y: self.y.clone(), no_landmarks: self.no_landmarks };
        drawn.validate(&options)?;
        let (sources, mut notes) = (self.sources()?, Notes::default());
        let expected = self
            .output
            .expect
            .as_deref()
            .map(|path| options.read_expected(path, &sources[0].first(&self.params.axes)?));
        let expected = expected.transpose()?.map(|expected| expected.tell(&mut notes));
        let mut result = study::curves(&sources, &self.params.axes, &options)?;
        result.add_notes(notes);
        let comparison = expected.map(|expected| result.compare(&expected, &self.output.tolerance())).transpose()?;
        let exit = self.output.emit(&result, comparison)?;
        self.plot.draw(|| drawn.figure(&result, &self.plot.options()))?;
        Ok(exit)
    }

    /// Each game from each start.
    fn sources(&self) -> Result<Vec<CurveSource>> {
        let games = self.game.iter().map(|path| (path, self.payoffs.subject(path)));
        let matrices = self.matrix.iter().map(|path| (path, self.matrix_args.read(path).map(Subject::from)));
        let (mut sources, has_several) = (Vec::new(), self.game.len() + self.matrix.len() > 1);
        for (path, subject) in games.chain(matrices) {
            let (game, subject) = (path.display().to_string(), subject?);
            for start in &self.start {
                let settings = read_settings(&subject, &self.params, start, &self.target, &self.computation);
                let study = settings.and_then(|settings| Study::new(subject.clone(), settings));
                let study = study.map_err(|error| if has_several { error.at(&game) } else { error })?;
                sources.push(CurveSource {
                    game: game.clone(),
                    start: start.clone(),
                    study: study.with_certify(self.proof.certify),
                });
            }
        }
        Ok(sources)
    }
}
