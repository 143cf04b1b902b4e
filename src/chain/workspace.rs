//! A chain in one arithmetic.

use std::sync::{Arc, OnceLock};

use super::Facts;
use super::evolution::Evolution;
use super::transition::Transition;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Kernel;
use crate::markov::source::{AnySource, SourceIn};
use crate::number::{Big, Precision, Wide};

/// Whether shortcuts are taken. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The planner chooses from the chain's size and structure.
    #[default]
    Auto,
    /// Plain elimination and squaring of the full matrix; no formula for the law is used.
    Dense,
}

impl Method {
    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
        }
    }
}

/// How a chain's quantities are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// How many digits are kept.
    pub precision: Precision,
    /// Whether shortcuts are taken.
    pub method: Method,
}

/// One of the three arithmetics that chains are solved in.
pub(super) trait Arithmetic: Kernel {
    /// The arithmetic of the same precision in which nothing underflows.
    type Wider: Arithmetic;
    const NAME: &str;
    const UNDERFLOWS: bool = false;
    fn source(source: &dyn AnySource) -> &dyn SourceIn<Self>;
}

macro_rules! arithmetic {
    ($type:ty, $wider:ty, $name:literal $(, $underflows:item)?) => {
        impl Arithmetic for $type {
            type Wider = $wider;
            const NAME: &str = $name;
            $($underflows)?
            fn source(source: &dyn AnySource) -> &dyn SourceIn<Self> {
                source
            }
        }
    };
}

arithmetic!(f64, Wide, "doubles", const UNDERFLOWS: bool = true;);
arithmetic!(Wide, Wide, "doubles with wide exponents");
arithmetic!(Big, Big, "arbitrary precision");

/// A chain as it was given, with the options that it is solved under.
#[derive(Clone)]
pub(super) struct Problem {
    pub source: Arc<dyn AnySource>,
    pub facts: Facts,
    pub options: Options,
    /// Whether the digits were raised only to settle a tie, or a difference that cancels.
    pub is_unasked: bool,
}

impl Problem {
    /// Refuses a step in unasked digits that would take long. `work` is counted at the least precision.
    pub fn require_worth_waiting(&self, work: f64) -> Result<()> {
        if !self.is_unasked || work * (1.0 + self.bits() as f64 / 128.0).powi(2) / 9.0 <= limits::UNASKED_WORK {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "{} bits would take long on {} states\nhelp: pass --digits 12 to compute it all the same",
            self.bits(),
            self.facts.states
        )))
    }

    pub fn bits(&self) -> usize {
        self.options.precision.bits()
    }

    pub fn takes_shortcuts(&self) -> bool {
        self.options.method == Method::Auto
    }

    /// Whether iterations that stop at the rounding of doubles may be tried. On a small chain
    /// elimination is as quick.
    pub fn may_iterate(&self) -> bool {
        self.takes_shortcuts() && self.options.precision == Precision::Double && self.facts.states > 400
    }
}

/// What has been built for a chain in one arithmetic.
pub(super) struct Workspace<S: Arithmetic> {
    pub problem: Problem,
    transition: OnceLock<Transition<S>>,
    evolution: OnceLock<Evolution<S>>,
}

impl<S: Arithmetic> Workspace<S> {
    pub fn new(problem: &Problem) -> Self {
        Self { problem: problem.clone(), transition: OnceLock::new(), evolution: OnceLock::new() }
    }

    pub fn transition(&self) -> Result<&Transition<S>> {
        kept(&self.transition, || Transition::new(&self.problem))
    }

    pub fn evolution(&self) -> Result<&Evolution<S>> {
        kept(&self.evolution, || Evolution::new(&self.problem, self.transition()?))
    }
}

/// The value in `cell`, computed if need be. Two threads may both compute it: a thread that waited
/// instead could deadlock, as rayon lets the computing thread take on other jobs meanwhile.
pub(super) fn kept<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}
