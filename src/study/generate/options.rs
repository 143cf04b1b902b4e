//! The options of the families.

use crate::game::{Design, Topology};
use crate::param::{Domain, Fallback, Param, Range};

const fn count(key: &'static str, doc: &'static str, default: Fallback) -> Param {
    Param { key, symbol: key, doc, domain: Domain::Number(Range::Whole), default }
}

pub const PLAYERS: Param =
    count("players", "Number of players", Fallback::Derived("2, or by the family and its graph"));
pub const WELLS: Param = count("wells", "Number of deep wells", Fallback::Derived("the least number of actions"));
pub const RADIUS: Param = count("radius", "Players off the first action at which Φ is down to 0", Fallback::Value("3"));
pub const RESOURCES: Param = count("resources", "Number of resources", Fallback::Value("6"));
pub const EDGES: Param = count("edges", "Number of edges", Fallback::Derived("half of all pairs, at most 5 a player"));
pub const ACTIONS: Param = Param {
    domain: Domain::List(Range::Whole),
    ..count("actions", "Number of actions of each player", Fallback::Derived("10, or by the family"))
};
pub const DELTA: Param = Param {
    key: "delta",
    symbol: "Δ",
    doc: "From the highest peak of the potential to the next",
    domain: Domain::Number(Range::Any),
    default: Fallback::Value("0.1"),
};
pub const WEIGHTED: Param = Param {
    key: "weighted",
    symbol: "weighted",
    doc: "Draw weights for the players or the edges",
    domain: Domain::Switch,
    default: Fallback::Unset,
};
pub const FORM: Param = Param {
    key: "form",
    symbol: "form",
    doc: "The game's form, where auto tabulates only a symmetric family of up to 65,536 profiles",
    domain: Domain::Word(&["auto", "table", "compact"]),
    default: Fallback::Value("auto"),
};

/// The graph of a generated game, as a [`Topology`]. [`read_graph_option`](crate::format::read_graph_option) reads a file into it.
pub const GRAPH: Param = Param {
    key: "graph",
    symbol: "graph",
    doc: "ring:16, grid:4x4, star:9, complete:6, random:12, path:5, torus:4x4 or a file of edges",
    domain: Domain::Text(|text| text.parse::<Topology>().map(drop)),
    default: Fallback::Derived("a ring of the players; for sensors grid:3x3"),
};
pub const STAGE: Param = Param {
    key: "stage",
    symbol: "stage",
    doc: "The matrix that each pair plays, row by row, such as 4,0,3,2",
    domain: Domain::List(Range::Any),
    default: Fallback::Derived("coordination, with rewards 1, 1 − Δ, …"),
};
pub const REACH: Param = count("reach", "How many cells far a sensor sees", Fallback::Value("1"));
pub const DETECTION: Param = Param {
    key: "detection",
    symbol: "detection",
    doc: "The chance that a sensor detects what it sees",
    domain: Domain::Number(Range::PositiveUnit),
    default: Fallback::Value("1"),
};
pub const UTILITY: Param = Param {
    key: "utility",
    symbol: "utility design",
    doc: "The utility design",
    domain: Domain::Word(&Design::NAMES),
    default: Fallback::Value("marginal"),
};
pub const WALK: Param = Param {
    key: "walk",
    symbol: "walk",
    doc: "Let a sensor move only to a neighbouring cell",
    domain: Domain::Switch,
    default: Fallback::Unset,
};
