//! `analyze` over a grid of games and parameters, with one row for each rule at each point.

mod grid;
mod plan;
mod result;
mod row;
mod run;
mod values;

pub use grid::GameSource;
pub(crate) use grid::digest;
pub use plan::{Sweep, SweepOptions};
pub use result::SweepResult;
pub use row::{Entry, Heading, Row};
pub(super) use values::parse_values_up_to;
pub use values::{Shard, parse_values};
