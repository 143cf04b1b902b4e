//! Claims about a chain, and their verdicts.
//!
//! A [`Claim`] is one of the paper's, or a formula of a user's. [`study::check`](crate::study::check) makes a
//! [`Finding`] of it for each rule; `docs/claims.md` has each statement, with its proof or counterexample.

mod bottleneck;
mod check;
mod claim;
mod decay;
mod finding;
mod hypothesis;
mod inequality;
mod regret;
mod statements;
mod strain;
mod symbols;
mod variable;
mod worst;

pub use claim::{Claim, Status};
pub(crate) use finding::VACUOUS;
pub use finding::{Finding, Verdict};
pub use hypothesis::Hypothesis;
pub(crate) use statements::theorem_time;
pub(crate) use strain::Strain;
pub use variable::Variable;

pub use crate::formula::Relation;
pub use crate::quantity::Threshold;
