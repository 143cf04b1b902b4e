//! Finding where a curve crosses a threshold, and whether rounding had a say.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::{Demand, Outcome};
use crate::chain::evolution::{Evolution, Path};
use crate::chain::workspace::Arithmetic;
use crate::error::{Error, Result};
use crate::number::Precision;

/// A curve is scanned at 2^this times in each octave.
const SCAN_FINENESS: usize = 4;
/// The most times that are put between those, to follow a law that goes round and round.
const MOST_EXTRA_TIMES: usize = 20_000;
/// In doubles a time is right to one part in this many, which is just within the promise.
const PARTS: u32 = 101_000_000;

type Measure<'a, S> = dyn Fn(&mut Path<S>, &UBig) -> Result<S> + 'a;

/// A number measured on a path at each time.
pub(super) struct Curve<'a, S: Arithmetic> {
    pub path: Path<'a, S>,
    pub measure: &'a Measure<'a, S>,
}

impl<S: Arithmetic> Curve<'_, S> {
    pub fn at(&mut self, ticks: &UBig) -> Result<S> {
        (self.measure)(&mut self.path, ticks)
    }
}

/// A level that a curve has to come down to.
pub(super) struct Threshold<S> {
    level: S,
    /// A value within this of the level could be on either side.
    margin: S,
    /// With decisive digits there is no margin, and a value within this above the level is taken to equal it.
    tie: S,
    /// A time is found to this many bits.
    resolution: usize,
    /// It may be off by one part in this many.
    parts: UBig,
}

impl<S: Arithmetic> Threshold<S> {
    pub fn new(evolution: &Evolution<S>, demand: &Demand) -> Self {
        let spare_bits = if evolution.problem.options.precision == Precision::Double { 0 } else { 24 };
        let noise = evolution.noise().times_power_of_two(spare_bits);
        let (margin, tie) = if demand.is_decisive { (S::zero(), noise) } else { (noise, S::zero()) };
        let (resolution, parts) = match demand.precision {
            Precision::Double => (40, PARTS.into()),
            digits => (digits.bits() - 20, UBig::ONE << (digits.bits() - 32)),
        };
        Self { level: S::from_exact(demand.level, evolution.problem.bits()), margin, tie, resolution, parts }
    }

    pub fn is_met(&self, value: &S) -> bool {
        *value <= self.level.clone() + &self.tie
    }

    pub fn is_clearly_met(&self, value: &S) -> bool {
        self.is_met(&(value.clone() + &self.margin))
    }

    pub fn is_clearly_missed(&self, value: &S) -> bool {
        !self.is_met(&(value.clone() - &self.margin))
    }

    /// Whether `value` cannot be told from the level, with room to spare.
    pub fn is_tied(&self, value: &S) -> bool {
        (value.clone() - &self.level).abs() <= self.margin.clone() + self.tie.times_power_of_two(20)
    }

    pub fn level(&self) -> f64 {
        self.level.convert()
    }

    /// By how much a time may be off: in doubles nothing below 1e8 steps.
    pub fn slack(&self, ticks: &UBig) -> UBig {
        ticks / &self.parts
    }

    /// The first time in (`missed`, `met`] at which the level is met, if the curve crosses it once there.
    fn bisect(&self, curve: &mut Curve<S>, mut missed: UBig, mut met: UBig) -> Result<Outcome<UBig>> {
        while &met - &missed > (&met >> self.resolution).max(UBig::ONE) {
            // A power of two is one product on the ladder. Over many octaves, those are halved first.
            let (low, high) = (missed.bit_len(), met.bit_len());
            let middle = if high > low + 2 {
                UBig::ONE << ((low + high) / 2)
            } else {
                &missed + (UBig::ONE << ((&met - &missed - UBig::ONE).bit_len() - 1))
            };
            if self.is_met(&curve.at(&middle)?) { met = middle } else { missed = middle }
        }
        let slack = self.slack(&met);
        // With no margin the digits have decided, even if the curve oscillates from step to step.
        let is_clear = self.margin.is_zero()
            || self.is_clearly_missed(&curve.at(&(missed - &slack))?)
                && self.is_clearly_met(&curve.at(&(&met + slack))?);
        Ok(if is_clear { Outcome::At(met) } else { Outcome::Unclear })
    }

