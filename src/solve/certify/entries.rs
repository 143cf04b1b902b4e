//! From the exact input to floating-point numbers with a proved error.

use crate::error::{Error, Result};
use crate::limits;
use crate::markov::source::{AnySource, SourceIn};
use crate::markov::{Facts, Sparse};
use crate::number::{Enclosed, Interval, Scalar, Wide};
use crate::solve::reference::counted::unit;

/// The bits that an exponent of 1e7, and the sum over a row, may cost.
pub const SPARE_BITS: usize = 48;
/// A move that is off by more is computed again with more bits.
const MOST_ROUNDINGS: f64 = 8.0;
const MOVE_BYTES: f64 = 400.0;

/// Enclosures of the moves, in interval arithmetic of `bits`. `None` if the rule made a comparison that is too close.
pub fn enclosed_moves(source: &dyn AnySource, facts: &Facts, bits: usize) -> Result<Option<Sparse<Enclosed>>> {
    limits::require_memory(
        format_args!("enclosing {} moves", facts.moves),
        (MOVE_BYTES + bits as f64 / 4.0) * facts.moves as f64,
    )?;
    Enclosed::decided(|| SourceIn::moves(source, bits))
}

/// The moves at a precision of `bits`, and the roundings by which each may be off. A zero among them is exact.
pub fn rounded_moves<S: Scalar>(source: &dyn AnySource, facts: &Facts, bits: usize) -> Result<(Sparse<S>, f64)> {
    for factor in [1, 4, 16] {
        let Some(moves) = enclosed_moves(source, facts, factor * (bits + SPARE_BITS))? else { continue };
        let most = std::cell::Cell::new(0.0f64);
        let rounded = moves.map_entries(|from, to, chance| {
            let (value, roundings) =
                if facts.continuous && from == to { (S::zero(), 0.0) } else { rounded(&chance.interval, bits) };
            most.set(most.get().max(roundings));
            value
        });
        if most.get() <= MOST_ROUNDINGS {
            return Ok((rounded, most.get()));
        }
    }
    Err(Error::Accuracy("the moves cannot be enclosed: the rule cancels, or compares numbers that may be equal".into()))
}

/// A number near a non-negative one, and the roundings by which it may be off.
pub fn rounded<S: Scalar>(value: &Interval, bits: usize) -> (S, f64) {
    let value = value.with_bits(bits);
    let (lower, upper) = (value.lower(), value.upper());
    if lower.is_zero() && upper.is_zero() {
        return (S::zero(), 0.0);
    } else if lower.to_wide() <= Wide::ZERO || !upper.is_finite() {
        return (S::zero(), f64::INFINITY);
    }
    (lower.convert(), 1.001 * ((upper - lower).to_wide() / lower.to_wide() / unit(bits)).to_f64())
}

/// The factors by which a number may differ from one that is off by so many `roundings`.
pub fn leeway(roundings: f64, bits: usize) -> Interval {
    let error = unit(bits) * Wide::from_f64(1.001 * roundings);
    Interval::new((-error).into(), error.into()).with_bits(bits).exp()
}

pub fn point<S: Scalar>(value: &S) -> Interval {
    Interval::point(value.clone().into_real())
}

/// The enclosure of a sum.
pub fn total(terms: impl IntoIterator<Item = Interval>) -> Interval {
    terms.into_iter().fold(Interval::from(0), |total, term| total + term)
}

/// The enclosure of the greatest of some non-negative numbers.
pub fn greatest(values: impl IntoIterator<Item = Interval>) -> Interval {
    values.into_iter().fold(Interval::from(0), |most, value| most.max(&value))
}
