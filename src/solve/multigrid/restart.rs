//! A mean hitting time, from the stationary law of the chain that starts again whenever it arrives.

use super::law::law;
use super::rates::Rates;
use crate::linalg::Sparse;
use crate::number::{Scalar, Wide, sum};
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;

/// The mean time from `start` until the chain is no longer `inside`, which it must be sure to leave.
///
/// Node 0 stands for all the states outside, and leads to the start at rate 1. So it holds the chain for one unit of
/// time in each round, and the other nodes hold it for the time that is asked for.
pub fn mean_time(moves: Sparse<Wide>, inside: &[bool], start: &[Wide]) -> Attempt<(Wide, Rounding)> {
    let mut is_reached: Vec<bool> = inside.iter().zip(start).map(|(&inside, mass)| inside && !mass.is_zero()).collect();
    let mut pending: Vec<usize> = (0..inside.len()).filter(|&state| is_reached[state]).collect();
    while let Some(state) = pending.pop() {
        let next = moves.row(state).filter(|(next, chance)| inside[*next] && !chance.is_zero()).map(|(next, _)| next);
        pending.extend(next.filter(|&next| !std::mem::replace(&mut is_reached[next], true)));
    }
    let (states, mut nodes) =
        ((0..inside.len()).filter(|&state| is_reached[state]).collect::<Vec<_>>(), vec![0; inside.len()]);
    if states.is_empty() {
        return Err(Setback::Stalled);
    }
    states.iter().zip(1..).for_each(|(&state, node)| nodes[state] = node);
    let rates = Rates::new(states.len() + 1, |node| {
        let restarts = start.iter().enumerate().take(if node == 0 { start.len() } else { 0 });
        let own = node.checked_sub(1).into_iter().flat_map(|index| moves.row(states[index]));
        restarts.chain(own).map(|(next, rate)| (nodes[next], *rate))
    });
    drop(moves);
    let (masses, rounding) = law(&rates)?;
    Ok((sum(masses[1..].iter().copied()) / masses[0], rounding))
}
