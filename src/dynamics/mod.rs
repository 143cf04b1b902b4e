//! A game and a learning rule make a chain.

mod arborescence;
pub mod best_response;
mod count_chain;
mod dissection;
mod game_chain;
mod protocol;
pub mod regret;
mod resistance;
mod rule;
pub mod rules;
mod sampler;
mod spec;
mod walker;

pub use count_chain::Anonymous;
pub use protocol::Protocol;
pub use resistance::Resistance;
pub use rule::{Beta, Guarantees, Rule};
pub use sampler::{Sample, Sampler};
pub use spec::RuleSpec;
