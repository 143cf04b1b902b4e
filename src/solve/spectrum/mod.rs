//! The eigenvalues of largest modulus, and the least one.

mod discs;
mod general;
mod least;
mod mode;
mod reversible;
mod scales;

pub use general::all_modes;
pub use least::{laplacian_norm, least_by_lanczos};
pub use mode::{Mode, slowest};
pub use reversible::slow_modes;
pub use scales::modes_by_scale;
