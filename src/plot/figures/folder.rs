//! The folder that holds Figure 1 and its data.

use std::path::Path;

use super::figure_1::figure_1;
use crate::error::Result;
use crate::format::{make_folder, write_file};
use crate::report::{ReportFormat, write_csv};
use crate::study::Reproduction;

impl Reproduction {
    /// Writes `figure-1.svg`, `figure-1.pdf`, `figure-1.png`, `figure-1.json`, the curves as `figure-1.csv` and each
    /// game's times as `times.csv`. The `folder` is made if need be.
    pub fn write_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let (folder, figure) = (folder.as_ref(), figure_1(self));
        make_folder(folder)?;
        figure.write(folder.join("figure-1.svg"))?;
        figure.write(folder.join("figure-1.pdf"))?;
        figure.write(folder.join("figure-1.png"))?;
        write_file(&folder.join("figure-1.json"), |out| ReportFormat::Json.write(self, out))?;
        write_file(&folder.join("figure-1.csv"), |out| ReportFormat::Csv.write(self, out))?;
        write_file(&folder.join("times.csv"), |out| Ok(write_csv(&self.times(), out)?))
    }
}
