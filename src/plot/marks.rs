//! Drawing each kind of mark.

use super::canvas::{Canvas, Item, Point};
use super::colour::{self, Colour, INK, PAPER};
use super::figure::{Axis, Mark, Series, finite};
use super::scale::{Area, heat_scale};
use super::style::{Style, corners};

/// Points of a line that are closer than this are drawn as one.
const RESOLUTION: f64 = 0.4;
/// The most cells along a side of a heat map. Past it, a cell shows the largest value of a block.
const CELLS: usize = 128;
pub(super) const BAND_OPACITY: f64 = 0.2;
/// The part of its row that a bar fills.
pub(super) const BAR_HEIGHT: f64 = 0.7;

pub(super) fn draw(series: &Series, area: &Area<'_>, canvas: &mut Canvas) {
    let place = |&[x, y]: &Point| [area.x.place(x), area.y.place(y)];
    let placed = |points: &[Point]| points.iter().map(place).filter(finite).collect::<Vec<_>>();
    let style = series.style;
    match &series.mark {
        Mark::Line(points) => points.split(|point| !finite(point)).for_each(|run| line(placed(run), style, canvas)),
        Mark::Band(rows) => {
            for run in rows.split(|row| !finite(row)).filter(|run| run.len() > 1) {
                let edge = |side: usize| run.iter().map(move |row| place(&[row[0], row[side]]));
                band(edge(1).chain(edge(2).rev()).collect(), style, canvas);
            }
        }
        Mark::Dots(points) => placed(points).into_iter().for_each(|at| dot(at, style, canvas)),
        Mark::Stars(points) => placed(points).into_iter().for_each(|at| star(at, style, canvas)),
        Mark::Horizontal(y) if y.is_finite() => {
            line([area.left, area.right].map(|x| [x, area.y.place(*y)]).into(), style, canvas);
        }
        Mark::Vertical(x) if x.is_finite() => {
            line([area.bottom, area.top].map(|y| [area.x.place(*x), y]).into(), style, canvas);
        }
        Mark::Horizontal(_) | Mark::Vertical(_) => {}
        Mark::Bars { ends, from_edge } => {
            let base = if *from_edge { area.left } else { area.x.place(0.0).clamp(area.left, area.right) };
            let half = BAR_HEIGHT * (area.y.place(0.5) - area.y.place(0.0));
            for [x, y] in placed(ends) {
                canvas.rectangle([base, y - half], [x, y + half], style.fill());
            }
        }
        Mark::Cells { rows, axis } => cells(rows, axis, area, canvas),
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub(super) fn line(mut points: Vec<Point>, style: Style, canvas: &mut Canvas) {
    points.dedup_by(|next, kept| distance(*next, *kept) < RESOLUTION);
    match points[..] {
        [] => {}
        [only] => dot(only, style, canvas),
        _ => canvas.items.push(Item::Stroke {
            points,
            width: style.width,
            colour: style.colour(),
            dashes: style.dashes(),
        }),
    }
}

pub(super) fn band(points: Vec<Point>, style: Style, canvas: &mut Canvas) {
    canvas.items.push(Item::Polygon { points, colour: style.colour(), is_translucent: true });
}

pub(super) fn dot(centre: Point, style: Style, canvas: &mut Canvas) {
    match style.dot_corners() {
        corners if corners.is_empty() => {
            canvas.items.push(Item::Disc { centre, radius: style.dot_radius(), colour: style.colour() });
        }
        corners => around(centre, &corners, style.colour(), canvas),
    }
}

pub(super) fn star(centre: Point, style: Style, canvas: &mut Canvas) {
    for (radius, colour) in [(7.5, INK), (5.8, style.fill())] {
        around(centre, &corners(10, 0.0, [radius, 0.45 * radius]), colour, canvas);
    }
}

fn around([x, y]: Point, corners: &[Point], colour: Colour, canvas: &mut Canvas) {
    let points = corners.iter().map(|corner| [x + corner[0], y + corner[1]]).collect();
    canvas.items.push(Item::Polygon { points, colour, is_translucent: false });
}

fn cells(rows: &[Vec<f64>], axis: &Axis, area: &Area<'_>, canvas: &mut Canvas) {
    let (scale, columns) = (heat_scale(axis, rows), rows.first().map_or(0, Vec::len));
    let blocks = |count: usize| {
        let size = count.div_ceil(CELLS).max(1);
        (0..count).step_by(size).map(move |start| start..count.min(start + size))
    };
    let corner = |column: usize, row: usize| [area.x.place(column as f64 - 0.5), area.y.place(row as f64 - 0.5)];
    for (down, across) in blocks(rows.len()).flat_map(|down| blocks(columns).map(move |across| (down.clone(), across)))
    {
        let values = rows[down.clone()].iter().filter_map(|row| row.get(across.clone())).flatten();
        let largest = values.copied().fold(f64::NEG_INFINITY, f64::max);
        let colour = if largest.is_finite() { colour::heat(scale.place(largest)) } else { PAPER };
        // Each cell runs a little under its neighbours, or a viewer would show the seams.
        let [right, bottom] = corner(across.end, down.end);
        let end = [(right + 0.5).min(area.right), (bottom + 0.5).min(area.bottom)];
        canvas.rectangle(corner(across.start, down.start), end, colour);
    }
}
