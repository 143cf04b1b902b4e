//! Formulas such as `mixing_time <= log(4/mu_min)/gap`, evaluated on intervals.
//!
//! A formula knows arithmetic, a few functions, and the [`Names`] that it is parsed with. It can do nothing
//! but ask for their [`Values`]. A condition is a number too: 1 if it is true, 0 if it is false, and the
//! interval [0, 1] if rounding leaves that open.

mod compiled;
mod definitions;
mod evaluate;
mod functions;
mod integrand;
mod margin;
mod names;
mod parse;
mod polynomial;
mod reduce;
mod substitute;
mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod tracked;

use std::fmt;

pub(crate) use compiled::{Compiled, Point};
pub use definitions::Definitions;
pub use evaluate::Values;
pub use integrand::Integrand;
pub(crate) use names::Within;
pub use names::{Meaning, Names, OwnNames};
pub(crate) use polynomial::Polynomial;
pub(crate) use reduce::{Residues, no_identity};
pub use syntax::{Formula, Relation};
pub(crate) use term::{Kind, Term, Variables};
pub(crate) use tracked::Tracked;

use self::evaluate::Evaluator;
use self::reduce::Reducer;
use self::syntax::{Expr, Node};
use crate::error::Result;
use crate::number::{Interval, Residue};

/// One comparison of a formula: `a <= b <= c` has two.
#[derive(Clone, Debug)]
pub struct Link {
    /// The left side.
    pub left: Formula,
    /// How the sides are claimed to compare.
    pub relation: Relation,
    /// The right side.
    pub right: Formula,
}

impl Formula {
    /// Parses `text`. An error shows the place with a caret, and for an unknown name the nearest known one.
    pub fn parse(text: &str, names: &dyn Names) -> Result<Self> {
        parse::parse(text, names, &[], false).map(Self)
    }

    /// Parses `text`, which must be true or false, such as a comparison.
    pub fn parse_condition(text: &str, names: &dyn Names) -> Result<Self> {
        parse::parse(text, names, &[], true).map(Self)
    }

    /// Whether this is true or false, and not a number.
    pub fn is_condition(&self) -> bool {
        self.0.is_condition
    }

    /// An interval that holds the value, from arithmetic in `bits`.
    ///
    /// [`Error::Undefined`](crate::Error::Undefined) says why there is no value, as for a division by zero.
    /// [`Error::Accuracy`](crate::Error::Accuracy) means that narrower values are needed to tell if there is one.
    pub fn enclose(&self, values: &dyn Values, bits: usize) -> Result<Interval> {
        Evaluator { values, bits, arguments: &[] }.enclose(&self.0)
    }

    /// Whether a condition is true; `None` if the intervals leave that open.
    pub fn truth(&self, values: &dyn Values, bits: usize) -> Result<Option<bool>> {
        Evaluator { values, bits, arguments: &[] }.truth(&self.0)
    }

    /// The value modulo the prime of `residues`. Intervals in `bits` choose the branches of `min`, `max` and `abs`.
    pub(crate) fn residue(&self, values: &dyn Values, residues: &dyn Residues, bits: usize) -> Result<Residue> {
        Reducer { evaluator: Evaluator { values, bits, arguments: &[] }, residues, arguments: &[] }.reduce(&self.0)
    }

    /// The comparisons that must all hold, if this is a chain of them, or several joined by `and`.
    pub fn links(&self) -> Option<Vec<Link>> {
        match &*self.0.node {
            Node::Comparison(first, rest) => {
                let lefts = std::iter::once(first).chain(rest.iter().map(|(_, side)| side));
                let link = |(left, (relation, right)): (&Expr, &(Relation, Expr))| Link {
                    left: Self(left.clone()),
                    relation: *relation,
                    right: Self(right.clone()),
                };
                Some(lefts.zip(rest).map(link).collect())
            }
            Node::All(parts) => {
                let links: Option<Vec<_>> = parts.iter().map(|part| Self(part.clone()).links()).collect();
                links.map(|links| links.concat())
            }
            Node::Defined(body, arguments) if arguments.is_empty() => Self(body.clone()).links(),
            _ => None,
        }
    }

    /// Whether evaluating this may ask for the value of `name`, or use its definition.
    pub fn uses(&self, name: &str) -> bool {
        self.0.uses(name)
    }
}

/// The text that it was parsed from.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.text())
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
