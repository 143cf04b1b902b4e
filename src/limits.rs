//! The stated limits. Past one, a job is refused before its memory or time is taken.

use crate::error::{Error, Result};

/// The most memory that one job may plan to take, in bytes.
pub const MEMORY: f64 = 12.0 * GIB;
/// The most profiles of a game that is held as tables, and the most states of a matrix.
pub const PROFILES: usize = 1 << 24;
/// The most players of a game that is held as tables, those with one action included.
pub const TABLE_PLAYERS: usize = 1_000;
/// The most cells in one row of a CSV file.
pub const CSV_COLUMNS: usize = 1 << 20;
/// The most players of a symmetric game that is held on count vectors.
pub const SYMMETRIC_PLAYERS: usize = 10_000;
/// The most profiles of a compact symmetric game that is tabulated, unasked, for what lumping loses.
pub const UNFOLDED_PROFILES: usize = 1 << 20;
/// The most payoffs that `analyze` draws noise for, unless `noisy` is asked for by name.
pub const UNASKED_NOISE: usize = 1 << 22;
/// The most moves, times the octaves of e^{β·range} and 100 more, of a chain too large to eliminate whose times
/// `analyze` looks for unasked. It is about a minute.
pub const UNASKED_SEARCH: f64 = 6e8;
/// The most times on one curve.
pub const CURVE_POINTS: usize = 1_000_000;
/// The most observables of one curve or simulation.
pub const OBSERVABLES: usize = 100;
/// The deepest nesting of lists in a table of payoffs.
pub const NESTING: usize = 100;
/// The largest file that is read, in bytes.
pub const FILE_SIZE: u64 = 4 << 30;
/// The largest decimal exponent of a number that is read, times included.
pub const DECIMAL_EXPONENT: usize = 1_000_000;
/// The largest sum of the exponents of 1,000 or more in a file whose numbers become exact fractions.
pub const TOTAL_EXPONENT: usize = 20_000_000;
/// The most bytes of payoffs that the outcomes of a `.nfg` file may be copied into.
pub const OUTCOME_BYTES: u64 = 1 << 30;
/// The largest rate in a matrix.
pub const RATE: f64 = 1e300;
/// The longest text of one number, in characters.
pub const NUMBER_LENGTH: usize = 20_000;
/// The longest formula, in characters.
pub const FORMULA_LENGTH: usize = 2_000;
/// The deepest nesting of brackets, signs and powers in a formula.
pub const FORMULA_NESTING: usize = 32;
/// The most numbers, names and operators in a formula, with its definitions written out.
pub const FORMULA_SIZE: usize = 10_000;
/// The largest decimal exponent of a number that is written in a formula.
pub const FORMULA_EXPONENT: usize = 10_000;
/// The most values of all the variables of bounds together, and the most combinations that one bound goes over.
pub const VARIABLE_VALUES: usize = 100_000;
/// The most variables and definitions that one bound can see.
pub const BOUND_NAMES: usize = 200;
/// The most bounds that are checked at once.
pub const BOUNDS: usize = 1_000;
/// The longest id of a bound, in characters.
pub const BOUND_ID_LENGTH: usize = 64;
/// The largest file of bounds, in bytes.
pub const BOUNDS_FILE_SIZE: u64 = 1 << 20;
/// The most digits that can be asked for.
pub const DIGITS: usize = 1_000;
/// The most decimal places of β, ε, ξ or α, or digits in their denominators. Telling two chains apart takes as many.
pub const PARAMETER_PLACES: usize = 2_000;
/// The largest product of β and the range of the payoffs.
pub const BETA_TIMES_RANGE: f64 = 1e7;
/// The largest size of a log-weight that a user's function gives.
pub const LOG_WEIGHT: f64 = 1e9;
/// The most work that one step of a job may plan, in multiply-adds of a dense product of
/// doubles. It is about an hour on two cores.
pub const WORK: f64 = 3e14;
/// The most states that are eliminated, unless they have few moves: other factors could not fit.
pub const ELIMINATED_STATES: usize = 1 << 15;
/// The most moves from a state, on average, of a larger chain that is eliminated: a game's, and a matrix.
pub const ELIMINATED_MOVES: [usize; 2] = [14, 32];
/// The most eigenvalues that can be asked for.
pub const EIGENVALUES: usize = 256;
/// The most states that reach each other, in a chain whose eigenvalues need its full matrix.
pub const EIGENVALUE_STATES: usize = 1024;
/// The most states of a chain whose every cut is tried. A larger one's bottleneck is a bracket.
pub const CUT_STATES: usize = 20;
/// The most moves of two chains whose matrices are subtracted.
pub const SUBTRACTED_MOVES: usize = 30_000_000;
/// The most digits that a near tie, or a difference that cancels, is followed to.
pub const UNASKED_DIGITS: usize = 12_000;
/// The most steps of one simulation, over all its runs. It is a few hours on two cores.
pub const SIMULATED_STEPS: f64 = 1e12;
/// The most revisions of one simulation without tables, over all its runs. It is a few hours on two cores.
pub const PLAYED_REVISIONS: f64 = 2e10;
/// The most times at which one simulated run is observed.
pub const OBSERVATIONS: u64 = 10_000_000;
/// The most steps of annealing, each of which makes a matrix of its own.
pub const ANNEALED_STEPS: f64 = 1e7;
/// The most moves of those matrices together, in doubles. It is about a quarter of an hour.
pub const ANNEALED_MOVES: f64 = 1e10;
/// The most products in the matrix of a step in which a whole population moves at once. It is a few minutes.
pub const SIMULTANEOUS_WORK: f64 = 5e10;
/// The largest product of alpha-rank's m, its α and the range of the payoffs.
pub const RANK_EXPONENT: f64 = 1e9;
/// The most agents times pairs of actions whose fixation probabilities are found at once.
pub const FIXATION_TERMS: f64 = 1e7;
/// The most rows of a sweep, over all its shards.
pub const SWEEP_ROWS: usize = 10_000_000;
/// The most rows of a sweep that one run holds, and the most values in one of its lists.
pub const SHARD_ROWS: usize = 1_000_000;
/// The most moves of a chain that claims read one by one, as for p_min or detailed balance.
pub const CLAIM_MOVES: usize = 1 << 23;
/// The same when a tie is computed again in arbitrary precision.
pub const TIE_MOVES: usize = 1 << 19;
/// The most multiply-adds in 60 digits that are spent on a tie unasked: a second or two.
pub const TIE_WORK: f64 = 5e6;
/// The most states of a chain on which a violated claim is certified unasked.
pub const CERTIFIED_STATES: usize = 128;
/// The most work, counted like [`WORK`], of one step in digits that were not asked for, as for a curve that
/// lingers within rounding of its threshold: about half a minute.
pub const UNASKED_WORK: f64 = 4e12;
/// The most differences of machine integers that the interaction of the players takes. It is about a minute.
pub const INTERACTION_WORK: f64 = 2e10;
/// The most states of the games that a hunt tries.
pub const HUNT_STATES: usize = 4096;
/// The most players of a game in a compact form, other than `symmetric`.
pub const COMPACT_PLAYERS: usize = 10_000_000;
/// The most actions of all the players of a game on a graph together.
pub const COMPACT_ACTIONS: usize = 50_000_000;
/// The most generated sensors that can see one cell, if each may miss what it sees.
pub const IMPERFECT_SENSORS: usize = 200;
/// The most profiles of a compact game that `simulate` and no-regret learners tabulate. A larger one is played as it is.
pub const PLAYED_PROFILES: usize = 1 << 22;
/// The highest degree of a resource's cost in a congestion game.
pub const DELAY_DEGREE: usize = 100;
/// The most pairs of a pure equilibrium and a profile that the search for coalitions compares.
pub const COALITION_PAIRS: f64 = 2e10;
/// The most steps of exact pivoting that one job may plan, counted on machine integers. It is a few minutes.
pub const PIVOTING: f64 = 3e9;
/// The most profiles of a compact game whose best-response graph is built.
pub const GRAPH_PROFILES: usize = 1 << 18;
/// The most moves of a path of best responses.
pub const PATH_MOVES: usize = 10_000_000;
/// The most work of all the rounds of learning, in multiply-adds. It is about an hour.
pub const LEARNING: f64 = 1e13;
/// The most probabilities in a list of mixed equilibria.
pub const LISTED_PROBABILITIES: usize = 5_000_000;
/// The most constraints that define the correlated equilibria: enough for two players with 100 actions.
pub const LP_CONSTRAINTS: usize = 20_000;
/// The most coefficients in those constraints.
pub const LP_COEFFICIENTS: f64 = 3e8;
/// With at most this many of those constraints, or of profiles, the program is solved however dense it is.
pub const LP_DENSE: usize = 2_500;
/// The most entries in the factors of the part of a larger program that matters. It is reached in seconds.
pub const LP_FACTOR_ENTRIES: usize = 300_000;

