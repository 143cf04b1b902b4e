//! Sample paths, with the mean and the spread of all the runs.

use super::law::bars;
use super::shared::{band, caption, real, target_rule};
use crate::number::Exact;
use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::study::Simulation;

/// The most paths that are drawn.
const PATHS: usize = 6;

/// Φ against time. Without a potential, bars of where the runs ended.
pub fn simulation(result: &Simulation) -> Figure {
    let Some(curve) = &result.curve else {
        let counts = result.counts.iter().map(|&count| (count as f64).into()).enumerate().collect();
        return bars("runs that ended there", &result.states, vec![counts]).title(caption(&result.parameters)).into();
    };
    let double = |value: &Exact| real(value).to_f64();
    let mut panel = Panel::new(Axis::linear("time t"), Axis::linear("potential Φ")).title(caption(&result.parameters));
    let many = result.runs > 1;
    panel.extend(many.then(|| band(curve, double, |estimate| estimate.std.clone()).label("± 1 standard deviation")));
    for (run, values) in result.path_potentials.iter().enumerate().take(PATHS) {
        let points = result.times.iter().zip(values.iter()).map(|(t, value)| [double(t), double(value)]);
        panel = panel
            .with(Series::new(Mark::Line(points.collect())).thin().colour(run + 1).label(format!("run {}", run + 1)));
    }
    if many || result.paths.is_empty() {
        let means = curve.iter().map(|estimate| [double(&estimate.t), estimate.mean.to_f64()]).collect();
        let label = if many { format!("mean of {} runs", result.runs) } else { "run 1".into() };
        panel = panel.with(Series::new(Mark::Line(means)).label(label));
    }
    panel.extend(target_rule(&result.context));
    panel.into()
}
