//! A figure as plain data, for a program that has axes of its own, such as Matplotlib.

use serde_json::{Value, json};

use super::colour;
use super::figure::{Axis, Figure, Kind, Mark, Panel, Series};
use super::marks::{BAND_OPACITY, BAR_HEIGHT};
use super::scale::{Scale, heat_scale};
use super::style::Style;
use crate::format::printable;

/// Within so many decades of 1, a log axis is given in values, so that users can draw their own data on it. Past
/// them, doubles would overflow as the axis is laid out.
const VALUE_DECADES: f64 = 100.0;
/// The length of the axis for which ticks are chosen.
const LENGTH: f64 = 260.0;

/// An axis as the other program gets it.
struct Converted<'a> {
    scale: Scale<'a>,
    in_values: bool,
}

impl Figure {
    /// The figure as JSON, with its curves numbered from `first`. What is not finite is `null`.
    pub(crate) fn outline(&self, first: usize) -> String {
        let all = self.panels.iter().flat_map(|panel| &panel.series);
        let styles = all.filter_map(|series| series.style.number).max().map_or(0, |last| last + 1);
        json!({
            "title": printable(&self.title),
            "panels": self.panels.iter().map(|panel| of_panel(panel, first)).collect::<Vec<_>>(),
            "next_style": first + styles,
            "band_opacity": BAND_OPACITY,
            "bar_height": BAR_HEIGHT,
            "heat": (0..=8).map(|step| colour::heat(f64::from(step) / 8.0).to_string()).collect::<Vec<_>>(),
        })
        .to_string()
    }
}

impl<'a> Converted<'a> {
    fn new(scale: Scale<'a>) -> Self {
        let in_values = scale.axis.kind == Kind::Log && scale.range.iter().all(|end| end.abs() <= VALUE_DECADES);
        Self { scale, in_values }
    }

    fn at(&self, coordinate: f64) -> f64 {
        if self.in_values && coordinate.is_finite() { 10f64.powf(coordinate) } else { coordinate }
    }

    /// It has ticks unless the other program can find them.
    fn outline(self) -> Value {
        let Axis { caption, kind, notes, range } = self.scale.axis;
        let (limits, span) = (range.map(|end| end.map(|end| self.at(end))), self.scale.range.map(|end| self.at(end)));
        let length = if let Kind::Names(names) = kind { 20.0 * names.len().min(40) as f64 } else { LENGTH };
        let scale = self.scale.near().between(0.0, length);
        let ticks = scale.stacked_ticks().into_iter().map(|(at, label)| json!([at, printable(&label)]));
        json!({
            "caption": printable(caption),
            "is_log": self.in_values,
            "has_names": scale.has_names(),
            "limits": limits,
            "span": span,
            "ticks": (!self.in_values && *kind != Kind::Linear).then(|| ticks.collect::<Vec<_>>()),
            "notes": notes.iter().map(|note| printable(note)).collect::<Vec<_>>(),
        })
    }
}

fn of_panel(panel: &Panel, first: usize) -> Value {
    let [x, y] = Scale::of_panel(panel).map(Converted::new);
    let series: Vec<Value> = panel.series.iter().map(|series| of_series(series, [&x, &y], first)).collect();
    json!({"title": printable(&panel.title), "x": x.outline(), "y": y.outline(), "series": series})
}

fn of_series(series: &Series, [x, y]: [&Converted<'_>; 2], first: usize) -> Value {
    let placed = |points: &[[f64; 2]]| json!(points.iter().map(|at| [x.at(at[0]), y.at(at[1])]).collect::<Vec<_>>());
    let (mark, data) = match &series.mark {
        Mark::Line(points) => ("line", placed(points)),
        Mark::Dots(points) => ("dots", placed(points)),
        Mark::Stars(points) => ("stars", placed(points)),
        Mark::Band(rows) => {
            ("band", json!(rows.iter().map(|row| [x.at(row[0]), y.at(row[1]), y.at(row[2])]).collect::<Vec<_>>()))
        }
        Mark::Horizontal(at) => ("horizontal", json!(y.at(*at))),
        // Other axes have no break, so a far rule is only in the legend.
        Mark::Vertical(at) if !at.is_finite() || *at > x.scale.range[1] => ("line", placed(&[])),
        Mark::Vertical(at) => ("vertical", json!(x.at(*at))),
        Mark::Bars { ends, from_edge } => {
            ("bars", json!({"ends": placed(ends), "base": x.at(if *from_edge { x.scale.range[0] } else { 0.0 })}))
        }
        Mark::Cells { rows, axis } => {
            let bar = Converted::new(heat_scale(axis, rows));
            let rows: Vec<Vec<f64>> = rows.iter().map(|row| row.iter().map(|&cell| bar.at(cell)).collect()).collect();
            ("cells", json!({"rows": rows, "axis": bar.outline()}))
        }
    };
    let style = Style { number: series.style.number.map(|number| first + number), ..series.style };
    json!({
        "mark": mark,
        "data": data,
        "label": series.label.as_deref().map(printable),
        "colour": style.colour().to_string(),
        "fill": style.fill().to_string(),
        "width": style.width,
        "dashes": style.dashes(),
        "radius": style.dot_radius(),
        "corners": style.dot_corners(),
    })
}
