//! Best-response dynamics: the whole graph if the game can be tabulated, and one path in any case.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::chain::Start;
use crate::dynamics::best_response::{Ending, Graph, Outcome, Path};
use crate::error::{Error, Result};
use crate::game::{AnyGame, Game, Playable};
use crate::limits;
use crate::number::{Precision, Real, position_of_largest, sum};
use crate::quantity::read_profile;
use crate::study::{Notes, Profile, StartAt};

/// How [`best_response`] runs.
#[derive(Clone, Debug)]
pub struct BestResponseOptions {
    /// Where play starts. The single path takes a drawn profile for `Uniform`, and the likeliest of a law.
    pub start: StartAt,
    /// The seed of that draw.
    pub seed: u64,
    /// The most moves of the single path.
    pub most_moves: usize,
    /// Whether to leave out the graph, and follow only the single path.
    pub path_only: bool,
}

impl Default for BestResponseOptions {
    fn default() -> Self {
        Self { start: StartAt::Uniform, seed: 0, most_moves: 1_000_000, path_only: false }
    }
}

/// The result of [`best_response`].
#[derive(Clone, Debug, Serialize)]
pub struct BestResponse {
    /// `best-response`.
    pub method: &'static str,
    /// The number of players.
    pub players: usize,
    /// `uniform`, a profile, or `law`.
    pub start: String,
    /// The seed of the single path's start.
    pub seed: u64,
    /// What the whole graph shows, unless it was left out.
    #[serde(flatten)]
    pub graph: Option<GraphFacts>,
    /// One path, on which the players take turns.
    pub path: SinglePath,
    /// Why anything is missing.
    pub notes: Notes,
}

/// What the best-response graph shows.
#[derive(Clone, Debug, Serialize)]
pub struct GraphFacts {
    /// Whether the game has a potential, which rules out a cycle.
    pub has_potential: bool,
    /// The number of profiles.
    pub profiles: usize,
    /// The number of edges.
    pub edges: usize,
    /// The profiles with no way out, which are the pure Nash equilibria.
    pub sinks: Vec<Profile>,
    /// A cycle, if there is one; its last profile leads back to its first.
    pub cycle: Option<Vec<Profile>>,
    /// The profiles on a longest path, unless there is a cycle.
    pub longest_path: Option<Vec<Profile>>,
    /// The number of moves on it.
    pub longest_path_length: Option<usize>,
    /// Where play ends when a random player moves at each step.
    pub endings: Option<Vec<End>>,
    /// The mean steps until it has reached one of the endings.
    pub mean_time: Option<Real>,
}

/// An equilibrium, or a set of profiles in which best responses cycle for ever.
#[derive(Clone, Debug, Serialize)]
pub struct End {
    /// The equilibrium, or the first profile of the set.
    pub profile: Profile,
    /// The number of profiles: 1 for an equilibrium.
    pub size: usize,
    /// The chance of ending here.
    pub probability: Real,
    /// The mean steps of the runs that do; `None` if none does.
    pub mean_time: Option<Real>,
}

/// A path on which the players take turns in order.
#[derive(Clone, Debug, Serialize)]
pub struct SinglePath {
    /// Its first profile.
    pub start: Profile,
    /// Its last.
    pub end: Profile,
    /// `equilibrium`, `cycle`, or `stopped` if the moves allowed ran out.
    pub outcome: &'static str,
    /// For a cycle, the number of last moves that would repeat.
    pub cycle_length: Option<usize>,
    /// Φ at the start, if a potential is known.
    pub start_potential: Option<Real>,
    /// Φ at the end.
    pub end_potential: Option<Real>,
    /// The moves, in order.
    pub moves: Vec<PathMove>,
}

/// One player's change to a best response.
#[derive(Clone, Debug, Serialize)]
pub struct PathMove {
    /// The player, numbered from 1.
    pub player: usize,
    /// Her new action.
    pub action: String,
    /// What she gains.
    pub gain: Real,
}

/// Best-response dynamics on `game`. A compact game with too many profiles gets only the single path.
pub fn best_response(game: &AnyGame, options: &BestResponseOptions) -> Result<BestResponse> {
    let (playable, mut notes) = (game.playable(), Notes::from(game.notes()));
    if options.most_moves > limits::PATH_MOVES {
        return Err(Error::Limit(format!("{} moves are past the limit of {}", options.most_moves, limits::PATH_MOVES)));
    }
    let (first, start) = first_profile(game, options).map_err(|error| error.at_option("start"))?;
    let built = (!options.path_only).then(|| notes.keep_if_affordable("graph", build(game))).transpose()?.flatten();
    let graph = built.map(|(game, graph)| facts(&game, &graph, &first, &options.start, &mut notes)).transpose()?;
    if playable.moves().is_some() {
        notes.add(
            "the moves are constrained, so play stops where no reachable action is better, which need not be Nash",
        );
    }
    let path = Path::follow(playable, &first, options.most_moves)?;
    let path = SinglePath::new(playable, &first, &path);
    if graph.is_none() && path.start_potential.is_none() && matches!(game, AnyGame::Congestion(_)) {
        notes.add("potential: none is known, as unequal weights share a resource whose cost is not affine");
    }
    Ok(BestResponse { method: "best-response", players: first.len(), start, seed: options.seed, graph, path, notes })
}

