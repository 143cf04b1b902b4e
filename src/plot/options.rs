//! What a user may change about any figure.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::canvas::SMALL;
use super::clip::clip;
use super::figure::{Axis, Figure, Kind, Mark, Panel};
use super::font;
use super::scale::extent;
use super::size::Size;
use crate::error::{Error, Result};
use crate::number::{Exact, Precision, parse_exact};
use crate::param::by_name;
use crate::spelling::{option, option_with};

const FONT_POINTS: RangeInclusive<f64> = 4.0..=40.0;
/// The size of the ticks and the legend in print, as in a paper's captions.
const PRINTED_FONT: f64 = 8.0;

/// Changes to a [`Figure`]. Those of an axis hold for every panel.
///
/// ```
/// use logitchain::param::BETA;
/// use logitchain::plot::{PlotOptions, figures};
/// use logitchain::study::{Settings, Study, stationary};
///
/// let study = Study::new(logitchain::Game::read("fixtures/planted-4x4.json")?, Settings::default().with(&BETA, 4))?;
/// let options = PlotOptions { title: Some("β = 4".into()), size: Some("8.5x7cm".parse()?), ..PlotOptions::default() };
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("law.pdf");
/// figures::stationary(&stationary(&study, None)?).with(&options)?.write(path)?;
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PlotOptions {
    /// The title; an empty one leaves it out.
    pub title: Option<String>,
    /// The horizontal axis.
    pub x: AxisOptions,
    /// The vertical axis.
    pub y: AxisOptions,
    /// Names for the first entries of the legend. An empty name leaves its entry out.
    pub legend: Vec<String>,
    /// Whether the legend is left out.
    pub no_legend: bool,
    /// The size of the whole figure.
    pub size: Option<Size>,
    /// The size of the ticks and the legend in points; by default 8, or 10.5 in an SVG or PNG without a `size`.
    pub font_size: Option<f64>,
}

/// Changes to one axis.
#[derive(Clone, Debug, Default)]
pub struct AxisOptions {
    /// Its caption; an empty one leaves it out.
    pub label: Option<String>,
    /// Linear or logarithmic.
    pub scale: Option<AxisScale>,
    /// The values that it shows.
    pub range: AxisRange,
}

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisScale {
    /// Evenly.
    Linear,
    /// By their logarithms. Only positive values show.
    Log,
}

impl FromStr for AxisScale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("scale", &[Self::Linear, Self::Log], |scale| if scale == Self::Log { "log" } else { "linear" }, text)
    }
}

/// The least and the largest value on an axis. An end that is not given fits the data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AxisRange(pub [Option<Exact>; 2]);

/// `LOW..HIGH`, `LOW..` or `..HIGH`. A comma may stand for the dots.
impl FromStr for AxisRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ends = text.split_once("..").filter(|_| !text.contains("...")).or_else(|| text.split_once(','));
        let (low, high) = ends.ok_or_else(|| {
            Error::Input(format!("`{text}` is not a range\nhelp: write 1..1e6, or leave one end open, as in 0.."))
        })?;
        let end = |end: &str| (!end.trim().is_empty()).then(|| parse_exact(end.trim())).transpose();
        match [end(low)?, end(high)?] {
            [Some(low), Some(high)] if low >= high => {
                Err(Error::Input(format!("the range `{text}` must end above its start")))
            }
            ends => Ok(Self(ends)),
        }
    }
}

impl PlotOptions {
    /// Refuses what no figure could be drawn with. [`Figure::with`] does so too, but only after the work.
    pub fn validate(&self) -> Result<()> {
        if self.font_size.is_some_and(|size| !FONT_POINTS.contains(&size)) {
            let (least, most) = FONT_POINTS.into_inner();
            return Err(Error::Input(format!("it must be from {least} to {most} points")).at_option("font_size"));
        }
        Ok(())
    }
}

impl Figure {
    /// The same figure with these changes.
    pub fn with(mut self, options: &PlotOptions) -> Result<Self> {
        options.validate()?;
        if let Some(title) = &options.title {
            self.panels.iter_mut().for_each(|panel| panel.title.clear());
            self = self.titled(title.clone());
        }
        self.rename_entries(options)?;
        for panel in &mut self.panels {
            panel.change_axis(0, &options.x)?;
            panel.change_axis(1, &options.y)?;
        }
        Ok(Self { size: options.size.or(self.size), font_size: options.font_size.or(self.font_size), ..self })
    }

    /// The points that one unit of the layout takes. A figure of a given size is always for print.
    pub(super) fn unit(&self, for_print: bool) -> f64 {
        let usual = (for_print || self.size.is_some()).then_some(PRINTED_FONT);
        self.font_size.or(usual).map_or(1.0, |size| size / font::em(SMALL))
    }

