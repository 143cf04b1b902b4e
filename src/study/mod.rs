//! The jobs behind the commands. Each takes typed options and returns a record that serialises.

mod analyze;
mod annealing;
mod bounds;
mod check;
mod compare;
mod curve;
mod curves;
mod equilibria;
mod estimate;
mod expect;
mod field;
mod fixation;
mod generate;
mod grid;
mod hunt;
mod idle;
#[cfg(feature = "plots")]
mod landmarks;
mod landscape;
mod learn;
mod notes;
mod observe;
mod options;
mod overview;
mod passage;
mod play;
mod reproduce;
mod settings;
mod setup;
mod simulate;
mod spectrum;
mod stationary;
mod sweep;
mod transitions;
mod verdicts;

pub use analyze::{Analysis, RuleAnalysis, analyze};
pub use bounds::{BoundOptions, Bounds, BoundsFile};
pub use check::{Check, check};
pub use compare::{Distances, compare};
pub use curve::{Curve, CurveOptions, CurvePoint, curve};
pub use curves::{CurvePart, CurveSource, Curves, curves};
pub use equilibria::{
    Breach, Concept, Correlated, Deviation, Distance, Equilibria, LawTest, MixedDetail, Prices, Profile, PureDetail,
    ValuedLaw, equilibria, test_law,
};
pub use estimate::{Estimate, Observation};
pub use expect::{
    Comparison, CurveColumn, Difference, ExpectedCurve, ExpectedLaw, ExpectedPoint, Fit, Impossible, Move,
    MoveComparison, PathFit, Pattern, Test, Tolerance,
};
pub(crate) use expect::{ExpectedMoves, compare_law, compare_matrix, compare_paths, path_space};
pub use field::{Field, NamedValue, Value};
pub use fixation::{Fixation, FixationOptions, Invasion, fixation};
pub use generate::{Family, GRAPH};
pub use hunt::{Growth, Hunt, HuntFamily, HuntOptions, Hunted, SizeSlack, hunt, parse_counts, parse_span};
use idle::Uses;
#[cfg(feature = "plots")]
pub(crate) use landmarks::{CurveLandmarks, View};
pub use landscape::{
    Landscape, LandscapeOptions, NamedWell, Passages, RecurrentClass, Resistances, Stability, Tuning, landscape,
};
pub use learn::{
    BestResponse, BestResponseOptions, End, GraphFacts, NoRegret, NoRegretOptions, Opponent, PathMove, PlayerRegret,
    RegretPoint, SinglePath, Yardsticks, best_response, no_regret,
};
pub use notes::Notes;
pub use observe::{Mean, Means, Observable};
pub use options::OptionSet;
pub(crate) use overview::{Ending, Overview, Terrain};
pub use passage::{Passage, PassageOptions, ToTarget, passage};
pub use play::{Play, PlayedGame, is_played, play};
pub use reproduce::{Experiment, Reproduction, Spread, Trial, reproduce};
pub use settings::Settings;
pub use setup::{Context, Study};
pub use simulate::{SimulateOptions, Simulation, simulate};
pub use spectrum::{Spectrum, SpectrumOptions, spectrum};
pub use stationary::{ClassLaw, Ranked, Stationary, stationary};
pub(crate) use sweep::digest;
pub use sweep::{Entry, GameSource, Heading, Row, Shard, Sweep, SweepOptions, SweepResult, parse_values};
pub(crate) use transitions::full_row;
pub use transitions::{Transitions, matrix};

pub(crate) use crate::quantity::symmetric_profile;
pub use crate::quantity::{Accuracy, Model, Parameters, StartAt, StateSpace, States, Subject, Summary};
