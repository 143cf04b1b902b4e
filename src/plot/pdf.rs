//! A canvas as one page of PDF. The glyphs that it uses are embedded as TrueType, which publishers ask for, and its
//! text can be searched and copied.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;
use ttf_parser::GlyphId;

use super::canvas::{Canvas, Item, Point, Text};
use super::colour::{Colour, INK};
use super::font::{self, FACE};
use super::marks::BAND_OPACITY;
use crate::error::{Error, Result};

const FONT: Name<'_> = Name(b"F");
const TRANSLUCENT: Name<'_> = Name(b"T");
const IDENTITY: SystemInfo<'_> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs in use, numbered as in the embedded font, and the character of each.
struct Glyphs {
    numbers: GlyphRemapper,
    characters: BTreeMap<u16, char>,
}

pub(super) fn encode(canvas: &Canvas) -> Result<Vec<u8>> {
    let ([width, height], unit) = (canvas.size.map(|side| (side * canvas.unit) as f32), canvas.unit as f32);
    let (mut content, mut glyphs) =
        (Content::new(), Glyphs { numbers: GlyphRemapper::new(), characters: BTreeMap::new() });
    // A page's y runs upwards.
    content.transform([unit, 0.0, 0.0, -unit, 0.0, height]).set_line_join(LineJoinStyle::RoundJoin);
    canvas.items.iter().for_each(|item| draw(item, &mut content, &mut glyphs));

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, pages, page, contents, translucent] = std::array::from_fn(|_| next.bump());
    // The version that pdfTeX includes without a warning.
    pdf.set_version(1, 5);
    let font = embed(&glyphs, &mut pdf, &mut next)?;
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut page = pdf.page(page);
    page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
    let mut resources = page.resources();
    resources.fonts().pair(FONT, font);
    resources.ext_g_states().pair(TRANSLUCENT, translucent);
    resources.finish();
    page.finish();
    pdf.ext_graphics(translucent).non_stroking_alpha(BAND_OPACITY as f32);
    pdf.stream(contents, &deflated(&content.finish())?).filter(Filter::FlateDecode);
    Ok(pdf.finish())
}

fn draw(item: &Item, content: &mut Content, glyphs: &mut Glyphs) {
    content.save_state();
    match item {
        Item::Stroke { points, width, colour, dashes } => {
            stroking(*colour, *width, content);
            content.set_dash_pattern(dashes.iter().map(|&length| length as f32), 0.0);
            through(points, content).stroke();
        }
        Item::Polygon { points, colour, is_translucent } => {
            if *is_translucent {
                content.set_parameters(TRANSLUCENT);
            }
            through(points, filling(*colour, content)).fill_nonzero();
        }
        Item::Rectangle { corners, colour } => {
            let [[left, top], [right, bottom]] = corners.map(rounded);
            filling(*colour, content).rect(left, top, right - left, bottom - top).fill_nonzero();
        }
        Item::Disc { centre, radius, colour } => {
            // A line of no length with round ends is a disc.
            stroking(*colour, 2.0 * radius, content);
            through(&[*centre; 2], content.set_line_cap(LineCapStyle::RoundCap)).stroke();
        }
        Item::Text(text) => show(text, filling(INK, content), glyphs),
    }
    content.restore_state();
}

fn channels(colour: Colour) -> [f32; 3] {
    colour.0.map(|channel| f32::from(channel) / 255.0)
}

fn stroking(colour: Colour, width: f64, content: &mut Content) {
    let [red, green, blue] = channels(colour);
    content.set_stroke_rgb(red, green, blue).set_line_width(width as f32);
}

fn filling(colour: Colour, content: &mut Content) -> &mut Content {
    let [red, green, blue] = channels(colour);
    content.set_fill_rgb(red, green, blue)
}

fn rounded(point: Point) -> [f32; 2] {
    point.map(|coordinate| ((coordinate * 100.0).round() / 100.0) as f32)
}

fn through<'a>(points: &[Point], content: &'a mut Content) -> &'a mut Content {
    for (index, [x, y]) in points.iter().copied().map(rounded).enumerate() {
        if index == 0 {
            content.move_to(x, y)
        } else {
            content.line_to(x, y)
        };
    }
    content
}

fn show(text: &Text, content: &mut Content, glyphs: &mut Glyphs) {
    let mut codes = Vec::new();
    for ((glyph, _), character) in font::glyphs(&text.text).zip(text.text.chars()) {
        let number = glyphs.numbers.remap(glyph.0);
        glyphs.characters.extend(font::has(character).then_some((number, character)));
        codes.extend(number.to_be_bytes());
    }
    let [x, y] = rounded(text.start());
    let matrix = if text.turned { [0.0, -1.0, -1.0, 0.0, x, y] } else { [1.0, 0.0, 0.0, -1.0, x, y] };
    // The box that stands for a missing glyph does not say which character it is.
    let has_boxes = !text.text.chars().all(font::has);
    if has_boxes {
        content.begin_marked_content_with_properties(Name(b"Span")).properties().actual_text(TextStr(&text.text));
    }
    content
        .begin_text()
        .set_font(FONT, font::em(text.size) as f32)
        .set_text_matrix(matrix)
        .show(Str(&codes))
        .end_text();
    if has_boxes {
        content.end_marked_content();
    }
}

fn embed(Glyphs { numbers, characters }: &Glyphs, pdf: &mut Pdf, next: &mut Ref) -> Result<Ref> {
    let [font, descendant, descriptor, file, to_unicode] = std::array::from_fn(|_| next.bump());
    let subset = subsetter::subset(font::file(), 0, numbers)
        .map_err(|cause| Error::Input(format!("the plot cannot be drawn: {cause}")))?;
    // Six capitals name the subset. Two figures in one paper must not give different subsets one name.
    let hash = numbers.remapped_gids().fold(0u64, |hash, glyph| (hash * 65_599 + u64::from(glyph)) % 26u64.pow(6));
    let name: Vec<u8> =
        (0..6).map(|place| b'A' + (hash / 26u64.pow(place) % 26) as u8).chain(*b"+DejaVuSans").collect();
    let (name, thousandths) = (Name(&name), |units: f32| 1000.0 * units / f32::from(FACE.units_per_em()));

    let mut composite = pdf.type0_font(font);
    composite
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(descendant)
        .to_unicode(to_unicode);
    composite.finish();
    let widths = numbers.remapped_gids().map(|glyph| FACE.glyph_hor_advance(GlyphId(glyph)).unwrap_or(0));
    let mut inner = pdf.cid_font(descendant);
    inner.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
    inner.cid_to_gid_map_predefined(Name(b"Identity"));
    inner.widths().consecutive(0, widths.map(|width| thousandths(width.into())));
    inner.finish();
    let all = FACE.global_bounding_box();
    let [left, bottom, right, top, ascent, descent] =
        [all.x_min, all.y_min, all.x_max, all.y_max, FACE.ascender(), FACE.descender()]
            .map(|at| thousandths(at.into()));
    let mut metrics = pdf.font_descriptor(descriptor);
    metrics.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(left, bottom, right, top)).italic_angle(0.0);
    metrics.ascent(ascent).descent(descent).cap_height(1000.0 * font::CAPITALS as f32).stem_v(80.0).font_file2(file);
    metrics.finish();
    pdf.stream(file, &deflated(&subset)?).filter(Filter::FlateDecode).pair(Name(b"Length1"), subset.len() as i32);
    let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    characters.iter().for_each(|(&number, &character)| map.pair(number, character));
    pdf.cmap(to_unicode, &map.finish());
    Ok(font)
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
