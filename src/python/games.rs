//! The commands that make games, go over many, or need no chain.

use std::path::PathBuf;

use ndarray::Ix2;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{Count, Doubles, FileOr, Keywords, Named, Number, Plain};
use super::bounds::Bounds;
use super::job::{self, Threads};
use super::params::{Params, span};
use super::record::Record;
use super::settings::{self, Settings};
use super::subjects::Game;
use crate::dynamics::RuleSpec;
use crate::dynamics::regret::{Adversary, Algorithm};
use crate::error::Error;
use crate::format::{read_costs, read_graph_option};
use crate::param::by_name;
use crate::plot::figures::{self, SweepPlot};
use crate::report::{ClaimList, HuntReport};
use crate::study::{
    self, BestResponseOptions, Concept, Family, GameSource, HuntOptions, NoRegretOptions, Notes, Opponent, OptionSet,
    Shard, States, Sweep, SweepOptions,
};

#[pyfunction]
pub(super) fn generate(
    py: Python<'_>,
    family: Named<&'static Family>,
    params: &Bound<'_, PyDict>,
) -> PyResult<(Game, Vec<String>)> {
    let (family, mut values) = (family.plain(), Params::new(OptionSet::Family, params)?.values);
    job::run(py, None, move || {
        let mut notes = read_graph_option(&mut values)?;
        let (game, more) = family.generate(&values)?;
        notes.merge(more);
        Ok((Game(game), notes.lines().to_vec()))
    })
}

#[pyfunction]
pub(super) fn sweep(py: Python<'_>, keywords: Keywords<'_>, threads: Threads) -> PyResult<Record> {
    // Each with its name; a game that is not given is read from the file of that name.
    let games: Vec<(String, Option<Py<Game>>)> = keywords.get("games")?;
    let family: Vec<Named<&'static Family>> = keywords.get("family")?;
    let Params { mut values, axes, .. } = Params::new(OptionSet::Sweep, &keywords.get("params")?)?;
    let graph_notes = read_graph_option(&mut values)?;
    let merge: Vec<PathBuf> = keywords.get("merge")?;
    let output: Option<PathBuf> = keywords.get("output")?;
    let games: Vec<_> = games.into_iter().map(|(name, game)| (name, game.map(|game| game.get().0.clone()))).collect();
    let bounds = keywords.get::<Py<Bounds>>("bounds")?.get().0.clone();
    let options = SweepOptions {
        games: Vec::new(),
        axes,
        values,
        rules: keywords.plain::<Vec<Named<&'static RuleSpec>>>("rule")?,
        only: bounds.fields(&keywords.get::<Vec<String>>("only")?)?,
        bounds,
        start: keywords.get("start")?,
        targets: keywords.get("target")?,
        goal: settings::goal(keywords.get("digits")?, Some(&keywords.get::<String>("method")?))?,
        shard: keywords.plain::<Named<Shard>>("shard")?,
    };
    job::run(py, threads, move || {
        let given = games.into_iter().map(|(name, game)| match game {
            Some(game) => GameSource::given(name, Ok(game)),
            None => GameSource::read(name),
        });
        let games = given.chain(family.plain().into_iter().map(GameSource::Family)).collect();
        let sweep = Sweep::new(SweepOptions { games, ..options })?;
        let total = sweep.indices().count();
        let show = |known: usize| job::headline(format!("{known} of {total} rows: "));
        let result = match output {
            Some(path) => sweep.run_into(&path, &merge, show),
            None => {
                let finished = sweep.read_rows(&merge)?;
                let mut known = finished.len();
                sweep.run(finished, |rows| {
                    known += rows.len();
                    show(known);
                    Ok(())
                })
            }
        };
        let mut result = result?;
        result.notes.merge(graph_notes);
        Ok(Record::drawn(result, |result, plot| {
            SweepPlot::new(&result.sweep, plot.x.as_deref(), &plot.y)?.figure(result)
        }))
    })
}

#[pyfunction]
pub(super) fn equilibria(
    py: Python<'_>,
    game: &Game,
    only: Vec<Named<Concept>>,
    test: Option<FileOr<Vec<Number>>>,
    threads: Threads,
) -> PyResult<Record> {
    let (game, only) = (game.0.clone(), only.plain());
    job::run(py, threads, move || {
        let game = game.tabulate()?;
        let Some(law) = test else { return study::equilibria(&game, &only).map(Record::new) };
        let mut notes = Notes::default();
        let mut result = study::test_law(&game, &law.law(&States::Profiles(game.clone()), &mut notes)?, &only)?;
        result.notes.merge(notes);
        Ok(Record::new(result))
    })
}

