//! `logitchain matrix`

use std::path::{Path, PathBuf};

use logitchain::dynamics::RuleSpec;
use logitchain::format::{MatrixFormat, Scale, write_file};
use logitchain::study::{self};
use logitchain::{Error, Result};

use super::options::StudyArgs;
use super::params::rule_help;
use super::{Exit, progress, tell_notes};

pub const LOG10_NEEDS_NPY: &str = "--log10 is for -o FILE.npy; text holds numbers of any size";

/// The full transition matrix, as CSV, .npy, Matrix Market or .tra for PRISM or Storm
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain matrix fixtures/wells-4x4.json --rule binary --beta 20 -o P.npy")]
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
        format.require_room(study.model_or_usual(self.rule)?.states().count())?;
        let result = study::matrix(&study, self.rule)?;
        progress::stop();
        write_file(path, |out| format.write(&result, out))?;
        if self.json && named.is_some() {
            write_file(Path::new("-"), |out| MatrixFormat::Json.write(&result, out))?;
        } else if format != MatrixFormat::Json {
            tell_notes(&result.notes);
        }
        Ok(Exit::Done)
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
