//! The value of a compiled formula in any arithmetic, right to a few roundings.
//!
//! Each part is computed exactly if it can be, and else in that arithmetic with a bound on its error. A part whose
//! error is too large, as where a difference cancels, is enclosed in intervals of as many bits as it takes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::polynomial::{Polynomial, VARIABLES};
use super::syntax::Formula;
use super::term::{Kind, Term, Variables};
use super::tracked::Tracked;
use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::limits;
use crate::number::{Enclosed, Exact, Interval, Precision, Scalar, Wide};

/// Every part is held to the error of the whole.
const MOST_ROUNDINGS: f64 = Compiled::ROUNDINGS as f64;
/// Those of an enclosure that was rounded outward to the arithmetic.
const OF_ENCLOSURE: f64 = 3.0;
const SPARE_BITS: usize = 64;
/// The most enclosures that are remembered.
const REMEMBERED: usize = 1 << 18;

/// A part, by its address, with the values that it reads and the bits that it is needed to.
type Key = (usize, Vec<Exact>, usize);

pub struct Compiled {
    term: Box<Term>,
    variables: Variables<'static>,
    enclosures: Mutex<HashMap<Key, Interval>>,
}

/// Where a formula is evaluated.
pub struct Point<'a, S> {
    pub values: [&'a Exact; VARIABLES],
    /// e to this exponent, where that follows from numbers at hand.
    pub exponential: &'a dyn Fn(&Polynomial) -> Option<Tracked<S>>,
    pub bits: usize,
}

struct Evaluation<'a, S> {
    compiled: &'a Compiled,
    at: &'a Point<'a, S>,
    /// Why the last part that was enclosed has no value.
    failure: RefCell<Option<Error>>,
}

impl Compiled {
    /// The most roundings by which a value may be off.
    pub const ROUNDINGS: usize = 32;

    /// `formula`, with each of its names standing for a polynomial in the values of a [`Point`].
    pub fn new(formula: &Formula, variables: Variables<'static>) -> Self {
        Self { term: Box::new(Term::new(formula, &variables)), variables, enclosures: Mutex::default() }
    }

    /// The value. [`Error::Undefined`] says why there is none.
    pub fn at<S: Scalar>(&self, at: &Point<'_, S>) -> Result<Tracked<S>> {
        let evaluation = Evaluation { compiled: self, at, failure: RefCell::default() };
        let value = evaluation.value(&self.term);
        value.ok_or_else(|| evaluation.failure.take().expect("the whole formula was enclosed"))
    }

    /// An interval around `part`, which is narrow to `bits` or exact.
    fn enclose(&self, part: &Formula, key: Key, values: &[&Exact; VARIABLES]) -> Result<Interval> {
        let known = || self.enclosures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(enclosure) = known().get(&key) {
            return Ok(enclosure.clone());
        }
        let (needed, most) = (key.2, key.2 + Precision::Digits(limits::UNASKED_DIGITS).bits());
        let mut doubt = String::new();
        for bits in std::iter::successors(Some(needed + SPARE_BITS), |bits| Some(2 * bits).filter(|&bits| bits <= most))
        {
            checkpoint()?;
            let value = |name: &str, _: &[Interval]| {
                let meaning = self.variables.iter().find(|(known, _)| *known == name);
                Ok(Interval::exact(&meaning.map_or(Exact::ZERO, |(_, meaning)| meaning.at(values)), bits))
            };
            match part.enclose(&value, bits) {
                Ok(enclosure) if is_narrow(&enclosure, needed) => {
                    let mut known = known();
                    if known.len() >= REMEMBERED {
                        known.clear();
                    }
                    return Ok(known.entry(key).or_insert(enclosure).clone());
                }
                Ok(enclosure) if !enclosure.is_finite() && bits > 8 * (needed + SPARE_BITS) => {
                    return Err(Error::Limit(format!("`{part}` is too large a number")));
                }
                Ok(_) => doubt = format!("`{part}` cannot be told from 0, or from a jump"),
                Err(Error::Accuracy(reason)) => doubt = reason,
                Err(other) => return Err(other),
            }
        }
        Err(Error::Accuracy(format!("{doubt}, even in {} digits", limits::UNASKED_DIGITS)))
    }
}

fn is_narrow(enclosure: &Interval, bits: usize) -> bool {
    let (radius, size): (Wide, Wide) = (enclosure.radius().convert(), enclosure.midpoint().abs().convert());
    enclosure.is_finite() && (enclosure.is_point() || radius.times_power_of_two(bits as i64 + 2) < size)
}

