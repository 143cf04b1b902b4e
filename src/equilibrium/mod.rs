//! The solution concepts, from the narrowest to the widest: strong, pure and mixed Nash,
//! correlated and coarse correlated equilibria.
//!
//! ```
//! use logitchain::{Game, equilibrium};
//!
//! let game = Game::read("fixtures/lecture/traffic-lights.json")?;
//! assert_eq!(equilibrium::pure(&game).len(), 2);
//! assert_eq!(equilibrium::mixed(&game)?.equilibria.len(), 3);
//! # Ok::<(), logitchain::Error>(())
//! ```

mod correlated;
mod dominance;
mod doubles;
mod incentives;
mod joint_law;
mod mixed;
mod pure;
mod strong;
mod tableau;
mod vectors;
mod welfare;

pub use correlated::{Correlation, Extreme, Extremes, correlated};
pub(crate) use doubles::{Doubles, product_into, unit_costs};
pub(crate) use incentives::{Incentives, Switch};
pub use joint_law::JointLaw;
pub use mixed::{Mixed, MixedEquilibrium, mixed};
pub(crate) use pure::{best_on_line, pure_counts};
pub use pure::{pure, restricted};
pub(crate) use strong::{Coalition, breaking_coalitions};
pub(crate) use welfare::price;
