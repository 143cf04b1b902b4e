//! What a drawing of curves needs besides the curves: their landmarks, and more points where they are steep.

use super::curves::{CurvePart, Labels};
use super::{Context, CurveOptions, CurvePoint, Curves, Notes, Parameters, Study, curve};
use crate::claims::theorem_time;
use crate::error::Result;
use crate::number::{Exact, Precision, Real, Scalar, parse_exact};
use crate::quantity::CONVERGENCE_TIME;

/// A stretch is cut up if the curve moves over it by more than this part of its range.
const STEEP: f64 = 0.01;
/// Stretches are not cut below this many decades of time, nor below this part of the whole axis.
const FINEST_DECADES: f64 = 0.04;
const FINEST_PART: f64 = 1e-3;
/// The most pieces that one round cuts a stretch into.
const PIECES: f64 = 8.0;
/// The steps across a time axis whose range or scale is the user's.
const STEPS: u32 = 100;

/// What is to be seen of some curves.
pub(crate) struct View<'a> {
    pub columns: &'a [String],
    pub has_landmarks: bool,
    /// The first and the last time, where they are not those of the curves.
    pub window: &'a [Option<Exact>; 2],
    pub has_linear_time: bool,
    pub has_log_values: bool,
}

/// One rule's curve, ready to be drawn.
pub(crate) struct CurveLandmarks<'a> {
    pub labels: Labels,
    pub parameters: &'a Parameters,
    pub context: &'a Context,
    /// The points, by time.
    pub points: Vec<CurvePoint>,
    /// The least t with E Φ ≥ max Φ − εs, if it comes.
    pub convergence_time: Option<Real>,
    /// The time of Theorem 3 or 7, if its hypotheses hold.
    pub theorem_time: Option<Real>,
    reached_error: Real,
}

