//! Seeded sample paths. Of the exact code, only the rule's choice probabilities are used.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::revisers::Revisers;
use super::schedule::Schedule;
use super::walker::{Chances, Choices, Turns, Walker};
use crate::chain::{Chain, Start, out_rates};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Scalar, Wide, largest};

/// Draws sample paths. Run k of a seed is the same with any number of threads.
#[derive(Clone)]
pub(crate) struct Sampler(Arc<Choices>);

/// What independent runs did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    times: usize,
    states: Vec<u32>,
    visits: Vec<u64>,
}

impl Sample {
    /// For each run, its state at each of the times that were asked for.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.states.chunks(self.times.max(1))
    }

    /// For each state, the number of steps that ended in it, over all runs.
    pub fn visits(&self) -> &[u64] {
        &self.visits
    }
}

impl Sampler {
    /// Each step draws who revises by the `schedule`, and each of them draws her action.
    pub(super) fn new(revisers: &Arc<Revisers>, schedule: &Schedule) -> Self {
        let (states, movers) = (revisers.shape().profiles(), revisers.shape().players());
        let turns = Turns::of(schedule, movers);
        let (chooser, memoryless) = (revisers.chooser::<Wide>(0), revisers.is_memoryless());
        let choice = Box::new(move |profile, player| {
            Ok(chooser.reviser()(profile, player)?.each().map(|(next, chance)| (next, chance.to_f64())).collect())
        });
        Self(Arc::new(Choices { states, movers, turns, memoryless, clock: None, choice }))
    }

    /// Each step draws from a row of the matrix of `chain`. In continuous time, steps come at the
    /// rings of a Poisson clock as fast as the fastest state, and a slower state may stay.
    pub fn of_chain(chain: &Chain) -> Result<Self> {
        let (moves, states) = (chain.moves()?.map(Scalar::convert::<Wide>), chain.states());
        let leaving = out_rates(&moves);
        let clock = chain.facts().continuous.then(|| largest(leaving.iter().copied()));
        let choice = Box::new(move |state, _| {
            let total = clock.unwrap_or(Wide::one());
            let away = moves.row(state).filter(|(to, _)| *to != state).map(|(to, rate)| (to, *rate));
            let rates = away.chain([(state, total - leaving[state])]);
            Ok(rates.map(|(to, rate)| (to, (rate / total).to_f64())).collect())
        });
        let (turns, clock) = (Turns::Uniform, clock.map(Wide::to_f64));
        Ok(Self(Arc::new(Choices { states, movers: 1, turns, memoryless: false, clock, choice })))
    }

    /// The mean number of steps in a unit of time: 1, unless time is continuous.
    pub(crate) fn pace(&self) -> f64 {
        self.0.clock.unwrap_or(1.0)
    }

    /// Makes `runs` independent runs from `start`, and notes their states at the ascending `times`.
    pub fn run(&self, start: &Start, times: &[f64], runs: usize, seed: u64) -> Result<Sample> {
        let (states, threads) = (self.0.states, rayon::current_num_threads().min(runs));
        self.require_affordable(times, runs, threads)?;
        let start = Chances::of(start.law::<f64>(states, 0)?.into_iter().enumerate());
        let mut noted = vec![0; runs * times.len()];
        let share = runs.div_ceil(threads);
        let batches = noted.par_chunks_mut((share * times.len()).max(1)).enumerate().map(|(batch, noted)| {
            let mut walker = Walker::new(&self.0);
            for (run, path) in (batch * share..).zip(noted.chunks_mut(times.len())) {
                let mut random = stream(seed, run);
                walker.follow(start.pick(0..start.len(), random.random()), times, path, &mut random)?;
            }
            Result::Ok(walker.visits)
        });
        let add = |a: Vec<u64>, b: Vec<u64>| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect());
        let visits = batches.try_reduce_with(add).unwrap_or_else(|| Ok(vec![0; states]))?;
        Ok(Sample { times: times.len(), states: noted, visits })
    }

    /// The same where the step from t to t + 1 is drawn by `sampler(t)`. All runs take each step together.
    pub fn run_changing(
        sampler: &dyn Fn(u64) -> Result<Self>,
        start: &Start,
        times: &[f64],
        runs: usize,
        seed: u64,
    ) -> Result<Sample> {
        let first = sampler(0)?;
        first.require_affordable(times, runs, 1)?;
        limits::require_memory(format_args!("following {runs} runs"), runs as f64 * size_of::<ChaCha8Rng>() as f64)?;
        let start = Chances::of(start.law::<f64>(first.0.states, 0)?.into_iter().enumerate());
        let begin = |mut random: ChaCha8Rng| (start.pick(0..start.len(), random.random()), random);
        let mut walkers: Vec<(u32, ChaCha8Rng)> = (0..runs).map(|run| begin(stream(seed, run))).collect();
        let (mut noted, mut visits, mut now) = (vec![0; runs * times.len()], vec![0; first.0.states], 0);
        for (index, &time) in times.iter().enumerate() {
            for t in std::mem::replace(&mut now, time as u64)..time as u64 {
                crate::interrupt::checkpoint()?;
                let Self(choices) = sampler(t)?;
                let mut walker = Walker::new(&choices);
                for (state, random) in &mut walkers {
                    *state = walker.step(*state, random)?;
                    visits[*state as usize] += 1;
                }
            }
            walkers.iter().enumerate().for_each(|(run, (state, _))| noted[run * times.len() + index] = *state);
        }
        Ok(Sample { times: times.len(), states: noted, visits })
    }

    fn require_affordable(&self, times: &[f64], runs: usize, threads: usize) -> Result<()> {
        if runs == 0 {
            return Err(Error::Input("the number of runs must be at least 1".into()));
        }
        let Choices { states, movers, .. } = *self.0;
        let turns = if matches!(self.0.turns, Turns::InOrder | Turns::AtOnce(_)) { movers as f64 } else { 1.0 };
        let steps = runs as f64 * (1.0 + turns * self.pace() * times.last().unwrap_or(&0.0));
        // An endless run of a chain that never moves makes 0·∞ steps.
        if steps.is_nan() || steps > limits::SIMULATED_STEPS {
            let (limit, size) = (limits::SIMULATED_STEPS, limits::size_past(steps, limits::SIMULATED_STEPS));
            return Err(Error::Limit(format!(
                "the simulation needs {size} steps; the limit is {limit:e}\nhelp: `curve` gives the exact law at any time"
            )));
        }
        let bytes = 4.0 * runs as f64 * times.len() as f64 + (threads * states) as f64 * (8.0 + 8.0 * movers as f64);
        limits::require_memory(format_args!("recording {runs} runs at {} times", times.len()), bytes)
    }
}

/// The random numbers of one run. Stream 0 is left to the noise of a noisy rule, which has the same seed.
fn stream(seed: u64, run: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(run as u64 + 1);
    random
}
