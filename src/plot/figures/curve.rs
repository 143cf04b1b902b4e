//! Curves on a log time axis. The expected potential has its target, its convergence time and the theorem's time.

use super::shared::{OBSERVED_PANELS, band, real, target, target_rule};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Exact, Real, exact_text};
use crate::param::{EPSILON, SEED, Value, distinct};
use crate::plot::{Axis, AxisScale, Figure, Mark, Panel, PlotOptions, Series, number_text};
use crate::spelling::{option, option_with};
use crate::study::{CurveLandmarks, CurveOptions, CurvePoint, Curves, Estimate, View};

/// A curve with at most this many times has a dot at each.
const DOTTED_POINTS: usize = 12;
/// The half-width of a simulation's band, in standard errors.
const BAND_ERRORS: f64 = 2.0;
/// With more curves, the legend has no room for the times of each.
const DETAILED_CURVES: usize = 3;
const POTENTIAL: &str = "expected_potential";
/// The captions of the columns that every curve has.
const CAPTIONS: [(&str, &str); 5] = [
    (POTENTIAL, "expected potential"),
    ("tv", "total variation"),
    ("relative_entropy", "relative entropy"),
    ("optimal_mass", "mass on the maximisers"),
    ("reached", "chance of having reached"),
];

/// What is drawn of some curves.
#[derive(Clone, Debug, Default)]
pub struct CurvePlot {
    /// The columns, each in its own panel. By default they are the first observables, or else the expected potential,
    /// or else the total variation.
    pub y: Vec<String>,
    /// Whether the target, the convergence times and the theorems' times are left out.
    pub no_landmarks: bool,
}

impl CurvePlot {
    /// Refuses a column that curves with these `options` cannot have. [`Self::figure`] does so too, but after the work.
    pub fn validate(&self, options: &CurveOptions) -> Result<()> {
        self.named(options).map(drop)
    }

    /// The figure of `curves`, which [`Figure::with`] then gives the same `options`. They are needed here since the
    /// times that are drawn depend on the axes.
    pub fn figure(&self, curves: &Curves, options: &PlotOptions) -> Result<Figure> {
        let mut columns = self.named(curves.options())?;
        if columns.is_empty() {
            columns.extend(curves.options().observe.iter().take(OBSERVED_PANELS).map(|one| one.name.clone()));
        }
        if columns.is_empty() {
            let has_potential = curves.each().all(|(_, _, points)| points[0].expected_potential.is_some());
            columns.push(if has_potential { POTENTIAL } else { "tv" }.into());
        }
        let view = View {
            columns: &columns,
            has_landmarks: !self.no_landmarks && columns.iter().any(|column| column == POTENTIAL),
            window: &options.x.range.0,
            has_linear_time: options.x.scale == Some(AxisScale::Linear),
            has_log_values: options.y.scale == Some(AxisScale::Log),
        };
        let curves = curves.landmarks(&view)?;
        let (title, names) = names(&curves);
        let panels = columns.iter().map(|column| panel(column, &curves, &names, &view));
        Ok(Figure::of(panels.collect::<Result<_>>()?).titled(title))
    }

    fn named(&self, options: &CurveOptions) -> Result<Vec<String>> {
        let known: Vec<&str> =
            CAPTIONS.iter().map(|(name, _)| *name).chain(options.observe.iter().map(|one| &*one.name)).collect();
        let find = |name: &String| {
            let found = known.iter().find(|known| **known == name.trim().replace('-', "_"));
            found.map(ToString::to_string).ok_or_else(|| {
                let cause = format!("a curve has no column `{name}` to draw\nhelp: use one of {}", known.join(", "));
                Error::Input(cause).at_option("y")
            })
        };
        self.y.iter().map(find).collect::<Result<Vec<_>>>().map(distinct)
    }
}

