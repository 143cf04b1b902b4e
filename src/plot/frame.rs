//! The layout of a panel: its box, grid, ticks and captions.

use super::canvas::{Align, Canvas, LARGE, Point, SMALL, text_width, widest};
use super::colour::{self, GRID, INK, PAPER};
use super::figure::{Axis, Kind, Mark, Panel};
use super::marks;
use super::scale::{Area, Scale, heat_scale};
use super::ticks::Tick;

/// The size of the box that holds the data.
const BOX: [f64; 2] = [340.0, 220.0];
pub(super) const MARGIN: f64 = 7.0;
const TICK: f64 = 4.0;
/// From the box to the labels of its ticks.
const LABEL_GAP: f64 = 7.0;
pub(super) const CAPTION_ROOM: f64 = 20.0;
const HAIRLINE: f64 = 0.7;
/// The height of each row of a panel of bars.
const ROW: f64 = 17.0;
const COLOUR_BAR: f64 = 14.0;

/// Where a panel has been drawn.
pub(super) struct Drawn {
    /// The left side of its box.
    pub left: f64,
    /// The bottom right corner of all that it covers.
    pub corner: Point,
}

/// Whether `panel` has a row for each of some names, and so a height that does not depend on its width.
pub(super) fn is_list(panel: &Panel) -> bool {
    matches!((&panel.x.kind, &panel.y.kind), (Kind::Linear | Kind::Log | Kind::Ratio, Kind::Names(_)))
}

/// The size of the box of `panel` in a figure that may take any room.
pub(super) fn usual_box(panel: &Panel) -> Point {
    match (&panel.x.kind, &panel.y.kind) {
        (Kind::Names(_), Kind::Names(_)) => [1.2 * BOX[1]; 2],
        (_, Kind::Names(rows)) => [0.8 * BOX[0], ROW * rows.len().clamp(2, 100) as f64],
        _ => BOX,
    }
}

/// Draws `panel` from `origin` on, with a box of the size `data`, and without its legend.
pub(super) fn draw(panel: &Panel, origin: Point, data: Point, canvas: &mut Canvas) -> Drawn {
    Frame::new(panel, origin, data).draw(canvas)
}

struct Frame<'a> {
    panel: &'a Panel,
    /// Where the panel begins, its captions included.
    origin: f64,
    area: Area<'a>,
}

impl<'a> Frame<'a> {
    fn new(panel: &'a Panel, origin: Point, [width, height]: Point) -> Self {
        let [x, y] = Scale::of_panel(panel);
        let top = origin[1] + MARGIN + if panel.title.is_empty() { 0.0 } else { CAPTION_ROOM };
        let bottom = top + height;
        let y = if y.has_names() { y.between(top, bottom) } else { y.between(bottom, top) };
        let left = origin[0] + MARGIN + caption_room(&panel.y) + label_room(&y.stacked_ticks());
        let right = left + width;
        Self { panel, origin: origin[0], area: Area { x: x.between(left, right), y, left, right, top, bottom } }
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let level_ticks = self.area.x.level_ticks();
        let turned = level_ticks.is_none();
        let (x_ticks, y_ticks) =
            (level_ticks.unwrap_or_else(|| self.area.x.stacked_ticks()), self.area.y.stacked_ticks());
        self.grid(canvas, &x_ticks, &y_ticks);
        for series in &self.panel.series {
            marks::draw(series, &self.area, canvas);
        }
        self.outline(canvas);
        self.y_axis(canvas, &y_ticks);
        let overhang = x_ticks.last().map_or(0.0, |(x, label)| self.area.x.place(*x) + text_width(label, SMALL) / 2.0);
        let right = self.right_side(canvas).max(if turned { 0.0 } else { overhang });
        let (below, leftmost) = (self.x_axis(canvas, &x_ticks, turned), self.origin + MARGIN);
        // A long title or caption moves aside before it is made smaller.
        let (room, half) = (right - leftmost, text_width(&self.panel.x.caption, LARGE).min(right - leftmost) / 2.0);
        let middle = f64::midpoint(self.area.left, self.area.right).min(right - half).max(leftmost + half);
        canvas.caption(&self.panel.x.caption, [middle, below + 0.9 * LARGE], room, Align::Centre);
        let start = self.area.left.min(right - text_width(&self.panel.title, LARGE)).max(leftmost);
        canvas.caption(&self.panel.title, [start, self.area.top - 0.6 * CAPTION_ROOM], room, Align::Left);
        Drawn { left: self.area.left, corner: [right, below + caption_room(&self.panel.x)] }
    }

    /// The longest caption beside the box.
    fn side_room(&self) -> f64 {
        self.area.bottom - self.area.top + 2.0 * MARGIN
    }

