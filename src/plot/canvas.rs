//! A list of things to draw, in points from the top left corner.

use std::sync::Once;

use plotters::style::text_anchor::HPos;
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBAColor, register_font};

use super::colour::Colour;

pub(super) type Point = [f64; 2];

/// The size of ticks and legends. Captions are a little larger.
pub(super) const SMALL: f64 = 12.5;
pub(super) const LARGE: f64 = 14.0;

/// The embedded font. An SVG names it, and after it fonts of much the same widths.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub(super) enum Item {
    Stroke { points: Vec<Point>, width: f64, colour: Colour },
    Polygon { points: Vec<Point>, colour: RGBAColor },
    Rectangle { corners: [Point; 2], colour: Colour },
    Disc { centre: Point, radius: f64, colour: Colour },
    Text(Text),
}

/// One line of text, whose middle is level with `at`.
pub(super) struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub align: HPos,
    /// Whether it reads from the bottom to the top.
    pub turned: bool,
}

#[derive(Default)]
pub(super) struct Canvas {
    pub size: Point,
    pub items: Vec<Item>,
}

impl Canvas {
    pub fn stroke(&mut self, points: Vec<Point>, width: f64, colour: Colour) {
        self.items.push(Item::Stroke { points, width, colour });
    }

    pub fn rectangle(&mut self, from: Point, to: Point, colour: Colour) {
        let corners = [[from[0].min(to[0]), from[1].min(to[1])], [from[0].max(to[0]), from[1].max(to[1])]];
        self.items.push(Item::Rectangle { corners, colour });
    }

    pub fn text(&mut self, text: &str, at: Point, size: f64, align: HPos) {
        self.write(Text { text: text.into(), at, size, align, turned: false });
    }

    pub fn turned_text(&mut self, text: &str, at: Point, size: f64, align: HPos) {
        self.write(Text { text: text.into(), at, size, align, turned: true });
    }

    fn write(&mut self, mut text: Text) {
        // XML cannot hold these, even escaped.
        text.text = text.text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        if !text.text.is_empty() {
            self.items.push(Item::Text(text));
        }
    }
}

pub(super) fn font(size: f64) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
        assert!(registered.is_ok(), "the embedded font is valid");
    });
    FontDesc::new(FontFamily::Name(FAMILY), size, FontStyle::Normal)
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    font(size).box_size(text).map_or(0.0, |(width, _)| f64::from(width) + 1.0)
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| text_width(text, SMALL)).fold(0.0, f64::max)
}

/// `text`, with its middle left out if it has more than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    text.chars().take(most / 2).chain(['…']).chain(text.chars().skip(length + 1 - most.div_ceil(2))).collect()
}
