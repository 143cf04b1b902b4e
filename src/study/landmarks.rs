//! What a drawing of a curve needs besides the curve: its landmarks, and more points where it is steep.

use super::annealing::ANNEAL;
use super::{Curve, CurveOptions, CurvePoint, Notes, Parameters, StateSpace, Study, curve};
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

/// One rule's curve, ready to be drawn.
#[derive(Clone, Debug)]
pub struct CurveLandmarks {
    /// The rule and its parameters.
    pub parameters: Parameters,
    /// The points, by time.
    pub points: Vec<CurvePoint>,
    /// The least t with E Φ ≥ max Φ − εs, if it comes.
    pub convergence_time: Option<Real>,
    /// The time of Theorem 3 or 7, if its hypotheses hold.
    pub theorem_time: Option<Real>,
}

/// The landmarks for each rule of `result`. With `refine`, times are added where the curve is steep, which
/// a grid over hundreds of decades would cut across.
pub fn landmarks(study: &Study, result: &Curve, refine: bool) -> Result<Vec<CurveLandmarks>> {
    // Observables are drawn in place of the potential, which is what the landmarks are about.
    let observes = result.curve.iter().any(|point| !point.observed.0.is_empty());
    // A drawing needs no proof.
    let study = &study.with_certify(false);
    let of_rule = |parameters: &Parameters| {
        let (rule, mut reasons) = (parameters.rule, Notes::default());
        let own = result.curve.iter().filter(|point| point.rule == rule).cloned();
        let mut landmarks = CurveLandmarks {
            parameters: parameters.clone(),
            points: Vec::new(),
            convergence_time: None,
            theorem_time: None,
        };
        landmarks.add(own);
        // An annealed chain is another at each step.
        if observes || parameters.values.given(&ANNEAL).is_some() {
            return Ok(landmarks);
        }
        let model = study.apart().model(rule)?;
        let time = model.measure(&CONVERGENCE_TIME, &[]).map(|answer| answer.value);
        landmarks.convergence_time = reasons.keep("convergence_time", time)?;
        landmarks.theorem_time = reasons.keep("theorem_time", theorem_time(&model))?;
        reasons.lines().iter().for_each(|reason| log::info!("not drawn: {reason}"));
        if refine {
            landmarks.refine(study, model.smallest()?)?;
        }
        Ok(landmarks)
    };
    result.rules.iter().map(of_rule).collect()
}

impl CurveLandmarks {
    fn add(&mut self, points: impl IntoIterator<Item = CurvePoint>) {
        self.points.extend(points.into_iter().map(|point| CurvePoint { law: None, ..point }));
        self.points.sort_by(|a, b| a.t.cmp(&b.t));
        self.points.dedup_by(|a, b| a.t == b.t);
    }

    fn refine(&mut self, study: &Study, instance: &StateSpace) -> Result<()> {
        let mut times: Vec<Exact> = self.convergence_time.iter().map(Real::to_exact).collect();
        loop {
            times.extend(self.steep_times(instance)?);
            times.retain(|t| self.points.binary_search_by(|point| point.t.cmp(t)).is_err());
            if times.is_empty() {
                return Ok(());
            }
            let (rules, times) = (vec![self.parameters.rule], std::mem::take(&mut times));
            self.add(curve(study, &CurveOptions { rules, times, ..CurveOptions::default() })?.curve);
        }
    }

    fn steep_times(&self, instance: &StateSpace) -> Result<Vec<Exact>> {
        let real = |value: &Exact| Precision::Double.real(value);
        let range = instance.objective().map_or(Real::one(), |objective| real(objective.range()));
        let height = |point: &CurvePoint| point.expected_potential.clone().or(point.tv.clone()).unwrap_or(Real::zero());
        let points: Vec<(f64, Real)> = self
            .points
            .iter()
            .filter(|p| !p.t.is_zero())
            .map(|point| (real(&point.t).log10(), height(point)))
            .collect();
        let span = points.first().zip(points.last()).map_or(0.0, |(first, last)| last.0 - first.0);
        let (finest, mut times) = (FINEST_DECADES.max(FINEST_PART * span), Vec::new());
        for [(from, low), (to, high)] in points.array_windows() {
            let steepness = ((high - low).abs() / &range).to_f64() / STEEP;
            let pieces = if steepness > 1.0 { ((to - from) / finest).min(PIECES) as u32 } else { 0 };
            for decade in (1..pieces).map(|piece| from + (to - from) * f64::from(piece) / f64::from(pieces)) {
                let t = parse_exact(&format!("{:.3}e{}", 10f64.powf(decade - decade.floor()), decade.floor()))?;
                times.push(if instance.chain.facts().continuous { t } else { t.round().into() });
            }
        }
        Ok(times)
    }
}
