//! A game and a learning rule make a chain.

mod arborescence;
pub(crate) mod best_response;
mod beta;
mod choice;
mod count_chain;
mod dissection;
mod game_chain;
mod guarantees;
mod protocol;
pub mod regret;
mod resistance;
mod rule;
pub mod rules;
mod sampler;
mod spec;
mod walker;

pub use beta::Beta;
pub use guarantees::Guarantees;
pub use protocol::Protocol;
pub use resistance::Resistance;
pub use rule::{Anonymous, Rule};
pub(crate) use sampler::{Sample, Sampler};
pub use spec::RuleSpec;
