//! The value of a formula modulo a prime, which can show that two sides are equal.

use std::cmp::Ordering;

use super::evaluate::Evaluator;
use super::integrand::Integrand;
use super::syntax::{Expr, Node, Operator};
use crate::error::{Error, Result};
use crate::number::{Interval, Residue, Scalar};

/// What the names of a formula come to, modulo one prime.
pub trait Residues {
    /// The size of the prime.
    fn bits(&self) -> usize;

    /// The residue of `name` for these arguments.
    fn residue(&self, name: &str, arguments: &[Interval]) -> Result<Residue>;

    /// The residue of the mean of `function`, at the `time` if one is given.
    fn mean(&self, _function: Integrand<'_>, _time: &[Interval]) -> Result<Residue> {
        Err(no_identity())
    }

    /// Makes the test fail unless `difference` is zero too.
    fn require_zero(&self, difference: Residue);

    /// The least or the greatest of some numbers. Where intervals leave several in the running, they must be equal.
    fn extreme(&self, which: Ordering, values: &[Interval], of: &dyn Fn(usize) -> Result<Residue>) -> Result<Residue> {
        let better = |a: Interval, b: Interval| if which.is_lt() { a.min(&b) } else { a.max(&b) };
        let best = values.iter().cloned().reduce(better).ok_or_else(no_identity)?;
        let mut candidates = (0..values.len()).filter(|&place| best.compare(&values[place]) != Some(which)).map(of);
        let first = candidates.next().ok_or_else(no_identity)??;
        for other in candidates {
            self.require_zero(other? - &first);
        }
        Ok(first)
    }
}

/// The error for a number that is not made by + − × ÷ from fractions and their exponentials.
pub fn no_identity() -> Error {
    Error::Accuracy("no test of equality applies".into())
}

#[derive(Clone, Copy)]
pub(super) struct Reducer<'a> {
    pub evaluator: Evaluator<'a>,
    pub residues: &'a dyn Residues,
    /// Those of the definition that is being reduced.
    pub arguments: &'a [Result<Residue>],
}

impl Reducer<'_> {
    pub fn reduce(self, part: &Expr) -> Result<Residue> {
        let (bits, enclose) = (self.residues.bits(), |part| self.evaluator.enclose(part));
        if let Some(value) = enclose(part)?.to_exact() {
            return Ok(Residue::from_exact(&value, bits));
        }
        let each = |parts: &[Expr]| parts.iter().map(|part| self.evaluator.enclose(part)).collect::<Result<Vec<_>>>();
        match &*part.node {
            Node::Parameter(place) => self.arguments[*place].clone(),
            Node::Value(name, arguments) => self.residues.residue(name, &each(arguments)?),
            Node::Mean(body, time) => {
                self.residues.mean(Integrand { body, arguments: self.evaluator.arguments }, &each(time)?)
            }
            Node::Defined(body, parts) => {
                let evaluator = Evaluator { arguments: &each(parts)?, ..self.evaluator };
                let arguments: Vec<_> = parts.iter().map(|part| self.reduce(part)).collect();
                Reducer { evaluator, arguments: &arguments, ..self }.reduce(body)
            }
            Node::Negative(value) => Ok(-self.reduce(value)?),
            Node::Arithmetic(first, rest) => rest.iter().try_fold(self.reduce(first)?, |total, (operator, part)| {
                let value = self.reduce(part)?;
                Ok(match operator {
                    Operator::Add => total + value,
                    Operator::Subtract => total - value,
                    Operator::Multiply => total * value,
                    Operator::Divide => total / value,
                })
            }),
            Node::Power(base, exponent) => {
                let whole = enclose(exponent)?.to_exact().filter(|exponent| exponent.is_int());
                let whole = whole.and_then(|whole| i32::try_from(whole.trunc()).ok()).ok_or_else(no_identity)?;
                Ok(power(&self.reduce(base)?, whole))
            }
            Node::Call(function, parts) => match (function.name, &each(parts)?[..]) {
                ("e", _) => Ok(Residue::from_exact(&1.into(), bits).exp()),
                ("exp", _) => Ok(self.reduce(&parts[0])?.exp()),
                ("min", values) => self.residues.extreme(Ordering::Less, values, &|at| self.reduce(&parts[at])),
                ("max", values) => self.residues.extreme(Ordering::Greater, values, &|at| self.reduce(&parts[at])),
                ("abs", [value]) => {
                    let (values, residue) = ([value.clone(), -value.clone()], self.reduce(&parts[0])?);
                    let signed = |at| Ok(if at == 0 { residue.clone() } else { -residue.clone() });
                    self.residues.extreme(Ordering::Greater, &values, &signed)
                }
                _ => Err(no_identity()),
            },
            _ => Err(no_identity()),
        }
    }
}

fn power(base: &Residue, exponent: i32) -> Residue {
    let count = exponent.unsigned_abs();
    let power = (0..count.bit_width()).rev().fold(Residue::one(), |power, bit| match count >> bit & 1 {
        1 => &power * &power * base,
        _ => &power * &power,
    });
    if exponent < 0 { Residue::one() / power } else { power }
}