    fn grid(&self, canvas: &mut Canvas, x_ticks: &[Tick], y_ticks: &[Tick]) {
        for x in x_ticks.iter().filter(|_| !self.area.x.has_names()).map(|(x, _)| self.area.x.place(*x)) {
            canvas.stroke(vec![[x, self.area.top], [x, self.area.bottom]], HAIRLINE, GRID);
        }
        for y in y_ticks.iter().filter(|_| !self.area.y.has_names()).map(|(y, _)| self.area.y.place(*y)) {
            canvas.stroke(vec![[self.area.left, y], [self.area.right, y]], HAIRLINE, GRID);
        }
    }

    fn outline(&self, canvas: &mut Canvas) {
        let Area { left, right, top, bottom, .. } = self.area;
        canvas.stroke(vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]], HAIRLINE, INK);
        for x in self.area.x.breaks() {
            canvas.rectangle([x - 2.0, top - 1.0], [x + 2.0, bottom + 1.0], PAPER);
            for (x, y) in [(x - 2.0, top), (x + 2.0, top), (x - 2.0, bottom), (x + 2.0, bottom)] {
                canvas.stroke(vec![[x - 2.0, y + TICK], [x + 2.0, y - TICK]], HAIRLINE, INK);
            }
        }
    }

    fn y_axis(&self, canvas: &mut Canvas, ticks: &[Tick]) {
        side_ticks(canvas, &self.area.y, ticks, self.area.left, Align::Right);
        let at = [self.origin + MARGIN + LARGE / 2.0, (self.area.top + self.area.bottom) / 2.0];
        canvas.turned_caption(&self.panel.y.caption, at, self.side_room());
    }

    /// Returns the lowest point of its ticks.
    fn x_axis(&self, canvas: &mut Canvas, ticks: &[Tick], turned: bool) -> f64 {
        let lengths = ticks.iter().map(|(x, _)| (*x, TICK));
        for (x, length) in lengths.chain(self.area.x.minor_ticks().into_iter().map(|x| (x, TICK / 2.0))) {
            let x = self.area.x.place(x);
            canvas.stroke(vec![[x, self.area.bottom], [x, self.area.bottom + length]], HAIRLINE, INK);
        }
        for (x, label) in ticks {
            let [x, y] = [self.area.x.place(*x), self.area.bottom + LABEL_GAP];
            if turned {
                canvas.turned_text(label, [x, y], SMALL, Align::Right);
            } else {
                canvas.text(label, [x, y + SMALL / 2.0], SMALL, Align::Centre);
            }
        }
        self.area.bottom + if turned { label_room(ticks) } else { LABEL_GAP + SMALL }
    }

    /// Draws the notes or the colour bar, and returns how far right they reach.
    fn right_side(&self, canvas: &mut Canvas) -> f64 {
        for series in &self.panel.series {
            if let Mark::Cells { rows, axis } = &series.mark {
                return self.colour_bar(canvas, heat_scale(axis, rows).between(self.area.bottom, self.area.top));
            }
        }
        let notes = &self.panel.y.notes;
        for (row, note) in notes.iter().enumerate() {
            canvas.text(note, [self.area.right + LABEL_GAP, self.area.y.place(row as f64)], SMALL, Align::Left);
        }
        self.area.right + if notes.is_empty() { 0.0 } else { LABEL_GAP + widest(notes) }
    }

    fn colour_bar(&self, canvas: &mut Canvas, scale: Scale<'_>) -> f64 {
        const SHADES: u32 = 96;
        let (left, right) = (self.area.right + COLOUR_BAR, self.area.right + 2.0 * COLOUR_BAR);
        for height in (0..SHADES).map(|shade| f64::from(shade) / f64::from(SHADES)) {
            let y = self.area.bottom + height * (self.area.top - self.area.bottom);
            canvas.rectangle([left, self.area.top], [right, y], colour::heat(height));
        }
        let ticks = scale.stacked_ticks();
        side_ticks(canvas, &scale, &ticks, right, Align::Left);
        let beyond = right + label_room(&ticks);
        let at = [beyond + LARGE, f64::midpoint(self.area.top, self.area.bottom)];
        canvas.turned_caption(&scale.axis.caption, at, self.side_room());
        beyond + CAPTION_ROOM
    }
}

/// The ticks of a vertical axis at `x`, on the side where labels with this alignment belong.
fn side_ticks(canvas: &mut Canvas, scale: &Scale<'_>, ticks: &[Tick], x: f64, align: Align) {
    let outward = if matches!(align, Align::Left) { 1.0 } else { -1.0 };
    for (y, label) in ticks {
        let y = scale.place(*y);
        canvas.stroke(vec![[x, y], [x + outward * TICK, y]], HAIRLINE, INK);
        canvas.text(label, [x + outward * LABEL_GAP, y], SMALL, align);
    }
    for y in scale.minor_ticks().into_iter().map(|y| scale.place(y)) {
        canvas.stroke(vec![[x, y], [x + outward * TICK / 2.0, y]], HAIRLINE, INK);
    }
}

fn label_room(ticks: &[Tick]) -> f64 {
    LABEL_GAP + widest(ticks.iter().map(|(_, label)| label))
}

fn caption_room(axis: &Axis) -> f64 {
    if axis.caption.is_empty() { 0.0 } else { CAPTION_ROOM }
}