impl Curves {
    /// Each curve for `view`. Unless the times were given, more are added: across the whole axis, and where the curve is
    /// steep, which a grid over hundreds of decades would cut across.
    pub(crate) fn landmarks(&self, view: &View<'_>) -> Result<Vec<CurveLandmarks<'_>>> {
        let end =
            self.each().flat_map(|(_, _, points)| points).map(|point| &point.t).max().cloned().unwrap_or_default();
        let mut all = Vec::new();
        for (part @ CurvePart { source, curve }, parameters, points) in self.each() {
            let mut own = CurveLandmarks {
                labels: self.labels(part, parameters),
                parameters,
                context: &curve.context,
                points: Vec::new(),
                convergence_time: None,
                theorem_time: None,
                reached_error: curve.accuracy.get("reached").map_or(Real::zero(), |accuracy| accuracy.error.clone()),
            };
            own.add(points.iter().cloned());
            // An annealed chain is another at each step.
            if self.options().anneal.is_none() {
                // A drawing needs no proof.
                own.complete(&source.study.with_certify(false), self.options(), view, &end)?;
            }
            all.push(own);
        }
        Ok(all)
    }
}

impl CurveLandmarks<'_> {
    /// The value of `column` at `point`, and how far it may be off.
    pub fn value<'p>(&'p self, point: &'p CurvePoint, column: &str) -> Option<(&'p Real, &'p Real)> {
        match CurvePoint::FIELDS.iter().position(|field| *field == column) {
            Some(field) => point.values()[field].zip(Some(point.column_errors()[field])),
            None if column == "reached" => point.reached.as_ref().zip(Some(&self.reached_error)),
            None => point.observed.0.iter().find(|mean| mean.name == column).map(|mean| (&mean.value, &mean.error)),
        }
    }

    fn add(&mut self, points: impl IntoIterator<Item = CurvePoint>) {
        self.points.extend(points.into_iter().map(|point| CurvePoint { law: None, ..point }));
        self.points.sort_by(|a, b| a.t.cmp(&b.t));
        self.points.dedup_by(|a, b| a.t == b.t);
    }

    fn complete(&mut self, study: &Study, options: &CurveOptions, view: &View<'_>, end: &Exact) -> Result<()> {
        let (rule, mut reasons) = (self.parameters.rule, Notes::default());
        let model = study.model(rule)?;
        if view.has_landmarks {
            let time = model.measure(&CONVERGENCE_TIME, &[]).map(|answer| answer.value);
            self.convergence_time = reasons.keep("convergence_time", time)?;
            self.theorem_time = reasons.keep("theorem_time", theorem_time(&model))?;
            reasons.lines().iter().for_each(|reason| log::info!("not drawn: {reason}"));
        }
        if !options.times.is_empty() {
            return Ok(());
        }
        let is_continuous = model.smallest()?.chain.facts().continuous;
        let observe: Vec<_> = options.observe.iter().filter(|one| view.columns.contains(&one.name)).cloned().collect();
        let mut times = self.across(view, end)?;
        times.extend(self.convergence_time.iter().map(Real::to_exact));
        loop {
            times.extend(self.steep_times(view)?);
            times.iter_mut().filter(|_| !is_continuous).for_each(|t| *t = t.round().into());
            times.retain(|t| self.points.binary_search_by(|point| point.t.cmp(t)).is_err());
            if times.is_empty() {
                return Ok(());
            }
            times.sort();
            times.dedup();
            let (rules, times, observe) = (vec![rule], std::mem::take(&mut times), observe.clone());
            self.add(curve(study, &CurveOptions { rules, times, observe, ..CurveOptions::default() })?.curve);
        }
    }

    /// The end of the axis, and even steps along it if it is not the one that the grid was made for.
    fn across(&self, view: &View<'_>, end: &Exact) -> Result<Vec<Exact>> {
        let first = self.points.iter().map(|point| &point.t).find(|t| view.has_linear_time || !t.is_zero());
        let from = view.window[0].as_ref().or(first).cloned().unwrap_or_default().max(Exact::ZERO);
        let to = view.window[1].as_ref().unwrap_or(end).clone().max(Exact::ZERO);
        if to <= from || *view.window == [None, None] && !view.has_linear_time {
            return Ok(vec![to]);
        }
        let inner: Vec<Exact> = if view.has_linear_time || from.is_zero() {
            (1..STEPS).map(|step| &from + (&to - &from) * Exact::from(step) / Exact::from(STEPS)).collect()
        } else {
            between(decades(&from), decades(&to), STEPS)?
        };
        Ok([inner, vec![from, to]].concat())
    }

    fn steep_times(&self, view: &View<'_>) -> Result<Vec<Exact>> {
        let mut times = Vec::new();
        for column in view.columns {
            let height = |point: &CurvePoint| match self.value(point, column)? {
                (value, error) if view.has_log_values => {
                    Some(Real::from(value.log10().max(error.log10()))).filter(Real::is_finite).zip(Some(Real::zero()))
                }
                (value, error) => Some((value.clone(), error.clone())),
            };
            let later = self.points.iter().filter(|point| !point.t.is_zero());
            let points: Vec<_> = later.filter_map(|point| Some((decades(&point.t), height(point)?))).collect();
            let Some(((start, (first, _)), (end, _))) = points.first().zip(points.last()) else { continue };
            let moves = points.iter().map(|(_, (height, _))| (height - first).abs());
            let least = moves.fold(Real::zero(), |most, own| if own > most { own } else { most }) * Real::from(STEEP);
            let finest = FINEST_DECADES.max(FINEST_PART * (end - start));
            for [(from, (low, low_error)), (to, (high, high_error))] in points.array_windows() {
                if (high - low).abs() > &least + low_error + high_error {
                    times.extend(between(*from, *to, ((to - from) / finest).min(PIECES) as u32)?);
                }
            }
        }
        Ok(times)
    }
}

fn decades(t: &Exact) -> f64 {
    Precision::Double.real(t).log10()
}

/// The times that cut the stretch between two logarithms into equal `pieces`.
fn between(from: f64, to: f64, pieces: u32) -> Result<Vec<Exact>> {
    let cuts = (1..pieces).map(|piece| from + (to - from) * f64::from(piece) / f64::from(pieces));
    cuts.map(|decade| parse_exact(&format!("{:.3}e{}", 10f64.powf(decade - decade.floor()), decade.floor()))).collect()
}
