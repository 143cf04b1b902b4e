//! A number that a search varies: its range, random steps in it, and round numbers near a value.

use std::ops::RangeInclusive;

use dashu_int::{IBig, UBig};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::error::{Error, Result};
use crate::number::{Exact, parse_exact};
use crate::param::{BETA, Domain, Param, Range, SEED};

/// The significant digits of the numbers that are tried.
pub(super) const DIGITS: i32 = 4;
/// The largest β that is tried unasked, and the largest product of β and the range of the payoffs.
pub(super) const COLDEST: f64 = 300.0;

/// Reads `LOW..HIGH`, or one number as the range that holds only it.
pub fn parse_span(text: &str) -> Result<RangeInclusive<Exact>> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let with_help = |error| match error {
        Error::Input(cause) => Error::Input(format!("{cause}\nhelp: write one number, or a range such as 0.5..20")),
        other => other,
    };
    if high.starts_with('.') && high.len() < text.len() {
        return Err(with_help(Error::Input(format!("the range `{text}` has three dots"))));
    }
    Ok(parse_exact(low).map_err(with_help)?..=parse_exact(high).map_err(with_help)?)
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub param: &'static Param,
    ends: [Exact; 2],
    /// Where most draws fall.
    usual: [f64; 2],
}

impl Axis {
    /// The range that is searched where none is given: the usual part of all that `param` allows.
    pub fn whole_range(param: &'static Param) -> Option<Self> {
        let Domain::Number(range) = param.domain else { return None };
        let (ends, usual) = match range {
            _ if *param == BETA => ([0.0, COLDEST], [0.2, 60.0]),
            _ if *param == SEED => ([0.0, 999.0], [0.0, 999.0]),
            Range::Any => ([-100.0, 100.0], [-1.0, 1.0]),
            Range::NonNegative => ([0.0, 1000.0], [0.001, 1.0]),
            Range::Positive => ([0.001, 1000.0], [0.1, 10.0]),
            Range::Unit => ([0.0, 1.0], [0.001, 1.0]),
            Range::PositiveUnit => ([0.0001, 1.0], [0.01, 1.0]),
            Range::OpenUnit => ([0.0001, 0.9999], [0.01, 0.9999]),
            Range::Whole => ([0.0, 100.0], [1.0, 8.0]),
        };
        Some(Self { param, ends: ends.map(|end| significant(end, DIGITS, f64::round)), usual })
    }

    pub fn between(param: &'static Param, span: &RangeInclusive<Exact>) -> Self {
        let ends = [span.start().clone(), span.end().clone()];
        let [low, high] = ends.each_ref().map(to_f64);
        Self { param, ends, usual: [if low == 0.0 { high.min(1.0) / 100.0 } else { low }, high] }
    }

    /// Half of the draws are even in the logarithm, and for a range of several decades, all.
    pub fn draw(&self, random: &mut ChaCha8Rng) -> Exact {
        let ([low, high], part) = (self.usual, random.random::<f64>());
        let is_even = low <= 0.0 || high <= 1.0 && random.random();
        let value = if is_even { low + part * (high - low) } else { low * (high / low).powf(part) };
        self.nearest(value, 2, f64::round)
    }

    pub fn step(&self, from: &Exact, random: &mut ChaCha8Rng) -> Exact {
        let (value, reach, [low, high]) = (to_f64(from), reach(random), self.usual);
        let next = match random.random_range(0..16) {
            _ if *self.param == SEED => return self.draw(random),
            0 => return self.ends[random.random_range(0..2)].clone(),
            1 => return self.draw(random),
            _ if self.is_whole() => value + reach.signum(),
            _ if value == 0.0 || low < 0.0 => value + reach * (high - low) / 4.0,
            // A share near 1 moves by parts of what it lacks.
            2..8 if high <= 1.0 && value > 0.5 => 1.0 - (1.0 - value) * reach.exp(),
            _ => value * reach.exp(),
        };
        self.nearest(next, DIGITS, f64::round)
    }

    pub fn scaled(&self, from: &Exact, factor: f64) -> Exact {
        self.nearest(to_f64(from) * factor, DIGITS, f64::round)
    }

    /// Numbers that may be shorter than `value`, the shortest first. The edge of a violation may lie on either side.
    pub fn rounded(&self, value: &Exact) -> Vec<Exact> {
        let value = to_f64(value);
        let far = [1.0, 0.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 0.5, 0.1].map(|plain| self.nearest(plain, 1, f64::round));
        let ways: [fn(f64) -> f64; 3] = [f64::round, f64::ceil, f64::floor];
        let near = (1..DIGITS).flat_map(|digits| ways.map(|way| self.nearest(value, digits, way)));
        crate::param::distinct(far.into_iter().chain(near))
    }

    fn is_whole(&self) -> bool {
        matches!(self.param.domain, Domain::Number(Range::Whole))
    }

    fn nearest(&self, value: f64, digits: i32, round: fn(f64) -> f64) -> Exact {
        let value = if self.is_whole() { Exact::from(round(value) as u64) } else { significant(value, digits, round) };
        value.clamp(self.ends[0].clone(), self.ends[1].clone())
    }
}

pub(super) fn to_f64(value: &Exact) -> f64 {
    value.to_f64().value()
}

/// A step of either sign and of any size from 0.001 to 2, each decade as likely as the next.
pub(super) fn reach(random: &mut ChaCha8Rng) -> f64 {
    random.random_range(-1.0..1.0) * 2.0 / f64::from(1 << random.random_range(0..10))
}

/// `value` to so many significant `digits`. What is next to nothing, or past all range, is 0.
fn significant(value: f64, digits: i32, round: fn(f64) -> f64) -> Exact {
    if !(1e-100..1e100).contains(&value.abs()) {
        return Exact::ZERO;
    }
    let places = digits - 1 - value.abs().log10().floor() as i32;
    let whole = IBig::from(round(value * 10f64.powi(places)) as i64);
    let power = UBig::from(10u8).pow(places.unsigned_abs() as usize);
    if places > 0 { Exact::from_parts(whole, power) } else { (whole * power).into() }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn no_step_leaves_its_range() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for text in ["1/3..2/3", "0..1e-7", "5..1e6", "-3..-1", "0..1e400"] {
            let span = parse_span(text).unwrap();
            let axis = Axis::between(&BETA, &span);
            let mut value = axis.draw(&mut random);
            for _ in 0..200 {
                assert!(axis.rounded(&value).iter().chain([&value]).all(|one| span.contains(one)), "{text}: {value}");
                value = axis.step(&value, &mut random);
            }
        }
    }
}
