//! Seeded runs on a compact game that is too large to tabulate.

use rayon::prelude::*;
use serde::Serialize;

use super::annealing::{ANNEAL, Cooling};
use super::estimate::{Estimate, Observation, Row};
use super::idle::Uses;
use super::observe::require_own_names;
use super::setup::require_owner;
use super::simulate::{SimulateOptions, observation_times, serialize_times};
use super::{Notes, Parameters, Profile, Settings, StartAt};
use crate::dynamics::{BetaAt, Known, Standing, Walk, rules};
use crate::error::{Error, Result};
use crate::game::{AnyGame, Playable};
use crate::limits;
use crate::number::{Exact, Interval, Precision, Real, serialize_exact};
use crate::param::{BETA, SEED, Value};
use crate::quantity::{Observer, Players, Reading, read_profile};
use crate::spelling::option;

/// The most values of an observable that one thread remembers.
const REMEMBERED: usize = 1 << 16;

/// The result of [`play`]: a [`Simulation`](super::Simulation) without its lists over the profiles.
#[derive(Clone, Debug, Serialize)]
pub struct Play {
    /// The rule, its parameters and the seed.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The game.
    pub game: PlayedGame,
    /// `uniform`, or a profile.
    pub start: String,
    /// The number of runs.
    pub runs: usize,
    /// The length of each.
    #[serde(serialize_with = "serialize_exact")]
    pub steps: Exact,
    /// The times at which the runs were observed.
    #[serde(serialize_with = "serialize_times")]
    pub times: Vec<Exact>,
    /// Φ over the runs, if the game's form gives one.
    #[serde(skip)]
    pub potential: Option<Observation>,
    /// Each observable over the runs.
    #[serde(skip)]
    pub observed: Vec<Observation>,
    #[serde(rename = "curve")]
    rows: Option<Vec<Row>>,
    /// The last profile of each of the runs that were asked for as paths.
    pub ends: Vec<Profile>,
    /// Why anything is missing.
    pub notes: Notes,
}

/// What is known of a game without its tables.
#[derive(Clone, Debug, Serialize)]
pub struct PlayedGame {
    /// N.
    pub players: usize,
    /// Each player's number of actions.
    pub actions: Vec<usize>,
    /// Whether its form gives a potential.
    pub has_potential: bool,
}

/// Whether `game` has too many states for [`simulate`](super::simulate()), and is for [`play`].
pub fn is_played(game: &AnyGame) -> bool {
    game.count_vectors().map_or_else(|| game.has_more_profiles(limits::PLAYED_PROFILES), |counts| counts.is_err())
}

