//! Options, each declared once.
//!
//! A rule or a family of games lists its [`Param`]s. Flags, Python keywords, help, validation, the axes of a
//! sweep and the parameters of a result all follow from that list.

mod common;
mod declaration;
mod log_weights;
mod names;
mod value;
mod values;

pub use common::{BETA, EPSILON, SEED};
pub use declaration::{Domain, Fallback, Param, Range};
pub use log_weights::LogWeights;
pub(crate) use names::{by_name, distinct};
pub use value::Value;
pub use values::Values;
