//! The one loop that moves to a stronger method, to wider exponents or to more digits.

use std::f64::consts::LOG10_2;

use super::answer::Solver;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Precision, Real, Scalar};

/// One try at an answer.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub solver: Solver,
    pub precision: Precision,
    /// Whether doubles carry an exponent of their own.
    pub is_wide: bool,
}

/// Why a [`Step`] gave no answer.
#[derive(Clone, Debug)]
pub enum Setback {
    /// Underflow or overflow could matter.
    Range,
    /// The error is too large with fewer bits than this.
    Bits(usize),
    /// The method does not converge on this chain.
    Stalled,
    /// No other step would do better.
    Failed(Error),
}

/// What a [`Step`] comes to.
pub type Attempt<T> = std::result::Result<T, Setback>;

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Setback {
    /// Two numbers could not be told apart at `precision`, and nothing says how close they are.
    pub fn tie(precision: Precision) -> Self {
        Self::Bits(3 * precision.bits())
    }
}

/// Asks for wider exponents unless a computation `is_in_range`.
pub fn require_range(is_in_range: bool) -> Attempt<()> {
    if is_in_range { Ok(()) } else { Err(Setback::Range) }
}

/// Asks for as many more bits as bring an `error` at `precision` within what is `allowed`.
pub fn require_within(error: &Real, allowed: &Real, precision: Precision) -> Attempt<()> {
    if error <= allowed {
        return Ok(());
    }
    let missing = if allowed.is_zero() { f64::INFINITY } else { (error.log10() - allowed.log10()) / LOG10_2 };
    Err(if missing.is_finite() {
        Setback::Bits(precision.bits() + missing as usize + 8)
    } else {
        Setback::tie(precision)
    })
}

/// Tries each solver that `plan` lists, from `precision` on, until `run` gives an answer. Where they
/// all fall short and one of them asks for more bits, it plans again with those.
pub fn refine<T>(
    mut precision: Precision,
    plan: impl Fn(Precision) -> Result<Vec<Solver>>,
    mut run: impl FnMut(Step) -> Attempt<T>,
) -> Result<T> {
    let asked = precision;
    let explained = |error: Error, precision: Precision| match error {
        Error::Limit(_) if precision != asked => error.at("rounding would decide the answer"),
        error => error,
    };
    loop {
        let mut wanted = Vec::new();
        for solver in plan(precision).map_err(|error| explained(error, precision))? {
            let mut attempt = run(Step { solver, precision, is_wide: false });
            if matches!(attempt, Err(Setback::Range)) && precision == Precision::Double {
                attempt = run(Step { solver, precision, is_wide: true });
            }
            match attempt {
                Ok(answer) => return Ok(answer),
                Err(Setback::Failed(error)) => return Err(explained(error, precision)),
                Err(Setback::Bits(bits)) => wanted.push(bits),
                Err(Setback::Range | Setback::Stalled) => {}
            }
        }
        let Some(bits) = wanted.into_iter().min() else {
            return Err(Error::Accuracy("no method converged to the promised accuracy".into()));
        };
        let (tried, next) = (precision.bits(), Precision::with_bits(bits.max(precision.bits() + 32)));
        if tried as f64 * LOG10_2 >= limits::UNASKED_DIGITS as f64 {
            let digits = (tried as f64 * LOG10_2).floor();
            return Err(Error::Accuracy(format!("rounding would decide the answer, even in {digits} digits")));
        }
        precision = next.min(Precision::Digits(limits::UNASKED_DIGITS));
        log::info!("{tried} bits are not enough; going to {}", precision.bits());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn range_comes_before_the_next_solver_and_that_before_digits() {
        let mut steps = Vec::new();
        let answer = refine(
            Precision::Double,
            |_| Ok(vec![Solver::GaussSeidel, Solver::Elimination]),
            |step| {
                steps.push((step.solver, step.is_wide, step.precision.bits() >= 200));
                match step {
                    Step { solver: Solver::GaussSeidel, .. } => Err(Setback::Stalled),
                    Step { precision: Precision::Digits(_), .. } => Ok(7),
                    Step { is_wide: false, .. } => Err(Setback::Range),
                    _ => Err(Setback::Bits(200)),
                }
            },
        );
        let (sweeps, elimination) = (Solver::GaussSeidel, Solver::Elimination);
        assert_eq!(answer, Ok(7));
        assert_eq!(steps[..3], [(sweeps, false, false), (elimination, false, false), (elimination, true, false)]);
        assert_eq!(steps[3..], [(sweeps, false, true), (elimination, false, true)]);
    }

    #[test]
    fn a_tie_is_refused_with_the_digits_tried() {
        let tied =
            refine::<()>(Precision::Double, |_| Ok(vec![Solver::Formula]), |step| Err(Setback::tie(step.precision)));
        assert!(matches!(tied, Err(Error::Accuracy(cause)) if cause.contains("12019 digits")));
    }
}
