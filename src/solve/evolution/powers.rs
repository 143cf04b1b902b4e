//! Repeated squaring (Moler and Van Loan 2003), with the rows of each power renormalised: the safe way to any time.

use std::sync::{Arc, OnceLock};

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::Array2;

use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::limits;
use crate::linalg::{Side, product};
use crate::markov::Arithmetic;
use crate::memo::MemoMap;
use crate::number::{Scalar, Wide, sum};
use crate::solve::refine::{Attempt, require_range};
use crate::solve::rounding;

/// The memory for powers. Past it the lowest are dropped, and squared again when needed.
const KEPT_BYTES: f64 = 5.6e8;
const FEWEST_KEPT: usize = 3;
/// Past 2^this steps, a move that underflowed in doubles could matter.
const DOUBLE_OCTAVES: usize = 900;
/// The first octave at which a periodic chain is asked whether it only cycles.
const FIRST_CYCLING: usize = 64;
/// Rows within this many units of rounding of each other have mixed.
const SAME_ROWS: f64 = 64.0;

type Power<S> = Arc<Array2<S>>;

/// M, M², M⁴, …, computed as they are asked for.
pub struct Powers<S> {
    states: usize,
    bits: usize,
    powers: MemoMap<usize, Power<S>>,
    /// The first power whose rows are all the same, as are those of every later one.
    mixed: OnceLock<(usize, Power<S>)>,
    /// The first power that is its own square in every entry, as in a chain with several classes or period 2.
    /// A slow mode would double some tiny entry, unless that has underflowed.
    steady: OnceLock<(usize, Power<S>)>,
    /// By octave, whether the powers from there on only repeat with the chain's period.
    cycling: MemoMap<usize, bool>,
}

impl<S: Arithmetic> Powers<S> {
    pub fn new(states: usize, bits: usize) -> Self {
        let (powers, mixed, steady, cycling) = Default::default();
        Self { states, bits, powers, mixed, steady, cycling }
    }

    fn power_bytes(&self) -> f64 {
        (self.states as f64).powi(2) * S::BYTES + 200.0
    }

    fn least_bytes(&self) -> f64 {
        (FEWEST_KEPT + 1) as f64 * self.power_bytes()
    }

    pub fn fits(&self) -> bool {
        self.least_bytes() <= limits::MEMORY
    }

    fn keeps(&self, powers: usize) -> bool {
        powers <= FEWEST_KEPT || powers as f64 * self.power_bytes() <= KEPT_BYTES
    }

    pub fn squaring_work(&self) -> f64 {
        (self.states as f64).powi(3) * S::COST
    }

    /// The work still needed to move `width` vectors on by `steps`.
    pub fn work(&self, steps: f64, width: usize) -> f64 {
        let (octaves, states) = (steps.clamp(1.0, 1e300).log2(), self.states as f64);
        let squarings = (octaves + 1.0 - self.powers.lock().len() as f64).max(0.0);
        (squarings * states + (1.0 + octaves / 2.0) * width.max(12) as f64) * states * states * S::COST
    }

    /// The units of rounding in one product with a power.
    pub fn product_rounding(&self) -> f64 {
        rounding::of_sum(self.states.min(512))
    }

    /// Those in the powers of so many `octaves`. Each squaring leaves the chances of slow moves off by one product's.
    pub fn rounding(&self, octaves: usize) -> f64 {
        let last =
            [&self.mixed, &self.steady].into_iter().filter_map(|last| last.get().map(|(octave, _)| *octave as f64));
        let squarings = last.fold(octaves as f64, f64::min);
        (squarings + 1.0) * self.product_rounding() + SAME_ROWS
    }

