//! Where a report goes, and in which form.

use std::path::{Path, PathBuf};

use logitchain::Result;
use logitchain::format::write_file;
use logitchain::report::{Part, Report, ReportFormat};

use super::{Exit, progress, tell, tell_notes};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print JSON in place of a table
    #[arg(long)]
    pub json: bool,
    /// Print CSV in place of a table
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Write to a file, whose extension picks the format: .json, .csv, .txt, .md or .tex; for stationary, curve and passage also .npy
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Show one field of the JSON, such as prices or path.moves, as a table or as CSV; `all` shows every field
    #[arg(long, value_name = "FIELD", conflicts_with = "json")]
    pub table: Option<String>,
}

impl OutputArgs {
    /// Refuses an unknown extension. Call it before the work is done.
    pub fn check(&self) -> Result<()> {
        self.file_format().map(drop)
    }

    /// Writes `report` where it was asked for. The exit code says whether it is complete.
    pub fn emit(&self, report: &impl Report) -> Result<Exit> {
        progress::stop();
        match &self.table {
            Some(field) => self.write(&Part::of(report, field).map_err(|error| error.at("--table"))?),
            None => self.write(report),
        }
    }

    fn write(&self, report: &impl Report) -> Result<Exit> {
        let flag = self.json.then_some(ReportFormat::Json).or(self.csv.then_some(ReportFormat::Csv));
        let named = self.file_format()?;
        let format = named.or(flag).unwrap_or(ReportFormat::Text);
        match &self.output {
            Some(path) => write_file(path, |out| format.write(report, out))?,
            None => print(format, report)?,
        }
        if let (Some(_), Some(flag)) = (named, flag) {
            print(flag, report)?;
        }
        let incomplete = report.notes().is_incomplete();
        if matches!(format, ReportFormat::Csv | ReportFormat::Latex)
            || incomplete && (format == ReportFormat::Json || self.output.is_some())
        {
            tell_notes(report.notes());
        }
        let left_out = match format {
            ReportFormat::Text | ReportFormat::Markdown | ReportFormat::Latex => report.not_on_page(),
            ReportFormat::Csv => report.not_in_sheet(),
            ReportFormat::Json => Vec::new(),
        };
        if !left_out.is_empty() {
            tell(format_args!("note: --json has more, and --table shows it: {}", left_out.join(", ")));
        }
        Ok(if incomplete { Exit::Refused } else { Exit::Done })
    }

    fn file_format(&self) -> Result<Option<ReportFormat>> {
        self.output.as_deref().map_or(Ok(None), ReportFormat::of_path)
    }
}

pub fn print(format: ReportFormat, report: &impl Report) -> Result<()> {
    write_file(Path::new("-"), |out| format.write(report, out))
}
