//! The legend, which stands under its panel so that it hides no data.

use super::canvas::{Align, Canvas, Point, SMALL, fitted, text_width};
use super::figure::{Mark, Series};
use super::marks;

/// Long enough to show a pattern of dashes. A dot or a star needs less.
const SAMPLE: f64 = 26.0;
const SHORT_SAMPLE: f64 = 15.0;
const GAP: f64 = 4.0;
const SPACING: f64 = 10.0;
const ROW: f64 = 16.0;
/// The most entries that are listed.
const ENTRIES: usize = 60;

/// The entries of one row.
type Row<'a> = &'a [(&'a Series, &'a String)];

/// Fills rows between `left` and `right` from `top` down, and returns where they end. They start at `indent` if
/// they have the room.
pub(super) fn draw(series: &[Series], [left, right]: [f64; 2], [indent, top]: Point, canvas: &mut Canvas) -> f64 {
    let entries: Vec<_> = series.iter().filter_map(|series| Some((series, series.label.as_ref()?))).collect();
    let (listed, rest) = entries.split_at(entries.len().min(ENTRIES));
    let rows = rows(listed, right - left);
    let columns = column_widths(&rows);
    let start = indent.min(right - total(&columns)).max(left);
    let mut y = top + ROW - SMALL / 2.0;
    for row in rows {
        let mut x = start;
        for ((series, label), column) in row.iter().zip(&columns) {
            sample(series, [x, y], canvas);
            let at = x + sample_width(series) + GAP;
            let (label, size) = fitted(label, SMALL, right - at + 0.01);
            canvas.text(&label, [at, y], size, Align::Left);
            x += column + SPACING;
        }
        y += ROW;
    }
    if !rest.is_empty() {
        canvas.text(&format!("and {} more", rest.len()), [start, y], SMALL, Align::Left);
        y += ROW;
    }
    y - ROW + SMALL / 2.0
}

/// As many columns as there is `room` for. A heading starts a row.
fn rows<'a>(entries: Row<'a>, room: f64) -> Vec<Row<'a>> {
    let of = |columns: usize| -> Vec<Row<'a>> {
        entries.chunk_by(|_, (next, _)| !next.heading).flat_map(|group| group.chunks(columns)).collect()
    };
    (2..=entries.len()).rev().map(of).find(|rows| total(&column_widths(rows)) <= room).unwrap_or_else(|| of(1))
}

fn column_widths(rows: &[Row<'_>]) -> Vec<f64> {
    let width = |(series, label): &(&Series, &String)| sample_width(series) + GAP + text_width(label, SMALL);
    let column = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).reduce(f64::max);
    (0..).map_while(column).collect()
}

fn total(columns: &[f64]) -> f64 {
    columns.iter().map(|width| width + SPACING).sum::<f64>() - SPACING
}

fn sample_width(series: &Series) -> f64 {
    if matches!(series.mark, Mark::Line(_) | Mark::Horizontal(_)) { SAMPLE } else { SHORT_SAMPLE }
}

fn sample(series: &Series, [x, y]: Point, canvas: &mut Canvas) {
    let (end, style) = (x + sample_width(series), series.style);
    let centre = [f64::midpoint(x, end), y];
    match series.mark {
        Mark::Line(_) | Mark::Horizontal(_) | Mark::Vertical(_) => marks::line(vec![[x, y], [end, y]], style, canvas),
        Mark::Band(_) => marks::band(vec![[x, y - GAP], [end, y - GAP], [end, y + GAP], [x, y + GAP]], style, canvas),
        Mark::Dots(_) => marks::dot(centre, style, canvas),
        Mark::Stars(_) => marks::star(centre, style, canvas),
        Mark::Bars { .. } | Mark::Cells { .. } => canvas.rectangle([x, y - GAP], [end, y + GAP], style.fill()),
    }
}
