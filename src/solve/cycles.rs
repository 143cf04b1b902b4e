//! The hierarchy of cycles of a chain whose moves are of order δ^r, as δ → 0 (Freidlin and Wentzell).
//!
//! This is Edmonds's contraction, with every tie kept. Each group of states pays the least reduced resistance y of a
//! move that leaves it. The moves at that price are its main exits, and a closed class of main exits becomes a new
//! group. The least-resistance tree into a state then costs the sum of y over the groups that do not hold it. Within
//! a group, the masses keep the ratios that its main exits give them. The time is O(m log² m) for m moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::unionfind::UnionFind;

use super::refine::Attempt;
use super::rounding::{MOVE, Rounding};
use crate::error::{Error, Result};
use crate::interrupt;
use crate::linalg::Sparse;
use crate::markov::moves_of;
use crate::number::{Exact, Leading, Precision, Real, Scalar, sum};

/// A move: its state, and its place in that state's row.
type Move = (u32, u32);

/// The stationary law of an ergodic chain, and the relative error of each mass.
pub type LawOf<'a> = dyn Fn(Sparse<Real>) -> Attempt<(Vec<Real>, Rounding)> + 'a;

/// The groups of an irreducible chain. The states come first, and every group comes before its parent.
pub struct Cycles {
    moves: Sparse<Leading>,
    groups: Vec<Group>,
}

/// A state, or a closed class of groups.
#[derive(Clone, Default)]
struct Group {
    /// One of its states.
    member: u32,
    children: Vec<usize>,
    price: Exact,
    main_exits: Vec<Move>,
}

/// The moves that start in one group. A move's reduced resistance is its key less `paid`.
#[derive(Default)]
struct Exits {
    moves: BinaryHeap<Reverse<(Exact, Move)>>,
    paid: Exact,
}

impl Exits {
    /// Takes the cheapest of the moves that still `leave`, and pays for them.
    fn take_cheapest(&mut self, mut leaves: impl FnMut(Move) -> bool) -> Option<(Exact, Vec<Move>)> {
        let Reverse((key, first)) = std::iter::from_fn(|| self.moves.pop()).find(|Reverse(exit)| leaves(exit.1))?;
        let tied = std::iter::from_fn(|| {
            let next = self.moves.peek_mut().filter(|next| next.0.0 == key)?;
            Some(std::collections::binary_heap::PeekMut::pop(next).0.1)
        });
        let cheapest = std::iter::once(first).chain(tied.filter(|&exit| leaves(exit))).collect();
        let price = &key - &self.paid;
        self.paid = key;
        Some((price, cheapest))
    }

    /// The moves of both groups. Only those of the smaller are touched.
    fn merged(self, other: Self, mut leaves: impl FnMut(Move) -> bool) -> Self {
        let (mut large, small) = if self.moves.len() >= other.moves.len() { (self, other) } else { (other, self) };
        let shift = &large.paid - small.paid;
        let leaving = small.moves.into_iter().filter(|Reverse(exit)| leaves(exit.1));
        large.moves.extend(leaving.map(|Reverse((key, exit))| Reverse((key + &shift, exit))));
        large
    }
}

fn target(moves: &Sparse<Leading>, (state, place): Move) -> u32 {
    moves.slices(state as usize).0[place as usize]
}

impl Cycles {
    /// Gabow's path-based search for strong components, along main exits. Each component that it completes is closed,
    /// and the search goes on from the group that is made of it. Every entry of `moves` must have an order.
    pub fn new(moves: Sparse<Leading>) -> Result<Self> {
        let states = moves.rows();
        let mut groups: Vec<Group> = (0..states as u32).map(|member| Group { member, ..Group::default() }).collect();
        let exits_of = |state: usize| {
            let row = moves.row(state).zip(0..).filter(|((next, _), _)| *next != state);
            let keyed = row.filter_map(|((_, chance), place)| Some((chance.order()?.clone(), (state as u32, place))));
            Exits { moves: keyed.map(Reverse).collect(), paid: Exact::ZERO }
        };
        // For the root of each set of states, the height of its group on the stack, once it has been reached.
        let (mut sets, mut heights) = (UnionFind::<u32>::new(states), vec![None; states]);
        let (mut stack, mut boundaries, mut path) = (Vec::new(), Vec::new(), Vec::new());
        let mut reached = Some((0, exits_of(0)));
        loop {
            if let Some((group, mut exits)) = reached.take() {
                interrupt::checkpoint()?;
                let root = sets.find_mut(groups[group].member);
                let Some(cheapest) = exits.take_cheapest(|exit| sets.find_mut(target(&moves, exit)) != root) else {
                    break;
                };
                (groups[group].price, groups[group].main_exits) = cheapest;
                heights[root as usize] = Some(stack.len());
                boundaries.push(stack.len());
                path.push((group, stack.len(), 0));
                stack.push((group, exits));
            }
            let Some((group, height, followed)) = path.last_mut() else { break };
            if let Some(&exit) = groups[*group].main_exits.get(*followed) {
                *followed += 1;
                let next = sets.find_mut(target(&moves, exit)) as usize;
                match heights[next] {
                    Some(lower) => while boundaries.pop_if(|boundary| *boundary > lower).is_some() {},
                    None => reached = Some((next, exits_of(next))),
                }
                continue;
            }
            let (member, height) = (groups[*group].member, *height);
            path.pop();
            if boundaries.pop_if(|boundary| *boundary == height).is_some() {
                let (children, exits): (Vec<usize>, Vec<Exits>) = stack.drain(height..).unzip();
                children.iter().for_each(|&child| _ = sets.union(member, groups[child].member));
                let root = sets.find_mut(member);
                let mut leaves = |exit| sets.find_mut(target(&moves, exit)) != root;
                let exits = exits.into_iter().fold(Exits::default(), |all, own| all.merged(own, &mut leaves));
                reached = Some((groups.len(), exits));
                groups.push(Group { member, children, ..Group::default() });
            }
        }
        if (1..states as u32).any(|state| !sets.equiv(0, state)) {
            return Err(Error::Undefined("even with noise, some states cannot be reached from others".into()));
        }
        Ok(Self { moves, groups })
    }

