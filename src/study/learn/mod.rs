//! Where best responses and no-regret learning lead.

mod best_response;
mod no_regret;
mod opponent;

pub use best_response::{BestResponse, BestResponseOptions, End, GraphFacts, PathMove, SinglePath, best_response};
pub use no_regret::{NoRegret, NoRegretOptions, PlayerRegret, RegretPoint, no_regret};
pub use opponent::{Opponent, Yardsticks};
