//! Which states reach which.

use dashu_base::Gcd;
use dashu_int::UBig;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Chain;
use super::workspace::kept;
use crate::error::{Error, Result};
use crate::linalg::Sparse;
use crate::number::Scalar;

/// A closed class: states that reach each other and no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// Its states, ascending.
    pub states: Vec<usize>,
    /// Its period; 1 in continuous time.
    pub period: usize,
}

/// How the states fall into classes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classes {
    /// The closed classes, in the order of their first states.
    pub closed: Vec<Class>,
    /// The states that are left for good, ascending.
    pub transient: Vec<usize>,
}

impl Classes {
    fn ergodic(states: usize) -> Self {
        Self { closed: vec![Class { states: (0..states).collect(), period: 1 }], transient: Vec::new() }
    }

    pub(super) fn of<S: Scalar>(pattern: &Sparse<S>) -> Self {
        if has_hub(pattern) {
            return Self::ergodic(pattern.rows());
        }
        let mut depths = vec![None; pattern.rows()];
        let class = |states: Vec<usize>| Class { period: period(pattern, states[0], &mut depths), states };
        let closed = closed_classes(pattern, |_| true).into_iter().map(class).collect();
        Self { closed, transient: (0..depths.len()).filter(|&state| depths[state].is_none()).collect() }
    }

    /// The least common multiple of the periods.
    pub(super) fn period(&self) -> UBig {
        let periods = self.closed.iter().map(|class| UBig::from(class.period));
        periods.fold(UBig::ONE, |common, period| &common / (&common).gcd(&period) * period)
    }
}

impl Chain {
    /// The closed classes with their periods, and the transient states.
    pub fn classes(&self) -> Result<Classes> {
        self.kept_classes().cloned()
    }

    pub(super) fn kept_classes(&self) -> Result<&Classes> {
        kept(&self.kept.answers.classes, || {
            Ok(if self.facts().ergodic { Classes::ergodic(self.states()) } else { Classes::of(self.pattern()?) })
        })
    }

    /// The moves of a chain that is not known to be ergodic. Those that underflow are still listed.
    pub(super) fn pattern(&self) -> Result<&Sparse<f64>> {
        Ok(&self.kept.double.transition()?.factors[0])
    }

    /// The one closed class.
    pub(super) fn only_class(&self) -> Result<&Class> {
        match &self.kept_classes()?.closed[..] {
            [class] => Ok(class),
            several => Err(Error::Undefined(format!(
                "the chain has {} closed classes, and so no single stationary law",
                several.len()
            ))),
        }
    }

    /// Undefined unless the law from every start tends to one limit.
    pub(super) fn require_mixing(&self) -> Result<()> {
        match self.only_class()?.period {
            1 => Ok(()),
            period => Err(Error::Undefined(format!("the chain has period {period}, so it never mixes"))),
        }
    }
}

/// Whether the first state moves to and from every state. It spares a dense matrix the search.
fn has_hub<S: Scalar>(matrix: &Sparse<S>) -> bool {
    matrix.row(0).count() == matrix.rows()
        && (0..matrix.rows()).all(|state| matrix.row(state).any(|(next, _)| next == 0))
}

/// The closed classes of the graph of the entries that `count`, each ascending, by first state.
pub(super) fn closed_classes<S: Scalar>(matrix: &Sparse<S>, count: impl Fn(&S) -> bool) -> Vec<Vec<usize>> {
    let successors = |state: usize| matrix.row(state).filter(|(_, value)| count(value)).map(|(next, _)| next);
    let mut graph = DiGraph::<(), ()>::with_capacity(matrix.rows(), 0);
    (0..matrix.rows()).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(
        (0..matrix.rows()).flat_map(|state| successors(state).map(move |next| (state as u32, next as u32))),
    );
    let (mut closed, mut component) = (Vec::new(), vec![usize::MAX; matrix.rows()]);
    for (index, nodes) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
        let mut states: Vec<usize> = nodes.into_iter().map(NodeIndex::index).collect();
        states.iter().for_each(|&state| component[state] = index);
        if states.iter().flat_map(|&state| successors(state)).all(|next| component[next] == index) {
            states.sort_unstable();
            closed.push(states);
        }
    }
    closed.sort_unstable();
    closed
}

/// The greatest common divisor of the cycles through `root`. It fills in its class's `depths`.
fn period<S: Scalar>(matrix: &Sparse<S>, root: usize, depths: &mut [Option<usize>]) -> usize {
    let (mut queue, mut period) = (std::collections::VecDeque::from([(root, 0usize)]), 0);
    depths[root] = Some(0);
    while let Some((state, depth)) = queue.pop_front() {
        for (next, _) in matrix.row(state) {
            match depths[next] {
                Some(known) if known <= depth && period != 1 => period = (depth + 1 - known).gcd(period),
                Some(_) => {}
                None => {
                    depths[next] = Some(depth + 1);
                    queue.push_back((next, depth + 1));
                }
            }
        }
    }
    period.max(1)
}

/// Which states can reach a `goal` without first entering a state that is `closed` to them.
pub(super) fn reaching(matrix: &Sparse<f64>, goal: &[bool], closed: &[bool]) -> Vec<bool> {
    let mut reaches = goal.to_vec();
    let mut pending: Vec<usize> = (0..goal.len()).filter(|&state| goal[state]).collect();
    while let Some(state) = pending.pop() {
        for (before, _) in matrix.transpose().row(state) {
            if !closed[before] && !std::mem::replace(&mut reaches[before], true) {
                pending.push(before);
            }
        }
    }
    reaches
}