/// Independent seeded runs of a rule on `game`, of which only the present profile is held.
///
/// ```
/// use logitchain::param::BETA;
/// use logitchain::study::{Settings, SimulateOptions, play};
///
/// let text = br#"{"graphical": {"players": 500, "edges": [[1, 2], [2, 3]], "matrix": [[1, 0], [0, 1]]}}"#;
/// let options = SimulateOptions { runs: 5, observe: vec!["first=count(1)".parse()?], ..SimulateOptions::default() };
/// let result = play(&logitchain::AnyGame::from_bytes(text, None)?, &Settings::default().with(&BETA, 2), &options)?;
/// assert_eq!(result.observed[0].curve.len(), 101);
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn play(any: &AnyGame, settings: &Settings, options: &SimulateOptions) -> Result<Play> {
    settings.values.validate()?;
    require_own_names(&options.observe)?;
    let (game, counts) = (any.playable(), any.playable().counts());
    let cooling =
        options.anneal.as_deref().map(|formula| Cooling::new(formula, settings, &options.observe)).transpose()?;
    let mut parameters = parameters(settings, options, cooling.as_ref())?;
    let walk = parameters.protocol()?.walk(game)?;
    let start = start(game, &counts, settings)?;
    let times = observation_times(options, false)?;
    require_room(&walk, counts.len(), options, times.len())?;

    let beta_at = |t| cooling.as_ref().map_or(Ok(Exact::ZERO), |cooling| cooling.in_doubles(t));
    let job = Job {
        walk: &walk,
        game,
        counts: &counts,
        start: start.as_deref(),
        times: times.iter().map(|t| u64::try_from(t.trunc()).unwrap_or(u64::MAX)).collect(),
        annealing: cooling.is_some().then_some(&beta_at),
        beta: parameters.beta.clone(),
        seed: settings.seed(),
        options,
    };
    let share = options.runs.div_ceil(rayon::current_num_threads());
    let batches =
        (0..options.runs).into_par_iter().step_by(share).map(|first| job.runs(first..options.runs.min(first + share)));
    let mut runs: Vec<Run> = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

    let column = |name: &str, index: usize| observation(name, &runs, index, &times, options.paths);
    let has_potential = !runs[0].columns[0].is_empty();
    let potential = has_potential.then(|| column("potential", 0));
    let observed: Vec<Observation> = (1..).zip(&options.observe).map(|(index, one)| column(&one.name, index)).collect();
    let mut notes = Notes::from(any.notes());
    notes.merge(settings.notes.clone());
    Uses { start: true, seed: true, ..Uses::default() }.note_idle(&settings.values, &[parameters.rule], &mut notes);
    notes.add("counts, visits: the profiles are too many to list, so the game is played without tables");
    if !has_potential {
        notes.add(format!("mean: the game's form gives no potential; {} follows anything else", option("observe")));
    }
    if settings.goal.precision != Precision::Double {
        notes.add_idle("digits", "runs are drawn and averaged in doubles");
    }
    parameters.values.set(&SEED, Value::Whole(settings.seed()));
    if let Some(formula) = &options.anneal {
        parameters = Parameters {
            beta: None,
            values: parameters.values.with(&ANNEAL, Value::Text(formula.clone())),
            ..parameters
        };
    }
    Ok(Play {
        parameters,
        game: PlayedGame { players: counts.len(), actions: counts.clone(), has_potential },
        start: if let StartAt::State(text) = &settings.start { text.clone() } else { "uniform".into() },
        runs: options.runs,
        steps: options.steps.clone(),
        rows: Row::all(&times, potential.as_ref().map(|own| &own.curve[..]), &observed),
        times,
        potential,
        observed,
        ends: runs.iter_mut().map_while(|run| run.end.take()).collect(),
        notes,
    })
}

fn parameters(settings: &Settings, options: &SimulateOptions, cooling: Option<&Cooling>) -> Result<Parameters> {
    let (asked, given) = (options.rule.as_slice(), &settings.values);
    require_owner(asked, given)?;
    let rule = rules::asked(asked, given).first().copied().unwrap_or(rules::LOG_LINEAR);
    if rule.is_matrix() || rule.is_continuous() || rule.is_evolution() || rule.takes(&rules::NOISE) {
        return Err(Error::Limit(format!("the rule {rule} needs tables, and the game has too many states for them")));
    }
    let no_beta = || Error::Input(format!("the default β needs the game's tables\nhelp: pass {}", option(BETA.key)));
    let beta = match (rule.has_beta(given), cooling) {
        (true, Some(cooling)) => Some(cooling.in_doubles(0)?),
        (true, None) => Some(settings.beta().ok_or_else(no_beta)?),
        (false, Some(_)) => return Err(Error::Input(format!("the rule {rule} has no β")).at_option(ANNEAL.key)),
        (false, None) => None,
    };
    Ok(Parameters { rule, values: rule.values(given, &beta.clone().unwrap_or_default(), &Exact::ZERO)?, beta })
}

fn start(game: &dyn Playable, counts: &[usize], settings: &Settings) -> Result<Option<Vec<usize>>> {
    if !settings.targets.is_empty() {
        return Err(Error::Input(format!("this command takes no {}", option("target"))));
    }
    match &settings.start {
        StartAt::Uniform => Ok(None),
        StartAt::State(text) => read_profile(text, counts, |player, action| game.name(player, action)).map(Some),
        StartAt::Law(_) | StartAt::Profiles(_) => Err(Error::Input("a game this large starts from one profile".into())),
    }
    .map_err(|error| error.at_option("start"))
}

