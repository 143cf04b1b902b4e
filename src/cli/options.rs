//! The groups of options that commands share.

use std::path::{Path, PathBuf};

use logitchain::chain::Goal;
use logitchain::format::{extension, read_noise, read_start};
use logitchain::number::parse_exact;
use logitchain::param::Value;
use logitchain::study::{Notes, Settings, StartAt, Study, Subject};
use logitchain::{AnyGame, Error, Method, Precision, Result};

use super::files::{MatrixArgs, PayoffsArgs};
use super::params::{OfChain, ParamArgs};

/// A game, the rules' parameters and the way to compute: all that makes a [`Study`].
#[derive(clap::Args)]
pub struct StudyArgs {
    #[command(flatten)]
    pub subject: SubjectArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

pub enum Input {
    Study(Study),
    Compact(Box<AnyGame>, Settings),
}

impl StudyArgs {
    pub fn read(&self) -> Result<Study> {
        self.settings.study(self.subject.read()?)
    }

    /// The study, unless the game is one that `stays_compact`.
    pub fn read_unless(&self, stays_compact: fn(&AnyGame) -> bool) -> Result<Input> {
        let Some(path) = &self.subject.game else { return self.read().map(Input::Study) };
        let game = self.subject.payoffs.read(path)?;
        if stays_compact(&game) {
            return Ok(Input::Compact(Box::new(game), self.settings.without_tables()?));
        }
        self.settings.study(Subject::new(game).map_err(|error| error.at(path.display()))?).map(Input::Study)
    }
}

#[derive(clap::Args)]
pub struct SubjectArgs {
    /// The game's file (.json, .nfg, .gam, .csv or .npy), or - for standard input
    #[arg(required_unless_present = "matrix", conflicts_with_all = ["transpose", "rates", "normalize", "labels"])]
    pub game: Option<PathBuf>,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    /// In place of GAME: any transition matrix or generator (.csv, .mtx, .npy, .npz, .tra or .json)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "payoffs", "players_axis"], help_heading = "Input")]
    pub matrix: Option<PathBuf>,
    #[command(flatten)]
    matrix_args: MatrixArgs,
}

impl SubjectArgs {
    pub fn read(&self) -> Result<Subject> {
        match (&self.game, &self.matrix) {
            (Some(path), _) => self.payoffs.subject(path),
            (None, Some(path)) => self.matrix_args.read(path).map(Subject::from),
            (None, None) => unreachable!("clap requires one of them"),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Chain")]
pub struct SettingsArgs {
    #[command(flatten)]
    params: ParamArgs<OfChain>,
    /// uniform, a profile such as 1,3 or all=2 (action names, else numbers from 1), or a file holding a law
    #[arg(long, value_name = "S", default_value = "uniform", allow_hyphen_values = true)]
    pub start: String,
    /// A state to reach, in place of the maximisers; may be repeated
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub target: Vec<String>,
    #[command(flatten)]
    pub computation: ComputationArgs,
}

impl SettingsArgs {
    pub fn study(&self, subject: Subject) -> Result<Study> {
        let settings = self.settings(&subject)?;
        Study::new(subject, settings)
    }

    pub fn settings(&self, subject: &Subject) -> Result<Settings> {
        read_settings(subject, &self.params, &self.start, &self.target, &self.computation)
    }

    /// The settings for a game too large for a file of noise or of a law to describe.
    fn without_tables(&self) -> Result<Settings> {
        if let Some((param, _)) = self.params.files.first() {
            return Err(Error::Limit("the game has too many profiles for tables".into()).at_option(param.key));
        }
        let is_uniform = self.start.eq_ignore_ascii_case("uniform");
        let start = if is_uniform { StartAt::Uniform } else { StartAt::State(self.start.clone()) };
        let (values, targets, goal) = (self.params.values.clone(), self.target.clone(), self.computation.goal()?);
        Ok(Settings { values, start, targets, goal, notes: Notes::default() })
    }
}

/// The settings for `subject`, with the files that they name.
pub fn read_settings<S>(
    subject: &Subject,
    params: &ParamArgs<S>,
    start: &str,
    targets: &[String],
    computation: &ComputationArgs,
) -> Result<Settings> {
    let (mut values, mut notes) = (params.values.clone(), Notes::default());
    for (param, path) in &params.files {
        values.set(param, Value::Tables(read_noise(path, subject.tabulate()?.shape())?));
    }
    let start = find_start(start, subject, &mut notes)?;
    Ok(Settings { values, start, notes, targets: targets.into(), goal: computation.goal()? })
}

/// A state's name wins over a file of that name.
fn find_start(start: &str, subject: &Subject, notes: &mut Notes) -> Result<StartAt> {
    let path = Path::new(start);
    if start.eq_ignore_ascii_case("uniform") {
        Ok(StartAt::Uniform)
    } else if names_a_file(start) && subject.find(start).is_err() {
        subject
            .read_over_states(|states| read_start(path, states))
            .map(|start| start.tell(notes))
            .map_err(|error| error.at("--start"))
    } else {
        Ok(StartAt::State(start.into()))
    }
}

/// Whether the value of `--start` may be meant as a file.
pub fn names_a_file(start: &str) -> bool {
    let path = Path::new(start);
    path.exists() || start == "-" || ["csv", "json", "npy", "txt"].contains(&&*extension(path))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Computation")]
pub struct ComputationArgs {
    /// Compute in arbitrary precision, and print D right digits
    #[arg(long, value_name = "D")]
    pub digits: Option<usize>,
    /// dense works on the full matrix with no shortcut; the answers are the same
    #[arg(long, value_parser = ["auto", "dense"], default_value = "auto")]
    pub method: String,
}

impl ComputationArgs {
    pub fn goal(&self) -> Result<Goal> {
        let precision = self.digits.map_or(Ok(Precision::Double), Precision::digits);
        let method = if self.method == "dense" { Method::Dense } else { Method::Auto };
        Ok(Goal { precision: precision.map_err(|error| error.at("--digits"))?, method, ..Goal::default() })
    }
}

#[derive(clap::Args)]
pub struct CertifyArgs {
    /// Prove each error and verdict, in interval arithmetic from the exact input
    #[arg(long, help_heading = "Computation")]
    pub certify: bool,
}

/// A count, which may be written as `1e6`.
pub fn whole<T: TryFrom<dashu_int::IBig>>(text: &str) -> Result<T> {
    let value = parse_exact(text)?;
    if !value.is_int() || value < 0.into() {
        return Err(Error::Input(format!("`{text}` is not a whole number, 0 or more")));
    }
    T::try_from(value.trunc()).map_err(|_| Error::Limit(format!("`{text}` is too large")))
}