#[pyfunction]
pub(super) fn best_response(
    py: Python<'_>,
    game: &Game,
    settings: &Settings,
    rounds: Option<Count>,
    path_only: bool,
) -> PyResult<Record> {
    let (game, settings, (seed, threads)) = (game.0.clone(), settings.clone(), settings.seed_and_threads());
    let most_moves = rounds.plain().unwrap_or(BestResponseOptions::default().most_moves);
    job::run(py, threads, move || {
        let mut notes = Notes::default();
        let start = settings.start(|| game.tabulate().map(States::Profiles), &mut notes)?;
        let mut result = study::best_response(&game, &BestResponseOptions { start, seed, most_moves, path_only })?;
        result.notes.merge(notes);
        Ok(Record::new(result))
    })
}

#[pyfunction]
pub(super) fn no_regret(py: Python<'_>, keywords: Keywords<'_>, threads: Threads) -> PyResult<Record> {
    let game: Option<Py<Game>> = keywords.get("game")?;
    let costs: Option<FileOr<Doubles>> = keywords.get("costs")?;
    let adversary: Option<String> = keywords.get("adversary")?;
    let actions: Count = keywords.get("actions")?;
    let seed: Count<u64> = keywords.get("seed")?;
    let swap: bool = keywords.get("swap")?;
    let rounds: Option<Count<u64>> = keywords.get("rounds")?;
    let learning_rate: Option<f64> = keywords.get("learning_rate")?;
    let (game, algorithm) =
        (game.map(|game| game.get().0.clone()), if swap { Algorithm::SwapRegret } else { Algorithm::Mwu });
    job::run(py, threads, move || {
        let mut notes = Notes::default();
        let opponent = match (game, costs, adversary) {
            (Some(game), None, None) => Opponent::players_of(&game)?,
            (None, Some(FileOr::File(path)), None) => Opponent::Costs(read_costs(&path)?.tell(&mut notes)),
            (None, Some(FileOr::Given(costs)), None) => Opponent::Costs(costs.with_axes::<Ix2>("a table of costs")?),
            (None, None, Some(text)) => {
                let name = |kind| if matches!(kind, Adversary::Random) { "random" } else { "punishing" };
                let kind = by_name("adversary", &[Adversary::Punishing, Adversary::Random], name, &text)?;
                Opponent::Adversary { kind, actions: actions.plain(), seed: seed.plain() }
            }
            _ => return Err(Error::Input("give exactly one of game, costs and adversary".into())),
        };
        let mut result =
            study::no_regret(&opponent, &NoRegretOptions { algorithm, rounds: rounds.plain(), rate: learning_rate })?;
        result.notes.merge(notes);
        Ok(Record::drawn(result, |result, _| Ok(figures::regrets(result))))
    })
}

#[pyfunction]
pub(super) fn claims() -> Record {
    Record::new(ClaimList::default())
}

#[pyfunction]
pub(super) fn hunt(
    py: Python<'_>,
    bounds: &Bounds,
    keywords: Keywords<'_>,
    params: &Bound<'_, PyDict>,
    threads: Threads,
) -> PyResult<(Record, Game)> {
    let counts = |key: &str| -> PyResult<_> {
        let Some(value) = keywords.get::<Option<Bound<'_, PyAny>>>(key)? else { return Ok(None) };
        Ok(Some(study::parse_counts(&span(&value)?).map_err(|error| error.at_option(key))?))
    };
    let Params { mut values, ranges, .. } = Params::new(OptionSet::Hunt, params)?;
    let graph_notes = read_graph_option(&mut values)?;
    let options = HuntOptions {
        rules: keywords.plain::<Vec<Named<&'static RuleSpec>>>("rule")?,
        family: keywords.plain::<Option<Named<study::HuntFamily>>>("family")?,
        players: counts("players")?,
        actions: counts("actions")?,
        values,
        ranges,
        budget: keywords.count("budget")?.unwrap_or(HuntOptions::default().budget),
        seed: keywords.plain::<Count<u64>>("seed")?,
        certify: keywords.get("certify")?,
    };
    let bounds = bounds.0.clone();
    let mut found = job::run(py, threads, move || study::hunt(&bounds, &options))?;
    found.notes.merge(graph_notes);
    let game = Game(found.game.clone());
    Ok((Record::answering(move |question| question.answer(&HuntReport::new(&found, None)?)), game))
}

#[pyfunction]
pub(super) fn reproduce(
    py: Python<'_>,
    games: Count,
    seed: Count<u64>,
    output: Option<PathBuf>,
    threads: Threads,
) -> PyResult<Record> {
    job::run(py, threads, || {
        let result = study::reproduce(games.plain(), seed.plain())?;
        output.map_or(Ok(()), |folder| result.write_folder(folder))?;
        Ok(Record::drawn(result, |result, _| Ok(figures::figure_1(result))))
    })
}
