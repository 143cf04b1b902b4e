//! A formula in a few exact variables, compiled once for being evaluated many times.

use dashu_base::BitTest;

use super::polynomial::{Polynomial, VARIABLES};
use super::syntax::{Expr, Formula, Node, Operator, Relation};
use crate::number::Exact;

/// A product of polynomials is multiplied out while it has at most so many terms, powers and bits in a coefficient.
const MOST_TERMS: usize = 32;
const MOST_DEGREE: i32 = 8;
const MOST_BITS: usize = 1 << 17;

/// Each name of a formula, with what it stands for.
pub type Variables<'a> = [(&'a str, Polynomial); VARIABLES];

/// A part of a formula. What + − × make of the variables has become one polynomial.
pub struct Term {
    pub kind: Kind,
    /// The part as it was written, unless the compiler has made it.
    pub(super) source: Option<Formula>,
}

pub enum Kind {
    Polynomial(Polynomial),
    /// The terms, each with whether it is subtracted.
    Sum(Vec<(bool, Term)>),
    /// The factors, each with whether it divides.
    Product(Vec<(bool, Term)>),
    Power(Box<[Term; 2]>),
    Call(&'static str, Vec<Term>),
    /// 1 if the term stands so to zero, and else 0.
    Sign(Relation, Box<Term>),
    /// Conditions that are tried in turn until one has this truth, which is then the answer.
    Until(bool, Vec<Term>),
}

impl From<Kind> for Term {
    fn from(kind: Kind) -> Self {
        Self { kind, source: None }
    }
}

impl Term {
    /// Compiles `formula`, whose names are all among the `variables`.
    pub fn new(formula: &Formula, variables: &Variables<'_>) -> Self {
        Self::of(&formula.0, variables)
    }

    fn of(part: &Expr, variables: &Variables<'_>) -> Self {
        let of = |part: &Expr| Self::of(part, variables);
        let each = |parts: &[Expr]| parts.iter().map(of).collect();
        let kind = match &*part.node {
            Node::Number(value) => Kind::Polynomial(Polynomial::constant(value.clone())),
            Node::Value(name, _) => {
                let known = variables.iter().find(|(known, _)| known == name);
                Kind::Polynomial(known.expect("the formula was parsed with these names").1.clone())
            }
            Node::Defined(..) | Node::Parameter(_) | Node::Mean(..) => unreachable!("the only names are the variables"),
            Node::Call(function, parts) => Kind::Call(function.name, each(parts)),
            Node::Negative(value) => sum([(true, of(value))]),
            Node::Arithmetic(first, rest) => {
                let is_inverse = |operator| matches!(operator, Operator::Subtract | Operator::Divide);
                let rest_of = rest.iter().map(|(operator, part)| (is_inverse(*operator), of(part)));
                let parts = std::iter::once((false, of(first))).chain(rest_of);
                if matches!(rest[0].0, Operator::Add | Operator::Subtract) { sum(parts) } else { product(parts) }
            }
            Node::Power(base, exponent) => match of(base) {
                Self { kind: Kind::Call("e", _), .. } => Kind::Call("exp", vec![of(exponent)]),
                base => Kind::Power(Box::new([base, of(exponent)])),
            },
            Node::Comparison(first, rest) => {
                let lefts = std::iter::once(first).chain(rest.iter().map(|(_, side)| side));
                let link = |(left, (relation, right)): (&Expr, &(Relation, Expr))| {
                    Kind::Sign(*relation, Box::new(sum([(false, of(left)), (true, of(right))]).into())).into()
                };
                Kind::Until(false, lefts.zip(rest).map(link).collect())
            }
            Node::Not(condition) => Kind::Sign(Relation::Equal, Box::new(of(condition))),
            Node::All(parts) => Kind::Until(false, each(parts)),
            Node::Any(parts) => Kind::Until(true, each(parts)),
        };
        Self { kind, source: Some(Formula(part.clone())) }
    }

    pub fn as_polynomial(&self) -> Option<&Polynomial> {
        if let Kind::Polynomial(polynomial) = &self.kind { Some(polynomial) } else { None }
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Polynomial(_) => Vec::new(),
            Kind::Sum(parts) | Kind::Product(parts) => parts.iter().map(|(_, part)| part).collect(),
            Kind::Power(parts) => parts.iter().collect(),
            Kind::Call(_, parts) | Kind::Until(_, parts) => parts.iter().collect(),
            Kind::Sign(_, only) => vec![only],
        }
    }

    /// Whether the variable numbered `place` has a part in it.
    pub fn uses(&self, place: usize) -> bool {
        self.as_polynomial().is_some_and(|polynomial| polynomial.uses(place))
            || self.children().into_iter().any(|child| child.uses(place))
    }

    /// Whether both do the same to polynomials that are equal at these `values`.
    pub(super) fn is_same(&self, other: &Self, values: &[&Exact; VARIABLES]) -> bool {
        let is_alike = match (&self.kind, &other.kind) {
            (Kind::Polynomial(own), Kind::Polynomial(theirs)) => own.at(values) == theirs.at(values),
            (Kind::Sum(own), Kind::Sum(theirs)) | (Kind::Product(own), Kind::Product(theirs)) => {
                own.iter().map(|part| part.0).eq(theirs.iter().map(|part| part.0))
            }
            (Kind::Power(_), Kind::Power(_)) => true,
            (Kind::Call(own, _), Kind::Call(theirs, _)) => own == theirs,
            _ => false,
        };
        let (own, theirs) = (self.children(), other.children());
        is_alike && own.len() == theirs.len() && own.iter().zip(theirs).all(|(own, theirs)| own.is_same(theirs, values))
    }
}

fn sum(parts: impl IntoIterator<Item = (bool, Term)>) -> Kind {
    let (mut exact, mut rest) = (Polynomial::default(), Vec::new());
    for (is_subtracted, part) in parts {
        match part.as_polynomial() {
            Some(polynomial) => exact = if is_subtracted { &exact - polynomial } else { &exact + polynomial },
            None => rest.push((is_subtracted, part)),
        }
    }
    if rest.is_empty() {
        return Kind::Polynomial(exact);
    }
    rest.extend((!exact.is_zero()).then(|| (false, Kind::Polynomial(exact).into())));
    Kind::Sum(rest)
}

fn product(parts: impl IntoIterator<Item = (bool, Term)>) -> Kind {
    let (one, mut rest) = (Polynomial::constant(1), Vec::new());
    let mut exact = one.clone();
    for (divides, part) in parts {
        let inverse = |divisor: Exact| (!divisor.is_zero()).then(|| Polynomial::constant(Exact::ONE / divisor));
        let factor = part.as_polynomial().and_then(|own| match divides {
            true => own.as_constant().and_then(inverse),
            false => Some(own.clone()),
        });
        match factor.map(|factor| &exact * &factor).filter(is_small) {
            Some(product) => exact = product,
            None => rest.push((divides, part)),
        }
    }
    if rest.is_empty() {
        return Kind::Polynomial(exact);
    }
    rest.extend((exact != one).then(|| (false, Kind::Polynomial(exact).into())));
    Kind::Product(rest)
}

fn is_small(polynomial: &Polynomial) -> bool {
    polynomial.terms().len() <= MOST_TERMS
        && polynomial.degree() <= MOST_DEGREE
        && polynomial.terms().all(|(_, coefficient)| has_room(coefficient, 1))
}

/// Whether `value` to the `power` is short enough to be held exactly.
pub(super) fn has_room(value: &Exact, power: usize) -> bool {
    (value.numerator().bit_len() + value.denominator().bit_len()).saturating_mul(power) <= MOST_BITS
}
