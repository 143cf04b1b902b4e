//! A game and a learning rule make a chain.

mod any_choice;
mod arborescence;
pub(crate) mod best_response;
mod beta;
mod choice;
mod count_chain;
mod custom;
mod dissection;
mod game_chain;
mod guarantees;
mod known_law;
mod many_revisers;
mod one_reviser;
mod protocol;
pub mod regret;
mod resistance;
mod revisers;
mod rows;
mod rule;
pub mod rules;
mod sampler;
mod schedule;
mod spec;
mod trial;
mod walker;

pub use beta::Beta;
pub use choice::{Choice, Revision};
pub use guarantees::Guarantees;
pub use protocol::Protocol;
pub use resistance::Resistance;
pub use rule::{Anonymous, Rule};
pub(crate) use sampler::{Sample, Sampler};
pub(crate) use schedule::SCHEDULING;
pub use schedule::Schedule;
pub use spec::RuleSpec;
pub use trial::Trial;