fn panel(column: &str, curves: &[CurveLandmarks<'_>], names: &[String], view: &View<'_>) -> Result<Panel> {
    let known = CAPTIONS.iter().find(|(name, _)| *name == column);
    let caption = known.map_or_else(|| format!("mean of {column}"), |(_, caption)| (*caption).into());
    // A distance may be far below the range of a double. The potential shares its axis with other marks.
    let is_log = view.has_log_values && column != POTENTIAL;
    let axis = if is_log { Axis::log(&caption) } else { Axis::linear(&caption) };
    let (mut panel, mut has_points) = (Panel::new(Axis::log("time t"), axis.clone()), false);
    let (has_landmarks, is_detailed) = (view.has_landmarks && column == POTENTIAL, curves.len() <= DETAILED_CURVES);
    if has_landmarks && curves.iter().all(|curve| target(curve.context) == target(curves[0].context)) {
        panel.extend(target_rule(curves[0].context));
    }
    for (number, (curve, name)) in curves.iter().zip(names).enumerate() {
        let place = |point: &CurvePoint| {
            let (value, error) = curve.value(point, column)?;
            // A log axis would show the rounding in a value that is within its error of 0.
            Some([decades(&point.t), if is_log && value <= error { f64::NAN } else { axis.coordinate(value) }])
        };
        let points: Vec<_> = curve.points.iter().filter_map(place).collect();
        has_points |= points.iter().any(|[x, y]| (x.is_finite() || view.has_linear_time) && y.is_finite());
        let dots = (points.len() <= DOTTED_POINTS).then(|| Series::new(Mark::Dots(points.clone())));
        let line = Series::new(Mark::Line(points)).label(name);
        let marks: Vec<Series> = if has_landmarks { landmarks(curve, is_detailed).collect() } else { Vec::new() };
        let line = if has_landmarks && is_detailed { line.heading() } else { line };
        panel.extend([line].into_iter().chain(dots).chain(marks).map(|series| series.colour(number)));
    }
    if !has_points {
        let help = match column {
            "reached" => format!("\nhelp: it needs {}", option("target")),
            _ if is_log => format!("\nhelp: pass {}", option_with("yscale", "linear")),
            _ => String::new(),
        };
        return Err(Error::Undefined(format!("the curve has no {caption} at a time after 0 to draw{help}")));
    }
    if has_landmarks && !is_detailed && curves.iter().any(|curve| curve.convergence_time.is_some()) {
        panel = panel.with(Series::new(Mark::Stars(Vec::new())).grey().label("converged"));
    }
    for (number, curve) in curves.iter().enumerate().filter(|_| column == POTENTIAL) {
        panel.extend(
            simulated(curve, number == 0).map(|series| series.colour(if curves.len() == 1 { 1 } else { number })),
        );
    }
    Ok(panel)
}

/// What all the `curves` share, and for each what tells it from the others. A single curve has it all in the legend.
fn names(curves: &[CurveLandmarks<'_>]) -> (String, Vec<String>) {
    let mut facts: Vec<Vec<String>> = curves.iter().map(|curve| facts(curve, false)).collect();
    if distinct(&facts).len() < facts.len() {
        facts = curves.iter().map(|curve| self::facts(curve, true)).collect();
    }
    let mut shared: Vec<String> =
        facts[0].iter().filter(|fact| facts.iter().all(|own| own.contains(fact))).cloned().collect();
    if facts.iter().any(|own| own.len() == shared.len()) {
        shared.clear();
    }
    let name =
        |own: &Vec<String>| own.iter().filter(|fact| !shared.contains(fact)).cloned().collect::<Vec<_>>().join(", ");
    (shared.join(", "), facts.iter().map(name).collect())
}

/// The game, the start, the rule and each parameter, with three digits unless they are `exact`.
fn facts(curve: &CurveLandmarks<'_>, exact: bool) -> Vec<String> {
    let assignment = |symbol: &str, value: &Value| match value {
        Value::Number(number) if exact => format!("{symbol} = {}", exact_text(number)),
        Value::Number(number) => format!("{symbol} = {}", number_text(&real(number))),
        Value::Switch => symbol.into(),
        other => format!("{symbol} = {other}"),
    };
    let label =
        |key: &str| curve.labels.iter().find(|(column, _)| *column == key).and_then(|(_, value)| value.as_ref());
    let names =
        label("game").map(Value::to_string).into_iter().chain(label("start").map(|start| format!("from {start}")));
    let listed = [&EPSILON, &SEED].into_iter().filter_map(|param| Some(assignment(param.symbol, label(param.key)?)));
    let own = curve.parameters.reported().filter(|(param, _)| **param != SEED);
    let own = own.map(|(param, value)| assignment(param.symbol, &value));
    names.chain([curve.parameters.rule.to_string()]).chain(listed).chain(own).collect()
}

fn decades(t: &Exact) -> f64 {
    real(t).log10()
}

fn landmarks(curve: &CurveLandmarks<'_>, is_detailed: bool) -> impl Iterator<Item = Series> {
    let star = curve.convergence_time.as_ref().zip(target(curve.context)).map(|(time, target)| {
        let on_curve = curve.points.iter().find(|point| real(&point.t) == *time);
        let height = on_curve.and_then(|point| point.expected_potential.as_ref()).map_or(target, Real::to_f64);
        let star = Series::new(Mark::Stars(vec![[time.log10(), height]]));
        if is_detailed { star.label(format!("t = {}", number_text(time))) } else { star }
    });
    let theorem = if curve.parameters.rule == rules::BINARY { 7 } else { 3 };
    let bound = curve.theorem_time.as_ref().filter(|_| is_detailed).map(|time| {
        Series::new(Mark::Vertical(time.log10())).dotted().label(format!("Theorem {theorem}: {}", number_text(time)))
    });
    star.into_iter().chain(bound)
}

fn simulated(curve: &CurveLandmarks<'_>, is_listed: bool) -> impl Iterator<Item = Series> {
    let estimates: Vec<Estimate> = curve.points.iter().filter_map(|point| point.simulated.clone()).collect();
    let means = estimates.iter().map(|estimate| [decades(&estimate.t), estimate.mean.to_f64()]).collect();
    let width = |estimate: &Estimate| Some(estimate.standard_error.as_ref()? * Real::from(BAND_ERRORS));
    let (dots, band) = (Series::new(Mark::Dots(means)).thin(), band(&estimates, decades, width));
    let series = if is_listed {
        [dots.label("simulated mean").heading(), band.label(format!("± {BAND_ERRORS} standard errors"))]
    } else {
        [dots, band]
    };
    series.into_iter().filter(move |_| !estimates.is_empty())
}
