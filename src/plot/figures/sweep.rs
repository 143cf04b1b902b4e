//! Columns of a sweep against one of its parameters, or against another column.

use std::collections::BTreeMap;

use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::param::SEED;
use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::quantity::{CONVERGENCE_TIME, MATRIX_DISTANCE, STATIONARY_DISTANCE};
use crate::report::Cell;
use crate::spelling::{option, option_with};
use crate::study::{Entry, Heading, Row, Sweep, SweepResult};

/// The most curves that stay apart. Past it, the parameter with the most values is pooled, as seeds always are.
const CURVES: usize = 14;
/// The most names along an axis.
const NAMES: usize = 40;
/// A line with at most this many points has a dot at each.
const DOTTED_POINTS: usize = 30;
/// The decades from which an axis is logarithmic.
const LOG_DECADES: f64 = 1.5;

/// Which columns of a sweep are drawn against which.
#[derive(Clone, Debug)]
pub struct SweepPlot {
    x: Heading,
    y: Vec<Heading>,
}

/// For each place along x, the points that are pooled there.
type Curve<'a> = BTreeMap<usize, Vec<(&'a Row, Real)>>;

impl SweepPlot {
    /// By default `x` is the parameter with the most values, but the seed only if nothing else varies, and `y`
    /// is the convergence time, or else every measurement but a slack.
    pub fn new(sweep: &Sweep, x: Option<&str>, y: &[String]) -> Result<Self> {
        let find = |key: &str, name: &str, fits: fn(Heading) -> bool| {
            let known: Vec<Heading> = sweep.headings().iter().copied().filter(|&heading| fits(heading)).collect();
            let plain = name.trim().to_lowercase().replace('-', "_");
            known.iter().copied().find(|heading| heading.name() == plain).ok_or_else(|| {
                let names = known.iter().map(|heading| heading.name()).collect::<Vec<_>>().join(", ");
                Error::Input(format!("this sweep has no column `{name}` to draw\nhelp: use one of {names}"))
                    .at_option(key)
            })
        };
        let rank = |&(heading, values): &(Heading, usize)| {
            (values > 1, heading != Heading::Rule, heading != Heading::Parameter(&SEED), values)
        };
        let longest = sweep.axes().into_iter().max_by_key(rank).filter(|&(_, values)| values > 1);
        let is_place = |heading: Heading| matches!(heading, Heading::Game | Heading::Rule) || !heading.is_text();
        let x = x.map_or(Ok(longest.map_or(Heading::Rule, |axis| axis.0)), |name| find("x", name, is_place))?;
        let mut y: Vec<Heading> = y.iter().map(|name| find("y", name, |y| !y.is_text())).collect::<Result<_>>()?;
        let time = Heading::Field(&CONVERGENCE_TIME);
        match y[..] {
            [] if sweep.headings().contains(&time) => y.push(time),
            [] => y.extend(sweep.headings().iter().filter(|y| y.is_measurement() && !matches!(y, Heading::Slack(_)))),
            _ => {}
        }
        if !(1..=CURVES).contains(&y.len()) {
            return Err(Error::Input(format!("a plot needs {} with 1 to {CURVES} columns", option("y"))));
        }
        Ok(Self { x, y })
    }

    /// A curve for each column of y and each value of the other parameters. Where rows are pooled, it is
    /// their median within a band between the quartiles. Against a measurement, each row is a dot.
    pub fn figure(&self, result: &SweepResult) -> Result<Figure> {
        let (sweep, axes) = (&result.sweep, result.sweep.axes());
        let along = axes.iter().position(|&(heading, _)| heading == self.x);
        let (apart, pooled) = self.split_axes(&axes);
        let place = |row: &Row, axis: usize| {
            row.index / axes[axis + 1..].iter().map(|(_, values)| values).product::<usize>() % axes[axis].1
        };
        let mut curves: BTreeMap<(usize, Vec<usize>), Curve<'_>> = BTreeMap::new();
        for (column, &heading) in self.y.iter().enumerate() {
            for row in result.rows.iter().filter(|row| *sweep.entry(row, self.x) != Entry::Missing) {
                let Some(value) = sweep.entry(row, heading).number() else { continue };
                let curve = curves.entry((column, apart.iter().map(|&axis| place(row, axis)).collect())).or_default();
                curve.entry(along.map_or(row.index, |axis| place(row, axis))).or_default().push((row, value));
            }
        }
        // Log-linear's distance from itself says nothing, and would rule out a logarithmic axis.
        let is_zero = |curve: &Curve<'_>| curve.values().flatten().all(|(_, value)| value.is_zero());
        if !curves.values().all(is_zero) {
            curves.retain(|_, curve| !is_zero(curve));
        }
        let points = || curves.values().flat_map(BTreeMap::values).flatten();
        if points().next().is_none() {
            return Err(Error::Undefined("no row has the values to draw".into()));
        }
        let x_axis = match along.filter(|_| self.x.is_text()) {
            Some(axis) => names_axis(result, self.x, axes[axis].1, |row| place(row, axis))?,
            None => {
                number_axis(symbol(self.x), points().filter_map(|(row, _)| sweep.entry(row, self.x).number()), true)
            }
        };
        let caption = if let [only] = self.y[..] { symbol(only) } else { String::new() };
        let y_axis = number_axis(caption, points().map(|(_, value)| value.clone()), false);
        let pooled: Vec<String> = pooled.iter().map(|&axis| axes[axis].0.name()).collect();
        let title =
            (along.is_some() && !pooled.is_empty()).then(|| format!("median and quartiles over {}", pooled.join(", ")));
        let mut panel = Panel::new(x_axis.clone(), y_axis.clone()).title(title.unwrap_or_default());
        for (number, ((column, _), curve)) in curves.iter().enumerate() {
            let x =
                |place: usize, row| sweep.entry(row, self.x).number().map_or(place as f64, |x| x_axis.coordinate(&x));
            let spreads = curve.iter().map(|(&place, rows)| {
                (x(place, rows[0].0), spread(rows.iter().map(|(_, value)| y_axis.coordinate(value)).collect()))
            });
            let sample = curve.values().flatten().next().map(|(row, _)| *row);
            let settings = apart.iter().zip(std::iter::repeat(sample).flatten()).map(|(&axis, row)| {
                let value = Cell::from(sweep.entry(row, axes[axis].0));
                if axes[axis].0.is_text() { value.to_string() } else { format!("{} = {value}", symbol(axes[axis].0)) }
            });
            let name = (self.y.len() > 1).then(|| symbol(self.y[*column]));
            let label = name.into_iter().chain(settings).collect::<Vec<_>>().join(", ");
            let is_joined = along.is_some() && !self.x.is_text();
            let mut series = marks(spreads.collect(), is_joined, matches!(self.y[*column], Heading::Bound(_)));
            let main = series.pop().map(|main| if label.is_empty() { main } else { main.label(label) });
            panel.extend(series.into_iter().chain(main).map(|series| series.colour(number)));
        }
        Ok(panel.into())
    }