    /// The names go to the curves first, and then to what marks them.
    fn rename_entries(&mut self, options: &PlotOptions) -> Result<()> {
        let mut entries: Vec<_> = self.panels.iter().flat_map(Panel::entries).collect();
        entries.sort_by_key(|(series, _)| !series.is_curve());
        let mut labels: Vec<String> = Vec::new();
        for (_, label) in entries {
            labels.extend((!labels.contains(label)).then(|| label.clone()));
        }
        if options.legend.len() > labels.len() {
            let (given, room) = (options.legend.len(), labels.len());
            return Err(
                Error::Input(format!("there are more names ({given}) than entries ({room})")).at_option("legend")
            );
        }
        for series in self.panels.iter_mut().flat_map(|panel| &mut panel.series) {
            let renamed = labels.iter().zip(&options.legend).find(|(old, _)| series.label.as_ref() == Some(old));
            let label = renamed.map(|(_, new)| new.clone()).or(series.label.take());
            series.label = label.filter(|label| !label.is_empty() && !options.no_legend);
        }
        Ok(())
    }
}

impl Panel {
    /// `side` is 0 for x and 1 for y.
    fn change_axis(&mut self, side: usize, options: &AxisOptions) -> Result<()> {
        let [scale_key, range_key] = [["xscale", "xlim"], ["yscale", "ylim"]][side];
        let refuse = |key: &str, cause: String| Err(Error::Input(cause).at_option(key));
        let old = self.axis(side).clone();
        let has_range = options.range != AxisRange::default();
        let kind = match (&old.kind, options.scale) {
            (Kind::Names(_), scale) if has_range || scale.is_some() => {
                return refuse(
                    if has_range { range_key } else { scale_key },
                    "this axis has names, not numbers".into(),
                );
            }
            (_, Some(AxisScale::Linear)) => Kind::Linear,
            (_, Some(AxisScale::Log)) => Kind::Log,
            (kind, None) => kind.clone(),
        };
        let mut axis = Axis { kind, caption: options.label.clone().unwrap_or(old.caption.clone()), ..old.clone() };
        let has_place = |end: &Exact| axis.kind == Kind::Linear || *end > Exact::ZERO;
        let place = |end: &Exact| if has_place(end) { axis.coordinate(&Precision::Double.real(end)) } else { f64::NAN };
        axis.range = options.range.0.each_ref().map(|end| end.as_ref().map(place));
        if matches!(axis.range, [Some(low), Some(high)] if low >= high) {
            return refuse(range_key, "its ends are too close to tell apart".into());
        }
        if axis.range.iter().flatten().any(|end| !end.is_finite()) {
            let (cause, other) = match axis.kind {
                Kind::Linear => ("a linear axis ends before 1e308", "log"),
                _ => ("a logarithmic axis has only positive values", "linear"),
            };
            return refuse(
                range_key,
                format!("{cause}\nhelp: change the range, or pass {}", option_with(scale_key, other)),
            );
        }
        let had_data = self.extent(side).is_some();
        if axis.kind != old.kind {
            let (mut is_lost, bars_start) = (false, axis.kind == Kind::Log);
            for series in &mut self.series {
                let is_rule = matches!(series.mark, Mark::Vertical(_));
                for coordinate in series.mark.coordinates(side) {
                    let was_finite = coordinate.is_finite();
                    *coordinate = axis.kind.at_log10(old.kind.log10_at(*coordinate));
                    is_lost |= was_finite && *coordinate == f64::INFINITY && !is_rule;
                }
                if let (Mark::Bars { from_edge, .. }, 0, Kind::Linear | Kind::Log) = (&mut series.mark, side, &old.kind)
                {
                    *from_edge = bars_start;
                }
            }
            if is_lost && axis.range[1].is_none() {
                let help = format!("end it sooner with {}", option(range_key));
                return refuse(scale_key, format!("the values go past 1e308, where a linear axis ends\nhelp: {help}"));
            }
        }
        if has_range {
            let bounds = [axis.range[0].unwrap_or(f64::NEG_INFINITY), axis.range[1].unwrap_or(f64::INFINITY)];
            self.series.retain_mut(|series| clip(&mut series.mark, side, bounds));
        }
        *self.axis(side) = axis;
        match self.extent(side) {
            None if had_data && has_range => refuse(range_key, "nothing that is drawn lies in this range".into()),
            None if had_data => {
                refuse(scale_key, "no value is positive, so a logarithmic axis has none to show".into())
            }
            _ => Ok(()),
        }
    }

    fn axis(&mut self, side: usize) -> &mut Axis {
        if side == 0 { &mut self.x } else { &mut self.y }
    }

    fn extent(&self, side: usize) -> Option<[f64; 2]> {
        let data = self.series.iter().filter(|series| !matches!(series.mark, Mark::Horizontal(_)));
        extent(data.flat_map(|series| series.mark.reach()).map(|point| point[side]))
    }
}
