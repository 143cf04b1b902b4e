//! The tree of a formula.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::functions::Function;
use crate::number::{Exact, Interval};

/// A parsed formula, all of whose names are known. Clones share their parts.
#[derive(Clone)]
pub struct Formula(pub(super) Expr);

/// How one side of a comparison is claimed to stand to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `<`
    Below,
    /// `>`
    Above,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
}

impl Relation {
    /// Whether the number in `left` stands so to that in `right`; `None` if it depends on which they are.
    pub fn holds(self, left: &Interval, right: &Interval) -> Option<bool> {
        match self {
            Self::AtMost => left.is_at_most(right),
            Self::AtLeast => right.is_at_most(left),
            Self::Below => right.is_at_most(left).map(|is_so| !is_so),
            Self::Above => left.is_at_most(right).map(|is_so| !is_so),
            Self::Equal => left.compare(right).map(|order| order.is_eq()),
            Self::Unequal => left.compare(right).map(|order| order.is_ne()),
        }
    }

    /// Whether two equal numbers stand so.
    pub fn allows_equality(self) -> bool {
        matches!(self, Self::AtMost | Self::AtLeast | Self::Equal)
    }
}

/// The symbol as it is typed; `{:#}` gives it as it is printed, such as ≤.
impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [typed, printed] = match self {
            Self::AtMost => ["<=", "≤"],
            Self::AtLeast => [">=", "≥"],
            Self::Below => ["<", "<"],
            Self::Above => [">", ">"],
            Self::Equal => ["==", "="],
            Self::Unequal => ["!=", "≠"],
        };
        f.pad(if f.alternate() { printed } else { typed })
    }
}

impl serde::Serialize for Relation {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A part of a formula, with the text that it came from.
#[derive(Clone)]
pub(super) struct Expr {
    pub node: Arc<Node>,
    pub source: Arc<str>,
    pub span: Range<usize>,
    pub is_condition: bool,
    /// The nodes that an evaluation visits, and how deep it goes, with definitions written out.
    pub size: usize,
    pub depth: usize,
}

pub(super) enum Node {
    Number(Exact),
    /// What [`Values`](super::Values) gives for a name and its arguments.
    Value(String, Vec<Expr>),
    Call(&'static Function, Vec<Expr>),
    /// A function of the state, and the time of its mean if that is not the stationary one.
    Mean(Expr, Vec<Expr>),
    /// The body of a definition, and the arguments for its parameters.
    Defined(Expr, Vec<Expr>),
    Parameter(usize),
    Negative(Expr),
    /// A sum or a product, from left to right.
    Arithmetic(Expr, Vec<(Operator, Expr)>),
    Power(Expr, Expr),
    Comparison(Expr, Vec<(Relation, Expr)>),
    Not(Expr),
    All(Vec<Expr>),
    Any(Vec<Expr>),
}

impl Node {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Parameter(_) => Vec::new(),
            Self::Value(_, parts) | Self::Call(_, parts) | Self::All(parts) | Self::Any(parts) => {
                parts.iter().collect()
            }
            Self::Defined(body, arguments) | Self::Mean(body, arguments) => arguments.iter().chain([body]).collect(),
            Self::Negative(only) | Self::Not(only) => vec![only],
            Self::Arithmetic(first, rest) => rest.iter().map(|(_, term)| term).chain([first]).collect(),
            Self::Power(base, exponent) => vec![base, exponent],
            Self::Comparison(first, rest) => rest.iter().map(|(_, side)| side).chain([first]).collect(),
        }
    }
}

impl Expr {
    pub fn text(&self) -> &str {
        self.source[self.span.clone()].trim()
    }

    pub fn uses(&self, name: &str) -> bool {
        let is_called = || self.text().split('(').next().is_some_and(|own| own.trim() == name);
        matches!(&*self.node, Node::Value(own, _) if own == name)
            || matches!(*self.node, Node::Defined(..) | Node::Mean(..)) && is_called()
            || self.node.children().into_iter().any(|child| child.uses(name))
    }
}
