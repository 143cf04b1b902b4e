//! The chain that users hold, and the choice of arithmetic.

use std::collections::BTreeMap;
use std::f64::consts::LOG10_2;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ndarray::Array2;

use super::transition::entries;
use super::workspace::{Problem, Workspace};
use super::{Classes, Facts, Law, LogSobolev, Options, Source, Sparse};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Big, Precision, Real, Scalar, Wide};

/// The most digits that a tie or a difference is followed to.
const MOST_DIGITS: usize = 12_000;

/// Evaluates `$body` on the chain's workspace in the cheapest arithmetic that is right. A solver
/// reports [`Error::Accuracy`] in doubles where underflow could matter, and runs again on wide exponents.
macro_rules! solve {
    ($chain:expr, |$space:ident| $body:expr) => {
        $chain.in_pool(|| match $chain.options().precision {
            crate::number::Precision::Digits(_) => {
                let $space = &$chain.kept.big;
                $body
            }
            crate::number::Precision::Double => {
                let $space = &$chain.kept.double;
                let in_doubles = $body;
                if !matches!(in_doubles, Err(crate::error::Error::Accuracy(_))) {
                    return in_doubles;
                }
                let $space = &$chain.kept.wide;
                $body
            }
        })
    };
}

/// A finite Markov chain. Nothing is computed until it is asked for; what is costly is then kept,
/// and clones share it. What does not exist is [`Error::Undefined`], with the reason.
#[derive(Clone)]
pub struct Chain {
    pub(super) kept: Arc<Kept>,
}

pub(super) struct Kept {
    pub double: Workspace<f64>,
    pub wide: Workspace<Wide>,
    pub big: Workspace<Big>,
    pub answers: Answers,
    /// The same chain with more digits, by their number.
    finer: Mutex<BTreeMap<usize, Chain>>,
}

#[derive(Default)]
pub(super) struct Answers {
    pub classes: OnceLock<Classes>,
    pub law: OnceLock<Law>,
    /// By [`Reversal`](super::Reversal), as are the next.
    pub gaps: [OnceLock<Real>; 2],
    pub log_sobolev: [OnceLock<LogSobolev>; 2],
    pub mixing_time: OnceLock<Real>,
}

impl Chain {
    /// The chain of `source`, with the default options.
    pub fn new(source: impl Source) -> Self {
        let (facts, options) = (source.facts(), Options::default());
        Self::of(&Problem { facts, source: Arc::new(source), options, is_unasked: false })
    }

    fn of(problem: &Problem) -> Self {
        let (double, wide, big) = (Workspace::new(problem), Workspace::new(problem), Workspace::new(problem));
        Self { kept: Arc::new(Kept { double, wide, big, answers: Answers::default(), finer: Mutex::default() }) }
    }

    /// The same chain, computed another way. Nothing that is kept is shared.
    #[must_use]
    pub fn with_options(&self, options: Options) -> Self {
        Self::of(&Problem { options, ..self.problem().clone() })
    }

    pub(super) fn with_digits(&self, digits: usize) -> Self {
        let options = Options { precision: Precision::Digits(digits), ..self.options() };
        let is_unasked = self.options().precision == Precision::Double;
        let fresh = || Self::of(&Problem { options, is_unasked, ..self.problem().clone() });
        self.kept.finer.lock().unwrap_or_else(PoisonError::into_inner).entry(digits).or_insert_with(fresh).clone()
    }

    /// The bits of the finest detail in the chain and its stationary law, whose masses are products of many moves.
    pub(super) fn detail_bits_of_law(&self) -> Result<usize> {
        let least = self.stationary()?.iter().filter(|mass| !mass.is_zero()).map(Real::log10).fold(0.0, f64::min);
        Ok(self.facts().detail_bits.max((-least / LOG10_2) as usize + 64))
    }

    /// The digits to try where this chain's could not tell two numbers apart. With `decisive_bits` they would be equal.
    pub(super) fn more_digits(&self, decisive_bits: usize) -> Result<usize> {
        let [own, decisive] = [self.problem().bits(), decisive_bits].map(|bits| bits as f64 * LOG10_2);
        let digits = if own < decisive && decisive < 5.0 * own { decisive } else { 3.0 * own } as usize;
        if digits > MOST_DIGITS {
            return Err(Error::Accuracy(format!("{own:.0} digits are not enough")));
        }
        log::info!("rounding would decide; going to {digits} digits");
        Ok(digits)
    }

    #[cfg(test)]
    pub(crate) fn source(&self) -> Arc<dyn crate::markov::source::AnySource> {
        self.problem().source.clone()
    }

    pub(super) fn problem(&self) -> &Problem {
        &self.kept.double.problem
    }

    /// How the chain's quantities are computed.
    pub fn options(&self) -> Options {
        self.problem().options
    }

    /// What is known of the chain without computing.
    pub fn facts(&self) -> &Facts {
        &self.problem().facts
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.facts().states
    }

    pub(super) fn answer<S: Scalar>(&self, value: S) -> Real {
        self.options().precision.round(value)
    }

    /// From outside the pool, each of a large job's many small parallel steps would wait for a thread to wake.
    pub(super) fn in_pool<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        if self.states() > 128 { rayon::scope(|_| job()) } else { job() }
    }

    /// The entries of P, its diagonal included; in continuous time, those of the generator.
    pub fn moves(&self) -> Result<Sparse<Real>> {
        Ok(match self.options().precision {
            Precision::Double => entries::<Wide>(self.problem())?.map(|entry| self.answer(*entry)),
            Precision::Digits(_) => entries::<Big>(self.problem())?.map(|entry| self.answer(entry.clone())),
        })
    }

    /// The same matrix in doubles. It is refused if an entry is past their range: [`Chain::moves`] holds any.
    pub fn transition_matrix(&self) -> Result<Array2<f64>> {
        let states = self.states();
        limits::require_memory(format_args!("a {states}×{states} matrix"), 8.0 * (states as f64).powi(2))?;
        let moves = entries::<Wide>(self.problem())?;
        for row in 0..states {
            if let Some((column, entry)) = moves.row(row).find(|(_, entry)| !entry.fits_double()) {
                let (row, column, entry) = (row + 1, column + 1, entry.into_real());
                return Err(Error::Accuracy(format!(
                    "entry ({row}, {column}) is {entry:.3}, which a double cannot hold"
                )));
            }
        }
        Ok(moves.map(|entry| entry.to_f64()).to_dense())
    }
}

impl std::fmt::Debug for Chain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Chain").field("states", &self.states()).field("options", &self.options()).finish()
    }
}
