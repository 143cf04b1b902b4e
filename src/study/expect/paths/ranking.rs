//! Whether sample paths move by P.
//!
//! How often a state is visited depends on the moves that were made, so its counts are not multinomial, and no
//! table gives the law of a statistic. The [evidence] is therefore ranked among that of whole
//! paths of P, with the same starts and lengths. That makes the level exact for any chain and any length.

use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::evidence::{evidence, of_drift};
use super::outcome::{Impossible, PathFit, Pattern};
use super::rows::{FIRST_MOVER, LATER, Rows, STAY};
use super::tally::{Feature, Sum, Tally};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::number::{Real, Scalar};
use crate::quantity::States;
use crate::study::expect::comparison::{Comparison, Difference, Move, Test, worst};
use crate::study::expect::fit::deviance;
use crate::study::expect::rank::{self, OUTRIGHT_SHARE};

/// Paths are rejected if fewer simulated ones than this fit as badly. More would cost time, and add little power.
const LEAST_RANK: f64 = 5.0;
/// The simulations that run side by side.
const BATCH: usize = 16;
/// A pattern is reported if its likelihood ratio is at least this.
const CLEAR_PATTERN: f64 = 100.0;
const LISTED_PATTERNS: usize = 3;

/// Tests `paths`, each a list of states by their numbers from 0. The same input always gives the same outcome.
pub(crate) fn compare_paths(
    chain: &Chain,
    states: &States,
    paths: &[Vec<usize>],
    significance: f64,
) -> Result<Comparison> {
    rank::require_significance(significance)?;
    if let Some(stray) = paths.iter().flatten().find(|&&state| state >= states.count()) {
        return Err(Error::Input(format!("a path visits {stray}, but the states are 0 to {}", states.count() - 1)));
    }
    let all_steps = || paths.iter().flat_map(|path| path.array_windows::<2>());
    let steps = all_steps().count() as u64;
    if steps == 0 {
        let help = "give each run a row for its start, and one after every step";
        return Err(Error::Input(format!("no path has two states, so there is no step to test\nhelp: {help}")));
    }
    let rows = Rows::new(chain, states)?;
    let (tally, forbidden, impossible) = count(&rows, states, paths);
    let (p_value, matches) = match impossible {
        Some(_) => (Real::zero(), false),
        None => judge(&tally, paths, steps as f64, significance)?,
    };
    let mut visits = tally.visits.clone();
    forbidden.iter().for_each(|(&[from, _], count)| visits[from] += count);
    let mut worst = worst_moves(&tally, &forbidden, &visits, states);
    worst.truncate(if matches { 1 } else { worst.len() });
    let fit = PathFit {
        runs: paths.len(),
        steps,
        changes: all_steps().filter(|[from, to]| from != to).count() as u64,
        visited_states: visits.iter().filter(|&&count| count > 0).count(),
        states: states.count(),
        p_value,
        significance,
        patterns: if matches || impossible.is_some() { Vec::new() } else { patterns(&tally, steps as f64) },
        impossible,
    };
    let compared = tally.visited.iter().map(|&state| rows.row(state).len()).sum::<usize>() + forbidden.len();
    Ok(Comparison { matches, compared, test: Test::Paths(Box::new(fit)), worst, skipped: Vec::new() })
}

/// How often each impossible move was made.
type Forbidden = BTreeMap<[usize; 2], u64>;

fn count<'a>(rows: &'a Rows, states: &States, paths: &[Vec<usize>]) -> (Tally<'a>, Forbidden, Option<Impossible>) {
    let (mut tally, mut forbidden, mut first) = (Tally::new(rows), Forbidden::new(), None);
    for (run, path) in (1..).zip(paths) {
        tally.start_run();
        for (step, &[from, to]) in (1..).zip(path.array_windows()) {
            if let Some(number) = rows.find(from, to) {
                tally.add(from, number);
            } else {
                *forbidden.entry([from, to]).or_default() += 1;
                first.get_or_insert((run, step, from, to));
            }
        }
    }
    let impossible = first.map(|(run, step, from, to)| {
        let (before, after) = (states.parts(from), states.parts(to));
        let players = rows.movers.iter().filter(|&&player| before[player] != after[player]).map(|player| player + 1);
        let (from, to) = (states.label(from), states.label(to));
        Impossible { steps: forbidden.values().sum(), run, step, from, to, players: players.collect() }
    });
    (tally, forbidden, impossible)
}

