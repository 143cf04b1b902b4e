//! A canvas as SVG.

use std::io::{self, Write};

use super::canvas::{Align, Canvas, Item, Point, Text};
use super::colour::{INK, PAPER};
use super::font;
use super::marks::BAND_OPACITY;
use crate::report::escaped_markup;

/// Its size is in pixels, unless it is to be `in_points`.
pub(super) fn write(canvas: &Canvas, in_points: bool, out: &mut dyn Write) -> io::Result<()> {
    let rounded = |side: f64| (side * 100.0).round() / 100.0;
    let ([width, height], family) = (canvas.size.map(rounded), font::FAMILY);
    let [across, down] =
        canvas.size.map(|side| format!("{}{}", rounded(side * canvas.unit), if in_points { "pt" } else { "" }));
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" "#)?;
    writeln!(out, r#"viewBox="0 0 {width} {height}" font-family="{family}" fill="{INK}" stroke-linejoin="round">"#)?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{PAPER}"/>"#)?;
    for item in &canvas.items {
        write_item(item, out)?;
    }
    writeln!(out, "</svg>")
}

fn write_item(item: &Item, out: &mut dyn Write) -> io::Result<()> {
    match item {
        Item::Stroke { points, width, colour, dashes } => {
            let dashes = dashes.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
            let dashes = if dashes.is_empty() { dashes } else { format!(r#" stroke-dasharray="{dashes}""#) };
            let points = listed(points);
            writeln!(
                out,
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>"#
            )
        }
        Item::Polygon { points, colour, is_translucent } => {
            let opacity = if *is_translucent { BAND_OPACITY } else { 1.0 };
            writeln!(out, r#"<polygon points="{}" fill="{colour}" fill-opacity="{opacity}"/>"#, listed(points))
        }
        Item::Rectangle { corners: [[x, y], [right, bottom]], colour } => {
            let (width, height) = (right - x, bottom - y);
            writeln!(out, r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{colour}"/>"#)
        }
        Item::Disc { centre: [x, y], radius, colour } => {
            writeln!(out, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="{colour}"/>"#)
        }
        Item::Text(text) => write_text(text, out),
    }
}

fn write_text(text: &Text, out: &mut dyn Write) -> io::Result<()> {
    let ([x, y], size) = (text.baseline(), font::em(text.size));
    let anchor = match text.align {
        Align::Left => "start",
        Align::Centre => "middle",
        Align::Right => "end",
    };
    let turn = if text.turned { format!(r#" transform="rotate(-90 {x:.2} {y:.2})""#) } else { String::new() };
    let words = escaped_markup(&text.text);
    writeln!(out, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.2}" text-anchor="{anchor}"{turn}>{words}</text>"#)
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}
