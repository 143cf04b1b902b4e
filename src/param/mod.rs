//! Options, each declared once.
//!
//! A rule or a family of games lists its [`Param`]s. Flags, Python keywords, help, validation, the axes of a
//! sweep and the parameters of a result all follow from that list.

mod common;
mod declaration;
mod names;
mod value;
mod values;

pub use common::{BETA, EPSILON, SEED};
pub use declaration::{Domain, Fallback, Param, Range};
pub(crate) use names::{by_name, distinct};
pub use value::Value;
pub use values::Values;
