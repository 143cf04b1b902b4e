//! The option `--plot`.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use logitchain::Result;
use logitchain::plot::{Figure, Image};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct PlotArgs {
    /// Draw the result to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| Image::of(&path).map(|_| path)))]
    pub plot: Option<PathBuf>,
}

impl PlotArgs {
    /// Makes the `figure` and writes it, if one was asked for.
    pub fn draw(&self, figure: impl FnOnce() -> Result<Figure>) -> Result<()> {
        self.plot.as_ref().map_or(Ok(()), |path| figure().map_err(|error| error.at("--plot"))?.write(path))
    }
}
