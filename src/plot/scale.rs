//! Fitting an axis to its data.

use super::canvas::{SMALL, widest};
use super::figure::{Axis, Kind, Mark, Panel};
use super::ticks::{self, Tick};

/// The room for one far value past a break in the axis, in points.
const FAR_ROOM: f64 = 58.0;
/// The most of the axis that they may take. Past it they share one break, and only the legend has their values.
const FAR_PART: f64 = 0.25;
/// The part of the data's range that is left empty at each end.
const PADDING: f64 = 0.04;

/// Where the coordinates of an axis lie on the canvas.
pub(super) struct Scale<'a> {
    pub axis: &'a Axis,
    /// The least and the largest coordinate before any break.
    pub range: [f64; 2],
    /// Where those two lie.
    pub ends: [f64; 2],
    /// The coordinates past the break, ascending.
    far: Vec<f64>,
    /// The room for each of them.
    slot: f64,
}

impl<'a> Scale<'a> {
    /// The scales of x and y that show all of `panel`.
    pub fn of_panel(panel: &'a Panel) -> [Self; 2] {
        let points: Vec<_> = panel.series.iter().flat_map(|series| series.mark.reach()).collect();
        let rule = |mark: &Mark| if let Mark::Vertical(x) = mark { Some(*x) } else { None };
        let rules: Vec<f64> = panel.series.iter().filter_map(|series| rule(&series.mark)).collect();
        [
            Self::fit(&panel.x, points.iter().map(|at| at[0]), &rules),
            Self::fit(&panel.y, points.iter().map(|at| at[1]), &[]),
        ]
    }

    /// The scale that shows all the finite `values` and `rules`. A rule that would squeeze the
    /// values into less than half the axis goes past a break.
    fn fit(axis: &'a Axis, values: impl Iterator<Item = f64>, rules: &[f64]) -> Self {
        if let Kind::Names(names) = &axis.kind {
            return Self::tight(axis, [-0.5, names.len().max(1) as f64 - 0.5]);
        }
        let data = extent(values.chain(axis.range.into_iter().flatten()));
        let reach = data.filter(|[low, high]| low < high).map_or(f64::INFINITY, |[low, high]| 2.0 * high - low);
        let (mut far, near): (Vec<f64>, Vec<f64>) =
            rules.iter().filter(|rule| rule.is_finite()).partition(|&&rule| rule > reach);
        far.sort_by(f64::total_cmp);
        far.dedup();
        let [low, high] = extent(data.into_iter().flatten().chain(near)).unwrap_or([0.0, 1.0]);
        let padding = PADDING * (high - low);
        Self {
            far,
            ..Self::tight(axis, [axis.range[0].unwrap_or(low - padding), axis.range[1].unwrap_or(high + padding)])
        }
    }

    /// The scale over just this range, or around it if doubles cannot divide it.
    pub fn tight(axis: &'a Axis, [low, high]: [f64; 2]) -> Self {
        let size = low.abs().max(high.abs());
        let padding = match axis.kind {
            Kind::Log if high - low <= 1e-9 * size.max(1.0) => 0.5,
            _ if size < f64::MIN_POSITIVE.sqrt() && high - low < f64::MIN_POSITIVE => 1.0,
            _ if high - low <= 1e-14 * size => 0.1 * size,
            _ => 0.0,
        };
        Self { axis, range: [low - padding, high + padding], ends: [0.0, 1.0], far: Vec::new(), slot: FAR_ROOM }
    }

    /// The same scale laid from `start` to `end`, the far values included.
    pub fn between(self, start: f64, end: f64) -> Self {
        let (count, room) = (self.far.len() as f64, FAR_PART * (end - start).abs());
        let slot = if FAR_ROOM * count <= room { FAR_ROOM } else { 0.6 * room / count };
        Self { ends: [start, end - slot * count], slot, ..self }
    }

    /// The same scale up to its break.
    #[cfg(feature = "python")]
    pub fn near(self) -> Self {
        Self { far: Vec::new(), ..self }
    }

    /// The far values that have the room for a label.
    fn labelled_far(&self) -> &[f64] {
        if self.slot < FAR_ROOM { &[] } else { &self.far }
    }

    pub fn place(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.range, self.ends);
        match self.far.iter().position(|&far| far == value) {
            Some(slot) => end + self.slot * (slot as f64 + 0.65),
            None => start + (value - low) / (high - low) * (end - start),
        }
    }

    /// Where the axis is broken, before each far value.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        let count = self.labelled_far().len().max(self.far.len().min(1));
        (0..count).map(|slot| self.ends[1] + self.slot * (slot as f64 + 0.15))
    }

    pub fn has_names(&self) -> bool {
        matches!(self.axis.kind, Kind::Names(_))
    }

    /// Ticks whose labels can be stacked on each other.
    pub fn stacked_ticks(&self) -> Vec<Tick> {
        let room = if self.has_names() { SMALL } else { 2.2 * SMALL };
        self.ticks(((self.length() / room) as usize).max(if self.has_names() { 1 } else { 3 }))
    }

    /// Ticks whose labels fit side by side. Long names would be thinned out, so they give `None`.
    pub fn level_ticks(&self) -> Option<Vec<Tick>> {
        let fits = |ticks: &Vec<Tick>| {
            let room = widest(ticks.iter().map(|(_, label)| label)) + if self.has_names() { 4.0 } else { 12.0 };
            let near = &ticks[..ticks.len() - self.labelled_far().len()];
            near.array_windows().all(|[one, next]| self.place(next.0) - self.place(one.0) >= room)
        };
        match &self.axis.kind {
            Kind::Names(names) if names.iter().any(|name| name.chars().count() > 4) => {
                Some(self.stacked_ticks()).filter(fits)
            }
            Kind::Names(_) => (1..=32).rev().map(|count| self.ticks(count)).find(fits),
            _ => (1..=9).rev().map(|count| self.ticks(count)).find(fits),
        }
    }

    pub fn minor_ticks(&self) -> Vec<f64> {
        if matches!(self.axis.kind, Kind::Log) { ticks::minor_log(self.range[0], self.range[1]) } else { Vec::new() }
    }

    fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).abs()
    }

    fn ticks(&self, count: usize) -> Vec<Tick> {
        let ([low, high], count) = (self.range, count.max(1));
        let near = match &self.axis.kind {
            Kind::Linear => ticks::linear(low, high, count),
            Kind::Log => ticks::log(low, high, count),
            Kind::Ratio => ticks::ratio(low, high, count),
            Kind::Names(names) => return ticks::named(names, count),
        };
        near.into_iter()
            .chain(self.labelled_far().iter().map(|&far| (far, ticks::from_log10(self.axis.kind.log10_at(far)))))
            .collect()
    }
}

/// The least and the largest of the finite `values`.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let points = values.filter(|value| value.is_finite()).map(|value| [value, value]);
    points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The box that holds a panel's data, and the scales that place it there.
pub(super) struct Area<'a> {
    pub x: Scale<'a>,
    pub y: Scale<'a>,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

/// The scale that places the cells of a heat map in [0, 1].
pub(super) fn heat_scale<'a>(axis: &'a Axis, rows: &[Vec<f64>]) -> Scale<'a> {
    Scale::tight(axis, extent(rows.iter().flatten().copied()).unwrap_or([0.0, 1.0]))
}
