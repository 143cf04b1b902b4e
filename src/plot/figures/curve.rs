//! A curve on a log time axis, with its target, its convergence time and the theorem's time.

use super::shared::{OBSERVED_PANELS, band, caption, real, target, target_rule};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Exact, Real};
use crate::plot::{Axis, Figure, Mark, Panel, Series, number_text};
use crate::study::{Context, CurveLandmarks, CurvePoint, Estimate, Mean};

/// A curve with at most this many times has a dot at each.
const DOTTED_POINTS: usize = 12;
/// The half-width of a simulation's band, in standard errors.
const BAND_ERRORS: f64 = 2.0;

/// E Φ against time for each of `curves`; without a potential, the total variation. Observables take their place.
pub fn curve(context: &Context, curves: &[CurveLandmarks]) -> Result<Figure> {
    if curves.iter().flat_map(|curve| &curve.points).any(|point| !point.observed.0.is_empty()) {
        return observables(curves);
    }
    let quantity = if context.game.has_potential { "expected potential" } else { "total variation" };
    let mut panel = Panel::new(Axis::log("time t"), Axis::linear(quantity));
    panel.extend(target_rule(context));
    for (number, curve) in curves.iter().enumerate() {
        let points: Vec<_> = curve.points.iter().filter_map(place).collect();
        if points.is_empty() {
            return Err(Error::Undefined(format!("the curve has no {quantity} at a time after 0 to draw")));
        }
        let dots = (points.len() <= DOTTED_POINTS).then(|| Series::new(Mark::Dots(points.clone())));
        let line = Series::new(Mark::Line(points)).label(caption(&curve.parameters)).heading();
        let series = [line].into_iter().chain(dots).chain(landmarks(context, curve));
        panel.extend(series.map(|series| series.colour(number)));
        panel.extend(simulated(curve).map(|series| series.colour(if curves.len() == 1 { 1 } else { number })));
    }
    Ok(panel.into())
}

/// A panel for each of the first observables.
fn observables(curves: &[CurveLandmarks]) -> Result<Figure> {
    let later = |curve: &'_ CurveLandmarks| curve.points.iter().position(|point| !point.t.is_zero());
    let no_time = || Error::Undefined("the curve has no time after 0 to draw".into());
    let names = &curves[0].points[later(&curves[0]).ok_or_else(no_time)?].observed.0;
    let panel = |(index, mean): (usize, &Mean)| {
        let mut panel = Panel::new(Axis::log("time t"), Axis::linear(format!("mean of {}", mean.name)));
        for (number, curve) in curves.iter().enumerate() {
            let points = curve.points.iter().filter(|point| !point.t.is_zero());
            let points: Vec<_> =
                points.map(|point| [decades(&point.t), point.observed.0[index].value.to_f64()]).collect();
            let dots = (points.len() <= DOTTED_POINTS).then(|| Series::new(Mark::Dots(points.clone())));
            let line = Series::new(Mark::Line(points)).label(caption(&curve.parameters));
            panel.extend([line].into_iter().chain(dots).map(|series| series.colour(number)));
        }
        panel
    };
    Ok(Figure(names.iter().enumerate().take(OBSERVED_PANELS).map(panel).collect()))
}

fn place(point: &CurvePoint) -> Option<[f64; 2]> {
    let height = point.expected_potential.as_ref().or(point.tv.as_ref())?;
    (!point.t.is_zero()).then(|| [decades(&point.t), height.to_f64()])
}

fn decades(t: &Exact) -> f64 {
    real(t).log10()
}

fn landmarks(context: &Context, curve: &CurveLandmarks) -> impl Iterator<Item = Series> {
    let star = curve.convergence_time.as_ref().zip(target(context)).map(|(time, target)| {
        let on_curve = curve.points.iter().find(|point| real(&point.t) == *time).and_then(place);
        let at = on_curve.unwrap_or([time.log10(), target]);
        Series::new(Mark::Stars(vec![at])).label(format!("t = {}", number_text(time)))
    });
    let theorem = if curve.parameters.rule == rules::BINARY { 7 } else { 3 };
    let bound = curve.theorem_time.as_ref().map(|time| {
        Series::new(Mark::Vertical(time.log10())).dotted().label(format!("Theorem {theorem}: {}", number_text(time)))
    });
    star.into_iter().chain(bound)
}

fn simulated(curve: &CurveLandmarks) -> impl Iterator<Item = Series> {
    let estimates: Vec<Estimate> = curve.points.iter().filter_map(|point| point.simulated.clone()).collect();
    let means = estimates.iter().map(|estimate| [decades(&estimate.t), estimate.mean.to_f64()]).collect();
    let width = |estimate: &Estimate| Some(estimate.standard_error.as_ref()? * Real::from(BAND_ERRORS));
    let series = [
        Series::new(Mark::Dots(means)).thin().label("simulated mean"),
        band(&estimates, decades, width).label(format!("± {BAND_ERRORS} standard errors")),
    ];
    series.into_iter().filter(move |_| !estimates.is_empty())
}
