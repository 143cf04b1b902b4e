//! The first argument of `mean`, which is handed over unevaluated.

use std::sync::Arc;

use super::syntax::{Expr, Formula};
use crate::number::Interval;

/// A function of the state, with the values that the parameters of its definition have.
#[derive(Clone, Copy)]
pub struct Integrand<'a> {
    pub(super) body: &'a Expr,
    pub(super) arguments: &'a [Interval],
}

impl<'a> From<&'a Formula> for Integrand<'a> {
    fn from(formula: &'a Formula) -> Self {
        Self { body: &formula.0, arguments: &[] }
    }
}

impl<'a> Integrand<'a> {
    /// Whether evaluating it may ask for the value of `name`.
    pub fn uses(self, name: &str) -> bool {
        self.body.uses(name)
    }

    /// The text that it was parsed from.
    pub fn text(self) -> &'a str {
        self.body.text()
    }

    /// A number that no other part of a living formula has, and the values of the parameters.
    pub(crate) fn identity(self) -> (usize, &'a [Interval]) {
        (Arc::as_ptr(&self.body.node).addr(), self.arguments)
    }
}
