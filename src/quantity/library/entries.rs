//! What is read off the entries of the transition matrix.

use std::cmp::Ordering;

use super::law::relative_error;
use crate::chain::{Answer, ErrorBound, Sparse, question};
use crate::error::{Error, Result};
use crate::formula::Residues;
use crate::limits;
use crate::number::{Interval, Real, Residue, Scalar};
use crate::quantity::meter::{Meter, Modular, Quantity};
use crate::quantity::states::States;

/// A move in more digits costs about this many multiply-adds.
const MOVE_WORK: f64 = limits::TIE_WORK / limits::TIE_MOVES as f64;

/// Every built-in rule gives each profile that differs in at most one action a positive chance, as Eq 7 needs.
pub static P_MIN: Quantity = Quantity {
    residue: |modular, _| {
        let meter = modular.meter;
        let players = meter.action_counts()?.len();
        let least = extreme_residue(modular, Ordering::Less, false)? * modular.fraction(players);
        let sides = [extreme(meter, Ordering::Less, false)?.interval() * meter.fraction(players), 1.into()];
        modular.extreme(Ordering::Less, &sides, &|side| Ok(if side == 0 { least.clone() } else { Residue::one() }))
    },
    ..Quantity::new("p_min", "min(1, N·min P_ab), over the moves that the rule makes and staying", |meter, _| {
        let players = meter.fraction(meter.action_counts()?.len());
        meter.within((extreme(meter, Ordering::Less, false)?.interval() * players).min(&1.into()))
    })
};

pub static LEAST_HOLDING: Quantity = Quantity {
    residue: |modular, _| extreme_residue(modular, Ordering::Less, true),
    ..Quantity::new("least_holding", "The least chance of staying, min P_aa", |meter, _| {
        extreme(meter, Ordering::Less, true)
    })
};

pub static MOST_HOLDING: Quantity = Quantity {
    residue: |modular, _| extreme_residue(modular, Ordering::Greater, true),
    ..Quantity::new("most_holding", "The greatest chance of staying, max P_aa", |meter, _| {
        extreme(meter, Ordering::Greater, true)
    })
};

/// The entries of the [largest](crate::quantity::Model::largest) chain, and the relative error of each.
pub fn moves(meter: &Meter<'_>) -> Result<(Sparse<Real>, Real)> {
    let (space, limit) = (meter.largest()?, limits::CLAIM_MOVES);
    let count = space.chain.facts().moves;
    if count > limit {
        return Err(Error::Limit(format!("the chain has {count} moves; at most {limit} are read one by one")));
    }
    let answer = meter.keep(|| meter.chain(space, MOVE_WORK * count as f64)?.solve(question::Moves))?;
    meter.rest_on(&answer);
    let entries = (0..answer.value.rows()).flat_map(|row| answer.value.row(row).map(|(_, entry)| entry));
    Ok((answer.value.clone(), relative_error(&answer.error, entries)))
}

/// Two states, of which at least one moves to the other.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub forth: Real,
    pub back: Real,
}

/// Each pair of distinct states with a move between them, once.
pub fn edges(moves: &Sparse<Real>) -> Vec<Edge> {
    let entries = (0..moves.rows()).flat_map(|a| moves.row(a).map(move |(b, chance)| (a, b, chance)));
    let mut entries: Vec<_> = entries.filter(|(a, b, chance)| a != b && !chance.is_zero()).collect();
    entries.sort_unstable_by_key(|&(a, b, _)| (a.min(b), a.max(b)));
    let pairs = entries.chunk_by(|&(a, b, _), &(c, d, _)| (a, b) == (d, c));
    let edge = |pair: &[(usize, usize, &Real)]| {
        let back = pair.get(1).map_or_else(Real::zero, |entry| entry.2.clone());
        Edge { from: pair[0].0, to: pair[0].1, forth: pair[0].2.clone(), back }
    };
    pairs.map(edge).collect()
}

/// The entry of `moves` at (`from`, `to`).
pub(super) fn entry<S: Scalar>(moves: &Sparse<S>, from: usize, to: usize) -> S {
    moves.row(from).find(|(next, _)| *next == to).map_or_else(S::zero, |(_, chance)| chance.clone())
}

/// P_aa for each state.
pub fn holding(moves: &Sparse<Real>) -> Vec<Real> {
    (0..moves.rows()).map(|state| entry(moves, state, state)).collect()
}

/// One move of a profile: its two states, the number of such moves that their entry stands for, and its chance.
type Step = (usize, usize, usize, Real);

/// The moves of single profiles, or `only_holding`.
fn steps<'a>(
    meter: &'a Meter<'_>,
    moves: &'a Sparse<Real>,
    only_holding: bool,
) -> Result<Box<dyn Iterator<Item = Step> + 'a>> {
    let space = meter.largest()?;
    if space.chain.facts().continuous {
        return Err(Error::Undefined("a chain in continuous time has rates, and no chances of a step".into()));
    } else if meter.is_on_counts() && meter.parameters().protocol()?.moves_several() {
        return Err(Error::Limit("where several players move, count vectors do not give the moves of profiles".into()));
    } else if only_holding {
        return Ok(Box::new(holding(moves).into_iter().enumerate().map(|(state, chance)| (state, state, 1, chance))));
    }
    let step = move |from: usize, (to, chance): (usize, &Real)| {
        let (States::Counts(game), true) = (&space.states, meter.is_on_counts()) else {
            return (from, to, 1, chance.clone());
        };
        let mut changes = game.counts().vector(from).iter().zip(game.counts().vector(to));
        let movers = changes.find(|(before, after)| before > after).map_or(1, |change| *change.0);
        (from, to, movers, chance / Real::count(movers))
    };
    Ok(Box::new((0..moves.rows()).flat_map(move |from| moves.row(from).map(move |entry| step(from, entry)))))
}

fn extreme(meter: &Meter<'_>, which: Ordering, only_holding: bool) -> Result<Answer<Real>> {
    let (moves, error) = moves(meter)?;
    let chances = steps(meter, &moves, only_holding)?.map(|(.., chance)| chance);
    let best = chances.reduce(|best, next| if next.partial_cmp(&best) == Some(which) { next } else { best });
    let best = meter.precision().round(best.unwrap_or_else(Real::zero));
    Ok(meter.grounded(best, ErrorBound::Relative(error + meter.rounding_error(2))))
}

fn extreme_residue(modular: &Modular<'_>, which: Ordering, only_holding: bool) -> Result<Residue> {
    let meter = modular.meter;
    let (residues, (moves, error)) = (modular.identity(meter.largest()?, 1)?.moves(modular.bits)?, moves(meter)?);
    let (steps, spread): (Vec<Step>, _) =
        (steps(meter, &moves, only_holding)?.collect(), meter.spread(&(error + meter.rounding_error(2))));
    let chances: Vec<Interval> = steps.iter().map(|(.., chance)| Interval::point(chance.clone()) * &spread).collect();
    modular.extreme(which, &chances, &|place| {
        let (from, to, movers, _) = steps[place];
        Ok(entry(&residues, from, to) / modular.fraction(movers))
    })
}
