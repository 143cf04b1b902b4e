//! Figures as SVG or PNG, drawn with an embedded font. [`figures`] makes them.
//!
//! A figure says what is shown. `frame` lays it out as a list of shapes, the `canvas`, and each file format
//! is one writer of that list.

mod canvas;
mod colour;
mod figure;
pub mod figures;
mod font;
mod frame;
mod image;
mod legend;
mod marks;
mod png;
mod scale;
mod svg;
#[cfg(test)]
mod tests;
mod ticks;

pub use figure::Figure;
use figure::{Axis, Mark, Panel, Series};
pub use image::Image;
use ticks::number_text;
