//! The claims of the paper: formulas and verdicts, and no solver.
//!
//! A [`Claim`] is checked on a [`Case`] and gives a [`Finding`]. [`study::check`](crate::study::check)
//! makes the cases of a game; `docs/claims.md` has each statement, with its proof or counterexample.

mod bottleneck;
mod case;
mod claim;
mod decay;
mod finding;
mod formula;
mod hypothesis;
mod inequality;
mod log_sobolev;
mod moves;
mod play;
mod regret;
mod statements;
mod threshold;

pub use case::Case;
pub(crate) use case::{Effort, Slot};
pub use claim::{Claim, Status};
pub(crate) use finding::VACUOUS;
pub use finding::{Finding, Verdict};
pub use hypothesis::Hypothesis;
pub use inequality::Relation;
pub(crate) use play::{Layout, Play};
pub use threshold::Threshold;
pub(crate) use threshold::{Levels, eq_6};
