//! Figures as SVG, PDF or PNG, drawn with an embedded font. [`figures`] makes them.
//!
//! A figure says what is shown. `page` lays it out as a list of shapes, the `canvas`, and each file format
//! is one writer of that list.

mod canvas;
mod clip;
mod colour;
mod figure;
pub mod figures;
mod font;
mod frame;
mod image;
mod legend;
mod marks;
mod options;
#[cfg(feature = "python")]
mod outline;
mod page;
mod pdf;
mod png;
mod scale;
mod size;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod ticks;

pub use figure::Figure;
use figure::{Axis, Mark, Panel, Series};
pub use image::Image;
pub use options::{AxisOptions, AxisRange, AxisScale, PlotOptions};
pub use size::Size;
use ticks::number_text;