fn require_room(walk: &Walk<'_>, players: usize, options: &SimulateOptions, times: usize) -> Result<()> {
    if options.runs == 0 {
        return Err(Error::Input("the number of runs must be at least 1".into()));
    }
    // Setting out, and each look at the welfare, goes over all the players.
    let passes = 1 + times * options.observe.iter().filter(|one| one.formula.uses("welfare")).count();
    let steps = Precision::Double.real(&options.steps).to_f64();
    let (runs, limit) = (options.runs as f64, limits::PLAYED_REVISIONS);
    let revisions = runs * (steps * walk.revisions() as f64 + passes as f64 * players as f64);
    if revisions > limit {
        let (size, runs) = (limits::size_past(revisions, limit), option("runs"));
        return Err(Error::Limit(format!(
            "the runs need {size} revisions; the limit is {limit:e}\nhelp: lower {runs}"
        )));
    }
    let values = runs * times as f64 * (1 + options.observe.len()) as f64 * (2 * size_of::<Real>()) as f64;
    let ends = options.paths.min(options.runs) as f64 * players as f64 * 64.0;
    limits::require_memory(format_args!("recording {runs} runs at {times} times"), values + ends)
}

struct Job<'a> {
    walk: &'a Walk<'a>,
    game: &'a dyn Playable,
    counts: &'a [usize],
    start: Option<&'a [usize]>,
    times: Vec<u64>,
    annealing: Option<BetaAt<'a>>,
    beta: Option<Exact>,
    seed: u64,
    options: &'a SimulateOptions,
}

struct Run {
    /// Φ, if there is one, and then each observable, at each time.
    columns: Vec<Vec<Real>>,
    end: Option<Profile>,
}

impl Job<'_> {
    fn runs(&self, numbers: std::ops::Range<usize>) -> Result<Vec<Run>> {
        let (game, bits) = (self.game, Precision::Double.bits());
        let players = Players { counts: self.counts, action_name: &|player, action| game.name(player, action) };
        let outer = |name: &str, _: &[Interval]| match (name, &self.beta) {
            ("players", _) => Ok(self.counts.len().into()),
            ("actions", _) => Ok(self.counts.iter().copied().max().unwrap_or(0).into()),
            ("beta", Some(beta)) => Ok(Interval::exact(beta, bits)),
            _ => Err(Error::Limit(format!("`{name}` needs the game's tables, and it has too many profiles for them"))),
        };
        let mut observers: Vec<Observer<'_>> = self
            .options
            .observe
            .iter()
            .map(|one| Observer::new((&one.formula).into(), &players, &outer, bits))
            .collect();
        let mut known = Known::default();
        let run = |number: usize| {
            let mut columns = vec![Vec::new(); 1 + observers.len()];
            let mut observe = |standing: &Standing<'_>| {
                columns[0].extend(standing.potential.as_ref().map(|potential| Precision::Double.real(potential)));
                for (observer, column) in observers.iter_mut().zip(&mut columns[1..]) {
                    if observer.values.len() > REMEMBERED {
                        observer.forget();
                    }
                    let place = observer.place(&|reading| read(game, standing, reading));
                    column
                        .push(observer.values[place.map_err(|error| error.at_option("observe"))? as usize].midpoint());
                }
                Ok(())
            };
            let last = self.walk.run(
                (self.seed, number),
                self.start,
                &self.times,
                self.annealing,
                &mut known,
                &mut observe,
            )?;
            let names = || last.actions.iter().enumerate().map(|(player, &action)| game.name(player, action)).collect();
            Ok(Run { columns, end: (number < self.options.paths).then(names) })
        };
        numbers.map(run).collect()
    }
}

fn read(game: &dyn Playable, standing: &Standing<'_>, reading: Reading) -> Result<Exact> {
    let Standing { actions, position, potential, tally } = standing;
    Ok(match reading {
        Reading::Potential => {
            potential.clone().ok_or_else(|| Error::Undefined("the game's form gives no potential".into()))?
        }
        Reading::Welfare => game.welfare_at(actions),
        Reading::Utility(player) => position.utility(player, actions[player]),
        Reading::Action(player) => (actions[player] + 1).into(),
        Reading::Count(action) => tally[action].into(),
    })
}

/// The column with this `index` over the `runs`, and along the first so many `paths`.
fn observation(name: &str, runs: &[Run], index: usize, times: &[Exact], paths: usize) -> Observation {
    let estimate = |(at, t): (usize, &Exact)| {
        let centre = &runs[0].columns[index][at];
        Estimate::new(t.clone(), centre, &runs.iter().map(|run| &run.columns[index][at] - centre).collect::<Vec<_>>())
    };
    Observation {
        name: name.into(),
        curve: times.iter().enumerate().map(estimate).collect(),
        paths: runs.iter().take(paths).map(|run| run.columns[index].clone()).collect(),
    }
}
