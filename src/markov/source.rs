//! What the solvers see of a chain: its moves, and what is known of it.

use std::sync::Arc;

use crate::error::Result;
use crate::linalg::Sparse;
use crate::number::{Big, Enclosed, Exact, Leading, Residue, Scalar, Wide};

/// What is known of a chain before any of its moves is computed.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The number of states, which is at least 1.
    pub states: usize,
    /// The number of entries in [`Source::moves`].
    pub moves: usize,
    /// The number of rows of V, if [`Source::factors`] gives U and V.
    pub inner_states: Option<usize>,
    /// The roundings by which a move may be off beyond the usual, as where it is a product of many chances.
    pub extra_roundings: usize,
    /// Whether the moves are rates, and time is continuous.
    pub continuous: bool,
    /// Whether every state is known to reach every other, with period 1.
    pub ergodic: bool,
    /// Whether the chain is known to be reversible. Then [`Source::weights`] gives its law.
    pub reversible: bool,
    /// Whether it is known, besides, to have no negative eigenvalue.
    pub positive_spectrum: bool,
    /// β and values v, if the law is known to be in proportion to e^{βv}. Chains that share them share their law.
    /// [`Source::weights`] then gives it, even if the chain is not reversible.
    pub gibbs: Option<(Exact, Arc<[Exact]>)>,
}

/// P as a product of three or more stochastic matrices, which need not be square.
pub struct Stages<S> {
    /// First to last. From any state, no two paths through them end alike.
    pub factors: Vec<Sparse<S>>,
    /// The diagonal of P.
    pub holding: Vec<f64>,
}

/// A chain that can give its moves in any arithmetic. `bits` is the precision to give them at.
///
/// Compute in `S::Ranged` and [`convert`](Scalar::convert) each finished entry, so that in doubles an entry
/// is right or zero; list such a zero all the same. The solvers then choose a wider arithmetic.
pub trait Source: Send + Sync + 'static {
    /// What is known without computing.
    fn facts(&self) -> Facts;

    /// The transition matrix P, its diagonal included and computed without cancellation.
    /// In continuous time, the rates; a diagonal is then ignored.
    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>>;

    /// Stochastic U and V with P = UV, where VU is a smaller chain.
    fn factors<S: Scalar>(&self, _bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        Ok(None)
    }

    /// P in stages, if they have at most so many entries in all.
    fn stages<S: Scalar>(&self, _most_entries: f64, _bits: usize) -> Result<Option<Stages<S>>> {
        Ok(None)
    }

    /// A multiple of the stationary law, if a formula gives one. It is never asked for in doubles.
    fn weights<S: Scalar>(&self, _bits: usize) -> Option<Vec<S>> {
        None
    }
}

/// [`Source`] in one arithmetic, which unlike it can be a trait object.
pub trait SourceIn<S>: Send + Sync {
    fn moves(&self, bits: usize) -> Result<Sparse<S>>;
    fn factors(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>>;
    fn stages(&self, _most_entries: f64, _bits: usize) -> Result<Option<Stages<S>>> {
        Ok(None)
    }
    fn weights(&self, bits: usize) -> Option<Vec<S>>;
}

impl<S: Scalar, T: Source> SourceIn<S> for T {
    fn moves(&self, bits: usize) -> Result<Sparse<S>> {
        Source::moves(self, bits)
    }
    fn factors(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        Source::factors(self, bits)
    }
    fn stages(&self, most_entries: f64, bits: usize) -> Result<Option<Stages<S>>> {
        Source::stages(self, most_entries, bits)
    }
    fn weights(&self, bits: usize) -> Option<Vec<S>> {
        Source::weights(self, bits)
    }
}

pub trait AnySource:
    SourceIn<f64> + SourceIn<Wide> + SourceIn<Big> + SourceIn<Enclosed> + SourceIn<Residue> + SourceIn<Leading>
{
}

impl<T: Source> AnySource for T {}
