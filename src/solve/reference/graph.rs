//! Which states reach which.

use dashu_base::Gcd;

use crate::error::{Error, Result};
use crate::linalg::Sparse;
use crate::number::Scalar;

/// The moves that have a chance, without their values.
pub struct Graph {
    successors: Vec<Vec<u32>>,
    predecessors: Vec<Vec<u32>>,
    /// The closed classes, each ascending, in the order of their first states.
    pub classes: Vec<Vec<usize>>,
    continuous: bool,
}

/// The states as seen from a set of targets.
pub struct Approach {
    /// Those that are no target, but can reach one.
    pub inside: Vec<usize>,
    /// For each state, whether the chain may never reach a target from it.
    pub may_miss: Vec<bool>,
}

impl Graph {
    pub fn new<S: Scalar>(moves: &Sparse<S>, continuous: bool) -> Self {
        let states = moves.rows();
        let (mut successors, mut predecessors) = (vec![Vec::new(); states], vec![Vec::new(); states]);
        for (from, successors) in successors.iter_mut().enumerate() {
            for (to, _) in moves.row(from).filter(|(_, value)| !value.is_zero()) {
                successors.push(to as u32);
                predecessors[to].push(from as u32);
            }
        }
        // No root reaches an earlier one. So the last lies in a closed class, as does the last that does not lead there.
        let (mut seen, mut leads_to_class, mut member) =
            (vec![false; states], vec![false; states], vec![false; states]);
        let roots: Vec<usize> =
            (0..states).filter(|&root| !flood(&predecessors, [root], &mut seen).is_empty()).collect();
        let closed =
            roots.into_iter().rev().filter(|&root| !flood(&predecessors, [root], &mut leads_to_class).is_empty());
        let mut classes: Vec<Vec<usize>> = closed.map(|root| flood(&successors, [root], &mut member)).collect();
        classes.iter_mut().for_each(|class| class.sort_unstable());
        classes.sort_unstable();
        Self { successors, predecessors, classes, continuous }
    }

    pub fn states(&self) -> usize {
        self.successors.len()
    }

    /// The one closed class.
    pub fn only_class(&self) -> Result<&[usize]> {
        match &self.classes[..] {
            [class] => Ok(class),
            several => Err(Error::Undefined(format!(
                "the chain has {} closed classes, and so no single stationary law",
                several.len()
            ))),
        }
    }

    /// Undefined unless the law from every start tends to one limit.
    pub fn require_mixing(&self) -> Result<()> {
        let (mut depths, mut period) = (vec![0usize; self.states()], 0);
        for state in flood(&self.successors, [self.only_class()?[0]], &mut vec![false; self.states()]) {
            depths[state] = depths[state].max(1);
            for next in self.successors[state].iter().map(|&next| next as usize) {
                match depths[next] {
                    0 => depths[next] = depths[state] + 1,
                    depth if depth <= depths[state] => period = (depths[state] + 1 - depth).gcd(period),
                    _ => {}
                }
            }
        }
        if self.continuous || period <= 1 {
            return Ok(());
        }
        Err(Error::Undefined(format!("the chain has period {period}, so it never mixes")))
    }

    /// Undefined unless the chain has a time reversal P* and a second eigenvalue, and PP* if that `is_product`.
    pub fn require_gap(&self, is_product: bool) -> Result<()> {
        let reason = match self.only_class()?.len() {
            _ if is_product && self.continuous => "a chain in continuous time has no PP*",
            recurrent if recurrent < self.states() => {
                "the chain leaves some states for good, so it has no time reversal P*, which this needs"
            }
            1 => "the chain has one state, and so no second eigenvalue",
            _ => return Ok(()),
        };
        Err(Error::Undefined(reason.into()))
    }

    pub fn approach(&self, targets: &[usize]) -> Result<Approach> {
        let states = self.states();
        if let Some(target) = targets.iter().find(|&&target| target >= states) {
            return Err(Error::Input(format!("the target is state {target}, but the states are 0 to {}", states - 1)));
        }
        let (mut reaches, mut is_target) = (vec![false; states], vec![false; states]);
        targets.iter().for_each(|&target| is_target[target] = true);
        flood(&self.predecessors, targets.iter().copied(), &mut reaches);
        let mut may_miss = is_target.clone();
        flood(&self.predecessors, (0..states).filter(|&state| !reaches[state]), &mut may_miss);
        targets.iter().for_each(|&target| may_miss[target] = false);
        Ok(Approach { inside: (0..states).filter(|&state| reaches[state] && !is_target[state]).collect(), may_miss })
    }
}

/// Marks what `sources` lead to without passing a mark, and lists it breadth first.
fn flood(edges: &[Vec<u32>], sources: impl IntoIterator<Item = usize>, marked: &mut [bool]) -> Vec<usize> {
    let mut mark = |state: &usize| !std::mem::replace(&mut marked[*state], true);
    let (mut found, mut visited): (Vec<usize>, usize) = (sources.into_iter().filter(&mut mark).collect(), 0);
    while let Some(&state) = found.get(visited) {
        found.extend(edges[state].iter().map(|&next| next as usize).filter(&mut mark));
        visited += 1;
    }
    found
}
