//! Finding where a curve crosses a threshold, and whether rounding had a say.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::ties::Ties;
use crate::markov::Arithmetic;
use crate::number::{Exact, Precision, Real, position_of_largest};
use crate::solve::evolution::{Path, Timeline};
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// In doubles a time is right to one part in this many, which is just within the promise.
const PARTS: u32 = 101_000_000;

/// What a search is asked for.
pub struct Demand<'a> {
    pub level: &'a Exact,
    /// The precision of the time, which may be less than that of the search.
    pub precision: Precision,
    pub ties: Ties<'a>,
    /// A start that is likely the slowest, and about how long it takes. A search then skips the times before.
    pub slowest: Option<(usize, Real)>,
}

/// When a threshold is met.
pub struct Time {
    pub value: Real,
    /// The most that it may be off by.
    pub error: Real,
    /// The error of the curve that it was read from.
    pub rounding: Rounding,
    /// If some starts could not be followed, how late the true time may be. That may be infinite.
    pub latest: Option<Real>,
}

type TieTest<'a, S> = dyn Fn(&mut Path<S>, &UBig, &S) -> Attempt<bool> + 'a;

/// A number measured on a path at each time. It changes by no more than the path does.
pub struct Curve<'a, S: Arithmetic> {
    pub path: Path<'a, S>,
    pub measure: &'a dyn Fn(&mut Path<S>, &UBig) -> Attempt<S>,
    /// Whether at a time at which it is within the given error of the level, it is shown to meet it with equality.
    pub is_tied: &'a TieTest<'a, S>,
    /// The error that does not come from the path.
    pub inherited: Rounding,
}

impl<S: Arithmetic> Curve<'_, S> {
    fn at(&mut self, ticks: &UBig) -> Attempt<S> {
        (self.measure)(&mut self.path, ticks)
    }

    /// The error of every value so far.
    pub fn rounding(&self) -> Rounding {
        self.path.rounding() + self.inherited
    }
}

/// A level that a curve has to come down to.
pub struct Threshold<S> {
    pub level: S,
    precision: Precision,
    /// A time is found to this many bits.
    resolution: usize,
    /// It may be off by one part in this many.
    parts: UBig,
    /// A time before which it is unlikely to be met from every start.
    guess: UBig,
}

impl<S: Arithmetic> Threshold<S> {
    pub fn new(timeline: &Timeline<S>, demand: &Demand) -> Self {
        let (resolution, parts) = match demand.precision {
            Precision::Double => (40, PARTS.into()),
            digits => (digits.bits() - 40, UBig::ONE << (digits.bits() - 52)),
        };
        let precision = timeline.problem.precision;
        let ticks = demand.slowest.as_ref().and_then(|(_, time)| timeline.ticks(&time.to_exact().floor().into()).ok());
        let guess = (UBig::ONE << ticks.map_or(0, |ticks| ticks.bit_len())) >> 3;
        Self { level: S::from_exact(demand.level, precision.bits()), precision, resolution, parts, guess }
    }

    pub fn is_met(&self, value: &S) -> bool {
        *value <= self.level
    }

    /// Whether a `value` with this error meets the level, if that is clear.
    pub fn decides(&self, value: &S, rounding: Rounding) -> Option<bool> {
        let error: S = rounding.size(self.precision.bits());
        ((value.clone() - &self.level).abs() > error).then(|| self.is_met(value))
    }

    pub fn level(&self) -> f64 {
        self.level.convert()
    }

    /// What a search says where rounding would decide it.
    pub fn unclear(&self) -> Setback {
        Setback::tie(self.precision)
    }

    /// By how much a time may be off: in doubles nothing below 1e8 steps.
    pub fn slack(&self, ticks: &UBig) -> UBig {
        ticks / &self.parts
    }

    /// The answer for a crossing at `ticks`.
    pub fn time(&self, timeline: &Timeline<S>, ticks: UBig, rounding: Rounding) -> Time {
        let error = timeline.time(self.slack(&ticks) + (&ticks >> self.resolution));
        Time { value: timeline.time(ticks), error, rounding, latest: None }
    }

