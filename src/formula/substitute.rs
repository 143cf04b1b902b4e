//! Putting a number in place of a name.

use std::sync::Arc;

use super::syntax::{Expr, Formula, Node};
use crate::number::Exact;

impl Formula {
    /// The same formula with `value` wherever it would ask for `name`. It prints as before.
    #[must_use]
    pub fn at(&self, name: &str, value: &Exact) -> Self {
        Self(substitute(&self.0, name, value))
    }
}

fn substitute(part: &Expr, name: &str, value: &Exact) -> Expr {
    let one = |part: &Expr| substitute(part, name, value);
    let each = |parts: &[Expr]| parts.iter().map(one).collect();
    let node = match &*part.node {
        Node::Number(_) | Node::Parameter(_) => return part.clone(),
        Node::Value(own, arguments) if own == name && arguments.is_empty() => Node::Number(value.clone()),
        Node::Value(own, arguments) => Node::Value(own.clone(), each(arguments)),
        Node::Call(function, arguments) => Node::Call(function, each(arguments)),
        Node::Defined(body, arguments) => Node::Defined(one(body), each(arguments)),
        Node::Mean(function, time) => Node::Mean(one(function), each(time)),
        Node::Negative(only) => Node::Negative(one(only)),
        Node::Arithmetic(first, rest) => {
            Node::Arithmetic(one(first), rest.iter().map(|(operator, term)| (*operator, one(term))).collect())
        }
        Node::Power(base, exponent) => Node::Power(one(base), one(exponent)),
        Node::Comparison(first, rest) => {
            Node::Comparison(one(first), rest.iter().map(|(relation, side)| (*relation, one(side))).collect())
        }
        Node::Not(only) => Node::Not(one(only)),
        Node::All(parts) => Node::All(each(parts)),
        Node::Any(parts) => Node::Any(each(parts)),
    };
    Expr { node: Arc::new(node), ..part.clone() }
}
