//! Figures as SVG or PNG, drawn with an embedded font. [`figures`](super::figures) makes them.

mod canvas;
mod colour;
mod figure;
mod frame;
mod legend;
mod marks;
mod paint;
mod scale;
#[cfg(test)]
mod tests;
mod ticks;

pub use figure::Figure;
pub(super) use figure::{Axis, Mark, Panel, Series};
pub use paint::Image;
pub(super) use ticks::number_text;
