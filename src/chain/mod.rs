//! Markov chains: laws, classes, evolution, gaps and times. Nothing here knows games.
//!
//! Each method of [`Chain`] gives a plain value. [`Chain::solve`] takes the same as a [`question`], and gives
//! an [`Answer`], which also has the error and the method.

mod annealing;
mod approx;
mod bottleneck;
mod curve;
mod derived;
mod distance;
mod gap;
mod handle;
mod job;
mod matrix;
mod mixing_bounds;
mod moves;
mod pairs;
mod passage;
mod reached;
mod spectrum;
mod stationary;
mod times;
mod vanishing_noise;
mod visits;
mod worst_start;

/// What [`Chain::solve`] can be asked.
pub mod question {
    pub use super::bottleneck::Bottleneck;
    pub use super::curve::{Curve, WorstRegret};
    pub use super::distance::{MatrixDistance, StationaryDistance};
    pub use super::gap::{Gap, LogSobolevBounds};
    pub use super::job::Question;
    pub use super::moves::Moves;
    pub use super::pairs::{Kemeny, MaxHit, PassageTimes, ReturnTimes};
    pub use super::passage::{FirstHit, HittingTime, HittingTimes};
    pub use super::reached::Reached;
    pub use super::spectrum::{AbsoluteGap, Eigenvalues, LeastEigenvalue};
    pub use super::stationary::{ClassLaws, Stationary};
    pub use super::times::{ConvergenceTime, MixingTime, WorstConvergenceTime};
    pub use super::visits::{BackwardCommittor, Visits};
    pub use super::worst_start::{Separation, WorstDistance};
}

pub use crate::linalg::Sparse;
pub use crate::markov::{
    Class, Classes, Facts, Law, Matrix, MatrixOptions, Objective, Reversal, Source, Stages, Start,
};
pub(crate) use crate::markov::{Listing, StateNames, out_rates, require_square, require_states};
pub use crate::solve::answer::{Answer, Basis, ErrorBound, Solver, Solvers, Trace};
pub use crate::solve::curve::{Point, PointErrors};
pub use crate::solve::goal::{Goal, Method};
pub use crate::solve::log_sobolev::LogSobolev;
pub(crate) use crate::solve::stationary::small_stationary;
pub(crate) use annealing::{AnnealedLaws, Annealing, Stage, require_annealable};
pub use handle::Chain;
pub use spectrum::Eigenvalue;
pub(crate) use vanishing_noise::VanishingNoise;
