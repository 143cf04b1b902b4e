//! The legend, which stands under its panel so that it hides no data.

use super::canvas::{Align, Canvas, Point, SMALL, shortened, text_width};
use super::figure::{Mark, Series};
use super::marks;

const SAMPLE: f64 = 21.0;
const GAP: f64 = 5.0;
const SPACING: f64 = 15.0;
const ROW: f64 = 17.0;
/// So many entries from each heading on stay in its row, and line up with those of other headings.
const COLUMNS: usize = 3;
/// The most entries that are listed, and the most characters of one.
const ENTRIES: usize = 40;
const LABEL_LENGTH: usize = 72;

/// Fills rows between `left` and `right` from `top` down, and returns the bottom right corner.
pub(super) fn draw(series: &[Series], [left, right]: [f64; 2], top: f64, canvas: &mut Canvas) -> Point {
    let entries: Vec<_> = series.iter().filter_map(|series| Some((series, series.label.as_ref()?))).collect();
    let (mut x, mut corner, mut place) = (f64::INFINITY, [right, top], 0);
    let columns = column_widths(&entries);
    for (index, (series, label)) in entries.iter().enumerate().take(ENTRIES + 1) {
        let label = if index < ENTRIES {
            shortened(label, LABEL_LENGTH)
        } else {
            format!("and {} more", entries.len() - index)
        };
        let width = entry_width(&label);
        place = if series.heading { 1 } else { place + usize::from(place > 0) };
        if series.heading || x + width > right && !(2..=COLUMNS).contains(&place) {
            (x, corner[1]) = (left, corner[1] + ROW);
        }
        let y = corner[1] - SMALL / 2.0;
        if index < ENTRIES {
            sample(series, [x, y], canvas);
        }
        canvas.text(&label, [x + SAMPLE + GAP, y], SMALL, Align::Left);
        corner[0] = corner[0].max(x + width);
        x += columns.get(place).map_or(width, |column| width.max(*column)) + SPACING;
    }
    corner
}

fn entry_width(label: &str) -> f64 {
    SAMPLE + GAP + text_width(&shortened(label, LABEL_LENGTH), SMALL)
}

/// The width of the first, second and third entries of the rows that start with a heading, from index 1.
fn column_widths(entries: &[(&Series, &String)]) -> [f64; COLUMNS + 1] {
    let mut widths = [0.0; COLUMNS + 1];
    for row in entries.chunk_by(|_, (next, _)| !next.heading).filter(|row| row[0].0.heading && row.len() > 1) {
        widths[1..].iter_mut().zip(row).for_each(|(width, (_, label))| *width = entry_width(label).max(*width));
    }
    widths
}

fn sample(series: &Series, [x, y]: Point, canvas: &mut Canvas) {
    let (centre, end) = ([x + SAMPLE / 2.0, y], x + SAMPLE);
    match series.mark {
        Mark::Line(_) | Mark::Horizontal(_) | Mark::Vertical(_) => marks::line(vec![[x, y], [end, y]], series, canvas),
        Mark::Band(_) => {
            marks::band(vec![[x, y - GAP], [end, y - GAP], [end, y + GAP], [x, y + GAP]], series.colour, canvas);
        }
        Mark::Dots(_) => marks::dot(centre, series, canvas),
        Mark::Stars(_) => marks::star(centre, series.colour, canvas),
        Mark::Bars { .. } | Mark::Cells { .. } => canvas.rectangle([x, y - GAP], [end, y + GAP], series.colour),
    }
}