const GIB: f64 = (1u64 << 30) as f64;

/// Refuses `job` if it needs more than [`MEMORY`] bytes.
pub(crate) fn require_memory(job: impl std::fmt::Display, bytes: f64) -> Result<()> {
    if bytes <= MEMORY {
        return Ok(());
    }
    let (needed, limit) = ((10.0 * bytes / GIB).ceil() / 10.0, MEMORY / GIB);
    Err(Error::Limit(format!("{job} needs {needed:.1} GiB of memory; the limit is {limit} GiB")))
}

/// Refuses `job` if it needs more than [`WORK`].
pub(crate) fn require_work(job: impl std::fmt::Display, work: f64) -> Result<()> {
    if work <= WORK {
        return Ok(());
    }
    Err(Error::Limit(format!("{job} needs about {} operations; the limit is {WORK:.0e}", size_past(work, WORK))))
}

/// Refuses least-resistance trees among so many `moves`, each a leading term with its place in a heap, past [`MEMORY`].
pub(crate) fn require_trees(moves: usize) -> Result<()> {
    require_memory(format_args!("a least-resistance tree among {moves} moves"), 200.0 * moves as f64)
}

/// Refuses the fixation probabilities of so many `pairs` of actions among so many `agents`, past [`FIXATION_TERMS`].
pub(crate) fn require_fixation_terms(pairs: usize, agents: usize) -> Result<()> {
    if pairs as f64 * agents as f64 <= FIXATION_TERMS {
        return Ok(());
    }
    let job = format!("the fixation probabilities of {pairs} pairs of actions among {agents} agents");
    Err(Error::Limit(format!("{job} take a term for each pair and agent; the limit is {FIXATION_TERMS:e}")))
}

/// A `size` as text, with enough digits to show that it is past `limit`.
pub(crate) fn size_past(size: f64, limit: f64) -> String {
    if size < 1e9 {
        return format!("{size:.0}");
    }
    let mut texts = (1..=16).map(|places| format!("{size:.places$e}"));
    let shows_excess = |text: &String| text.parse().is_ok_and(|shown: f64| shown.is_finite() && shown > limit);
    texts.find(shows_excess).unwrap_or_else(|| "1e308 or more".into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_does_not_hide_an_excess() {
        let shown = [(4225.0, 4096.0), (2.003e10, 2e10), (7.77e12, 2e10), (f64::INFINITY, 2e10)];
        assert_eq!(
            shown.map(|(size, limit)| super::size_past(size, limit)),
            ["4225", "2.003e10", "7.8e12", "1e308 or more"]
        );
    }
}
