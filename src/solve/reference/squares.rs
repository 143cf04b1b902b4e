//! P, P², P⁴, …, each made when it is first needed.

use std::sync::{Arc, Mutex, PoisonError};

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::Wide;

/// A chance below this is dropped, before its exponent can overflow. It is far below any move.
pub const FLOOR: Wide = Wide { mantissa: 1.0, exponent: -(1 << 26) };

/// A matrix that can be squared.
pub trait Square: Sized {
    /// The square of this matrix, which is the power 2^`octave`.
    fn squared(&self, octave: usize) -> Result<Self>;
    /// Whether this power stands for all its squares.
    fn is_final(&self) -> bool;
}

pub struct Squares<M>(Mutex<Vec<Arc<M>>>);

impl<M: Square> Squares<M> {
    pub fn new(step: M) -> Self {
        Self(Mutex::new(vec![Arc::new(step)]))
    }

    /// The power 2^`octave`, or the final one if that comes first, with its own octave.
    pub fn get(&self, octave: usize) -> Result<(usize, Arc<M>)> {
        // The lock is not held over a product, during which rayon may start another job on this thread.
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let reached = octave.min(known().len() - 1);
            let power = known()[reached].clone();
            if reached == octave || power.is_final() {
                return Ok((reached, power));
            }
            checkpoint()?;
            let (square, mut known) = (power.squared(reached)?, known());
            if known.len() == reached + 1 {
                known.push(Arc::new(square));
            }
        }
    }

    /// The powers whose product is the power `steps`, least first.
    pub fn factors(&self, steps: &UBig) -> Result<Vec<Arc<M>>> {
        let Some(top) = steps.bit_len().checked_sub(1) else { return Ok(Vec::new()) };
        let (top, _) = self.get(top)?;
        (0..=top).filter(|&octave| octave == top || steps.bit(octave)).map(|octave| Ok(self.get(octave)?.1)).collect()
    }
}
