//! A chain at one precision.

use std::sync::Arc;

use super::multigrid::Multigrid;
use super::plan;
use super::rounding::Rounding;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Sparse;
use crate::markov::source::AnySource;
use crate::markov::{Arithmetic, Facts, Law, Transition, entries};
use crate::number::{Precision, Real, Scalar};
use crate::spelling::option_with;

/// A chain as it was given, with the precision that it is solved at.
#[derive(Clone)]
pub struct Problem {
    pub source: Arc<dyn AnySource>,
    pub facts: Facts,
    pub precision: Precision,
    /// Whether work is limited, because nobody asked for these digits.
    pub has_budget: bool,
    /// The same for every arithmetic.
    pub multigrid: Arc<Multigrid>,
}

impl Problem {
    /// The chain of `source`, in doubles.
    pub fn new(source: Arc<dyn AnySource>, facts: Facts) -> Self {
        let multigrid = Arc::new(Multigrid::new(source.clone(), facts.clone()));
        Self { source, facts, precision: Precision::Double, has_budget: false, multigrid }
    }

    pub fn bits(&self) -> usize {
        self.precision.bits()
    }

    pub fn entries<S: Arithmetic>(&self) -> Result<Sparse<S>> {
        entries(&*self.source, &self.facts, self.bits())
    }

    pub fn transition<S: Arithmetic>(&self) -> Result<Transition<S>> {
        Transition::new(&*self.source, &self.facts, self.bits())
    }

    /// Refuses `work` that is past the budget. It is counted at the least precision.
    pub fn afford(&self, work: f64) -> Result<()> {
        if !self.has_budget || work * plan::cost_of_bits(self.bits()) <= limits::UNASKED_WORK {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "this needs arithmetic of {} bits, which would take long on {} states\nhelp: pass {} to compute it all the same",
            self.bits(),
            self.facts.states,
            option_with("digits", "12")
        )))
    }
}

/// The stationary law, as the other solvers take it.
pub struct Limit {
    pub law: Law,
    /// The relative error of each mass.
    pub rounding: Rounding,
}

impl Limit {
    pub fn masses<S: Scalar>(&self) -> Vec<S> {
        self.law.iter().map(Real::convert).collect()
    }
}
