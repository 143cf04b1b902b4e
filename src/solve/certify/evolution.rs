//! Enclosures of P^t, and of the times that are read from it.

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::Axis;

use super::ball::{Ball, PADDING, Power, row_sum};
use super::entries::greatest;
use crate::error::Result;
use crate::linalg::{Kernel, Sparse};
use crate::number::{Exact, Interval, Scalar, Wide};
use crate::solve::reference::clock::Clock;
use crate::solve::reference::counted::{depth, unit};
use crate::solve::reference::elimination::require_room;
use crate::solve::reference::powers::total_variation;
use crate::solve::reference::search::{Crossing, Curve, Side, first_time, lasting_time};
use crate::solve::reference::squares::Squares;

/// The most powers of a contraction that are worth taking.
const MOST_CONTRACTIONS: u32 = 1 << 20;

/// Functions have values in [0, 1]. A time is `None` if it is proved never to come.
pub struct Evolution<S> {
    squares: Squares<Power<S>>,
    clock: Clock,
    states: usize,
    bits: usize,
}

impl<S: Kernel> Evolution<S> {
    /// The `moves` are off by so many `roundings`.
    pub fn new(moves: &Sparse<S>, roundings: f64, continuous: bool, bits: usize) -> Result<Self> {
        require_room::<S>(moves.rows(), 4.0, 12.0)?;
        let (clock, step) = Clock::with_step(moves, continuous, bits);
        let step = Power::new(Ball::new(step, roundings.max(2.0), bits));
        Ok(Self { squares: Squares::new(step), clock, states: moves.rows(), bits })
    }

    pub fn law_at(&self, start: &[Interval], time: &Exact) -> Result<Vec<Interval>> {
        let start = Ball::vector(start, Axis(0), self.bits);
        Ok(self.advance(start, time, |laws, power| power.moved(laws))?.intervals(self.clock.slack))
    }

    pub fn means_at(&self, function: &[Interval], time: &Exact) -> Result<Vec<Interval>> {
        let function = Ball::vector(function, Axis(1), self.bits);
        Ok(self.advance(function, time, |means, power| power.ball.times(means))?.intervals(self.clock.slack))
    }

    pub fn worst_distance(&self, law: &[Interval], time: &Exact) -> Result<Interval> {
        let laws = self.advance(Ball::identity(self.states, self.bits), time, |laws, power| power.moved(laws))?;
        Ok(self.furthest(&laws, &Ball::vector(law, Axis(0), self.bits)))
    }

    /// At least Dobrushin's coefficient of P^t: the most that is left of the distance between two laws. It is
    /// submultiplicative, and so goes on falling far below the rounding of any one power.
    pub fn contraction(&self, time: &Exact) -> Result<Interval> {
        let steps = self.clock.steps(time)?;
        let (octave, power) = self.squares.get(steps.bit_len().saturating_sub(1))?;
        if !power.is_final {
            return Ok(1.into());
        }
        let once = (row_sum(power.ball.radius.row(0)) + self.clock.slack.times_power_of_two(1)) * PADDING;
        let times = u32::try_from(steps >> octave).unwrap_or(u32::MAX).min(MOST_CONTRACTIONS);
        Ok(Interval::point(once.into()).min(&1.into()).powi(times.into()))
    }

    pub fn mixing_time(&self, law: &[Interval], level: &Exact) -> Result<Option<Interval>> {
        let law = Ball::vector(law, Axis(0), self.bits);
        let measure = |laws: &Ball<S>| self.furthest(laws, &law);
        let curve = Measured { evolution: self, start: None, is_function: false, measure: &measure, level };
        Ok(self.bracket(lasting_time(&curve, self.bits)?))
    }

    pub fn worst_convergence_time(&self, regrets: &[Interval], level: &Exact) -> Result<Option<Interval>> {
        let start = Some(Ball::vector(regrets, Axis(1), self.bits));
        let measure = |means: &Ball<S>| greatest(means.intervals(self.clock.slack));
        let curve = Measured { evolution: self, start, is_function: true, measure: &measure, level };
        Ok(self.bracket(lasting_time(&curve, self.bits)?))
    }

