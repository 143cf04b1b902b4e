//! A game and a learning rule make a chain.

mod any_rule;
mod arborescence;
pub mod best_response;
mod binary;
mod count_chain;
mod dissection;
mod fixed_share;
mod game_chain;
mod log_linear;
mod metropolis;
mod modified;
mod noisy;
pub mod regret;
mod resistance;
mod rule;
mod rule_name;
mod sampler;
mod walker;

pub(crate) use any_rule::AnyRule;
pub use binary::Binary;
pub use count_chain::Anonymous;
pub use fixed_share::FixedShare;
pub use log_linear::LogLinear;
pub use metropolis::Metropolis;
pub use modified::Modified;
pub use noisy::Noisy;
pub use resistance::Resistance;
pub use rule::{Beta, Guarantees, Rule};
pub use rule_name::RuleName;
pub(crate) use rule_name::by_name;
pub use sampler::{Sample, Sampler};
