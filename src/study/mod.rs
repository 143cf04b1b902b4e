//! The jobs behind the commands. Each takes typed options and returns a record that serialises.

mod bench;
mod check;
mod compare;
mod expect;
mod hunt;
mod landscape;
mod model;
mod notes;
mod settings;
mod setup;
mod simulate;
mod states;
mod stationary;
mod subject;
mod transitions;

pub use crate::dynamics::RuleName;
pub use bench::Bench;
pub use check::{Check, check};
pub use compare::{Distances, compare};
pub use expect::{Comparison, Difference, ExpectedLaw, Fit, Test, Tolerance};
pub use hunt::{Hunt, HuntOptions, hunt};
pub use landscape::{Landscape, LandscapeOptions, NamedWell, Passages, Tuning, landscape};
pub use model::{Instance, Model, Parameters};
pub use notes::Notes;
pub use settings::{Settings, StartAt};
pub use setup::{Context, Setup};
pub use simulate::{Estimate, SimulateOptions, Simulation, simulate};
pub use states::States;
pub use stationary::{ClassLaw, Stationary, stationary};
pub use subject::{Subject, Summary};
pub(crate) use transitions::full_row;
pub use transitions::{Transitions, matrix};

use crate::number::{Exact, serialize_exact};

/// For `#[serde(serialize_with)]`: an exact number, or `null`.
pub(crate) fn serialize_optional<S: serde::Serializer>(value: &Option<Exact>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => serialize_exact(value, to),
        None => to.serialize_none(),
    }
}