    /// The first time from `earliest` on at which a curve that never rises meets the level.
    pub fn lasting_time(&self, curve: &mut Curve<S>, earliest: UBig) -> Result<Outcome<UBig>> {
        let value = curve.at(&earliest)?;
        if self.is_met(&value) {
            let is_clear = self.is_clearly_met(&curve.at(&(self.slack(&earliest) + &earliest))?);
            return Ok(if is_clear { Outcome::At(earliest) } else { Outcome::Unclear });
        }
        let mut missed = earliest;
        while let Some(later) = curve.path.after(&missed, 0)? {
            if self.is_met(&curve.at(&later)?) {
                return self.bisect(curve, missed, later);
            }
            missed = later;
        }
        Ok(Outcome::Unclear)
    }

    /// The first time at which any curve meets the level. `give_up` is asked once in each octave.
    pub fn first_time(
        &self,
        curve: &mut Curve<S>,
        mut give_up: impl FnMut(&mut Path<S>, &UBig) -> Result<Option<Outcome<UBig>>>,
    ) -> Result<Outcome<UBig>> {
        let mut last = (UBig::ZERO, curve.at(&UBig::ZERO)?);
        if !self.is_clearly_missed(&last.1) {
            return Ok(if self.is_clearly_met(&last.1) { Outcome::At(UBig::ZERO) } else { Outcome::Unclear });
        }
        let (mut before, mut extra_times) = (last.clone(), 0);
        while let Some(mut ticks) = curve.path.after(&last.0, SCAN_FINENESS)? {
            let room = (last.1.clone() - &self.level).convert();
            if let Some(sooner) = curve.path.within_reach(&last.0, &ticks, room)? {
                (ticks, extra_times) = (sooner, extra_times + 1);
            }
            if extra_times > MOST_EXTRA_TIMES {
                return Err(Error::Limit(format!("the law oscillates for longer than {MOST_EXTRA_TIMES} looks at it")));
            }
            let value = curve.at(&ticks)?;
            if self.is_met(&value) {
                return self.bisect(curve, last.0, ticks);
            }
            let rise = before.1.clone() + &value - &last.1 - &last.1;
            if last.1 < before.1 && last.1 < value && !self.is_clearly_missed(&(last.1.clone() - rise)) {
                let (bottom, lowest) = self.bottom(curve, before.0.clone(), ticks.clone())?;
                if !self.is_clearly_missed(&lowest) {
                    return if self.is_met(&lowest) {
                        self.bisect(curve, before.0, bottom)
                    } else {
                        Ok(Outcome::Unclear)
                    };
                }
            }
            if !self.is_clearly_missed(&value) {
                return Ok(Outcome::Unclear);
            }
            if ticks.bit_len() > last.0.bit_len()
                && let Some(outcome) = give_up(&mut curve.path, &ticks)?
            {
                return Ok(outcome);
            }
            before = std::mem::replace(&mut last, (ticks, value));
        }
        Ok(Outcome::Never)
    }

    /// The lowest point of a dip between two times of the scan, by ternary search.
    fn bottom(&self, curve: &mut Curve<S>, mut early: UBig, mut late: UBig) -> Result<(UBig, S)> {
        while &late - &early > (&late >> (self.resolution / 2 + 4)).max(UBig::from(2u8)) {
            let third = (&late - &early) / 3u8;
            let (left, right) = (&early + &third, &late - third);
            if curve.at(&left)? <= curve.at(&right)? { late = right } else { early = left }
        }
        let middle = (early + late) >> 1;
        Ok((middle.clone(), curve.at(&middle)?))
    }
}

/// A start that is slow for sure, and a time up to which it is. The chain is still at state a after t
/// steps with a chance of at least P(a,a)^t, and `needed[a]` is the chance that keeps it from its goal.
pub(super) fn sticky_start<S: Arithmetic>(
    evolution: &Evolution<S>,
    needed: impl Iterator<Item = f64>,
) -> (usize, UBig) {
    let steps: Vec<f64> = evolution
        .whole
        .holding()
        .into_iter()
        .zip(needed)
        .map(|(holding, needed)| needed.max(1e-300).ln() / (holding - 1e-14).max(0.0).ln())
        .collect();
    let start = crate::number::position_of_largest(&steps);
    // Rounded down to a power of two, and well within the bound.
    let steps = (0.9 * steps[start]) as u64;
    (start, evolution.ticks_of_steps(steps.checked_ilog2().map_or(0, |octave| 1 << octave)))
}
