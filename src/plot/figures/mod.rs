//! The figure of each study's record.

mod barrier_tree;
mod curve;
mod figure_1;
mod folder;
mod law;
mod regret;
mod shared;
mod simulation;
mod slack;
mod sweep;

pub use barrier_tree::barrier_tree;
pub use curve::CurvePlot;
#[cfg(feature = "python")]
pub(crate) use figure_1::figure_1;
pub use law::stationary;
pub use regret::regrets;
pub use simulation::{play, simulation};
pub use slack::{every_slack, slack};
pub use sweep::SweepPlot;
