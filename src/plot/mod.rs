//! Figures as SVG or PNG, drawn with an embedded font. [`figures`] makes them.

mod canvas;
mod colour;
mod figure;
pub mod figures;
mod frame;
mod legend;
mod marks;
mod paint;
mod scale;
#[cfg(test)]
mod tests;
mod ticks;

pub use figure::Figure;
pub(crate) use figure::{Axis, Mark, Panel, Series};
pub use paint::Image;
pub(crate) use ticks::number_text;
