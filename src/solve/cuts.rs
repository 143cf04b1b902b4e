//! The bottleneck ratio: the least flow across a cut, over the mass of its lighter side. Nothing here subtracts.

use super::flow_tree::{flow_tree, rank};
use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::linalg::Sparse;
use crate::markov::moves_of;
use crate::number::{Scalar, Wide, sum};

/// How many of the tree's most promising cuts are summed in full.
const CANDIDATES: usize = 32;

/// The lighter side of a cut, and its ratio.
pub struct Cut<S> {
    pub ratio: S,
    pub is_inside: Vec<bool>,
}

/// The mean of the flows μ(a)P(a, b) and μ(b)P(b, a). As much flows into a set as out of it, so cuts are unchanged.
pub fn symmetric_flows<S: Scalar>(moves: &Sparse<S>, law: &[S]) -> Sparse<S> {
    Sparse::from_terms(law.len(), law.len(), moves.stored(), |state, terms| {
        moves_of(moves, state).for_each(|(to, rate)| terms.add(to, (law[state].clone() * rate).times_power_of_two(-1)));
        for (from, rate) in moves_of(moves.transpose(), state) {
            terms.add(from, (law[from].clone() * rate).times_power_of_two(-1));
        }
    })
}

/// The sum of each subset of `terms`, at the place whose bits are its members.
fn subset_sums<S: Scalar>(terms: impl IntoIterator<Item = S>) -> Vec<S> {
    terms.into_iter().fold(vec![S::zero()], |mut sums, term| {
        (0..sums.len()).for_each(|subset| sums.push(sums[subset].clone() + &term));
        sums
    })
}

/// The best of all cuts, of two states or more, in a few operations each: the states are split into two halves, and
/// whatever depends on one half is tabulated. It is off by at most n² + 8 roundings.
pub fn least_cut<S: Scalar>(flows: &Sparse<S>, law: &[S]) -> Result<Cut<S>> {
    let (flows, states, half) = (flows.to_dense(), law.len(), law.len() / 2);
    let members = |set: usize| (0..states).filter(move |state| set >> state & 1 == 1);
    let into = |set: usize, to: usize| sum(members(set).map(|from| flows[(from, to)].clone()));
    let between = |set: usize, others: usize| sum(members(others).map(|to| into(set, to)));
    let (all_low, all_high) = ((1 << half) - 1, (1 << (states - half)) - 1);
    let within_high: Vec<S> = (0..=all_high).map(|high| between(high << half, (all_high ^ high) << half)).collect();
    let (low_mass, high_mass) = (subset_sums(law[..half].to_vec()), subset_sums(law[half..].to_vec()));
    let mut best: Option<(S, usize)> = None;
    // A set and its complement are the same cut, so state 0 is inside.
    for low in (1..=all_low).step_by(2) {
        checkpoint()?;
        let rest = all_low ^ low;
        let within_low = between(low, rest);
        let [from_low, from_rest] = [low, rest].map(|set| subset_sums((half..states).map(|to| into(set, to))));
        for high in (0..=all_high).filter(|&high| rest != 0 || high != all_high) {
            let others = all_high ^ high;
            let flow = within_low.clone() + &within_high[high] + &from_low[others] + &from_rest[high];
            let (inside, outside) =
                (low_mass[low].clone() + &high_mass[high], low_mass[rest].clone() + &high_mass[others]);
            let (mass, set) =
                if inside <= outside { (inside, low | high << half) } else { (outside, rest | others << half) };
            let ratio = flow / mass;
            if best.as_ref().is_none_or(|(least, _)| ratio < *least) {
                best = Some((ratio, set));
            }
        }
    }
    let (ratio, set) = best.expect("two states have a cut");
    Ok(Cut { ratio, is_inside: (0..states).map(|state| set >> state & 1 == 1).collect() })
}

/// A lower bound on every cut's ratio, and the best cut below a branch of the tree of greatest flows.
///
/// The side without the root lies below the branches that the cut severs. So its ratio is at least the least, over
/// branches, of the flow over the mass below it, and that mass need not count for more than ½.
pub fn tree_bounds(flows: &Sparse<Wide>, law: &[Wide]) -> (Wide, Cut<Wide>) {
    let (tree, mut below, half) = (flow_tree(flows, law), law.to_vec(), Wide::from_f64(0.5));
    tree.iter().rev().for_each(|branch| below[branch.parent] = below[branch.parent] + below[branch.state]);
    let capped = |state: usize| if below[state] < half { below[state] } else { half };
    let mut bounds: Vec<_> = tree.iter().map(|branch| (branch.flow / capped(branch.state), branch.state)).collect();
    bounds.sort_by_key(|(bound, _)| rank(*bound));
    let cut = |&(_, top): &(Wide, usize)| {
        let mut is_below = vec![false; law.len()];
        tree.iter().for_each(|branch| is_below[branch.state] = branch.state == top || is_below[branch.parent]);
        let side = |own: bool| is_below.iter().enumerate().filter(move |(_, is)| **is == own).map(|(state, _)| state);
        let flow = sum(side(true).flat_map(|state| flows.row(state)).filter(|(to, _)| !is_below[*to]).map(|(_, f)| *f));
        let [inside, outside] = [true, false].map(|own| sum(side(own).map(|state| law[state])));
        let is_inside = is_below.iter().map(|is| *is == (inside <= outside)).collect();
        Cut { ratio: flow / if inside <= outside { inside } else { outside }, is_inside }
    };
    let best = bounds.iter().take(CANDIDATES).map(cut).min_by_key(|cut| rank(cut.ratio));
    (bounds[0].0, best.expect("two states have a branch"))
}
