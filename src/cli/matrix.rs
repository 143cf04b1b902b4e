//! `logitchain matrix`

use std::path::{Path, PathBuf};

use logitchain::dynamics::RuleSpec;
use logitchain::format::{MatrixFormat, MovesFile, Scale, write_file, write_stream};
use logitchain::report::ReportFormat;
use logitchain::study::{self, Study, Transitions};
use logitchain::{Error, Result};

use super::expect::{LOG10_NEEDS_NPY, ToleranceArgs};
use super::options::StudyArgs;
use super::output::print;
use super::params::rule_help;
use super::{Exit, progress, tell_notes};

/// The transition matrix, or a test of your matrix or sample paths against it
///
/// It is written as CSV, .npy, Matrix Market, JSON, or .tra for PRISM or Storm.
/// A file of paths has a row for each step, with the columns player_1, player_2, … (or state), and perhaps t and run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain matrix fixtures/wells-4x4.json --rule binary --beta 20 -o P.npy
  logitchain matrix fixtures/files/stag-hunt.csv --beta 1 \\
    --expect fixtures/files/stag-hunt-path.csv")]
pub struct Args {
    #[arg(long, value_name = "R", help = rule_help("One", "log-linear"))]
    rule: Option<&'static RuleSpec>,
    #[command(flatten)]
    study: StudyArgs,
    /// Write to a file, whose extension picks the format: .npy, .csv, .mtx, .tra or .json
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Print JSON in place of CSV
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// CSV as numbers only, with the states' names, or as from,to,probability rows; .tra for PRISM or Storm [default: bare, prism]
    #[arg(long, value_parser = ["bare", "named", "list", "prism", "storm"], help_heading = "Output")]
    layout: Option<String>,
    /// With -o FILE.npy: write logarithms to base 10, which never leave the range of a double
    #[arg(long, help_heading = "Output")]
    log10: bool,
    /// Compare with your matrix, or test your sample paths; exit 1 if they differ
    #[arg(long, value_name = "FILE", help_heading = "Regression test")]
    expect: Option<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let named = MatrixFormat::of_path(path)?;
        let piped = match self.layout.as_deref() {
            _ if self.json => MatrixFormat::Json,
            Some("prism" | "storm") => MatrixFormat::Tra,
            _ => MatrixFormat::Bare,
        };
        let format = self.refine(named.unwrap_or(piped))?;
        let study = self.study.read()?;
        let Some(file) = &self.expect else { return self.write(&study, format, named.is_some()).map(|()| Exit::Done) };
        if self.output.is_none() && self.layout.is_some() {
            return Err(Error::Input("with --expect the matrix is not printed, so --layout needs -o FILE".into()));
        }
        let result = study.compare_moves(self.rule, file, MovesFile::Any, &self.tolerance.read())?;
        if self.output.is_some() {
            let matrix = self.compute(&study, format)?;
            write_file(path, |out| format.write(&matrix, out))?;
        }
        progress::stop();
        let matrix_is_printed = self.output.as_deref() == Some(Path::new("-"));
        if self.json || matrix_is_printed {
            write_stream(std::io::stderr().lock(), |out| ReportFormat::Text.write(&result, out))?;
        }
        if !matrix_is_printed {
            print(if self.json { ReportFormat::Json } else { ReportFormat::Text }, &result)?;
        }
        Ok(Exit::Done.or_finding(!result.expect.matches))
    }

    fn compute(&self, study: &Study, format: MatrixFormat) -> Result<Transitions> {
        format.require_room(study.model_or_usual(self.rule)?.states().count())?;
        study::matrix(study, self.rule).inspect(|_| progress::stop())
    }

    fn write(&self, study: &Study, format: MatrixFormat, is_to_file: bool) -> Result<()> {
        let result = self.compute(study, format)?;
        write_file(self.output.as_deref().unwrap_or(Path::new("-")), |out| format.write(&result, out))?;
        if self.json && is_to_file {
            write_file(Path::new("-"), |out| MatrixFormat::Json.write(&result, out))?;
        } else if format != MatrixFormat::Json {
            tell_notes(&result.notes);
        }
        Ok(())
    }

    fn refine(&self, format: MatrixFormat) -> Result<MatrixFormat> {
        match (format, self.layout.as_deref(), self.log10) {
            (_, None, false) | (MatrixFormat::Bare, Some("bare"), false) => Ok(format),
            (MatrixFormat::Bare, Some("named"), false) => Ok(MatrixFormat::Named),
            (MatrixFormat::Bare, Some("list"), false) => Ok(MatrixFormat::List),
            (MatrixFormat::Tra, Some("prism"), false) => Ok(format),
            (MatrixFormat::Tra, Some("storm"), false) => Ok(MatrixFormat::StormTra),
            (_, Some(layout @ ("prism" | "storm")), _) => {
                Err(Error::Input(format!("--layout {layout} is for -o FILE.tra, without --log10")))
            }
            (MatrixFormat::Npy(_), None, true) => Ok(MatrixFormat::Npy(Scale::Log10)),
            (_, Some(layout), _) => Err(Error::Input(format!("--layout {layout} is for CSV, without --log10"))),
            (_, None, true) => Err(Error::Input(LOG10_NEEDS_NPY.into())),
        }
    }
}