    pub fn convergence_time(
        &self,
        start: &[Interval],
        regrets: &[Interval],
        level: &Exact,
    ) -> Result<Option<Interval>> {
        let (start, regrets) =
            (Some(Ball::vector(start, Axis(0), self.bits)), Ball::vector(regrets, Axis(1), self.bits));
        let measure = |law: &Ball<S>| law.times(&regrets).intervals(self.clock.slack).remove(0);
        let curve = Measured { evolution: self, start, is_function: false, measure: &measure, level };
        Ok(self.bracket(first_time(&curve, self.bits, |a, b| self.furthest(a, b).upper().to_wide())?))
    }

    /// A final power holds P^t itself, and needs no other factor.
    fn advance(&self, start: Ball<S>, time: &Exact, step: impl Fn(&Ball<S>, &Power<S>) -> Ball<S>) -> Result<Ball<S>> {
        let factors = self.squares.factors(&self.clock.steps(time)?)?;
        let first = factors.iter().position(|power| power.is_final).unwrap_or(0);
        Ok(factors[first..].iter().fold(start, |moved, power| step(&moved, power)))
    }

    /// The largest total variation between a row of `laws` and the one row of `law`.
    fn furthest(&self, laws: &Ball<S>, law: &Ball<S>) -> Interval {
        let rounding = unit(self.bits) * Wide::from_f64(depth(self.states) + 2.0);
        let shared = row_sum(law.radius.row(0)).times_power_of_two(-1) + self.clock.slack;
        let distances = laws.middle.rows().into_iter().zip(laws.radius.rows()).map(|(middle, radius)| {
            let distance = total_variation(middle, law.middle.row(0));
            let radius = row_sum(radius).times_power_of_two(-1) + shared + rounding * distance.convert::<Wide>();
            Interval::around(&distance.into_real(), &(radius * PADDING).into())
        });
        greatest(distances).min(&1.into())
    }

    fn bracket(&self, crossing: Crossing) -> Option<Interval> {
        let Crossing::Between { earliest, latest } = crossing else { return None };
        let at = |steps: &UBig| Interval::exact(&self.clock.time(steps), self.bits);
        let latest = latest.as_ref().map_or_else(|| Interval::point(f64::INFINITY.into()), at);
        Some(Interval::exact(&self.clock.earliest_time(earliest), self.bits).hull(&latest))
    }
}

/// A curve on laws, which are rows, or on a function, which is a column. Without a `start`, on the laws from all states.
struct Measured<'a, S> {
    evolution: &'a Evolution<S>,
    start: Option<Ball<S>>,
    is_function: bool,
    measure: &'a dyn Fn(&Ball<S>) -> Interval,
    level: &'a Exact,
}

impl<S: Kernel> Curve for Measured<'_, S> {
    type Point = Ball<S>;

    fn after(&self, point: Option<&Ball<S>>, octave: usize) -> Result<Ball<S>> {
        let (_, power) = self.evolution.squares.get(octave)?;
        Ok(match point.or(self.start.as_ref()) {
            Some(function) if self.is_function => power.ball.times(function),
            Some(laws) => power.moved(laws),
            None => power.ball.clone(),
        })
    }

    fn is_final(&self, octave: usize) -> Result<bool> {
        Ok(self.evolution.squares.get(octave)?.1.is_final)
    }

    fn side(&self, point: Option<&Ball<S>>) -> Side {
        let Evolution { states, bits, .. } = *self.evolution;
        let value =
            point.or(self.start.as_ref()).map_or_else(|| (self.measure)(&Ball::identity(states, bits)), self.measure);
        let excess = value - Interval::exact(self.level, bits);
        match excess.is_at_most(&0.into()) {
            Some(true) => Side::AtOrBelow,
            Some(false) => Side::Above(excess.lower().to_wide()),
            None => Side::Unclear,
        }
    }
}
