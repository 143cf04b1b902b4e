//! Time as a whole number of steps.

use dashu_int::UBig;
use ndarray::Array2;

use super::counted::pairwise_sum;
use crate::error::{Error, Result};
use crate::linalg::Sparse;
use crate::number::{Exact, Scalar, Wide, exact_text, largest};

/// Continuous time is cut into steps I + hQ, so short that a state is left with a chance p < 2^−bits. Both chains
/// then follow the same jumps, a binomial number of them or a Poisson one, and those two laws are within p in
/// total variation at every time (Barbour and Hall). Cutting a time to whole steps adds p more.
#[derive(Clone, Copy)]
pub struct Clock {
    /// In continuous time, −log₂ h.
    speed: Option<i64>,
    /// 2p.
    pub slack: Wide,
}

impl Clock {
    pub const DISCRETE: Self = Self { speed: None, slack: Wide::ZERO };

    /// The clock of a chain, and the matrix of one step. Its diagonal in continuous time is off by 2 roundings.
    pub fn with_step<S: Scalar>(moves: &Sparse<S>, continuous: bool, bits: usize) -> (Self, Array2<S>) {
        let mut step = moves.to_dense();
        if !continuous {
            return (Self::DISCRETE, step);
        }
        step.diag_mut().fill(S::zero());
        let leaving: Vec<S> = step.rows().into_iter().map(|row| pairwise_sum(&row.to_vec())).collect();
        let fastest: Wide = largest(leaving.iter().map(S::convert));
        let speed = if fastest.is_zero() { 0 } else { fastest.exponent + 2 + bits as i64 };
        step.map_inplace(|rate| *rate = rate.times_power_of_two(-speed));
        step.diag_mut().fill(S::from_exact(&Exact::ONE, bits));
        (Self { speed: Some(speed), slack: Wide::new(1.0, 1 - bits as i64) }, step)
    }

    fn is_continuous(&self) -> bool {
        self.speed.is_some()
    }

    /// The whole steps in a `time`.
    pub fn steps(&self, time: &Exact) -> Result<UBig> {
        let steps = time / self.time(&UBig::ONE);
        let whole = UBig::try_from(steps.floor()).ok().filter(|_| steps.is_int() || self.is_continuous());
        let need = if *time < Exact::ZERO { "cannot be negative" } else { "must be a whole number of steps" };
        whole.ok_or_else(|| Error::Input(format!("the time {} {need}", exact_text(time))))
    }

    /// The earliest time that is left, once all of fewer `steps` are ruled out.
    pub fn earliest_time(&self, steps: UBig) -> Exact {
        self.time(&if self.is_continuous() && !steps.is_zero() { steps - UBig::ONE } else { steps })
    }

    /// The time that so many `steps` take.
    pub fn time(&self, steps: &UBig) -> Exact {
        Exact::from(steps.clone()) * Exact::from(2).pow(-self.speed.unwrap_or(0) as isize)
    }
}
