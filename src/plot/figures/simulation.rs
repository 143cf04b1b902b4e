//! Sample paths, with the mean and the spread of all the runs.

use super::law::bars;
use super::shared::{OBSERVED_PANELS, band, caption, real, target_rule};
use crate::error::{Error, Result};
use crate::number::{Exact, Real};
use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::study::{Estimate, Observation, Parameters, Play, Simulation};

/// The most paths that are drawn.
const PATHS: usize = 6;

/// Φ against time, or else the observables. With neither, bars of where the runs ended.
pub fn simulation(result: &Simulation) -> Figure {
    if !result.observed.is_empty() {
        return observations(&result.observed, &result.parameters, result.runs);
    }
    let Some(curve) = &result.curve else {
        let counts = result.counts.iter().map(|&count| (count as f64).into()).enumerate().collect();
        return bars("runs that ended there", &result.states, vec![counts]).title(caption(&result.parameters)).into();
    };
    let paths = result.path_potentials.iter().map(|values| values.iter().map(double).collect());
    let mut panel = runs("potential Φ", curve, paths, result.runs).title(caption(&result.parameters));
    panel.extend(target_rule(&result.context));
    panel.into()
}

/// The same for a game without tables.
pub fn play(result: &Play) -> Result<Figure> {
    match (&result.observed[..], result.potential.as_slice()) {
        ([], []) => Err(Error::Undefined("there is no potential and no observable to draw".into())),
        ([], drawn) | (drawn, _) => Ok(observations(drawn, &result.parameters, result.runs)),
    }
}

/// A panel for each of the first observables.
fn observations(observed: &[Observation], parameters: &Parameters, count: usize) -> Figure {
    let panel = |Observation { name, curve, paths }: &Observation| {
        let paths = paths.iter().map(|values| values.iter().map(Real::to_f64).collect());
        runs(name, curve, paths, count).title(caption(parameters))
    };
    Figure::of(observed.iter().take(OBSERVED_PANELS).map(panel).collect())
}

fn runs(quantity: &str, curve: &[Estimate], paths: impl ExactSizeIterator<Item = Vec<f64>>, count: usize) -> Panel {
    let mut panel = Panel::new(Axis::linear("time t"), Axis::linear(quantity));
    let (many, has_paths) = (count > 1, paths.len() > 0);
    panel.extend(many.then(|| band(curve, double, |estimate| estimate.std.clone()).label("± 1 standard deviation")));
    for (run, values) in paths.enumerate().take(PATHS) {
        let points = curve.iter().zip(values).map(|(estimate, value)| [double(&estimate.t), value]);
        panel = panel
            .with(Series::new(Mark::Line(points.collect())).thin().colour(run + 1).label(format!("run {}", run + 1)));
    }
    if many || !has_paths {
        let means = curve.iter().map(|estimate| [double(&estimate.t), estimate.mean.to_f64()]).collect();
        let label = if many { format!("mean of {count} runs") } else { "run 1".into() };
        panel = panel.with(Series::new(Mark::Line(means)).label(label));
    }
    panel
}

fn double(value: &Exact) -> f64 {
    real(value).to_f64()
}
