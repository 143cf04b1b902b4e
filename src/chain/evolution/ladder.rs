//! Repeated squaring, with the rows of each power renormalised: the safe way to any time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dashu_base::BitTest;
use dashu_int::UBig;
use ndarray::Array2;

use crate::chain::workspace::{Arithmetic, Problem};
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::limits;
use crate::linalg::{Side, product};
use crate::number::{Scalar, Wide, sum};

/// The memory for powers. Past it the lowest are dropped, and squared again when needed.
const KEPT_BYTES: f64 = 5.6e8;
const FEWEST_KEPT: usize = 3;
/// Past 2^this steps, a move that underflowed in doubles could matter.
const DOUBLE_OCTAVES: usize = 900;
/// The first octave at which a periodic chain is asked whether it only cycles.
const FIRST_CYCLING: usize = 64;

type Rung<S> = Arc<Array2<S>>;

/// M, M², M⁴, …, computed as they are asked for.
pub(super) struct Ladder<S> {
    states: usize,
    bits: usize,
    rungs: Mutex<BTreeMap<usize, Rung<S>>>,
    /// The first power whose rows are all the same, as are those of every later one.
    mixed: OnceLock<(usize, Rung<S>)>,
    /// The first power that is its own square in every entry, as in a chain with several classes or period 2.
    /// A slow mode would double some tiny entry, unless that has underflowed.
    steady: OnceLock<(usize, Rung<S>)>,
    /// By octave, whether the powers from there on only repeat with the chain's period.
    cycling: Mutex<BTreeMap<usize, bool>>,
}

impl<S: Arithmetic> Ladder<S> {
    pub fn new(states: usize, problem: &Problem) -> Self {
        let (rungs, mixed, steady, cycling) = Default::default();
        Self { states, bits: problem.bits(), rungs, mixed, steady, cycling }
    }

    fn rung_bytes(&self) -> f64 {
        (self.states as f64).powi(2) * S::BYTES + 200.0
    }

    fn least_bytes(&self) -> f64 {
        (FEWEST_KEPT + 1) as f64 * self.rung_bytes()
    }

    pub fn fits(&self) -> bool {
        self.least_bytes() <= limits::MEMORY
    }

    pub fn keeps(&self, rungs: usize) -> bool {
        rungs <= FEWEST_KEPT || rungs as f64 * self.rung_bytes() <= KEPT_BYTES
    }

    pub fn squaring_work(&self) -> f64 {
        (self.states as f64).powi(3) * S::COST
    }

    /// The work still needed to move `width` vectors on by `steps`.
    pub fn work(&self, steps: f64, width: usize) -> f64 {
        let (octaves, states) = (steps.clamp(1.0, 1e300).log2(), self.states as f64);
        let squarings = (octaves + 1.0 - self.lock().len() as f64).max(0.0);
        (squarings * states + (1.0 + octaves / 2.0) * width.max(12) as f64) * states * states * S::COST
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<usize, Rung<S>>> {
        self.rungs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes whole periods off `steps`, once the powers only cycle. With an odd period none is ever `steady`.
    pub fn shorten<'a>(
        &self,
        steps: &mut UBig,
        period: impl Fn() -> &'a UBig,
        base: &dyn Fn() -> Result<Array2<S>>,
    ) -> Result<()> {
        let mut octave = FIRST_CYCLING;
        while octave + 1 < steps.bit_len() && period().count_ones() > 1 {
            self.require_range(steps.bit_len())?;
            if self.cycles(octave, period(), base)? {
                let first = UBig::ONE << octave;
                *steps = (&*steps - &first) % period() + first;
            }
            octave *= 2;
        }
        Ok(())
    }

    /// Whether the power R at `octave` has R^(`period` + 1) = R.
    fn cycles(&self, octave: usize, period: &UBig, base: &dyn Fn() -> Result<Array2<S>>) -> Result<bool> {
        let known = || self.cycling.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&cycles) = known().get(&octave) {
            return Ok(cycles);
        }
        let first = self.rung(octave, base)?;
        let mut power = first.as_ref().clone();
        for bit in (0..period.bit_len()).filter(|&bit| period.bit(bit)) {
            power = stochastic(product(power.view(), self.rung(octave + bit, base)?.view()));
        }
        Ok(*known().entry(octave).or_insert(self.agree(&power, &first)))
    }

