//! Figures as SVG or PNG, drawn with an embedded font.
//!
//! A [`Figure`] is a row of [`Panel`]s, and a panel is two [`Axis`] values and some [`Series`].
//! A log axis takes logarithms to base 10, so that 1e400 is the coordinate 400.
//!
//! ```
//! use logitchain::format::plot::{Axis, Figure, Image, Mark, Panel, Series};
//!
//! let panel = Panel::new(Axis::log("steps"), Axis::linear("regret"))
//!     .with(Series::new(Mark::Line(vec![[0.0, 1.0], [200.0, 0.5], [400.0, 0.0]])).label("log-linear"))
//!     .with(Series::new(Mark::Horizontal(0.05)).label("ε").grey().dashed());
//! let svg = String::from_utf8(Figure::from(panel).render(Image::Svg)?).unwrap();
//! assert!(svg.contains("10⁴⁰⁰"));
//! # Ok::<(), logitchain::Error>(())
//! ```

mod canvas;
mod colour;
mod figure;
mod frame;
mod legend;
mod marks;
mod paint;
mod scale;
mod ticks;

pub use figure::{Axis, Figure, Mark, Panel, Series};
pub use paint::Image;
pub(super) use ticks::number_text;
