//! Learners whose regret vanishes: multiplicative weights, and Blum and Mansour's reduction of swap regret to it.
//!
//! Costs lie in [0, 1], and a learner is charged their mean under her strategy, so no run is random.
//!
//! ```
//! use logitchain::dynamics::regret::{Algorithm, Learner};
//!
//! let mut learner = Learner::new(Algorithm::Mwu, 2, 1000, None)?;
//! for _ in 0..1000 {
//!     learner.observe(&[0.25, 0.75]);
//! }
//! assert!(learner.regret() <= learner.bound());
//! # Ok::<(), logitchain::Error>(())
//! ```

mod adversary;
mod learner;
mod pair_play;
mod self_play;

pub use adversary::Adversary;
pub(crate) use learner::Rounds;
pub use learner::{Algorithm, Learner};
pub(crate) use pair_play::PairPlay;
pub(crate) use self_play::SelfPlay;
