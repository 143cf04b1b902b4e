//! Exact analysis of learning in potential games: stationary laws, gaps, mixing times and the bounds of
//! theorems, right at any rationality β and any time t.
//!
//! A [`Game`] and a [`Rule`] make a [`Chain`], whose answers are [`Real`]s that never underflow:
//!
//! ```
//! use logitchain::{Game, LogLinear, Rule};
//!
//! let game = Game::read("fixtures/planted-10x10.json")?;
//! let chain = LogLinear::new(90.0)?.chain(&game)?;
//! println!("{}", chain.gap_pp_star()?);
//! # Ok::<(), logitchain::Error>(())
//! ```
//!
//! A [`Matrix`] makes a chain from any transition matrix or generator. Each command of the program is
//! a function of the same name in [`study`], and [`format`](mod@format) reads and writes the files.

#![warn(missing_docs)]

pub mod spelling;

mod error;
pub mod interrupt;
pub mod limits;
mod memo;
pub mod number;

pub mod param;

pub mod formula;

mod linalg;

mod markov;

mod solve;

pub mod chain;
pub mod game;

pub mod equilibrium;

pub mod dynamics;

pub mod quantity;

pub mod claims;

pub mod study;

pub mod format;

pub mod report;

pub mod testing;

#[cfg(feature = "plots")]
pub mod plot;

#[cfg(feature = "python")]
mod python;

pub use chain::{Chain, Goal, Law, Matrix, MatrixOptions, Method, Objective, Start};
pub use dynamics::Rule;
pub use dynamics::rules::{Binary, FixedShare, LogLinear, Metropolis, Noisy};
pub use error::{Error, Result};
pub use game::{AnyGame, Game};
pub use number::{Exact, Precision, Real};

/// The pages whose Rust examples `cargo test` runs.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/certificates.md")]
#[doc = include_str!("../docs/bounds.md")]
#[doc = include_str!("../docs/equilibria.md")]
#[doc = include_str!("../docs/formats.md")]
#[doc = include_str!("../docs/game-classes.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/learning.md")]
#[doc = include_str!("../docs/populations.md")]
#[doc = include_str!("../docs/regression-tests.md")]
#[doc = include_str!("../docs/rules.md")]
#[doc = include_str!("../docs/symmetric.md")]
#[doc = include_str!("../docs/tutorial.md")]
struct Manual;
