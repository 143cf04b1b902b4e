//! The first time at which something measured on μ^t is down to a threshold.

mod convergence;
mod curvature;
mod low_rank;
mod mixing;
mod rational;
mod search;
mod ties;

pub use convergence::Convergence;
pub use mixing::mixing_time;
pub use rational::Rational;
pub use search::Demand;
pub use ties::Ties;
