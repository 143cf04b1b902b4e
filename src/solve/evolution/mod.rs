//! μ^t = μ^0 P^t, at any t, with a bound on its error in ℓ1.
//!
//! Time is counted in whole ticks: steps, or in continuous time an interval too short to notice.
//! It is cut into time scales. The first is the chain itself, or its chain on lines. Each later one
//! is the chain on the wells of the one before, and takes over once the rest is too fast to matter.
//! Within a time scale a law is moved by sparse steps, by a series in a resolvent or by squaring.

mod path;
mod plateau;
mod powers;
mod propagator;
mod resolvent;
mod resolvent_series;
#[cfg(test)]
mod tests;
mod time_scale;
mod timeline;
mod wells;

pub use path::Path;
pub use propagator::Purpose;
pub use timeline::Timeline;
