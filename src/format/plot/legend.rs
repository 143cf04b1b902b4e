//! The legend, which stands under its panel so that it hides no data.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Point, SMALL, shortened, text_width};
use super::figure::{Mark, Series};
use super::marks;

const SAMPLE: f64 = 21.0;
const GAP: f64 = 5.0;
const SPACING: f64 = 15.0;
const ROW: f64 = 17.0;
/// The most entries that are listed, and the most characters of one.
const ENTRIES: usize = 40;
const LABEL_LENGTH: usize = 72;

/// Fills rows between `left` and `right` from `top` down, and returns the bottom right corner.
pub(super) fn draw(series: &[Series], [left, right]: [f64; 2], top: f64, canvas: &mut Canvas) -> Point {
    let entries: Vec<_> = series.iter().filter_map(|series| Some((series, series.label.as_ref()?))).collect();
    let (mut x, mut corner) = (f64::INFINITY, [right, top]);
    for (index, (series, label)) in entries.iter().enumerate().take(ENTRIES + 1) {
        let label = if index < ENTRIES {
            shortened(label, LABEL_LENGTH)
        } else {
            format!("and {} more", entries.len() - index)
        };
        let width = SAMPLE + GAP + text_width(&label, SMALL);
        if series.heading || x + width > right {
            (x, corner[1]) = (left, corner[1] + ROW);
        }
        let y = corner[1] - SMALL / 2.0;
        if index < ENTRIES {
            sample(series, [x, y], canvas);
        }
        canvas.text(&label, [x + SAMPLE + GAP, y], SMALL, HPos::Left);
        corner[0] = corner[0].max(x + width);
        x += width + SPACING;
    }
    corner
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
