//! Exact analysis of learning in potential games.

#![warn(missing_docs)]

mod error;
pub mod interrupt;
pub mod limits;
pub mod number;

mod linalg;

pub mod chain;
pub mod game;

pub mod equilibrium;

pub mod dynamics;

pub mod claims;

pub mod study;

pub mod format;

pub use chain::{Chain, Law, Matrix, MatrixOptions, Method, Objective, Options, Start};
pub use dynamics::{Binary, FixedShare, LogLinear, Metropolis, Noisy, Rule};
pub use error::{Error, Result};
pub use game::{AnyGame, Game};
pub use number::{Exact, Precision, Real};
