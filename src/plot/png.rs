//! A canvas as PNG.

use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash, Transform};

use super::canvas::{Canvas, Item, Point, Text};
use super::colour::{Colour, INK, PAPER};
use super::font;
use super::marks::BAND_OPACITY;
use crate::error::{Error, Result};

const PIXELS_PER_POINT: f64 = 300.0 / 72.0;
const LONGEST_SIDE: u32 = 16_000;

pub(super) fn encode(canvas: &Canvas) -> Result<Vec<u8>> {
    let scale = canvas.unit * PIXELS_PER_POINT;
    let [width, height] = canvas.size.map(|side| (side * scale).round() as u32);
    let too_large = || Error::Limit(format!("a PNG of {width}×{height} pixels is too large"));
    let mut pixels =
        (width.max(height) <= LONGEST_SIDE).then(|| Pixmap::new(width, height)).flatten().ok_or_else(too_large)?;
    pixels.fill(opaque(PAPER));
    for item in &canvas.items {
        draw(item, Transform::from_scale(scale as f32, scale as f32), &mut pixels);
    }
    pixels.encode_png().map_err(|cause| Error::Input(format!("the plot cannot be drawn: {cause}")))
}

/// `None` if the item covers nothing, as a text of spaces does.
fn draw(item: &Item, to_pixels: Transform, pixels: &mut Pixmap) -> Option<()> {
    let (shape, colour) = match item {
        Item::Stroke { points, width, colour, dashes } => {
            let dash = StrokeDash::new(dashes.iter().map(|&length| length as f32).collect(), 0.0);
            let stroke = Stroke { width: *width as f32, line_join: LineJoin::Round, dash, ..Stroke::default() };
            pixels.stroke_path(&through(points)?, &paint(opaque(*colour)), &stroke, to_pixels, None);
            return Some(());
        }
        Item::Polygon { points, colour, is_translucent } => {
            let mut colour = opaque(*colour);
            colour.set_alpha(if *is_translucent { BAND_OPACITY as f32 } else { 1.0 });
            (through(points)?, colour)
        }
        Item::Rectangle { corners, colour } => {
            let [[left, top], [right, bottom]] = corners.map(|corner| corner.map(|side| side as f32));
            (PathBuilder::from_rect(Rect::from_ltrb(left, top, right, bottom)?), opaque(*colour))
        }
        Item::Disc { centre: [x, y], radius, colour } => {
            (PathBuilder::from_circle(*x as f32, *y as f32, *radius as f32)?, opaque(*colour))
        }
        Item::Text(text) => (letters(text)?, opaque(INK)),
    };
    pixels.fill_path(&shape, &paint(colour), FillRule::Winding, to_pixels, None);
    Some(())
}

fn opaque(Colour([red, green, blue]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn paint(colour: Color) -> Paint<'static> {
    Paint { shader: tiny_skia::Shader::SolidColor(colour), ..Paint::default() }
}

fn through(points: &[Point]) -> Option<Path> {
    let ([x, y], rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(*x as f32, *y as f32);
    rest.iter().for_each(|[x, y]| path.line_to(*x as f32, *y as f32));
    path.finish()
}

fn letters(text: &Text) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0 };
    for (glyph, advance) in font::glyphs(&text.text) {
        font::FACE.outline_glyph(glyph, &mut pen);
        pen.left += advance as f32;
    }
    let ([x, y], unit) = (text.start(), font::unit(text.size) as f32);
    // A font's y runs upwards.
    let level = Transform::from_scale(unit, -unit);
    let turned = if text.turned { level.post_rotate(-90.0) } else { level };
    pen.path.finish()?.transform(turned.post_translate(x as f32, y as f32))
}

/// Joins the outlines of glyphs into one path, each from `left` on.
struct Pen {
    path: PathBuilder,
    left: f32,
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
