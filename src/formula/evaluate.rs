//! The value of a formula, on intervals.

use std::cmp::Ordering;
use std::sync::Arc;

use super::functions::{Domain, mean_rounding};
use super::integrand::Integrand;
use super::syntax::{Expr, Formula, Node, Operator, Relation};
use crate::error::{Error, Result};
use crate::number::{Exact, Interval};

/// What the names of a formula come to.
pub trait Values {
    /// An interval that holds the value of `name` for these arguments. A condition is 1 or 0.
    fn value(&self, name: &str, arguments: &[Interval]) -> Result<Interval>;

    /// An interval that holds the mean of `function`: at the `time`, or in the long run if none is given.
    fn mean(&self, function: Integrand<'_>, _time: &[Interval]) -> Result<Interval> {
        Err(Error::Undefined(format!("`{}` has no mean here", function.text())))
    }

    /// Whether two sides whose intervals overlap can be shown to be equal.
    fn are_equal(&self, _left: &Formula, _right: &Formula) -> Result<bool> {
        Ok(false)
    }

    /// If these values stand in for others to give a search a slope, those others. `floor` and `ceil` then do not
    /// round, except in the arguments of a name.
    #[doc(hidden)]
    fn strict(&self) -> Option<&dyn Values> {
        None
    }
}

impl<F: Fn(&str, &[Interval]) -> Result<Interval>> Values for F {
    fn value(&self, name: &str, arguments: &[Interval]) -> Result<Interval> {
        self(name, arguments)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub values: &'a dyn Values,
    pub bits: usize,
    /// Those of the definition that is being evaluated.
    pub arguments: &'a [Interval],
}

impl Integrand<'_> {
    /// An interval that holds its value at the state that `values` describe.
    pub fn enclose(self, values: &dyn Values, bits: usize) -> Result<Interval> {
        Evaluator { values, bits, arguments: self.arguments }.enclose(self.body)
    }
}

impl Evaluator<'_> {
    pub fn enclose(self, part: &Expr) -> Result<Interval> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.enclose(part)).collect::<Result<Vec<_>>>();
        Ok(match &*part.node {
            Node::Number(value) => Interval::exact(value, self.bits),
            Node::Parameter(place) => self.arguments[*place].clone(),
            Node::Value(name, arguments) => {
                let strict = Evaluator { values: self.values.strict().unwrap_or(self.values), ..self };
                let arguments: Result<Vec<_>> = arguments.iter().map(|part| strict.enclose(part)).collect();
                match self.values.value(name, &arguments?)? {
                    value if value.bits() < self.bits => value.with_bits(self.bits),
                    value => value,
                }
            }
            Node::Mean(body, time) => {
                let strict = Evaluator { values: self.values.strict().unwrap_or(self.values), ..self };
                let time: Vec<_> = time.iter().map(|part| strict.enclose(part)).collect::<Result<_>>()?;
                strict.values.mean(Integrand { body, arguments: self.arguments }, &time)?
            }
            Node::Defined(body, arguments) => Evaluator { arguments: &each(arguments)?, ..self }.enclose(body)?,
            Node::Call(function, parts) => {
                let arguments = each(parts)?;
                if let Some(shift) = self.values.strict().and_then(|_| mean_rounding(function.name)) {
                    return Ok(&arguments[0] + Interval::point(shift.into()));
                }
                match function.domain {
                    Domain::Any => {}
                    Domain::NotNegative => require(function.domain, &arguments[0], part, &parts[0])?,
                    Domain::Positive => {
                        require(function.domain, &self.settled(&arguments[0], &parts[0])?, part, &parts[0])?
                    }
                }
                let near_one = if function.name == "log" { self.logarithm_near_one(&parts[0])? } else { None };
                near_one.unwrap_or_else(|| (function.apply)(&arguments, self.bits))
            }
            Node::Negative(value) => -self.enclose(value)?,
            Node::Arithmetic(first, rest) => self.arithmetic(self.enclose(first)?, rest)?,
            Node::Power(base, exponent) => self.power(part, base, exponent)?,
            Node::Comparison(..) | Node::Not(_) | Node::All(_) | Node::Any(_) => match self.truth(part)? {
                Some(is_true) => Interval::exact(&u8::from(is_true).into(), self.bits),
                None => Interval::from(0).hull(&1.into()),
            },
        })
    }

    pub fn truth(self, part: &Expr) -> Result<Option<bool>> {
        match &*part.node {
            Node::Not(condition) => Ok(self.truth(condition)?.map(|is_true| !is_true)),
            Node::All(parts) => first_that_is(false, parts.iter().map(|part| self.truth(part))),
            Node::Any(parts) => first_that_is(true, parts.iter().map(|part| self.truth(part))),
            Node::Comparison(first, rest) => {
                let mut last = (first, self.enclose(first)?);
                let links = rest.iter().map(|(relation, right)| {
                    let (left, value) = std::mem::replace(&mut last, (right, self.enclose(right)?));
                    Ok(match relation.holds(&value, &last.1) {
                        None if self.are_equal(left, right)? => Some(relation.allows_equality()),
                        truth => truth,
                    })
                });
                first_that_is(false, links)
            }
            _ => Ok(Relation::Unequal.holds(&self.enclose(part)?, &0.into())),
        }
    }

    /// The parameters of a definition have no meaning outside it.
    fn are_equal(self, left: &Expr, right: &Expr) -> Result<bool> {
        Ok(self.arguments.is_empty() && self.values.are_equal(&Formula(left.clone()), &Formula(right.clone()))?)
    }

    /// The `value` of `part`, or exactly 0 if it lies on both sides of 0 and can be shown to equal it.
    fn settled(self, value: &Interval, part: &Expr) -> Result<Interval> {
        let (zero, written) =
            (Interval::from(0), || Expr { node: Arc::new(Node::Number(Exact::ZERO)), ..part.clone() });
        let is_open = zero.is_at_most(value).is_none() && value.is_at_most(&zero).is_none();
        Ok(if is_open && self.are_equal(part, &written())? { zero } else { value.clone() })
    }

    fn arithmetic(self, first: Interval, rest: &[(Operator, Expr)]) -> Result<Interval> {
        rest.iter().try_fold(first, |total, (operator, part)| {
            let value = self.enclose(part)?;
            Ok(match operator {
                Operator::Add => total + value,
                Operator::Subtract => total - value,
                Operator::Multiply => total * value,
                Operator::Divide => require_divisor(&self.settled(&value, part)?, part).map(|()| total / value)?,
            })
        })
    }

    fn power(self, whole: &Expr, base: &Expr, exponent: &Expr) -> Result<Interval> {
        let (value, times) = (self.enclose(base)?, self.enclose(exponent)?);
        let is_whole = times.is_point() && times.floor().compare(&times) == Some(Ordering::Equal);
        if !is_whole {
            require(Domain::NotNegative, &value, whole, base).map_err(|error| match error {
                Error::Undefined(cause) if times.floor().compare(&times).is_none() => Error::Accuracy(cause),
                error => error,
            })?;
        }
        if times.lower().to_wide().mantissa < 0.0 {
            require_divisor(&self.settled(&value, base)?, base)?;
        }
        let direct = value.pow(&times);
        let by_logarithm = if direct.is_point() { None } else { self.logarithm_near_one(base)? };
        Ok(by_logarithm.and_then(|logarithm| (logarithm * times).exp().intersection(&direct)).unwrap_or(direct))
    }

    /// The logarithm of `1 + x` or `1 - x` for a small x, whose digits the sum would lose.
    fn logarithm_near_one(self, part: &Expr) -> Result<Option<Interval>> {
        let Node::Arithmetic(first, rest) = &*part.node else { return Ok(None) };
        let is_sum = matches!(rest[0].0, Operator::Add | Operator::Subtract);
        // Only a small part is evaluated twice, or nesting would double the work at each level.
        if !is_sum || part.depth > 8 || !matches!(&*first.node, Node::Number(one) if *one == Exact::ONE) {
            return Ok(None);
        }
        let excess = self.arithmetic(0.into(), rest)?;
        Ok((excess.abs().upper().to_f64() < 0.5).then(|| excess.ln_1p()))
    }
}