    /// Takes whole periods off `steps`, once the powers only cycle. With an odd period none is ever `steady`.
    pub fn shorten<'a>(
        &self,
        steps: &mut UBig,
        period: impl Fn() -> &'a UBig,
        base: &dyn Fn() -> Result<Array2<S>>,
    ) -> Attempt<()> {
        let mut octave = FIRST_CYCLING;
        while octave + 1 < steps.bit_len() && period().count_ones() > 1 {
            Self::require_range(steps.bit_len())?;
            if self.cycles(octave, period(), base)? {
                let first = UBig::ONE << octave;
                *steps = (&*steps - &first) % period() + first;
            }
            octave *= 2;
        }
        Ok(())
    }

    /// Whether the power R at `octave` has R^(`period` + 1) = R.
    fn cycles(&self, octave: usize, period: &UBig, base: &dyn Fn() -> Result<Array2<S>>) -> Attempt<bool> {
        self.cycling.get(octave, || {
            let first = self.power(octave, base)?;
            let mut later = first.as_ref().clone();
            for bit in (0..period.bit_len()).filter(|&bit| period.bit(bit)) {
                later = stochastic(product(later.view(), self.power(octave + bit, base)?.view()));
            }
            Ok(self.agree(&later, &first))
        })
    }

    fn agree(&self, one: &Array2<S>, other: &Array2<S>) -> bool {
        let rounding = S::one().times_power_of_two(9 - self.bits as i64);
        one.iter().zip(other).all(|(a, b)| (a.clone() - b).abs() <= rounding.clone() * b)
    }

    fn require_range(octave: usize) -> Attempt<()> {
        require_range(!S::UNDERFLOWS || octave < DOUBLE_OCTAVES)
    }

    /// Moves `block` on by `steps`, and counts the products that it took. `base` makes M.
    pub fn advance(
        &self,
        side: Side,
        mut block: Array2<S>,
        steps: &UBig,
        base: &dyn Fn() -> Result<Array2<S>>,
    ) -> Attempt<(Array2<S>, usize)> {
        let mut products = 0;
        for octave in (0..steps.bit_len()).filter(|&octave| steps.bit(octave)) {
            block = product(side.view(self.power(octave, base)?.view()), block.view());
            products += 1;
            if self.mixed.get().is_some_and(|(first, _)| *first <= octave) {
                break;
            }
        }
        Ok((block, products))
    }

    fn power(&self, octave: usize, base: &dyn Fn() -> Result<Array2<S>>) -> Attempt<Power<S>> {
        let nearest = self.powers.lock().range(..=octave).next_back().map(|(below, power)| (*below, power.clone()));
        if let Some((_, power)) = nearest.as_ref().filter(|(below, _)| *below == octave) {
            return Ok(power.clone());
        }
        let job = format_args!("squaring a matrix of {} states in {}", self.states, S::NAME);
        limits::require_memory(job, self.least_bytes())?;
        limits::require_work(job, (octave + 1).min(64) as f64 * self.squaring_work())?;
        let (mut reached, mut power) =
            nearest.map_or_else(|| Ok((0, self.keep(0, base()?))), Ok::<_, crate::error::Error>)?;
        while reached < octave {
            if let Some((_, mixed)) = self.mixed.get().filter(|(first, _)| *first <= octave) {
                return Ok(mixed.clone());
            }
            let steady = self.steady.get().filter(|(first, _)| *first <= octave);
            Self::require_range(steady.map_or(reached, |_| octave))?;
            if let Some((_, steady)) = steady {
                return Ok(steady.clone());
            }
            checkpoint()?;
            reached += 1;
            if reached == 1 || self.states > 256 {
                log::info!("{job}: 2^{reached} steps");
            }
            let square = self.keep(reached, product(power.view(), power.view()));
            if self.agree(&square, &power) {
                self.steady.get_or_init(|| (reached, square.clone()));
            }
            power = square;
        }
        Ok(power)
    }

    fn keep(&self, octave: usize, power: Array2<S>) -> Power<S> {
        let (power, rounding) =
            (Arc::new(stochastic(power)), S::from_f64(SAME_ROWS).times_power_of_two(-(self.bits as i64)));
        if power
            .outer_iter()
            .rev()
            .all(|row| sum(row.iter().zip(power.row(0)).map(|(a, b)| (a.clone() - b).abs())) <= rounding)
        {
            self.mixed.get_or_init(|| (octave, power.clone()));
        }
        let mut powers = self.powers.lock();
        powers.insert(octave, power.clone());
        while !self.keeps(powers.len()) {
            let is_above = powers.last_key_value().is_some_and(|(highest, _)| *highest > octave);
            if is_above {
                powers.pop_last()
            } else {
                powers.pop_first()
            };
        }
        power
    }
}

/// `power` with each row's sum put back to 1, and without entries that are too small to matter. In doubles
/// those are slow; in arbitrary precision each squaring doubles their exponent, until it overflows.
fn stochastic<S: Arithmetic>(mut power: Array2<S>) -> Array2<S> {
    let is_negligible =
        |entry: &S| if S::UNDERFLOWS { entry.convert::<f64>() < 1e-300 } else { entry.convert::<Wide>().is_zero() };
    for mut row in power.rows_mut() {
        let scale = S::one() / sum(row.iter().cloned());
        row.map_inplace(|entry| *entry = if is_negligible(entry) { S::zero() } else { entry.clone() * &scale });
    }
    power
}