    /// Whether the curve meets the level at `ticks`: clearly, or with an equality that is shown. `None` if neither is known.
    pub fn outcome(&self, curve: &mut Curve<S>, ticks: &UBig) -> Attempt<Option<bool>> {
        let value = curve.at(ticks)?;
        let (clear, error) = (self.decides(&value, curve.rounding()), curve.rounding().size(self.precision.bits()));
        if clear.is_some() || !self.slack(ticks).is_zero() {
            return Ok(clear);
        }
        Ok((curve.is_tied)(&mut curve.path, ticks, &error)?.then_some(true))
    }

    /// The same where it must be known. A time that need not be exact may go by the digits, and is confirmed afterwards.
    fn seems_met(&self, curve: &mut Curve<S>, ticks: &UBig) -> Attempt<bool> {
        if self.slack(ticks).is_zero() {
            return self.outcome(curve, ticks)?.ok_or_else(|| self.unclear());
        }
        Ok(self.is_met(&curve.at(ticks)?))
    }

    /// Asks for more digits unless the curve is on the `expected` side a slack's length from `ticks`.
    fn confirm(&self, curve: &mut Curve<S>, ticks: &UBig, expected: bool) -> Attempt<()> {
        let slack = self.slack(ticks);
        let is_clear = slack.is_zero()
            || self.outcome(curve, &if expected { ticks + slack } else { ticks - slack })? == Some(expected);
        if is_clear { Ok(()) } else { Err(self.unclear()) }
    }

    /// The first time in (`missed`, `met`] at which the level is met, if the curve crosses it once there.
    pub fn bisect(&self, curve: &mut Curve<S>, mut missed: UBig, mut met: UBig) -> Attempt<UBig> {
        while &met - &missed > (&met >> self.resolution).max(UBig::ONE) {
            // A power of two is one product with a power. Over many octaves, those are halved first.
            let (low, high) = (missed.bit_len(), met.bit_len());
            let middle = if high > low + 2 {
                UBig::ONE << ((low + high) / 2)
            } else {
                &missed + (UBig::ONE << ((&met - &missed - UBig::ONE).bit_len() - 1))
            };
            if self.seems_met(curve, &middle)? { met = middle } else { missed = middle }
        }
        self.confirm(curve, &missed, false)?;
        self.confirm(curve, &met, true)?;
        Ok(met)
    }

    /// The first time from `earliest` on at which a curve that never rises meets the level.
    pub fn lasting_time(&self, curve: &mut Curve<S>, mut earliest: UBig) -> Attempt<UBig> {
        let at_guess = if self.guess > earliest { self.outcome(curve, &self.guess)? } else { None };
        if at_guess == Some(false) {
            earliest = self.guess.clone();
        }
        if self.seems_met(curve, &earliest)? {
            return self.confirm(curve, &earliest, true).map(|()| earliest);
        }
        if at_guess == Some(true) {
            return self.bisect(curve, earliest, self.guess.clone());
        }
        let (mut missed, mut was_clear) = (earliest, true);
        while let Some(later) = curve.path.after(&missed)? {
            let outcome = self.outcome(curve, &later)?;
            match outcome {
                Some(true) => return self.bisect(curve, missed, later),
                None if !was_clear || self.slack(&later).is_zero() => break,
                _ => (missed, was_clear) = (later, outcome.is_some()),
            }
        }
        Err(self.unclear())
    }
}

/// A start that is slow for sure, and a time up to which it is. The chain is still at state a after t
/// steps with a chance of at least P(a,a)^t, and `needed[a]` is the chance that keeps it from its goal.
pub fn sticky_start<S: Arithmetic>(timeline: &Timeline<S>, needed: impl Iterator<Item = f64>) -> (usize, UBig) {
    let holding = timeline.whole.holding().into_iter().zip(needed);
    let steps: Vec<f64> =
        holding.map(|(holding, needed)| needed.max(1e-300).ln() / (holding - 1e-14).max(0.0).ln()).collect();
    let start = position_of_largest(&steps);
    // Rounded down to a power of two, and well within the bound.
    let steps = (0.9 * steps[start]) as u64;
    (start, timeline.ticks_of_steps(steps.checked_ilog2().map_or(0, |octave| 1 << octave)))
}
