//! The embedded font, which measures all text and gives a PDF and a PNG their letters.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

/// An SVG names the embedded font, and after it fonts of much the same widths.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(file(), 0).expect("the embedded font is valid"));

/// The height of the capitals and digits, as a part of the font size.
pub(super) const CAPITALS: f64 = 0.73;

pub(super) fn file() -> &'static [u8] {
    dejavu::sans::regular()
}

pub(super) fn has(character: char) -> bool {
    FACE.glyph_index(character).is_some()
}

/// The font size of a line of text that is `height` high.
pub(super) fn em(height: f64) -> f64 {
    0.84 * height
}

/// How far the baseline lies below the middle of the capitals and digits.
pub(super) fn baseline_drop(height: f64) -> f64 {
    CAPITALS / 2.0 * em(height)
}

/// The length of one of the font's own units.
pub(super) fn unit(height: f64) -> f64 {
    em(height) / f64::from(FACE.units_per_em())
}

/// The glyph of each character, and its width in the font's own units. One that the font lacks is a box.
pub(super) fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
    let glyphs = text.chars().map(|character| FACE.glyph_index(character).unwrap_or_default());
    glyphs.map(|glyph| (glyph, FACE.glyph_hor_advance(glyph).map_or(0.0, f64::from)))
}

pub(super) fn width(text: &str, height: f64) -> f64 {
    glyphs(text).map(|(_, advance)| advance).sum::<f64>() * unit(height)
}
