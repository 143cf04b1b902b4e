//! What a figure shows, apart from how it is drawn.
//!
//! A log axis takes logarithms to base 10, so that 1e400 is the coordinate 400.

use super::canvas::Point;
use super::size::Size;
use super::style::{Line, Style};
use crate::number::Real;

/// Panels side by side.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) panels: Vec<Panel>,
    /// What stands above all the panels.
    pub(super) title: String,
    pub(super) size: Option<Size>,
    pub(super) font_size: Option<f64>,
}

impl Figure {
    pub(super) fn of(panels: Vec<Panel>) -> Self {
        Self { panels, title: String::new(), size: None, font_size: None }
    }

    /// The same figure under a `title`, which a single panel takes for its own.
    pub(super) fn titled(mut self, title: String) -> Self {
        *(if let [only] = &mut self.panels[..] { &mut only.title } else { &mut self.title }) = title;
        self
    }
}

impl From<Panel> for Figure {
    fn from(panel: Panel) -> Self {
        Self::of(vec![panel])
    }
}

/// One pair of axes and what is drawn on them. The axes fit themselves to the series.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    pub(super) title: String,
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) series: Vec<Series>,
}

impl Panel {
    /// An empty panel.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { title: String::new(), x, y, series: Vec::new() }
    }

    /// The same panel under a `title`.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The same panel with one more series, drawn over the others.
    #[must_use]
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The series that the legend lists, with their labels.
    pub fn entries(&self) -> impl Iterator<Item = (&Series, &String)> {
        self.series.iter().filter_map(|series| Some((series, series.label.as_ref()?)))
    }
}

impl Extend<Series> for Panel {
    fn extend<I: IntoIterator<Item = Series>>(&mut self, series: I) {
        self.series.extend(series);
    }
}

/// An axis: its caption, and what its coordinates mean.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) caption: String,
    pub(super) kind: Kind,
    pub(super) notes: Vec<String>,
    /// The coordinates of its ends, where they do not fit the data.
    pub(super) range: [Option<f64>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Linear,
    Log,
    Ratio,
    Names(Vec<String>),
}

impl Kind {
    /// The logarithm of the value at this `coordinate`.
    pub fn log10_at(&self, coordinate: f64) -> f64 {
        match self {
            Self::Log => coordinate,
            Self::Ratio => coordinate.sinh(),
            Self::Linear | Self::Names(_) => coordinate.log10(),
        }
    }

    /// The coordinate of the value with this logarithm.
    pub fn at_log10(&self, log10: f64) -> f64 {
        match self {
            Self::Log => log10,
            Self::Ratio => log10.asinh(),
            Self::Linear | Self::Names(_) => 10f64.powf(log10),
        }
    }
}

impl Axis {
    /// Coordinates are the values.
    pub fn linear(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), kind: Kind::Linear, notes: Vec::new(), range: [None; 2] }
    }

    /// Coordinates are the values' logarithms to base 10.
    pub fn log(caption: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(caption) }
    }

    /// For ratios from near 1 to vast: coordinates are asinh(log₁₀ value), so 1.2 shows beside 1e400.
    pub fn ratio(caption: impl Into<String>) -> Self {
        Self { kind: Kind::Ratio, ..Self::linear(caption) }
    }

    /// Coordinate k is the k-th of `names`, from the left or from the top.
    pub fn names(caption: impl Into<String>, names: Vec<String>) -> Self {
        Self { kind: Kind::Names(names), ..Self::linear(caption) }
    }

    /// The same vertical axis of names, with a note on each at the panel's other side.
    #[must_use]
    pub fn notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    /// The coordinate of `value` on this axis.
    pub fn coordinate(&self, value: &Real) -> f64 {
        match self.kind {
            Kind::Log | Kind::Ratio => self.kind.at_log10(value.log10()),
            Kind::Linear | Kind::Names(_) => value.to_f64(),
        }
    }
}

