//! `logitchain compare`

use std::path::{Path, PathBuf};

use logitchain::dynamics::RuleSpec;
use logitchain::study::{self, Subject};
use logitchain::{Error, Result};

use super::Exit;
use super::files::{MatrixArgs, PayoffsArgs};
use super::options::{CertifyArgs, SettingsArgs};
use super::output::OutputArgs;
use super::params::rule_help;

/// Two games under one rule, or two matrices: ‖μ₁−μ₂‖₂, ‖P₁−P₂‖₂ and Lemma 8
///
/// Both games are played at one β; by default it is Eq 6 for the first.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain compare fixtures/planted-4x4.json fixtures/wells-4x4.json --beta 5
  logitchain compare --matrix fixtures/files/weather.csv \\
    --matrix fixtures/files/weather.mtx")]
pub struct Args {
    /// The two games' files
    #[arg(value_name = "GAME", conflicts_with_all = ["matrix", "transpose", "rates", "normalize", "labels"])]
    games: Vec<PathBuf>,
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    /// In place of the games, twice: any transition matrix
    #[arg(long, value_name = "FILE", conflicts_with_all = ["payoffs", "players_axis"], help_heading = "Input")]
    matrix: Vec<PathBuf>,
    #[command(flatten)]
    matrix_args: MatrixArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    proof: CertifyArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let files = if self.matrix.is_empty() { &self.games } else { &self.matrix };
        let [first, second] = &files[..] else {
            let help = "give two games, or --matrix twice";
            return Err(Error::Input(format!("compare takes two files, not {}\nhelp: {help}", files.len())));
        };
        let (first, second) = (self.settings.study(self.read(first)?)?, self.read(second)?);
        self.output.emit(&study::compare(&first.with_certify(self.proof.certify), second, self.rule)?)
    }

    fn read(&self, path: &Path) -> Result<Subject> {
        if self.matrix.is_empty() { self.payoffs.subject(path) } else { self.matrix_args.read(path).map(Subject::from) }
    }
}
