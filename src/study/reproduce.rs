//! The paper's Figure 1 (Appendix E), computed exactly.

use rayon::prelude::*;
use serde::Serialize;

use super::estimate::moments;
use super::grid::log_grid;
use super::{Notes, Settings, StateSpace, Study};
use crate::claims::theorem_time;
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::game::{Shape, Wells, family};
use crate::number::{Exact, Precision, Real, parse_exact, serialize_exact};
use crate::param::EPSILON;

/// The panel, Δ and ε of each curve.
const SETTINGS: [(&str, &str, &str); 7] = [
    ("left", "0.15", "0.05"),
    ("left", "0.1", "0.05"),
    ("left", "0.075", "0.05"),
    ("right", "0.1", "0.1"),
    ("right", "0.1", "0.05"),
    ("right", "0.1", "0.025"),
    ("right", "0.1", "0.02"),
];
const ACTIONS: usize = 10;
const POINTS: usize = 200;
/// The most games in a setting.
const MOST_GAMES: usize = 10_000;
/// The search for a star cuts its bracket in this many parts at a time, down to one step or to a
/// part in `STAR_PRECISION`.
const STAR_PARTS: usize = 16;
const STAR_PRECISION: usize = 100_000_000;

/// The result of [`reproduce`].
#[derive(Clone, Debug, Serialize)]
pub struct Reproduction {
    /// The number of games in each setting.
    pub games: usize,
    /// The seed of the first; the others count up from it.
    pub seed: u64,
    /// The curves of the left panel, then those of the right.
    pub settings: Vec<Experiment>,
    /// What the paper leaves open.
    pub notes: Notes,
}

/// Log-linear learning on the paper's games, for one Δ and one ε.
#[derive(Clone, Debug, Serialize)]
pub struct Experiment {
    /// `left` or `right`.
    pub panel: &'static str,
    /// Δ.
    #[serde(serialize_with = "serialize_exact")]
    pub delta: Exact,
    /// ε.
    #[serde(serialize_with = "serialize_exact")]
    pub epsilon: Exact,
    /// β of Eq 6. It is the same for all the games, as only their maximiser is within ε/2.
    #[serde(serialize_with = "serialize_exact")]
    pub beta: Exact,
    /// The time at which the mean curve reaches 1 − ε.
    pub star: Real,
    /// The time that Theorem 3 guarantees.
    pub theorem_time: Real,
    /// Each game.
    pub games: Vec<Trial>,
    /// E Φ over the games.
    pub curve: Vec<Spread>,
}

/// One game of an [`Experiment`].
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// Its seed in the family `planted`.
    pub seed: u64,
    /// Its ζ.
    #[serde(serialize_with = "serialize_exact")]
    pub largest_barrier: Exact,
    /// The least t with E Φ ≥ 1 − ε.
    pub convergence_time: Real,
}

/// E Φ at one time, over the games.
#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// The time.
    #[serde(serialize_with = "serialize_exact")]
    pub t: Exact,
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; one game has none.
    pub std: Option<f64>,
}

/// Both panels, with `games` seeded games in each setting. The paper has ten.
pub fn reproduce(games: usize, seed: u64) -> Result<Reproduction> {
    match games {
        0 => return Err(Error::Input("the number of games must be at least 1".into())),
        1..=MOST_GAMES => {}
        _ => return Err(Error::Limit(format!("{games} games are past the limit of {MOST_GAMES}"))),
    }
    let seeds: Vec<u64> = (0..games as u64).map(|game| seed.wrapping_add(game)).collect();
    let batches: Vec<Batch> = SETTINGS.into_iter().map(|setting| Batch::new(setting, &seeds)).collect::<Result<_>>()?;
    let mut settings = Vec::new();
    for panel in batches.chunk_by(|a, b| a.panel == b.panel) {
        let ends = panel.iter().flat_map(|batch| &batch.instances).map(|game| game.chain.settling_time(&game.start));
        let end = ends.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or_default();
        let times = log_grid(0.0, &end, POINTS, true);
        for batch in panel {
            settings.push(batch.experiment(&times)?);
        }
    }
    let mut notes = Notes::default();
    notes.add("the paper gives neither its games nor its start; these are seeded games, from the uniform law");
    Ok(Reproduction { games, seed, settings, notes })
}

