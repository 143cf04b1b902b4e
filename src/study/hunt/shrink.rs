//! Making a found instance small: few players, few actions and short decimals.

use super::candidate::{Candidate, UNIT, significant};
use crate::error::Result;
use crate::game::{Counts, Shape};

/// Applies every simplification that `is_good` accepts, until none is left. The game keeps
/// `fewest` players and actions.
pub(super) fn shrink(
    mut best: Candidate,
    fewest: [usize; 2],
    is_good: impl Fn(&Candidate) -> Result<bool>,
) -> Result<Candidate> {
    loop {
        let before = best.clone();
        for smaller in smaller_games(&before, fewest)? {
            if is_good(&smaller)? {
                best = smaller;
                break;
            }
        }
        if best != before {
            continue;
        }
        for digits in 0..4 {
            let wholes = [Part::PayoffsAndEpsilon, Part::Payoffs, Part::Epsilon, Part::Beta, Part::Share];
            for part in wholes.into_iter().chain((0..best.potential.len()).map(Part::Level)) {
                for shorter in shortened(&best, part, digits) {
                    if shorter == best || is_good(&shorter)? {
                        best = shorter;
                        break;
                    }
                }
            }
        }
        if best == before {
            return Ok(best);
        }
    }
}

/// The games with one player held to an action, or with one action taken from each player.
fn smaller_games(game: &Candidate, [players, actions]: [usize; 2]) -> Result<Vec<Candidate>> {
    let mut smaller = Vec::new();
    let mut keep = |players, actions, kept: &dyn Fn(usize) -> bool| {
        let potential = (0..game.potential.len()).filter(|&state| kept(state)).map(|state| game.potential[state]);
        smaller.push(Candidate { players, actions, potential: potential.collect(), ..game.clone() });
    };
    let held = 0..if game.players > players { game.actions } else { 0 };
    let dropped = 0..if game.actions > actions { game.actions } else { 0 };
    if game.rule.is_continuous() {
        let counts = Counts::new(game.players, game.actions)?;
        held.for_each(|action| keep(game.players - 1, game.actions, &|state| counts.vector(state)[action] > 0));
        dropped.for_each(|action| keep(game.players, game.actions - 1, &|state| counts.vector(state)[action] == 0));
        return Ok(smaller);
    }
    let shape = Shape::new(vec![game.actions; game.players])?;
    for player in 0..game.players {
        held.clone().for_each(|action| keep(game.players - 1, game.actions, &|at| shape.action(at, player) == action));
    }
    // The first player loses one action and the others another, which for two players is every choice.
    for (first, others) in dropped.clone().flat_map(|first| dropped.clone().map(move |others| (first, others))) {
        let survives = |at, player| shape.action(at, player) != if player == 0 { first } else { others };
        keep(game.players, game.actions - 1, &|at| (0..game.players).all(|player| survives(at, player)));
    }
    Ok(smaller)
}

/// What is rounded in one step.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    PayoffsAndEpsilon,
    Payoffs,
    Epsilon,
    Beta,
    Share,
    /// The payoffs that equal that of this state.
    Level(usize),
}

/// The ways to round one `part` of `candidate` to so many `digits`.
fn shortened(candidate: &Candidate, part: Part, digits: u32) -> Vec<Candidate> {
    let step = UNIT / 10i32.pow(digits);
    let round = |value: i32| (value + step / 2) / step * step;
    let mut next = candidate.clone();
    match part {
        Part::PayoffsAndEpsilon | Part::Payoffs => next.potential.iter_mut().for_each(|value| *value = round(*value)),
        Part::Epsilon => {}
        Part::Beta => next.beta = if digits == 0 { 0.0 } else { significant(next.beta, digits as usize) },
        Part::Share => next.share = significant(next.share, digits.max(1) as usize),
        Part::Level(state) => {
            let level = candidate.potential[state];
            next.potential.iter_mut().filter(|value| **value == level).for_each(|value| *value = round(level));
        }
    }
    if part != Part::PayoffsAndEpsilon && part != Part::Epsilon {
        return vec![next];
    }
    // A tight ε lies just past a level, so the nearest round one may be on the wrong side of it.
    let step = step.min(UNIT / 10);
    let nearest = (candidate.epsilon + step / 2) / step * step;
    let epsilons = [nearest, nearest + step, nearest - step].into_iter().filter(|epsilon| (1..UNIT).contains(epsilon));
    epsilons.map(|epsilon| Candidate { epsilon, ..next.clone() }).collect()
}
