//! A list of things to draw, measured from the top left corner.

use super::colour::Colour;
use super::font;
use crate::format::printable;

pub(super) type Point = [f64; 2];

/// The size of ticks and legends. Captions are a little larger.
pub(super) const SMALL: f64 = 12.5;
pub(super) const LARGE: f64 = 14.0;
const SMALLEST: f64 = 10.0;

pub(super) enum Item {
    Stroke { points: Vec<Point>, width: f64, colour: Colour, dashes: Vec<f64> },
    Polygon { points: Vec<Point>, colour: Colour, is_translucent: bool },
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

    /// The point of the baseline at which the first letter starts.
    pub fn start(&self) -> Point {
        let [x, y] = self.baseline();
        let before = match self.align {
            Align::Left => 0.0,
            Align::Centre => font::width(&self.text, self.size) / 2.0,
            Align::Right => font::width(&self.text, self.size),
        };
        if self.turned { [x, y + before] } else { [x - before, y] }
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
    /// The points on paper that one unit of all these lengths takes.
    pub unit: f64,
    pub items: Vec<Item>,
}

impl Canvas {
    pub fn stroke(&mut self, points: Vec<Point>, width: f64, colour: Colour) {
        self.items.push(Item::Stroke { points, width, colour, dashes: Vec::new() });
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

    /// A title or the caption of an axis, no longer than `room`.
    pub fn caption(&mut self, text: &str, at: Point, room: f64, align: Align) {
        let (text, size) = fitted(text, LARGE, room);
        self.text(&text, at, size, align);
    }

    /// The caption of a vertical axis, centred and no longer than `room`.
    pub fn turned_caption(&mut self, text: &str, at: Point, room: f64) {
        let (text, size) = fitted(text, LARGE, room);
        self.turned_text(&text, at, size, Align::Centre);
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

/// `text` and a size at which it is no wider than `room`: a smaller one if that is enough, else without its middle.
pub(super) fn fitted(text: &str, size: f64, room: f64) -> (String, f64) {
    let size = (size * (room - 1.0) / (text_width(text, size) - 1.0)).clamp(SMALLEST, size);
    let fits = |text: &str| text_width(text, size) <= room + 0.01;
    // The dots can be wider than the letters that they replace, so the search could pass over the whole text.
    if fits(text) {
        return (text.into(), size);
    }
    let lengths: Vec<usize> = (1..=text.chars().count()).collect();
    let most = lengths.partition_point(|&most| fits(&shortened(text, most)));
    (shortened(text, most.max(1)), size)
}

/// `text`, with its middle left out if it has more than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    text.chars().take(most / 2).chain(['…']).chain(text.chars().skip(length + 1 - most.div_ceil(2))).collect()
}