/// The games of one setting.
struct Batch {
    panel: &'static str,
    delta: Exact,
    /// The study of the first game.
    study: Study,
    instances: Vec<StateSpace>,
    trials: Vec<Trial>,
}

impl Batch {
    fn new((panel, delta, epsilon): (&'static str, &str, &str), seeds: &[u64]) -> Result<Self> {
        log::info!("Δ = {delta}, ε = {epsilon}");
        let (delta, epsilon) = (parse_exact(delta)?, parse_exact(epsilon)?);
        let game = |seed| family::planted(Shape::new(vec![ACTIONS; 2])?, &delta, seed);
        let settings = Settings::default().with(&EPSILON, epsilon.clone());
        let trial = |&seed: &u64| {
            let game = game(seed)?;
            let largest_barrier = Wells::of(&game)?.largest_barrier();
            let instance = Study::new(game, settings.clone())?.model(rules::LOG_LINEAR)?.full()?.clone();
            let convergence_time = instance.chain.convergence_time(&instance.start, instance.objective()?, &epsilon)?;
            Ok((instance, Trial { seed, largest_barrier, convergence_time }))
        };
        let (instances, trials) = seeds.par_iter().map(trial).collect::<Result<_>>()?;
        Ok(Self { panel, study: Study::new(game(seeds[0])?, settings)?, delta, instances, trials })
    }

    fn experiment(&self, times: &[Exact]) -> Result<Experiment> {
        let curve = self.spread(times)?;
        Ok(Experiment {
            panel: self.panel,
            delta: self.delta.clone(),
            epsilon: self.study.settings().epsilon(),
            beta: self.study.beta()?,
            star: Precision::Double.real(&self.star(curve.clone())?),
            theorem_time: theorem_time(&self.study.model(rules::LOG_LINEAR)?)?,
            games: self.trials.clone(),
            curve,
        })
    }

    fn spread(&self, times: &[Exact]) -> Result<Vec<Spread>> {
        let values = |game: &StateSpace| {
            let points = game.chain.curve(&game.start, times, Some(game.objective()?), false)?;
            Ok(points.iter().filter_map(|point| point.expected_potential.as_ref()).map(Real::to_f64).collect())
        };
        let curves: Vec<Vec<f64>> = self.instances.par_iter().map(values).collect::<Result<_>>()?;
        let at = |(index, t): (usize, &Exact)| {
            let (mean, std) = moments(curves.iter().map(|curve| curve[index]));
            Spread { t: t.clone(), mean, std }
        };
        Ok(times.iter().enumerate().map(at).collect())
    }

    /// Narrows down where `curve`, a mean curve on a grid, first reaches 1 − ε.
    fn star(&self, mut curve: Vec<Spread>) -> Result<Exact> {
        let target = Precision::Double.real(&(Exact::ONE - &self.study.settings().epsilon())).to_f64();
        loop {
            let index = curve.iter().position(|point| point.mean >= target).unwrap_or(curve.len() - 1);
            let (before, after) = (&curve[index.saturating_sub(1)].t, &curve[index].t);
            let width = after - before;
            if width <= Exact::ONE || &width * Exact::from(STAR_PRECISION) <= *after {
                return Ok(after.clone());
            }
            let cut = |part: usize| before + Exact::from((&width * Exact::from(part) / Exact::from(STAR_PARTS)).ceil());
            curve = self.spread(&(0..=STAR_PARTS).map(cut).collect::<Vec<_>>())?;
        }
    }
}
