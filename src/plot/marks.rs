//! Drawing each kind of mark.

use std::f64::consts::PI;

use super::canvas::{Canvas, Item, Point};
use super::colour::{self, Colour, INK, PAPER};
use super::figure::{Axis, Mark, Series};
use super::scale::{Area, heat_scale};

/// Points of a line that are closer than this are drawn as one.
const RESOLUTION: f64 = 0.4;
/// The most cells along a side of a heat map. Past it, a cell shows the largest value of a block.
const CELLS: usize = 128;
const BAND_OPACITY: f64 = 0.2;
/// The part of its row that a bar fills.
const BAR_HEIGHT: f64 = 0.7;

/// The points that the axes must take in. NaN stands for no demand on that axis.
pub(super) fn reach(mark: &Mark) -> Vec<Point> {
    match mark {
        Mark::Line(points) | Mark::Dots(points) | Mark::Stars(points) => {
            points.iter().copied().filter(finite).collect()
        }
        Mark::Band(rows) => {
            rows.iter().copied().filter(finite).flat_map(|[x, low, high]| [[x, low], [x, high]]).collect()
        }
        Mark::Horizontal(y) => vec![[f64::NAN, *y]],
        Mark::Bars { ends, from_edge } => ends.iter().copied().chain((!from_edge).then_some([0.0, f64::NAN])).collect(),
        Mark::Vertical(_) | Mark::Cells { .. } => Vec::new(),
    }
}

pub(super) fn draw(series: &Series, area: &Area<'_>, canvas: &mut Canvas) {
    let place = |&[x, y]: &Point| [area.x.place(x), area.y.place(y)];
    let placed = |points: &[Point]| points.iter().map(place).filter(finite).collect::<Vec<_>>();
    match &series.mark {
        Mark::Line(points) => points.split(|point| !finite(point)).for_each(|run| line(placed(run), series, canvas)),
        Mark::Band(rows) => {
            for run in rows.split(|row| !finite(row)).filter(|run| run.len() > 1) {
                let edge = |side: usize| run.iter().map(move |row| place(&[row[0], row[side]]));
                band(edge(1).chain(edge(2).rev()).collect(), series.colour, canvas);
            }
        }
        Mark::Dots(points) => placed(points).into_iter().for_each(|at| dot(at, series, canvas)),
        Mark::Stars(points) => placed(points).into_iter().for_each(|at| star(at, series.colour, canvas)),
        Mark::Horizontal(y) if y.is_finite() => {
            line([area.left, area.right].map(|x| [x, area.y.place(*y)]).into(), series, canvas);
        }
        Mark::Vertical(x) if x.is_finite() => {
            line([area.bottom, area.top].map(|y| [area.x.place(*x), y]).into(), series, canvas);
        }
        Mark::Horizontal(_) | Mark::Vertical(_) => {}
        Mark::Bars { ends, from_edge } => {
            let base = if *from_edge { area.left } else { area.x.place(0.0) };
            let half = BAR_HEIGHT * (area.y.place(0.5) - area.y.place(0.0));
            for [x, y] in placed(ends) {
                canvas.rectangle([base, y - half], [x, y + half], series.colour);
            }
        }
        Mark::Cells { rows, axis } => cells(rows, axis, area, canvas),
    }
}

fn finite<const N: usize>(point: &[f64; N]) -> bool {
    point.iter().all(|coordinate| coordinate.is_finite())
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub(super) fn line(mut points: Vec<Point>, series: &Series, canvas: &mut Canvas) {
    points.dedup_by(|next, kept| distance(*next, *kept) < RESOLUTION);
    let Series { width, colour, dashes, .. } = *series;
    match points[..] {
        [] => {}
        [only] => dot(only, series, canvas),
        _ => canvas.items.push(Item::Stroke { points, width, colour, dashes }),
    }
}

pub(super) fn band(points: Vec<Point>, colour: Colour, canvas: &mut Canvas) {
    canvas.items.push(Item::Polygon { points, colour, opacity: BAND_OPACITY });
}

pub(super) fn dot(centre: Point, series: &Series, canvas: &mut Canvas) {
    canvas.items.push(Item::Disc { centre, radius: 1.0 + series.width, colour: series.colour });
}

pub(super) fn star([x, y]: Point, colour: Colour, canvas: &mut Canvas) {
    for (radius, colour) in [(8.5, INK), (6.7, colour)] {
        let corner = |index: u32| {
            let (sin, cos) = (f64::from(index) * PI / 5.0).sin_cos();
            let reach = if index.is_multiple_of(2) { radius } else { 0.45 * radius };
            [x + reach * sin, y - reach * cos]
        };
        canvas.items.push(Item::Polygon { points: (0..10).map(corner).collect(), colour, opacity: 1.0 });
    }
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