    /// The axes that vary besides x: those whose values get their own curves, and those that are pooled.
    fn split_axes(&self, axes: &[(Heading, usize)]) -> (Vec<usize>, Vec<usize>) {
        let varied = (0..axes.len()).filter(|&axis| axes[axis].1 > 1 && axes[axis].0 != self.x);
        let (mut pooled, mut apart): (Vec<usize>, Vec<usize>) =
            varied.partition(|&axis| axes[axis].0 == Heading::Parameter(&SEED));
        while apart.iter().map(|&axis| axes[axis].1).product::<usize>() * self.y.len() > CURVES {
            let rank = |&place: &usize| (axes[apart[place]].0 != Heading::Rule, axes[apart[place]].1);
            pooled.extend((0..apart.len()).max_by_key(rank).map(|longest| apart.remove(longest)));
        }
        (apart, pooled)
    }
}

/// The quartiles of `values`.
fn spread(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3]
        .map(|quarters| quarters * (values.len() - 1))
        .map(|at| f64::midpoint(values[at / 4], values[at.div_ceil(4)]))
}

/// The marks of one curve; the last stands for it in the legend.
fn marks(mut points: Vec<(f64, [f64; 3])>, is_joined: bool, is_bound: bool) -> Vec<Series> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let medians: Vec<[f64; 2]> = points.iter().map(|&(x, [_, median, _])| [x, median]).collect();
    let dots = Series::new(Mark::Dots(medians.clone()));
    if !is_joined || points.len() == 1 {
        let ranges = points.iter().filter(|(_, [low, _, high])| low < high);
        let whiskers = ranges.map(|&(x, [low, _, high])| Series::new(Mark::Line(vec![[x, low], [x, high]])).thin());
        return whiskers.chain([if points.len() > DOTTED_POINTS { dots.thin() } else { dots }]).collect();
    }
    let is_pooled = points.iter().any(|(_, [low, _, high])| low < high);
    let band = is_pooled.then(|| Mark::Band(points.iter().map(|&(x, [low, _, high])| [x, low, high]).collect()));
    let (dots, line) = ((points.len() <= DOTTED_POINTS).then(|| dots.thin()), Series::new(Mark::Line(medians)));
    band.map(Series::new).into_iter().chain(dots).chain([if is_bound { line.dashed() } else { line }]).collect()
}

fn names_axis(result: &SweepResult, heading: Heading, count: usize, place: impl Fn(&Row) -> usize) -> Result<Axis> {
    if count > NAMES {
        return Err(Error::Input(format!(
            "{count} names do not fit along an axis\nhelp: pass {}",
            option_with("x", "potential_gap")
        )));
    }
    let mut names = vec![String::new(); count];
    result.rows.iter().for_each(|row| names[place(row)] = Cell::from(result.sweep.entry(row, heading)).to_string());
    Ok(Axis::names(heading.name(), names))
}

/// Logarithmic if the values span decades. Values that are evenly spaced `across` the panel stay linear.
fn number_axis(caption: String, values: impl Iterator<Item = Real>, across: bool) -> Axis {
    let values: Vec<Real> = values.collect();
    let decades: Vec<f64> = values.iter().filter(|value| **value > Real::zero()).map(Real::log10).collect();
    if decades.is_empty() || values.iter().any(|value| *value < Real::zero()) {
        return Axis::linear(caption);
    }
    let keeps_all = decades.len() == values.len();
    let [low, high] = [f64::min, f64::max].map(|pick| decades.iter().copied().fold(decades[0], pick));
    let [_, median, _] = spread(decades);
    let is_skewed = high - median > 0.6;
    let is_vast = values.iter().any(|value| value.as_double().is_none());
    if is_vast || high - low >= LOG_DECADES && (!across || keeps_all && is_skewed) {
        return Axis::log(caption);
    }
    Axis::linear(caption)
}

fn symbol(heading: Heading) -> String {
    match heading {
        // Its symbol is also that of the fixed share.
        Heading::Parameter(param) if *param != rules::NOISE_BOUND => param.symbol.into(),
        Heading::Field(quantity) if *quantity == STATIONARY_DISTANCE => "‖μ₁ − μ₂‖₂".into(),
        Heading::Field(quantity) if *quantity == MATRIX_DISTANCE => "‖P₁ − P₂‖₂".into(),
        other => other.name().replace('_', " "),
    }
}