/// Where the single path starts, and how the start was given.
fn first_profile(game: &AnyGame, options: &BestResponseOptions) -> Result<(Vec<usize>, String)> {
    let (playable, mut random) = (game.playable(), ChaCha8Rng::seed_from_u64(options.seed));
    let counts = playable.counts();
    Ok(match &options.start {
        StartAt::Uniform => (counts.iter().map(|&count| random.random_range(0..count)).collect(), "uniform".into()),
        StartAt::State(text) => (read_profile(text, &counts, |i, action| playable.name(i, action))?, text.clone()),
        StartAt::Profiles(_) => return Err(Error::Input("give the start as one weight for each profile".into())),
        StartAt::Law(law) => {
            let shape = crate::game::Shape::new(counts)?;
            Start::Weights(law.clone()).law::<f64>(shape.profiles(), 0)?;
            (shape.actions(position_of_largest(law)), "law".into())
        }
    })
}

fn build(game: &AnyGame) -> Result<(Game, Graph)> {
    let profiles: f64 = game.playable().counts().iter().map(|&count| count as f64).product();
    if !matches!(game, AnyGame::Table(_)) && profiles > limits::GRAPH_PROFILES as f64 {
        let limit = limits::GRAPH_PROFILES;
        let profiles = limits::size_past(profiles, limit as f64);
        return Err(Error::Limit(format!(
            "the compact game has {profiles} profiles and the limit is {limit}, so only one path is followed"
        )));
    }
    let game = game.tabulate()?;
    Graph::new(&game).map(|graph| (game, graph))
}

fn facts(game: &Game, graph: &Graph, first: &[usize], start: &StartAt, notes: &mut Notes) -> Result<GraphFacts> {
    let start = match start {
        StartAt::Uniform => Start::Uniform,
        StartAt::State(_) | StartAt::Profiles(_) => Start::State(game.shape().profile(first)),
        StartAt::Law(law) => Start::Weights(law.clone()),
    };
    let names = |profiles: Vec<usize>| profiles.into_iter().map(|at| game.profile_names(at)).collect::<Vec<_>>();
    let end = |Ending { profiles, probability, mean_time }| End {
        profile: game.profile_names(profiles[0]),
        size: profiles.len(),
        probability,
        mean_time,
    };
    let endings: Option<Vec<End>> =
        notes.keep("endings", graph.endings(&start))?.map(|endings| endings.into_iter().map(end).collect());
    let share_of_time = |end: &End| Some(end.mean_time.as_ref()? * &end.probability);
    let longest_path = graph.longest_path().map(names);
    if longest_path.is_none() {
        notes.add("longest_path: best responses can cycle, so no path is longest");
    }
    if longest_path.is_none() && game.potential().is_ok() {
        notes.add("cycle: its movers gain only the rounding by which the payoffs miss their potential");
    }
    Ok(GraphFacts {
        has_potential: game.potential().is_ok(),
        profiles: graph.profiles(),
        edges: graph.edges(),
        sinks: names((0..graph.profiles()).filter(|&at| graph.moves(at).next().is_none()).collect()),
        cycle: graph.cycle().map(names),
        longest_path_length: longest_path.as_ref().map(|path| path.len() - 1),
        longest_path,
        mean_time: endings.as_ref().map(|endings| sum(endings.iter().filter_map(share_of_time))),
        endings,
    })
}

impl SinglePath {
    fn new(game: &dyn Playable, start: &[usize], path: &Path) -> Self {
        let names = |actions: &[usize]| actions.iter().enumerate().map(|(i, &action)| game.name(i, action)).collect();
        let potential = |actions| game.potential_at(actions).map(|value| Precision::Double.real(&value));
        let (outcome, cycle_length) = match path.outcome {
            Outcome::Equilibrium => ("equilibrium", None),
            Outcome::Cycle(length) => ("cycle", Some(length)),
            Outcome::Stopped => ("stopped", None),
        };
        let moves = path.moves.iter().map(|step| PathMove {
            player: step.player + 1,
            action: game.name(step.player, step.action),
            gain: Precision::Double.real(&step.gain),
        });
        Self {
            start: names(start),
            end: names(&path.end),
            outcome,
            cycle_length,
            start_potential: potential(start),
            end_potential: potential(&path.end),
            moves: moves.collect(),
        }
    }
}