/// `decisive` as soon as one of `truths` is, without asking for the later ones. So `gap > 0 and 1/gap < 5` is safe.
fn first_that_is(decisive: bool, truths: impl Iterator<Item = Result<Option<bool>>>) -> Result<Option<bool>> {
    let mut is_open = false;
    for truth in truths {
        match truth {
            Ok(Some(found)) if found == decisive => return Ok(Some(decisive)),
            Ok(found) => is_open |= found.is_none(),
            // An earlier part may yet turn out to guard this one.
            Err(Error::Undefined(_)) if is_open => return Ok(None),
            Err(error) => return Err(error),
        }
    }
    Ok((!is_open).then_some(!decisive))
}

/// An interval that only ends at zero passes: its logarithm or inverse has an infinite end.
fn require(domain: Domain, value: &Interval, whole: &Expr, argument: &Expr) -> Result<()> {
    let (zero, whole, argument) = (Interval::from(0), whole.text(), argument.text());
    match (zero.is_at_most(value), value.is_at_most(&zero)) {
        (Some(false), _) => Err(Error::Undefined(format!("`{whole}` is undefined, as `{argument}` is negative"))),
        (Some(true), Some(true)) if domain == Domain::Positive => {
            Err(Error::Undefined(format!("`{whole}` is undefined, as `{argument}` is 0")))
        }
        (Some(true), _) => Ok(()),
        (None, _) => Err(Error::Accuracy(format!("`{whole}` may be undefined, as `{argument}` may be negative"))),
    }
}

fn require_divisor(value: &Interval, divisor: &Expr) -> Result<()> {
    let (zero, divisor) = (Interval::from(0), divisor.text());
    match (zero.is_at_most(value), value.is_at_most(&zero)) {
        (Some(true), Some(true)) => Err(Error::Undefined(format!("division by `{divisor}`, which is 0"))),
        (None, None) => Err(Error::Accuracy(format!("division by `{divisor}`, which may be 0"))),
        _ => Ok(()),
    }
}
