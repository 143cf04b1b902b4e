//! What a figure shows, apart from how it is drawn.
//!
//! A log axis takes logarithms to base 10, so that 1e400 is the coordinate 400.

use super::canvas::Point;
use super::colour::{self, Colour};
use crate::number::Real;

/// Panels side by side.
#[derive(Clone, Debug)]
pub struct Figure(pub(super) Vec<Panel>);

impl From<Panel> for Figure {
    fn from(panel: Panel) -> Self {
        Self(vec![panel])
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
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Linear,
    Log,
    Ratio,
    Names(Vec<String>),
}

impl Axis {
    /// Coordinates are the values.
    pub fn linear(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), kind: Kind::Linear, notes: Vec::new() }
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
            Kind::Log => value.log10(),
            Kind::Ratio => value.log10().asinh(),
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

/// A mark with its style. Those with a label are listed under the panel.
#[derive(Clone, Debug)]
pub(super) struct Series {
    pub(super) mark: Mark,
    pub(super) label: Option<String>,
    pub(super) heading: bool,
    pub(super) colour: Colour,
    /// The lengths of a dash and of a gap.
    pub(super) dashes: Option<[f64; 2]>,
    pub(super) width: f64,
}

impl Series {
    /// `mark`, solid and in the first colour.
    pub fn new(mark: Mark) -> Self {
        Self { mark, label: None, heading: false, colour: colour::numbered(0), dashes: None, width: 1.6 }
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

    /// In the colour of this `number`. The colours stay apart under colour blindness.
    #[must_use]
    pub fn colour(self, number: usize) -> Self {
        Self { colour: colour::numbered(number), ..self }
    }

    /// In grey.
    #[must_use]
    pub fn grey(self) -> Self {
        Self { colour: colour::GREY, ..self }
    }

    /// With a thin line, or small dots.
    #[must_use]
    pub fn thin(self) -> Self {
        Self { width: 0.8, ..self }
    }

    /// With a dashed line.
    #[must_use]
    pub fn dashed(self) -> Self {
        Self { dashes: Some([5.0, 3.0]), width: 1.1, ..self }
    }

    /// With a dotted line.
    #[must_use]
    pub fn dotted(self) -> Self {
        Self { dashes: Some([1.5, 2.5]), width: 1.3, ..self }
    }
}
