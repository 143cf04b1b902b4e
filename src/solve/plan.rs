//! Which method is tried when. Every threshold of size and work stands here.

use super::answer::Solver;
use super::goal::{Goal, Method};
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Kernel;
use crate::markov::Facts;
use crate::number::{Big, Precision};

/// Up to this size elimination and squaring are as quick as any iteration.
const SMALL: usize = 400;
/// Up to this size, solving for two laws in more digits is quicker than solving for their difference.
const TINY: usize = 48;
/// Up to this size the error of an elimination allows for a path through every state. Past it the path is measured.
pub const UNMEASURED_PATH: usize = 4096;
/// Below this gap, 1 minus an eigenvalue has too few digits, and the chain is inverted instead.
pub const MILD_GAP: f64 = 1e-3;
/// The most work that goes into sparse steps: a few minutes.
pub const STEPPING_WORK: f64 = 1e13;
/// The most work that goes into following the starts of a mixing time: a few minutes.
pub const FOLLOWING_WORK: f64 = 4e13;
/// Up to this many starts are simply all followed.
pub const FEW_STARTS: usize = 256;
/// Past this many wells, a few modes are tried before each is followed.
pub const MANY_WELLS: usize = 400;
/// The most times at which a curve is looked at in one search.
pub const MOST_LOOKS: usize = 20_000;
/// The steps of Lanczos's method after which a stronger method takes over, and those where there is none.
pub const LANCZOS_STEPS: [usize; 2] = [1200, 6000];
/// The steps of Lanczos's method on an inverse between two shifts.
pub const STEPS_PER_SHIFT: usize = 160;
/// The restarts in which the multigrid must gain a digit.
pub const MULTIGRID_PATIENCE: usize = 12;
/// The memory for the vectors in which the multigrid looks for a gap, and for those that a resolvent recycles.
pub const SEARCH_BYTES: f64 = 8e8;
pub const RECYCLED_BYTES: f64 = 6e8;
/// A game's elimination takes the cube of its states, and the multigrid as long as this much of that for each move.
const MULTIGRID_WORK: f64 = 4e5;
/// Past this size, and up to this many moves a state, a matrix is checked for detailed balance.
const LARGE_MATRIX: [usize; 2] = [4096, 256];

/// The kind of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// The entries of P.
    Moves,
    /// The stationary law, or the law of each closed class.
    Law,
    /// The mean time to a set from one start.
    HittingTime,
    /// Hitting times or chances from every state.
    Passage,
    /// The mean times between all pairs of states.
    Pairs,
    /// What follows from other answers, which have their own plans.
    Derived,
    /// The eigenvalues of largest modulus.
    Spectrum,
    LeastEigenvalue,
    /// The least ratio of an entry of P^t to its limit.
    Separation,
    Gap,
    /// The gap of a chain whose law [is rugged](is_rugged).
    RuggedGap,
    LogSobolev,
    /// Whatever is measured on μ^t.
    Evolution,
    MatrixDistance,
    StationaryDistance {
        /// Whether a formula gives both laws.
        by_formula: bool,
    },
}

