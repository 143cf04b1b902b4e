//! The layout of a whole figure: its title, its panels and their legends, at the size that was asked for.

use super::canvas::{Align, Canvas, LARGE, Point};
use super::figure::{Figure, Panel, Series};
use super::frame::{self, CAPTION_ROOM, MARGIN};
use super::legend;
use crate::error::{Error, Result};
use crate::spelling::{option, switch};

/// The most panels in a row, and the least width of each in a figure of a given size.
const COLUMNS: usize = 3;
const PANEL_WIDTH: f64 = 230.0;
/// The least box in which data can be made out.
const LEAST_BOX: Point = [60.0, 45.0];
/// The labels of the ticks depend on the box, and the box on them. This many rounds settle both.
const ROUNDS: usize = 6;

/// Lays `figure` out in units of `unit` points.
pub(super) fn draw(figure: &Figure, unit: f64) -> Result<Canvas> {
    let mut boxes: Vec<Point> = figure.panels.iter().map(frame::usual_box).collect();
    let Some(size) = figure.size else { return Ok(Canvas { unit, ..arrange(figure, &boxes, COLUMNS, None).0 }) };
    let (width, height) = (size.width / unit, size.height.map(|height| height / unit));
    let columns = ((width / PANEL_WIDTH) as usize).clamp(1, boxes.len().clamp(1, COLUMNS));
    let (rows, usual) = (boxes.len().div_ceil(columns) as f64, boxes.clone());
    for _ in 0..ROUNDS {
        let (canvas, widths) = arrange(figure, &boxes, columns, Some(width));
        for (((own, usual), taken), panel) in boxes.iter_mut().zip(&usual).zip(widths).zip(&figure.panels) {
            own[0] = (own[0] + width / columns as f64 - taken).max(LEAST_BOX[0]);
            own[1] = match height {
                Some(height) => (own[1] + (height - canvas.size[1]) / rows).max(LEAST_BOX[1].min(usual[1])),
                None if frame::is_list(panel) => usual[1],
                None => usual[1] * own[0] / usual[0],
            };
        }
    }
    let (canvas, widths) = arrange(figure, &boxes, columns, Some(width));
    let needed = [widths.into_iter().fold(0.0, f64::max) * columns as f64, canvas.size[1]];
    let size = [width, height.unwrap_or(needed[1])];
    if needed[0] > size[0] + MARGIN || needed[1] > size[1] + MARGIN {
        let help = format!("make it larger, or pass a smaller {} or {}", option("font_size"), switch("no_legend"));
        return Err(Error::Input(format!("the labels leave no room for the data\nhelp: {help}")).at_option("size"));
    }
    Ok(Canvas { size, unit, ..canvas })
}

/// The figure with these `boxes` for the data, and the width that each panel takes without its legend.
fn arrange(figure: &Figure, boxes: &[Point], columns: usize, width: Option<f64>) -> (Canvas, Vec<f64>) {
    let (mut canvas, mut widths, shared) = (Canvas::default(), Vec::new(), shared_legend(&figure.panels));
    let (share, mut indent) = (width.map(|width| width / columns as f64), f64::INFINITY);
    canvas.size[1] = if figure.title.is_empty() { 0.0 } else { CAPTION_ROOM };
    for (panels, boxes) in figure.panels.chunks(columns).zip(boxes.chunks(columns)) {
        let [mut left, top] = [0.0, canvas.size[1]];
        for (panel, &data) in panels.iter().zip(boxes) {
            let drawn = frame::draw(panel, [left, top], data, &mut canvas);
            let right = share.map_or(drawn.corner[0], |share| left + share - MARGIN);
            let own = if shared.is_some() { &[][..] } else { &panel.series };
            let bottom = legend::draw(own, [left + MARGIN, right], [drawn.left, drawn.corner[1]], &mut canvas);
            widths.push(drawn.corner[0] + MARGIN - left);
            (left, indent) = (right + MARGIN, indent.min(drawn.left));
            canvas.size = [canvas.size[0].max(left), canvas.size[1].max(bottom)];
        }
    }
    let [right, bottom] = [width.unwrap_or(canvas.size[0]) - MARGIN, canvas.size[1]];
    canvas.size[1] = legend::draw(shared.unwrap_or_default(), [MARGIN, right], [indent, bottom], &mut canvas) + MARGIN;
    let middle = [f64::midpoint(MARGIN, right), MARGIN + LARGE / 2.0];
    canvas.caption(&figure.title, middle, right - MARGIN, Align::Centre);
    (canvas, widths)
}

/// The series of the panel whose legend explains every panel, if there is one.
fn shared_legend(panels: &[Panel]) -> Option<&[Series]> {
    let explains = |panel: &&Panel| {
        let is_listed = |(series, label): (&Series, &String)| {
            panel.entries().any(|(own, own_label)| own_label == label && own.style == series.style)
        };
        panels.iter().flat_map(Panel::entries).all(is_listed)
    };
    panels.iter().find(explains).map(|panel| &panel.series[..])
}