    /// For each state, the resistance of the least-resistance tree into it.
    pub fn tree_resistances(&self) -> Vec<Exact> {
        let mut costs = vec![self.groups.iter().fold(Exact::ZERO, |total, group| total + &group.price)];
        costs.splice(..0, vec![Exact::ZERO; self.groups.len() - 1]);
        for (index, group) in self.groups.iter().enumerate().rev() {
            group.children.iter().for_each(|&child| costs[child] = &costs[index] - &self.groups[child].price);
        }
        costs.truncate(self.moves.rows());
        costs
    }

    /// The limit of the stationary law on the `stable` states, which are all that keep a mass. Only the groups within
    /// the least one that holds them all are solved, by `law_of`.
    pub fn limit(&self, stable: &[usize], precision: Precision, law_of: &LawOf<'_>) -> Attempt<(Vec<Real>, Rounding)> {
        let mut shares = Shares((0..self.groups.len()).map(|group| (group, precision.count(1))).collect());
        let (mut ranks, mut rounding) = (vec![0; self.groups.len()], Rounding::default());
        for group in self.groups_around(stable) {
            interrupt::checkpoint()?;
            let children = &self.groups[group].children;
            children.iter().enumerate().for_each(|(rank, &child)| ranks[child] = rank);
            let mut outflows = Vec::with_capacity(children.len());
            // The chain of jumps between the children. It stays half of the time, so that it has no period.
            let jumps = Sparse::from_rows(children.len(), children.len(), 0, |rank, row| {
                let flow = |&(state, place): &Move| {
                    let (targets, chances) = self.moves.slices(state as usize);
                    let flow = precision.round(chances[place as usize].coefficient()) * shares.of(state as usize).1;
                    (ranks[shares.of(targets[place as usize] as usize).0], flow)
                };
                let mut flows: Vec<(usize, Real)> = self.groups[children[rank]].main_exits.iter().map(flow).collect();
                let outflow = sum(flows.iter().map(|(_, flow)| flow.clone())).times_power_of_two(1);
                flows.sort_by_key(|(next, _)| *next);
                let to_each = flows.chunk_by(|a, b| a.0 == b.0);
                row.extend(to_each.map(|all| (all[0].0, sum(all.iter().map(|(_, flow)| flow.clone())) / &outflow)));
                row.push((rank, precision.count(1).times_power_of_two(-1)));
                outflows.push(outflow);
            });
            let (visits, error) = law_of(jumps)?;
            for ((&child, visits), outflow) in children.iter().zip(visits).zip(outflows) {
                shares.0[child] = (group, visits / outflow);
            }
            // The error of a group's law passes to the rates out of that one group, so such errors only add up.
            rounding = rounding + error.times(2.0) + 2.0 * MOVE;
        }
        let masses: Vec<Real> = stable.iter().map(|&state| shares.of(state).1).collect();
        let total = sum(masses.iter().cloned());
        Ok((masses.into_iter().map(|mass| mass / &total).collect(), rounding))
    }

    /// The least group that holds all of `states`, and those within it that have children, in their order.
    fn groups_around(&self, states: &[usize]) -> Vec<usize> {
        let mut held = vec![0; self.groups.len()];
        states.iter().for_each(|&state| held[state] = 1);
        let least = self.groups.iter().enumerate().position(|(index, group)| {
            held[index] += group.children.iter().map(|&child| held[child]).sum::<usize>();
            held[index] == states.len()
        });
        let (mut pending, mut within) = (Vec::from_iter(least), Vec::new());
        while let Some(group) = pending.pop() {
            pending.extend(&self.groups[group].children);
            within.extend((group >= self.moves.rows()).then_some(group));
        }
        within.sort_unstable();
        within
    }
}

/// For each group, a larger one that has been solved, and the coefficient of its mass there.
struct Shares(Vec<(usize, Real)>);

impl Shares {
    /// The largest solved group that holds `state`, and the coefficient of the state's mass in it.
    fn of(&mut self, state: usize) -> (usize, Real) {
        let way = std::iter::successors(Some(state), |&group| Some(self.0[group].0).filter(|&above| above != group));
        let way: Vec<usize> = way.collect();
        for &[group, above] in way.array_windows().rev() {
            self.0[group] = (self.0[above].0, &self.0[group].1 * &self.0[above].1);
        }
        self.0[state].clone()
    }
}

/// The least resistance of a path from any of `sources` to each state that can be reached (Dijkstra).
pub fn path_resistances(moves: &Sparse<Leading>, sources: &[usize]) -> Vec<Option<Exact>> {
    let mut queue: BinaryHeap<_> = sources.iter().map(|&state| Reverse((Exact::ZERO, state))).collect();
    let mut least: Vec<Option<Exact>> = vec![None; moves.rows()];
    while let Some(Reverse((resistance, state))) = queue.pop() {
        if least[state].is_none() {
            let onward = moves_of(moves, state).filter(|(next, _)| least[*next].is_none());
            queue.extend(onward.filter_map(|(next, chance)| Some(Reverse((&resistance + chance.order()?, next)))));
            least[state] = Some(resistance);
        }
    }
    least
}
