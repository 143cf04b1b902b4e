//! Turning a canvas into the bytes of an SVG or a PNG file.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, RgbImage, imageops};
use plotters::prelude::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{Color, FontTransform};

use super::canvas::{Canvas, Item, Point, Text, font};
use super::colour::{INK, PAPER};
use crate::error::{Error, Result};
use crate::format::extension;

/// plotters has whole coordinates only, so a point is this many of its units.
const UNITS: f64 = 6.0;
/// A PNG averages squares of this many units, which smooths its edges.
const UNITS_PER_PIXEL: u32 = 2;

/// The format of an image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    /// Vector graphics, whose text stays text.
    Svg,
    /// Pixels, about 1,400 across a panel.
    Png,
}

impl Image {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            _ => Err(Error::Input(format!("{}: a plot's name must end in .svg or .png", path.display()))),
        }
    }

    pub(super) fn paint(self, canvas: &Canvas) -> Result<Vec<u8>> {
        let [width, height] = canvas.size.map(|side| side.ceil().max(1.0) as u32);
        let units = (width * UNITS as u32, height * UNITS as u32);
        match self {
            Self::Svg => {
                let mut svg = String::new();
                self.draw(canvas, SVGBackend::with_string(&mut svg, units)).map_err(failure)?;
                let sized = |width, height| format!(r#"width="{width}" height="{height}""#);
                let root = sized(width, height) + r#" stroke-linejoin="round""#;
                Ok(svg.replacen(&sized(units.0, units.1), &root, 1).into_bytes())
            }
            Self::Png => {
                let (mut fine, mut png) = (RgbImage::new(units.0, units.1), Cursor::new(Vec::new()));
                self.draw(canvas, BitMapBackend::with_buffer(&mut fine, units)).map_err(failure)?;
                let pixels = imageops::thumbnail(&fine, units.0 / UNITS_PER_PIXEL, units.1 / UNITS_PER_PIXEL);
                pixels.write_to(&mut png, ImageFormat::Png).map_err(failure)?;
                Ok(png.into_inner())
            }
        }
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(self, canvas: &Canvas, mut backend: B) -> Drawn {
        let (width, height) = backend.get_size();
        backend.draw_rect((0, 0), (width as i32, height as i32), &PAPER, true)?;
        for item in &canvas.items {
            match item {
                Item::Stroke { points, width, colour } => {
                    let style = colour.stroke_width(length(*width));
                    // As one outline, a bitmap's line would have holes where it crosses itself.
                    if self == Self::Png && points.len() > 2 {
                        for pair in points.windows(2) {
                            backend.draw_path(pair.iter().map(place), &style)?;
                            backend.draw_circle(place(&pair[1]), length(width / 2.0), colour, true)?;
                        }
                    } else {
                        backend.draw_path(points.iter().map(place), &style)?;
                    }
                }
                Item::Polygon { points, colour } => backend.fill_polygon(points.iter().map(place), colour)?,
                Item::Rectangle { corners: [from, to], colour } => {
                    backend.draw_rect(place(from), place(to), colour, true)?;
                }
                Item::Disc { centre, radius, colour } => {
                    backend.draw_circle(place(centre), length(*radius), colour, true)?;
                }
                Item::Text(text) => self.write(text, &mut backend)?,
            }
        }
        Ok(backend.present()?)
    }

    fn write<B: DrawingBackend<ErrorType: 'static>>(self, text: &Text, backend: &mut B) -> Drawn {
        // The two backends disagree on where the middle of a line is.
        let drop = if self == Self::Png { 0.19 } else { 0.06 } * text.size;
        let (turn, at) = if text.turned {
            (FontTransform::Rotate270, [text.at[0] + drop, text.at[1]])
        } else {
            (FontTransform::None, [text.at[0], text.at[1] + drop])
        };
        let style = font(text.size * UNITS).color(&INK).pos(Pos::new(text.align, VPos::Center)).transform(turn);
        Ok(backend.draw_text(&text.text, &style, place(&at))?)
    }
}

type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

fn place(point: &Point) -> (i32, i32) {
    ((point[0] * UNITS).round() as i32, (point[1] * UNITS).round() as i32)
}

fn length(points: f64) -> u32 {
    (points * UNITS).round() as u32
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the plot cannot be drawn: {cause}"))
}