    fn agree(&self, one: &Array2<S>, other: &Array2<S>) -> bool {
        let rounding = S::one().times_power_of_two(9 - self.bits as i64);
        one.iter().zip(other).all(|(a, b)| (a.clone() - b).abs() <= rounding.clone() * b)
    }

    fn require_range(&self, octave: usize) -> Result<()> {
        if S::UNDERFLOWS && octave >= DOUBLE_OCTAVES {
            return Err(Error::Accuracy("the time is past the range of a double".into()));
        }
        Ok(())
    }

    /// Moves each block on by its own number of steps. `base` makes M.
    pub fn advance(
        &self,
        side: Side,
        mut jobs: Vec<(Array2<S>, UBig)>,
        base: &dyn Fn() -> Result<Array2<S>>,
    ) -> Result<Vec<Array2<S>>> {
        let lowest = jobs.iter().filter_map(|(_, steps)| steps.trailing_zeros()).min().unwrap_or(0);
        for octave in lowest..jobs.iter().map(|(_, steps)| steps.bit_len()).max().unwrap_or(0) {
            if !jobs.iter().any(|(_, steps)| steps.bit(octave)) {
                continue;
            }
            let rung = self.rung(octave, base)?;
            let has_mixed = self.mixed.get().is_some_and(|(first, _)| *first <= octave);
            for (block, _) in
                jobs.iter_mut().filter(|(_, steps)| steps.bit(octave) || (has_mixed && steps.bit_len() > octave))
            {
                *block = product(side.view(rung.view()), block.view());
            }
            if has_mixed {
                break;
            }
        }
        Ok(jobs.into_iter().map(|(block, _)| block).collect())
    }

    fn rung(&self, octave: usize, base: &dyn Fn() -> Result<Array2<S>>) -> Result<Rung<S>> {
        let nearest = self.lock().range(..=octave).next_back().map(|(below, rung)| (*below, rung.clone()));
        if let Some((_, rung)) = nearest.as_ref().filter(|(below, _)| *below == octave) {
            return Ok(rung.clone());
        }
        let job = format_args!("squaring a matrix of {} states in {}", self.states, S::NAME);
        limits::require_memory(job, self.least_bytes())?;
        limits::require_work(job, (octave + 1).min(64) as f64 * self.squaring_work())?;
        let (mut reached, mut rung) = nearest.map_or_else(|| Ok((0, self.keep(0, base()?))), Ok::<_, Error>)?;
        while reached < octave {
            if let Some((_, mixed)) = self.mixed.get().filter(|(first, _)| *first <= octave) {
                return Ok(mixed.clone());
            }
            let steady = self.steady.get().filter(|(first, _)| *first <= octave);
            self.require_range(steady.map_or(reached, |_| octave))?;
            if let Some((_, steady)) = steady {
                return Ok(steady.clone());
            }
            checkpoint()?;
            reached += 1;
            if reached == 1 || self.states > 256 {
                log::info!("{job}: 2^{reached} steps");
            }
            let square = self.keep(reached, product(rung.view(), rung.view()));
            if self.agree(&square, &rung) {
                self.steady.get_or_init(|| (reached, square.clone()));
            }
            rung = square;
        }
        Ok(rung)
    }

    fn keep(&self, octave: usize, power: Array2<S>) -> Rung<S> {
        let (rung, rounding) = (Arc::new(stochastic(power)), S::one().times_power_of_two(6 - self.bits as i64));
        if rung
            .outer_iter()
            .rev()
            .all(|row| sum(row.iter().zip(rung.row(0)).map(|(a, b)| (a.clone() - b).abs())) <= rounding)
        {
            self.mixed.get_or_init(|| (octave, rung.clone()));
        }
        let mut rungs = self.lock();
        rungs.insert(octave, rung.clone());
        while !self.keeps(rungs.len()) {
            let is_above = rungs.last_key_value().is_some_and(|(highest, _)| *highest > octave);
            if is_above {
                rungs.pop_last()
            } else {
                rungs.pop_first()
            };
        }
        rung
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
