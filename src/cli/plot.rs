//! The option `--plot`, and those that change the plot.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use logitchain::plot::{AxisOptions, AxisRange, AxisScale, Figure, Image, PlotOptions, Size};
use logitchain::{Error, Result};

use super::tell;

#[derive(clap::Args)]
#[command(next_help_heading = "Plot")]
pub struct PlotArgs {
    /// Draw the result to a .svg, .pdf or .png file
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| Image::of(&path).map(|_| path)))]
    pub plot: Option<PathBuf>,
    /// The plot's title; '' leaves it out
    #[arg(long, value_name = "TEXT", requires = "plot")]
    title: Option<String>,
    /// The caption of the horizontal axis
    #[arg(long, value_name = "TEXT", requires = "plot")]
    xlabel: Option<String>,
    /// The caption of the vertical axis
    #[arg(long, value_name = "TEXT", requires = "plot")]
    ylabel: Option<String>,
    /// The scale of the horizontal axis
    #[arg(long, value_name = "SCALE", requires = "plot", value_parser = scale())]
    xscale: Option<AxisScale>,
    /// The scale of the vertical axis
    #[arg(long, value_name = "SCALE", requires = "plot", value_parser = scale())]
    yscale: Option<AxisScale>,
    /// The range of the horizontal axis, such as 1..1e400; an end may be left open
    #[arg(long, value_name = "LOW..HIGH", requires = "plot", allow_hyphen_values = true)]
    xlim: Option<AxisRange>,
    /// The range of the vertical axis
    #[arg(long, value_name = "LOW..HIGH", requires = "plot", allow_hyphen_values = true)]
    ylim: Option<AxisRange>,
    /// The name of the first curve in the legend; repeat it for the next
    #[arg(long, value_name = "TEXT", requires = "plot")]
    legend: Vec<String>,
    /// Leave out the legend
    #[arg(long, requires = "plot", conflicts_with = "legend")]
    no_legend: bool,
    /// The size on paper, such as 8.5x6cm or 3.4x2.5in, or a width alone
    #[arg(long, value_name = "WxH", requires = "plot")]
    size: Option<Size>,
    /// The size of ticks and legend, in points [default: 8 in a PDF or with --size]
    #[arg(long, value_name = "PT", requires = "plot", value_parser = font_size)]
    font_size: Option<f64>,
}

fn scale() -> impl TypedValueParser<Value = AxisScale> {
    PossibleValuesParser::new(["linear", "log"]).try_map(|name| name.parse::<AxisScale>())
}

fn font_size(text: &str) -> Result<f64> {
    let size = text.trim_end_matches("pt").parse().map_err(|_| Error::Input("expected a number of points".into()))?;
    PlotOptions { font_size: Some(size), ..PlotOptions::default() }.validate().map(|()| size)
}

impl PlotArgs {
    pub fn options(&self) -> PlotOptions {
        let axis = |label: &Option<String>, scale, range: &Option<AxisRange>| AxisOptions {
            label: label.clone(),
            scale,
            range: range.clone().unwrap_or_default(),
        };
        PlotOptions {
            title: self.title.clone(),
            x: axis(&self.xlabel, self.xscale, &self.xlim),
            y: axis(&self.ylabel, self.yscale, &self.ylim),
            legend: self.legend.clone(),
            no_legend: self.no_legend,
            size: self.size,
            font_size: self.font_size,
        }
    }

    /// Makes the `figure` and writes it, if one was asked for.
    pub fn draw(&self, figure: impl FnOnce() -> Result<Figure>) -> Result<()> {
        let Some(path) = &self.plot else { return Ok(()) };
        let figure = figure().map_err(|error| error.at("--plot"))?.with(&self.options())?;
        figure.write(path)?;
        figure.note_on_font(path).into_iter().for_each(|note| tell(format_args!("note: {note}")));
        Ok(())
    }
}
