//! Which states reach which.

use dashu_base::Gcd;
use dashu_int::UBig;
use petgraph::graph::{DiGraph, NodeIndex};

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
    pub(crate) fn ergodic(states: usize) -> Self {
        Self { closed: vec![Class { states: (0..states).collect(), period: 1 }], transient: Vec::new() }
    }

    pub(crate) fn of<S: Scalar>(pattern: &Sparse<S>) -> Self {
        if has_hub(pattern) {
            return Self::ergodic(pattern.rows());
        }
        let mut depths = vec![None; pattern.rows()];
        let class = |states: Vec<usize>| Class { period: period(pattern, states[0], &mut depths), states };
        let closed = closed_classes(pattern, |_| true).into_iter().map(class).collect();
        Self { closed, transient: (0..depths.len()).filter(|&state| depths[state].is_none()).collect() }
    }

    /// The one closed class.
    pub(crate) fn only(&self) -> Result<&Class> {
        match &self.closed[..] {
            [class] => Ok(class),
            several => Err(Error::Undefined(format!(
                "the chain has {} closed classes, and so no single stationary law",
                several.len()
            ))),
        }
    }

    /// Whether every state reaches every other.
    pub(crate) fn is_irreducible(&self) -> bool {
        self.closed.len() == 1 && self.transient.is_empty()
    }

    /// Undefined unless the law from every start tends to one limit.
    pub(crate) fn require_mixing(&self) -> Result<()> {
        match self.only()?.period {
            1 => Ok(()),
            period => Err(Error::Undefined(format!("the chain has period {period}, so it never mixes"))),
        }
    }

    /// The least common multiple of the periods.
    pub(crate) fn period(&self) -> UBig {
        let periods = self.closed.iter().map(|class| UBig::from(class.period));
        periods.fold(UBig::ONE, |common, period| &common / (&common).gcd(&period) * period)
    }
}

/// Whether the first state moves to and from every state. It spares a dense matrix the search.
fn has_hub<S: Scalar>(matrix: &Sparse<S>) -> bool {
    matrix.row(0).count() == matrix.rows()
        && (0..matrix.rows()).all(|state| matrix.row(state).any(|(next, _)| next == 0))
}

/// The closed classes of the graph of the entries that `count`, each ascending, by first state.
pub(crate) fn closed_classes<S: Scalar>(matrix: &Sparse<S>, count: impl Fn(&S) -> bool) -> Vec<Vec<usize>> {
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

/// The depths of breadth-first searches that cover the states, added up: about the most moves that a shortest path has.
pub(crate) fn breadth<S: Scalar>(matrix: &Sparse<S>) -> usize {
    let mut depths = vec![None; matrix.rows()];
    let mut total = 0;
    for root in 0..matrix.rows() {
        let (mut queue, mut deepest) = (std::collections::VecDeque::from([root]), 0);
        if depths[root].is_some() {
            continue;
        }
        depths[root] = Some(0);
        while let Some(state) = queue.pop_front() {
            deepest = depths[state].unwrap_or(0);
            for (next, _) in matrix.row(state) {
                depths[next].get_or_insert_with(|| {
                    queue.push_back(next);
                    deepest + 1
                });
            }
        }
        total += deepest + 1;
    }
    total
}

/// Which states can reach a `goal` without first entering a state that is `closed` to them.
pub(crate) fn reaching(matrix: &Sparse<f64>, goal: &[bool], closed: &[bool]) -> Vec<bool> {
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