/// The p-value, and whether the paths pass.
fn judge(tally: &Tally<'_>, paths: &[Vec<usize>], steps: f64, significance: f64) -> Result<(Real, bool)> {
    let observed = evidence(tally, steps);
    if observed >= -(significance * OUTRIGHT_SHARE).ln() {
        return Ok(((-observed).exp().max(1e-300).into(), false));
    }
    let level = significance * (1.0 - OUTRIGHT_SHARE);
    let samples = (LEAST_RANK.max((100.0 * level).ceil()) / level).ceil() as usize - 1;
    log::info!("ranking the paths among at most {samples} simulations of {steps} steps");
    // A seed from the data keeps the level exact over data sets, which one fixed set of samples would not.
    let seed =
        paths.iter().flatten().fold(0u64, |hash, &state| hash.wrapping_mul(0x0100_0000_01b3) ^ (state as u64 + 1));
    let is_extreme = |sample: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(sample as u64);
        // Ties, which rounding could break either way, count as extreme.
        Ok(evidence(&simulate(tally.rows, paths, &mut random)?, steps) >= observed - 1e-7)
    };
    let batch = |first: usize| (first..samples.min(first + BATCH)).into_par_iter().map(is_extreme).collect::<Vec<_>>();
    let p_value = rank::p_value(samples, (0..samples).step_by(BATCH).flat_map(batch))?;
    Ok((p_value.into(), p_value > level))
}

/// Paths of P that start where `paths` do, and are as long.
fn simulate<'a>(rows: &'a Rows, paths: &[Vec<usize>], random: &mut ChaCha8Rng) -> Result<Tally<'a>> {
    interrupt::checkpoint()?;
    let mut tally = Tally::new(rows);
    for path in paths.iter().filter(|path| !path.is_empty()) {
        let mut state = path[0];
        tally.start_run();
        for _ in 1..path.len() {
            let number = rows.draw(state, random.random());
            tally.add(state, number);
            state = rows.moves[number].to;
        }
    }
    Ok(tally)
}

/// The impossible moves if there are any, and else those whose counts are furthest from their binomial means.
fn worst_moves(tally: &Tally<'_>, forbidden: &Forbidden, visits: &[u64], states: &States) -> Vec<Difference> {
    let describe = |from: usize, to: usize, count: u64, mean: Real| {
        Difference::of_move(Move::between(states, from, to, Some(visits[from])), mean, (count as f64).into())
    };
    if !forbidden.is_empty() {
        let scored = forbidden.iter().map(|(&ends, &count)| ((ends, count), (count as f64, 0.0)));
        return worst(scored.collect(), |([from, to], count)| describe(from, to, count, Real::zero()));
    }
    let score = |from: usize, number: usize| {
        let (one, count, visits) = (&tally.rows.moves[number], tally.counts[number] as f64, visits[from] as f64);
        let against = |count: f64, chance: f64| deviance(count, visits * chance.max(1e-290));
        ((from, number), (against(count, one.chance) + against(visits - count, 1.0 - one.chance), -one.log_chance))
    };
    let scored = tally.visited.iter().flat_map(|&from| tally.rows.row(from).map(move |number| score(from, number)));
    // A deviance of 2 is two standard deviations.
    let mut scored: Vec<_> = scored.collect();
    let most = scored.iter().map(|(_, score)| score.0).fold(f64::NEG_INFINITY, f64::max);
    scored.retain(|(_, score)| score.0 >= most.min(2.0));
    worst(scored, |(from, number)| {
        let one = &tally.rows.moves[number];
        describe(from, one.to, tally.counts[number], exponential(one.log_chance) * Real::from(visits[from] as f64))
    })
}

/// e^x, which may be past the range of a double.
fn exponential(x: f64) -> Real {
    let octaves = (x / std::f64::consts::LN_2).floor();
    Real::from((x - octaves * std::f64::consts::LN_2).exp()).times_power_of_two(octaves as i64)
}

fn patterns(tally: &Tally<'_>, steps: f64) -> Vec<Pattern> {
    let movers = &tally.rows.movers;
    let pattern = |(feature, sum): (Feature, Sum)| {
        let event = match feature {
            Feature::Kind(STAY) => "the state stays the same".into(),
            Feature::Kind(LATER) if movers.is_empty() => "a move goes to a state that is later in the order".into(),
            Feature::Kind(LATER) => "a move goes to a profile that is later in the order".into(),
            Feature::Kind(kind) => format!("player {} changes her action", movers.get(kind - FIRST_MOVER)? + 1),
            Feature::StayAgain => "the state stays the same twice running".into(),
            Feature::MoveAgain if movers.is_empty() => "the state changes twice running".into(),
            Feature::MoveAgain => "one player changes her action twice running".into(),
            Feature::Likeliness => "likely moves are made".into(),
        };
        let (strength, deviations) = (of_drift(&sum, steps), (sum.seen - sum.mean) / sum.variance.max(1e-290).sqrt());
        let pattern = Pattern { event, count: sum.seen, mean_count: sum.mean, deviations };
        (strength >= CLEAR_PATTERN.ln()).then_some((strength, pattern))
    };
    let mut found: Vec<_> = tally.features().into_iter().filter_map(pattern).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(LISTED_PATTERNS).map(|(_, pattern)| pattern).collect()
}