/// The solvers for a `task` at `precision`, cheapest first.
pub fn plan(task: Task, facts: &Facts, goal: &Goal, precision: Precision) -> Vec<Solver> {
    let is_dense = goal.method == Method::Dense;
    // A chain with hardly more moves than a tree is eliminated in about linear time.
    let iterates = iterates(facts.states, precision) && facts.moves > 4 * facts.states;
    let is_first = precision == goal.precision;
    let (is_double, aggregates) = (precision == Precision::Double, iterates && prefers_multigrid(facts));
    let has_formula = facts.reversible || facts.gibbs.is_some();
    let solvers: &[(Solver, bool)] = match task {
        Task::Moves | Task::Derived => &[(Solver::Formula, true)],
        _ if goal.certify => &[(Solver::Intervals, true)],
        // The bracket on the log-Sobolev constant is made of test functions, and has no plain form.
        Task::Law | Task::HittingTime | Task::Passage | Task::Gap | Task::RuggedGap | Task::Evolution if is_dense => {
            &[(Solver::Dense, true)]
        }
        Task::Pairs | Task::Spectrum | Task::LeastEigenvalue | Task::Separation if is_dense => &[(Solver::Dense, true)],
        Task::MatrixDistance if is_dense => &[(Solver::Dense, true), (Solver::Identity, is_first)],
        Task::Law | Task::HittingTime | Task::Passage if goal.method == Method::Elimination => {
            &[(Solver::Formula, task == Task::Law && has_formula), (Solver::Elimination, true)]
        }
        Task::Gap | Task::RuggedGap if goal.method == Method::Elimination => &[(Solver::InverseLanczos, true)],
        Task::HittingTime | Task::Passage | Task::Gap | Task::RuggedGap if goal.method == Method::Multigrid => {
            &[(Solver::Multigrid, is_double)]
        }
        Task::Law if goal.method == Method::Multigrid => {
            &[(Solver::Formula, has_formula), (Solver::Multigrid, is_double)]
        }
        // The multigrid's irreversible laws can miss their bound, and its gaps can be another eigenvalue.
        Task::Law => &[
            (Solver::Formula, has_formula),
            (Solver::Balance, is_double && is_large_matrix(facts)),
            (Solver::GaussSeidel, iterates),
            (Solver::Elimination, true),
        ],
        Task::HittingTime => &[
            (Solver::GaussSeidel, iterates),
            (Solver::Multigrid, aggregates && facts.reversible),
            (Solver::Elimination, true),
        ],
        Task::Passage => &[(Solver::Multigrid, aggregates), (Solver::Elimination, true)],
        Task::Pairs => &[(Solver::Elimination, true)],
        Task::Spectrum => &[(Solver::BlockLanczos, true), (Solver::Schur, !facts.reversible || facts.states <= SMALL)],
        Task::LeastEigenvalue => &[(Solver::Lanczos, true), (Solver::Dense, true)],
        Task::Separation => &[(Solver::Evolution, precision == Precision::Double), (Solver::Dense, true)],
        Task::Gap | Task::RuggedGap => &[(Solver::Lanczos, iterates), (Solver::InverseLanczos, true)],
        // Test functions from the inverse are the sharper, so it is used wherever it can be.
        Task::LogSobolev if iterates && !may_eliminate(facts) => &[(Solver::Lanczos, true), (Solver::Multigrid, true)],
        Task::LogSobolev => &[(Solver::InverseLanczos, true)],
        Task::Evolution => &[(Solver::Evolution, true)],
        Task::MatrixDistance => &[(Solver::Subtraction, true), (Solver::Identity, is_first)],
        Task::StationaryDistance { by_formula } => {
            let solves = !(by_formula || is_dense)
                && facts.states > TINY
                && !facts.continuous
                && goal.precision == Precision::Double;
            &[
                (Solver::Subtraction, is_first),
                (Solver::Perturbation, solves),
                (Solver::Identity, is_first),
                (Solver::Subtraction, !is_first),
            ]
        }
    };
    solvers.iter().filter(|(_, is_planned)| *is_planned).map(|(solver, _)| *solver).collect()
}

/// The work of the dense and the certified methods in arbitrary precision, for a time scale of about 2^60.
pub fn dense_work(task: Task, facts: &Facts) -> f64 {
    let products = match task {
        Task::Evolution | Task::Separation => 60.0,
        Task::Pairs => facts.states as f64 / 3.0,
        Task::Spectrum => 450.0,
        Task::LeastEigenvalue => 12.0,
        Task::Gap | Task::RuggedGap | Task::LogSobolev => 4.0,
        // Only the subtraction is in arbitrary precision.
        Task::MatrixDistance => 10.0 / facts.states as f64,
        _ => 1.0,
    };
    products * (facts.states as f64).powi(3) * Big::COST
}

/// How narrow a proved enclosure must be. On a small chain it keeps the `promise`, in more bits if need be.
/// On a larger one that would take long, and the value, which is found apart, keeps the promise anyway.
pub fn certified_promise(task: Task, facts: &Facts, promise: f64) -> f64 {
    if dense_work(task, facts) <= 1e10 { promise } else { 1e-6 }
}

/// Whether iterations that stop at the rounding of doubles are tried on so many `states`.
pub fn iterates(states: usize, precision: Precision) -> bool {
    states > SMALL && precision == Precision::Double
}

fn is_large_matrix(facts: &Facts) -> bool {
    !facts.ergodic && facts.states > LARGE_MATRIX[0] && facts.moves <= LARGE_MATRIX[1] * facts.states
}

/// Whether the multigrid is tried before elimination.
pub fn prefers_multigrid(facts: &Facts) -> bool {
    let work = if facts.reversible { MULTIGRID_WORK } else { 8.0 * MULTIGRID_WORK };
    let is_quicker = (facts.inner_states.unwrap_or(facts.states) as f64).powi(3) > work * facts.moves as f64;
    let may_fit = multigrid_bytes(facts) <= limits::MEMORY || !may_eliminate(facts);
    is_quicker && may_fit && (facts.ergodic || is_large_matrix(facts))
}

/// The most memory that the multigrid takes: the moves, the network and its levels, and the vectors of a search.
pub fn multigrid_bytes(facts: &Facts) -> f64 {
    (if facts.reversible { 52.0 } else { 96.0 }) * facts.moves as f64 + 960.0 * facts.states as f64
}

