//! The jobs behind the commands. Each takes typed options and returns a record that serialises.

mod analyze;
mod bench;
mod check;
mod compare;
mod curve;
mod equilibria;
mod expect;
mod field;
mod generate;
mod grid;
mod hunt;
mod idle;
mod instance;
mod landscape;
mod learn;
mod lumping;
mod model;
mod notes;
mod options;
mod parameters;
mod reproduce;
mod settings;
mod setup;
mod simulate;
mod sketch;
mod states;
mod stationary;
mod subject;
mod sweep;
mod transitions;

pub use analyze::{Analysis, RuleAnalysis, analyze};
pub use bench::Bench;
pub use check::{Check, check};
pub use compare::{Distances, compare};
pub use curve::{Curve, CurveOptions, CurvePoint, curve};
pub use equilibria::{
    Breach, Concept, Correlated, Deviation, Distance, Equilibria, LawTest, MixedDetail, Prices, Profile, PureDetail,
    ValuedLaw, equilibria, test_law,
};
pub use expect::{Comparison, Difference, ExpectedCurve, ExpectedLaw, ExpectedPoint, Fit, Quantity, Test, Tolerance};
pub use field::{Field, Value};
pub use generate::Family;
pub use hunt::{Hunt, HuntOptions, hunt};
use idle::Uses;
pub use instance::Instance;
pub use landscape::{Landscape, LandscapeOptions, NamedWell, Passages, Tuning, landscape};
pub use learn::{
    BestResponse, BestResponseOptions, End, GraphFacts, NoRegret, NoRegretOptions, Opponent, PathMove, PlayerRegret,
    RegretPoint, SinglePath, Yardsticks, best_response, no_regret,
};
pub use model::Model;
pub use notes::Notes;
pub use options::OptionSet;
pub use parameters::Parameters;
pub use reproduce::{Experiment, Reproduction, Spread, Trial, reproduce};
pub use settings::{Settings, StartAt};
pub use setup::{Context, Study};
pub use simulate::{Estimate, SimulateOptions, Simulation, simulate};
pub use sketch::{Sketch, sketches};
pub use states::States;
pub(crate) use states::symmetric_profile;
pub use stationary::{ClassLaw, Stationary, stationary};
pub use subject::{Subject, Summary};
pub(crate) use sweep::digest;
pub use sweep::{Entry, GameSource, Heading, Row, Shard, Sweep, SweepOptions, SweepResult, parse_values};
pub(crate) use transitions::full_row;
pub use transitions::{Transitions, matrix};
