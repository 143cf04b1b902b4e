//! P^t by repeated squaring, and the times that are read from it.

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, aview1};

use super::clock::Clock;
use super::counted::{Estimate, likely_error};
use super::counted::{pairwise_sum, unit};
use super::elimination::require_room;
use super::search::{Crossing, Curve, Side, first_time, lasting_time};
use super::squares::{FLOOR, Square, Squares};
use crate::error::Result;
use crate::linalg::{Kernel, Sparse, product, zeros};
use crate::number::{Exact, Scalar, Wide, largest};

/// A stochastic matrix.
struct Power<S> {
    matrix: Array2<S>,
    bits: usize,
    is_idempotent: bool,
}

impl<S: Kernel> Square for Power<S> {
    /// Each row is divided by its sum, without which the error of that sum would double every time.
    fn squared(&self, octave: usize) -> Result<Self> {
        let states = self.matrix.nrows();
        require_room::<S>(states, octave as f64, octave as f64 + 4.0)?;
        let mut matrix = product(self.matrix.view(), self.matrix.view());
        for mut row in matrix.rows_mut() {
            let total = pairwise_sum(&row.to_vec());
            let floor = total.times_power_of_two(FLOOR.exponent);
            row.map_inplace(|chance| *chance = if *chance < floor { S::zero() } else { chance.clone() / &total });
        }
        // While anything still moves, however slowly, the chance that it has moved doubles.
        let rounding: S = (unit(self.bits) * Wide::count(4 * states + 16)).convert();
        let is_idempotent =
            matrix.iter().zip(&self.matrix).all(|(new, old)| (new.clone() - old).abs() <= rounding.clone() * old);
        Ok(Self { matrix, bits: self.bits, is_idempotent })
    }

    fn is_final(&self) -> bool {
        self.is_idempotent
    }
}

/// The earliest and the latest that a time can be. Without a latest, it may never come.
pub type TimeBracket = (Exact, Option<Exact>);

/// The powers of a chain. Errors here are absolute: in ℓ1 for a law, and in each entry otherwise.
pub struct Powers<S> {
    squares: Squares<Power<S>>,
    clock: Clock,
    states: usize,
    bits: usize,
}

impl<S: Kernel> Powers<S> {
    pub(super) fn new(moves: &Sparse<S>, continuous: bool, bits: usize) -> Result<Self> {
        require_room::<S>(moves.rows(), 1.0, 4.0)?;
        let (clock, matrix) = Clock::with_step(moves, continuous, bits);
        Ok(Self {
            squares: Squares::new(Power { matrix, bits, is_idempotent: false }),
            clock,
            states: moves.rows(),
            bits,
        })
    }

    /// μ^t from the law `start`.
    pub fn law_at(&self, start: &[S], time: &Exact) -> Result<Estimate<Vec<S>>> {
        let (steps, mut law) = (self.clock.steps(time)?, aview1(start).insert_axis(Axis(0)).to_owned());
        self.squares.factors(&steps)?.iter().for_each(|power| law = multiply(law.view(), power.matrix.view()));
        self.estimate(law.into_iter().collect(), &steps)
    }

    /// P^t f, for a `function` with values in [0, 1].
    pub fn means_at(&self, function: &[S], time: &Exact) -> Result<Estimate<Vec<S>>> {
        let (steps, mut means) = (self.clock.steps(time)?, aview1(function).insert_axis(Axis(1)).to_owned());
        self.squares.factors(&steps)?.iter().for_each(|power| means = product(power.matrix.view(), means.view()));
        self.estimate(means.into_iter().collect(), &steps)
    }

    /// The largest total variation from `law` at `time`, over all starts. The error of `law` comes on top.
    pub fn worst_distance(&self, law: &[S], time: &Exact) -> Result<Estimate<S>> {
        let (steps, mut laws) = (self.clock.steps(time)?, identity(self.states));
        self.squares.factors(&steps)?.iter().for_each(|power| laws = product(laws.view(), power.matrix.view()));
        self.estimate(worst_distance(&laws, law), &steps)
    }

    /// The least t at which every start is within `level` of the stationary `law`; `None` if that never comes.
    /// Like the next two, it needs a chain that mixes.
    pub fn mixing_time(&self, law: &Estimate<Vec<S>>, level: &S) -> Result<Option<TimeBracket>> {
        let excess = |laws: &Array2<S>| worst_distance(laws, &law.value) - level;
        let curve = Measured { powers: self, start: None, is_function: false, excess: &excess, error: law.error };
        Ok(self.bracket(lasting_time(&curve, self.bits)?))
    }

