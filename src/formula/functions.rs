//! The constants and functions that every formula knows. A new one is a line in [`FUNCTIONS`].

use std::ops::RangeInclusive;

use crate::limits;
use crate::number::{Exact, Interval};

/// The arguments for which a function has a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    Any,
    NotNegative,
    Positive,
}

pub(super) struct Function {
    pub name: &'static str,
    pub arguments: RangeInclusive<usize>,
    pub domain: Domain,
    /// From the arguments, and the bits to work at.
    pub apply: fn(&[Interval], usize) -> Interval,
}

const fn unary(name: &'static str, domain: Domain, apply: fn(&[Interval], usize) -> Interval) -> Function {
    Function { name, arguments: 1..=1, domain, apply }
}

const fn taking(
    name: &'static str,
    arguments: RangeInclusive<usize>,
    apply: fn(&[Interval], usize) -> Interval,
) -> Function {
    Function { name, arguments, domain: Domain::Any, apply }
}

pub(super) static FUNCTIONS: &[Function] = &[
    taking("e", 0..=0, |_, bits| Interval::exact(&Exact::ONE, bits).exp()),
    taking("pi", 0..=0, |_, bits| Interval::pi(bits)),
    unary("log", Domain::Positive, |x, _| x[0].ln()),
    unary("log2", Domain::Positive, |x, _| x[0].log2()),
    unary("exp", Domain::Any, |x, _| x[0].exp()),
    unary("sqrt", Domain::NotNegative, |x, _| x[0].sqrt()),
    unary("tanh", Domain::Any, |x, _| x[0].tanh()),
    unary("abs", Domain::Any, |x, _| x[0].abs()),
    unary("floor", Domain::Any, |x, _| x[0].floor()),
    unary("ceil", Domain::Any, |x, _| x[0].ceil()),
    unary("normal_cdf", Domain::Any, |x, _| x[0].normal_cdf()),
    unary("factorial", Domain::NotNegative, |x, bits| factorial(&x[0], bits)),
    taking("min", 2..=usize::MAX, |x, _| x[1..].iter().fold(x[0].clone(), |least, next| least.min(next))),
    taking("max", 2..=usize::MAX, |x, _| x[1..].iter().fold(x[0].clone(), |most, next| most.max(next))),
];

/// What the function `name` adds to its argument on average, if it rounds it.
pub(super) fn mean_rounding(name: &str) -> Option<f64> {
    match name {
        "ceil" => Some(0.5),
        "floor" => Some(-0.5),
        _ => None,
    }
}

/// x! for a whole x up to the most players. Of any other x it is known only to be positive.
fn factorial(x: &Interval, bits: usize) -> Interval {
    let whole = x.to_exact().filter(Exact::is_int).and_then(|x| usize::try_from(x.trunc()).ok());
    match whole.filter(|&count| count <= limits::SYMMETRIC_PLAYERS) {
        Some(count) => (1..=count).map(Interval::from).fold(Interval::exact(&Exact::ONE, bits), |all, next| all * next),
        None => Interval::whole().abs(),
    }
}
