//! What some commands add to a report: `.npy` output, and a comparison with a file.

use std::path::{Path, PathBuf};

use logitchain::format::{Scale, WriteNpy, extension, write_file, write_stream};
use logitchain::report::{Compared, Report, ReportFormat};
use logitchain::study::{Comparison, Tolerance};
use logitchain::{Error, Real, Result};

use super::output::OutputArgs;
use super::{Exit, tell_notes};

pub const LOG10_NEEDS_NPY: &str = "--log10 is for -o FILE.npy; text holds numbers of any size";

#[derive(clap::Args)]
pub struct ArrayOutputArgs {
    #[command(flatten)]
    output: OutputArgs,
    /// With -o FILE.npy: write logarithms to base 10, which never leave the range of a double
    #[arg(long, help_heading = "Output")]
    log10: bool,
}

#[derive(clap::Args)]
pub struct CheckedOutputArgs {
    #[command(flatten)]
    output: ArrayOutputArgs,
    /// Compare with a saved result, a column of numbers or visit counts; exit 1 if they differ
    #[arg(long, value_name = "FILE", help_heading = "Regression test")]
    pub expect: Option<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceArgs,
}

/// Needs an argument `expect` beside it.
#[derive(clap::Args)]
pub struct ToleranceArgs {
    /// Relative tolerance [default: 1e-9]
    #[arg(long, value_name = "R", requires = "expect", allow_hyphen_values = true, help_heading = "Regression test")]
    rtol: Option<Real>,
    /// Absolute tolerance [default: 0, and 1e-9 on a curve]
    #[arg(long, value_name = "A", requires = "expect", allow_hyphen_values = true, help_heading = "Regression test")]
    atol: Option<Real>,
    /// The chance that right visit counts or sample paths are rejected [default: 0.001]
    #[arg(long, value_name = "P", requires = "expect", help_heading = "Regression test")]
    significance: Option<f64>,
}

impl ToleranceArgs {
    pub fn read(&self) -> Tolerance {
        let usual = Tolerance::default();
        Tolerance {
            rtol: self.rtol.clone().unwrap_or(usual.rtol),
            atol: self.atol.clone(),
            significance: self.significance.unwrap_or(usual.significance),
        }
    }
}

impl ArrayOutputArgs {
    /// Refuses options that do not fit together. Call it before the work is done.
    pub fn check(&self) -> Result<()> {
        match self.array_path() {
            Some(_) => Ok(()),
            None if self.log10 => Err(Error::Input(LOG10_NEEDS_NPY.into())),
            None => self.output.check(),
        }
    }

    /// Writes `report` where it was asked for.
    pub fn emit(&self, report: &(impl Report + WriteNpy)) -> Result<Exit> {
        let rest = self.after_array(report)?;
        if self.array_path().is_none() || rest.json || rest.csv || rest.table.is_some() {
            return rest.emit(report);
        }
        tell_notes(report.notes());
        Ok(if report.notes().is_incomplete() { Exit::Refused } else { Exit::Done })
    }

    /// Writes the array, if one was asked for, and gives the options that are left.
    fn after_array(&self, report: &impl WriteNpy) -> Result<OutputArgs> {
        super::progress::stop();
        let Some(path) = self.array_path() else { return Ok(self.output.clone()) };
        let scale = if self.log10 { Scale::Log10 } else { Scale::Linear };
        write_file(path, |out| report.write_npy(scale, out))?;
        Ok(OutputArgs { output: None, ..self.output.clone() })
    }

    fn array_path(&self) -> Option<&Path> {
        self.output.output.as_deref().filter(|path| extension(path) == "npy")
    }
}

impl CheckedOutputArgs {
    /// Refuses options that do not fit together. Call it before the work is done.
    pub fn check(&self) -> Result<()> {
        self.output.check()
    }

    pub fn tolerance(&self) -> Tolerance {
        self.tolerance.read()
    }

    /// Writes `report` where it was asked for. The verdict of a comparison takes the place of the
    /// table, and goes to standard error if JSON or CSV has standard output.
    pub fn emit(&self, report: &(impl Report + WriteNpy), comparison: Option<Comparison>) -> Result<Exit> {
        let Some(expect) = &comparison else { return self.output.emit(report) };
        let (rest, compared) = (self.output.after_array(report)?, Compared { report, expect });
        let exit = rest.emit(&compared)?;
        if rest.json || rest.csv || rest.table.is_some() || rest.output.is_some() {
            write_stream(std::io::stderr().lock(), |out| ReportFormat::Text.write(&compared, out))?;
        }
        Ok(exit.or_finding(!expect.matches))
    }
}