    /// The least t at which the mean of `regrets`, which are in [0, 1], is at most `level` from every start.
    pub fn worst_convergence_time(&self, regrets: &[S], level: &S) -> Result<Option<TimeBracket>> {
        let excess = |means: &Array2<S>| largest(means.iter().cloned()) - level;
        let start = Some(aview1(regrets).insert_axis(Axis(1)).to_owned());
        let curve = Measured { powers: self, start, is_function: true, excess: &excess, error: Wide::ZERO };
        Ok(self.bracket(lasting_time(&curve, self.bits)?))
    }

    /// The least t at which that holds from `start`. It may fail again later.
    pub fn convergence_time(&self, start: &[S], regrets: &[S], level: &S) -> Result<Option<TimeBracket>> {
        let excess = |law: &Array2<S>| {
            pairwise_sum(&law.iter().zip(regrets).map(|(mass, regret)| mass.clone() * regret).collect::<Vec<S>>())
                - level
        };
        let start = Some(aview1(start).insert_axis(Axis(0)).to_owned());
        let curve = Measured { powers: self, start, is_function: false, excess: &excess, error: Wide::ZERO };
        let change =
            |(a, _): &(Array2<S>, Wide), (b, _): &(Array2<S>, Wide)| total_variation(a.row(0), b.row(0)).convert();
        Ok(self.bracket(first_time(&curve, self.bits, change)?))
    }

    /// Rounding a row of one power is a small relative change of the chain's moves, and such a change moves μ^t by
    /// as much at any t. Each squaring rounds n rows n times. The count is a model; `certify` proves a bound.
    fn error(&self, octaves: usize) -> Wide {
        let rows = (self.states as f64).min((octaves as f64).exp2());
        likely_error(rows * (self.states + 4) as f64 * (octaves + 1) as f64, rows, self.bits) + self.clock.slack
    }

    fn estimate<T>(&self, value: T, steps: &UBig) -> Result<Estimate<T>> {
        let (top, _) = self.squares.get(steps.bit_len().saturating_sub(1))?;
        Ok(Estimate { value, error: self.error(top + 1) })
    }

    fn bracket(&self, crossing: Crossing) -> Option<TimeBracket> {
        let Crossing::Between { earliest, latest } = crossing else { return None };
        Some((self.clock.earliest_time(earliest), latest.map(|latest| self.clock.time(&latest))))
    }
}

/// A curve on laws, which are rows, or on a function, which is a column. Without a `start`, on the laws from all states.
struct Measured<'a, S> {
    powers: &'a Powers<S>,
    start: Option<Array2<S>>,
    is_function: bool,
    excess: &'a dyn Fn(&Array2<S>) -> S,
    error: Wide,
}

impl<S: Kernel> Curve for Measured<'_, S> {
    /// With its error.
    type Point = (Array2<S>, Wide);

    fn after(&self, point: Option<&Self::Point>, octave: usize) -> Result<Self::Point> {
        let (octave, power) = self.powers.squares.get(octave)?;
        let moved = match point.map(|(block, _)| block).or(self.start.as_ref()) {
            Some(function) if self.is_function => product(power.matrix.view(), function.view()),
            Some(laws) => multiply(laws.view(), power.matrix.view()),
            None => power.matrix.clone(),
        };
        Ok((moved, largest(point.map(|(_, error)| *error).into_iter().chain([self.powers.error(octave + 1)]))))
    }

    fn is_final(&self, octave: usize) -> Result<bool> {
        Ok(self.powers.squares.get(octave)?.1.is_idempotent)
    }

    fn side(&self, point: Option<&Self::Point>) -> Side {
        let at_start = || (self.start.clone().unwrap_or_else(|| identity(self.powers.states)), self.powers.error(0));
        let (block, error) = point.cloned().unwrap_or_else(at_start);
        let (excess, error): (Wide, _) = ((self.excess)(&block).convert(), error + self.error);
        match () {
            () if excess > error => Side::Above(excess - error),
            () if excess <= -error => Side::AtOrBelow,
            () => Side::Unclear,
        }
    }
}

/// The product. Its kernels run down columns, so one row is multiplied as a column.
pub fn multiply<S: Kernel>(left: ArrayView2<S>, right: ArrayView2<S>) -> Array2<S> {
    if left.nrows() < 3 { product(right.t(), left.t()).reversed_axes() } else { product(left, right) }
}

pub fn identity<S: Scalar>(states: usize) -> Array2<S> {
    let mut matrix = zeros(states, states);
    matrix.diag_mut().fill(S::one());
    matrix
}

/// It is off by the [`depth`](super::counted::depth) of its sum and one rounding more.
pub fn total_variation<S: Scalar>(first: ArrayView1<S>, second: ArrayView1<S>) -> S {
    let differences: Vec<S> = first.iter().zip(second).map(|(a, b)| (a.clone() - b).abs()).collect();
    pairwise_sum(&differences).times_power_of_two(-1)
}

fn worst_distance<S: Scalar>(laws: &Array2<S>, law: &[S]) -> S {
    largest(laws.rows().into_iter().map(|row| total_variation(row, aview1(law))))
}