impl<S: Scalar> Evaluation<'_, S> {
    fn value(&self, term: &Term) -> Option<Tracked<S>> {
        let direct = self.direct(term);
        let Some(source) = &term.source else { return direct };
        direct.filter(|value| value.roundings() <= MOST_ROUNDINGS).or_else(|| self.enclosed(term, source))
    }

    fn enclosed(&self, term: &Term, source: &Formula) -> Option<Tracked<S>> {
        // The whole may have a value where a part is in doubt, but not where a part has none.
        if self.failure.borrow().as_ref().is_some_and(|failure| !matches!(failure, Error::Accuracy(_))) {
            return None;
        }
        let (values, bits) = (&self.at.values, self.at.bits.max(Precision::Double.bits()));
        let read = (0..VARIABLES).filter(|&place| term.uses(place)).map(|place| values[place].clone());
        match self.compiled.enclose(source, (std::ptr::from_ref(term).addr(), read.collect(), bits), values) {
            Ok(enclosure) => Some(enclosure.to_exact().map_or_else(
                || Tracked::Rounded(Enclosed::from(enclosure.with_bits(bits)).convert(), OF_ENCLOSURE),
                Tracked::Exact,
            )),
            Err(failure) => self.failure.replace(Some(failure)).and(None),
        }
    }

    fn direct(&self, term: &Term) -> Option<Tracked<S>> {
        let (bits, exact) = (self.at.bits, |value: u8| Tracked::Exact(value.into()));
        match &term.kind {
            Kind::Polynomial(polynomial) => Some(Tracked::Exact(polynomial.at(&self.at.values))),
            Kind::Sum(parts) => {
                let parts: Vec<_> = parts.iter().map(|(is_subtracted, part)| (*is_subtracted, part)).collect();
                let plain = self.sum(&parts);
                if plain.as_ref().is_some_and(|sum| sum.roundings() <= MOST_ROUNDINGS) {
                    plain
                } else {
                    self.cancelled(parts).or(plain)
                }
            }
            Kind::Product(parts) => parts
                .iter()
                .try_fold(exact(1), |product, (divides, part)| product.times(self.value(part)?, *divides, bits)),
            Kind::Power(parts) => self.value(&parts[0])?.power(self.value(&parts[1])?, bits),
            Kind::Call(name, parts) => self.call(name, parts),
            Kind::Sign(relation, part) => {
                let sign = Interval::from(self.value(part)?.sign()? as i32);
                Some(exact(relation.holds(&sign, &0.into())?.into()))
            }
            Kind::Until(truth, parts) => {
                let mut truths = parts.iter().map(|part| self.value(part).map(|value| !value.is_zero()));
                Some(exact(truths.find(|found| *found != Some(!truth)).unwrap_or(Some(!truth))?.into()))
            }
        }
    }

    fn sum(&self, parts: &[(bool, &Term)]) -> Option<Tracked<S>> {
        parts.iter().try_fold(Tracked::Exact(Exact::ZERO), |total, &(is_subtracted, part)| {
            let value = self.value(part)?;
            total.plus(if is_subtracted { value.negated() } else { value }, self.at.bits)
        })
    }

    /// The sum without the pairs that cancel exactly, as `log(u) - log(u_now)` does at a tie, which no interval shows.
    fn cancelled(&self, parts: Vec<(bool, &Term)>) -> Option<Tracked<S>> {
        let (count, mut kept) = (parts.len(), Vec::<(bool, &Term)>::new());
        for (sign, part) in parts {
            match kept.iter().position(|(other, earlier)| *other != sign && earlier.is_same(part, &self.at.values)) {
                Some(place) => self.value(kept.remove(place).1).map(drop)?,
                None => kept.push((sign, part)),
            }
        }
        (kept.len() < count).then(|| self.sum(&kept))?
    }

    fn call(&self, name: &str, parts: &[Term]) -> Option<Tracked<S>> {
        let (bits, one) = (self.at.bits, || Tracked::Exact(Exact::ONE));
        let at_hand = || parts[0].as_polynomial().and_then(self.at.exponential);
        let first = || self.value(&parts[0]);
        match name {
            "e" => one().exp(bits),
            "exp" => at_hand().or_else(|| first()?.exp(bits)),
            "log" => first()?.ln(bits),
            "sqrt" => first()?.sqrt(bits),
            "abs" => first().and_then(|value| Some(if value.sign()?.is_lt() { value.negated() } else { value })),
            "tanh" => {
                let square = first()?.times(Tracked::Exact(2.into()), false, bits)?.exp(bits)?;
                square.clone().plus(one().negated(), bits)?.times(square.plus(one(), bits)?, true, bits)
            }
            "floor" | "ceil" => match first()? {
                Tracked::Exact(value) => {
                    Some(Tracked::Exact(if name == "ceil" { value.ceil() } else { value.floor() }.into()))
                }
                Tracked::Rounded(..) => None,
            },
            "min" | "max" => parts[1..].iter().try_fold(first()?, |best, part| {
                let next = self.value(part)?;
                let is_less = next.clone().plus(best.clone().negated(), bits)?.sign()?.is_lt();
                Some(if is_less == (name == "min") { next } else { best })
            }),
            _ => None,
        }
    }
}
