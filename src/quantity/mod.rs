//! What can be measured of one rule on one game or matrix.
//!
//! A [`Model`] holds the chains. A [`Quantity`] says how to measure one number on it, and [`ALL`] lists them for
//! `analyze`, sweeps, formulas, help and Python. Nothing is computed until it is named.

mod accuracy;
mod decide;
mod evaluate;
mod input;
mod library;
mod lumping;
mod meter;
mod model;
mod observable;
mod observed;
mod parameters;
mod relaxed;
mod space;
mod states;
mod subject;
mod threshold;

pub use accuracy::Accuracy;
pub(crate) use accuracy::{printing, rounded_up};
pub(crate) use decide::{Decision, decide};
pub(crate) use input::Input;
pub use input::StartAt;
pub use library::*;
pub use meter::{Kind, Lumping, Quantity};
pub(crate) use meter::{Meter, Modular, Ties};
pub use model::Model;
pub(crate) use model::Reference;
pub(crate) use observable::{Observer, PROFILE_NAMES, Players, Reading};
pub(crate) use observed::{Deviations, Observed};
pub use parameters::Parameters;
pub(crate) use relaxed::Relaxed;
pub use space::StateSpace;
pub use states::States;
pub(crate) use states::{find_action, read_profile, symmetric_profile};
pub use subject::{Subject, Summary};
pub use threshold::Threshold;