/// A shape, in the coordinates of the axes. Points are `[x, y]`. One that is not finite, such as
/// zero on a log axis, is left out, and a line breaks there.
#[derive(Clone, Debug)]
pub(super) enum Mark {
    /// A line through the points.
    Line(Vec<Point>),
    /// A translucent band through `[x, low, high]`.
    Band(Vec<[f64; 3]>),
    /// A dot at each point.
    Dots(Vec<Point>),
    /// A star at each point.
    Stars(Vec<Point>),
    /// A rule across the panel at this y.
    Horizontal(f64),
    /// A rule at this x. One far to the right of everything else is drawn past a break in the axis.
    Vertical(f64),
    /// A horizontal bar to each point from x = 0, or from the left edge if `from_edge`.
    Bars {
        /// The bars' ends.
        ends: Vec<Point>,
        /// Whether the bars start at the left edge.
        from_edge: bool,
    },
    /// A heat map that fills the panel.
    Cells {
        /// The coordinates on `axis`, row after row from the top.
        rows: Vec<Vec<f64>>,
        /// The axis of the colour bar.
        axis: Axis,
    },
}

impl Mark {
    /// The points that the axes must take in. NaN stands for no demand on that axis.
    pub fn reach(&self) -> Vec<Point> {
        match self {
            Self::Line(points) | Self::Dots(points) | Self::Stars(points) => {
                points.iter().copied().filter(finite).collect()
            }
            Self::Band(rows) => {
                rows.iter().copied().filter(finite).flat_map(|[x, low, high]| [[x, low], [x, high]]).collect()
            }
            Self::Horizontal(y) => vec![[f64::NAN, *y]],
            Self::Bars { ends, from_edge } => {
                ends.iter().copied().chain((!from_edge).then_some([0.0, f64::NAN])).collect()
            }
            Self::Vertical(_) | Self::Cells { .. } => Vec::new(),
        }
    }

    /// Each of its coordinates along x (`side` 0) or y (1).
    pub fn coordinates(&mut self, side: usize) -> Vec<&mut f64> {
        match (self, side) {
            (Self::Line(points) | Self::Dots(points) | Self::Stars(points) | Self::Bars { ends: points, .. }, _) => {
                points.iter_mut().map(|point| &mut point[side]).collect()
            }
            (Self::Band(rows), _) => rows.iter_mut().flat_map(|row| &mut row[side..=2 * side]).collect(),
            (Self::Vertical(at), 0) | (Self::Horizontal(at), 1) => vec![at],
            _ => Vec::new(),
        }
    }
}

pub(super) fn finite<const N: usize>(point: &[f64; N]) -> bool {
    point.iter().all(|coordinate| coordinate.is_finite())
}

/// A mark with its style. Those with a label are listed under the panel.
#[derive(Clone, Debug)]
pub(super) struct Series {
    pub(super) mark: Mark,
    pub(super) label: Option<String>,
    pub(super) heading: bool,
    pub(super) style: Style,
}

impl Series {
    /// `mark`, solid and in the first colour.
    pub fn new(mark: Mark) -> Self {
        Self { mark, label: None, heading: false, style: Style { number: Some(0), line: Line::Solid, width: 1.6 } }
    }

    /// Whether it shows data of its own, and does not just mark or surround those of another.
    pub fn is_curve(&self) -> bool {
        matches!(self.mark, Mark::Line(_) | Mark::Dots(_) | Mark::Bars { .. })
    }

    /// With an entry in the legend.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// With its entry at the start of a row of the legend.
    #[must_use]
    pub fn heading(self) -> Self {
        Self { heading: true, ..self }
    }

    /// In the colour of this `number`, and from the eighth on with its own dashes and dots.
    #[must_use]
    pub fn colour(self, number: usize) -> Self {
        Self { style: Style { number: Some(number), ..self.style }, ..self }
    }

    /// In grey.
    #[must_use]
    pub fn grey(self) -> Self {
        Self { style: Style { number: None, ..self.style }, ..self }
    }

    /// With a thin line, or small dots.
    #[must_use]
    pub fn thin(self) -> Self {
        Self { style: Style { width: 0.8, ..self.style }, ..self }
    }

    /// With a dashed line.
    #[must_use]
    pub fn dashed(self) -> Self {
        Self { style: Style { line: Line::Dashed, width: 1.1, ..self.style }, ..self }
    }

    /// With a dotted line.
    #[must_use]
    pub fn dotted(self) -> Self {
        Self { style: Style { line: Line::Dotted, width: 1.3, ..self.style }, ..self }
    }
}
