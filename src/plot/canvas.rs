//! A list of things to draw, in points from the top left corner.

use super::colour::Colour;
use super::font;
use crate::format::printable;

pub(super) type Point = [f64; 2];

/// The size of ticks and legends. Captions are a little larger.
pub(super) const SMALL: f64 = 12.5;
pub(super) const LARGE: f64 = 14.0;

pub(super) enum Item {
    Stroke { points: Vec<Point>, width: f64, colour: Colour, dashes: Option<[f64; 2]> },
    Polygon { points: Vec<Point>, colour: Colour, opacity: f64 },
    Rectangle { corners: [Point; 2], colour: Colour },
    Disc { centre: Point, radius: f64, colour: Colour },
    Text(Text),
}

/// One line of text, whose middle is level with `at`.
pub(super) struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub align: Align,
    /// Whether it reads from the bottom to the top.
    pub turned: bool,
}

impl Text {
    /// The point of the baseline to which the text is aligned.
    pub fn baseline(&self) -> Point {
        let ([x, y], drop) = (self.at, font::baseline_drop(self.size));
        if self.turned { [x + drop, y] } else { [x, y + drop] }
    }
}

/// Which part of a text stands at its place.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Default)]
pub(super) struct Canvas {
    pub size: Point,
    pub items: Vec<Item>,
}

impl Canvas {
    pub fn whole_size(&self) -> [u32; 2] {
        self.size.map(|side| side.ceil().max(1.0) as u32)
    }

    pub fn stroke(&mut self, points: Vec<Point>, width: f64, colour: Colour) {
        self.items.push(Item::Stroke { points, width, colour, dashes: None });
    }

    pub fn rectangle(&mut self, from: Point, to: Point, colour: Colour) {
        let corners = [[from[0].min(to[0]), from[1].min(to[1])], [from[0].max(to[0]), from[1].max(to[1])]];
        self.items.push(Item::Rectangle { corners, colour });
    }

    pub fn text(&mut self, text: &str, at: Point, size: f64, align: Align) {
        self.write(Text { text: text.into(), at, size, align, turned: false });
    }

    pub fn turned_text(&mut self, text: &str, at: Point, size: f64, align: Align) {
        self.write(Text { text: text.into(), at, size, align, turned: true });
    }

    fn write(&mut self, mut text: Text) {
        // XML cannot hold a control character at all.
        text.text = printable(&text.text).into();
        if !text.text.is_empty() {
            self.items.push(Item::Text(text));
        }
    }
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    font::width(&printable(text), size) + 1.0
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