/// Whether a chain has separators of so few states, about `front`, that elimination is quicker than the multigrid.
/// A chain on count vectors may; the profiles of a game do not.
pub fn is_mesh(facts: &Facts, front: impl FnOnce() -> usize) -> bool {
    let is_narrow = |front: usize| {
        (is_large_matrix(facts) || 8 * front < facts.states)
            && (front as f64).powi(3) < MULTIGRID_WORK / 16.0 * facts.moves as f64
    };
    may_eliminate(facts) && is_narrow(front())
}

/// Whether the multigrid, which solves for each of these `sets` in turn, is still quicker than one elimination.
pub fn solves_each(facts: &Facts, sets: usize) -> bool {
    let as_many_moves = Facts { moves: facts.moves * sets.div_ceil(4), ..facts.clone() };
    sets <= 4 || !may_eliminate(facts) || prefers_multigrid(&as_many_moves)
}

/// Whether a law whose masses span this many `octaves` is likely to have wells, at which plain iterations stall.
pub fn is_rugged(octaves: f64) -> bool {
    octaves > 20.0
}

/// Whether the factors of an elimination could fit. A game's fill in, while a matrix with as many moves may be a mesh.
pub fn may_eliminate(facts: &Facts) -> bool {
    facts.inner_states.unwrap_or(facts.states) <= limits::ELIMINATED_STATES
        || facts.moves <= most_moves(facts) * facts.states
}

fn most_moves(facts: &Facts) -> usize {
    limits::ELIMINATED_MOVES[usize::from(!facts.ergodic)]
}

/// Refuses at once a chain that is far too large to eliminate.
pub fn require_eliminable(facts: &Facts) -> Result<()> {
    if may_eliminate(facts) {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "the chain mixes too slowly to be iterated, and is too large to eliminate: it has {} states with {} moves each, \
         and past {} states the limit is {} moves each",
        facts.states,
        facts.moves.div_ceil(facts.states),
        limits::ELIMINATED_STATES,
        most_moves(facts)
    )))
}

/// The sweeps of Gauss–Seidel that cost less than eliminating `states`, whose moves take `stored` entries.
pub fn most_sweeps(states: usize, stored: usize) -> f64 {
    ((states as f64).powi(3) / (300.0 * stored as f64)).min(4000.0)
}

/// For how many steps a large chain is stepped in the hope that its law stops changing; 0 if its gap leaves none.
pub fn patience(has_resolvents: bool, step_work: f64, gap_at_most: f64) -> usize {
    let steps = if has_resolvents { 4096.0 } else { STEPPING_WORK / step_work };
    if gap_at_most * steps > 50.0 { steps as usize } else { 0 }
}

/// Whether sparse steps, with this work and these units of `rounding`, are taken in place of squaring.
pub fn prefers_steps(stepping: f64, rounding: f64, squaring: f64, precision: Precision) -> bool {
    // The rounding of steps adds up, and that of squaring hardly does.
    let is_too_rough = precision == Precision::Double && rounding > 3e4 && squaring <= STEPPING_WORK;
    stepping < squaring && !is_too_rough
}

/// Whether a series in doubles with these units of `rounding` comes so near the promise that a safer method takes over.
pub fn is_near_promise(rounding: f64) -> bool {
    rounding > 8e4
}

/// Whether multigrid may give the resolvents of a chain.
pub fn has_multigrid_resolvents(facts: &Facts, precision: Precision) -> bool {
    facts.reversible && facts.ergodic && iterates(facts.states, precision) && prefers_multigrid(facts)
}

/// The work of a series for `width` vectors with factors of so many `entries`. A narrow block is bound by memory.
pub fn eliminated_series_work(entries: f64, width: usize) -> f64 {
    60.0 * entries * width.max(12) as f64
}

/// The same by multigrid on so many `moves`: some hundreds of cycles, each of which passes over them several times.
pub fn multigrid_series_work(moves: usize, width: usize) -> f64 {
    3e5 * (moves * width) as f64
}

/// Whether (I − P²)⁻¹ is quicker as the mean of (I − P)⁻¹ and (I + P)⁻¹, because P² has far more entries than P.
pub fn splits_square(facts: &Facts, precision: Precision) -> bool {
    facts.positive_spectrum
        && iterates(facts.states, precision)
        && facts.inner_states.is_none()
        && 30 * facts.moves < facts.states.pow(2)
}

/// The cost of arithmetic at `bits`, where that of the least arbitrary precision is 1.
pub fn cost_of_bits(bits: usize) -> f64 {
    (1.0 + bits as f64 / 128.0).powi(2) / 9.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn iterations_are_for_large_chains_in_doubles() {
        let of = |states, precision| {
            plan(Task::Law, &Facts { states, moves: 9 * states, ..Facts::default() }, &Goal::default(), precision)
        };
        assert_eq!(of(401, Precision::Double), [Solver::GaussSeidel, Solver::Elimination]);
        assert_eq!(of(400, Precision::Double), [Solver::Elimination]);
        assert_eq!(of(401, Precision::Digits(20)), [Solver::Elimination]);
    }
}
