//! The vertices of {x ≥ 0 : Mx ≤ 1} for a positive M, by reverse search (Avis and Fukuda).
//!
//! The simplex method, minimising Σx by the least-index rule, leads from every basis to the origin.
//! Its steps form a tree, which is walked from the root with no record of where it has been.

use std::collections::HashMap;

use dashu_int::{IBig, UBig};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::equilibrium::tableau::Tableau;
use crate::error::{Error, Result};
use crate::{interrupt, limits};

/// The size of the tree is estimated once this share of the limit is spent, so small games skip that.
const SHARE_BEFORE_ESTIMATE: f64 = 1e-3;
const PROBES: usize = 200;

/// A vertex other than the origin.
pub(super) struct Vertex {
    /// The set of labels of the coordinates and slacks that are not zero.
    pub positive: UBig,
    /// The coordinates that are not zero, up to a common factor.
    pub weights: Vec<(usize, IBig)>,
}

/// The vertices of the polytope whose M has these `rows`. Variable v has the label `label(v)`.
pub(super) fn vertices(rows: Vec<Vec<IBig>>, label: impl Fn(usize) -> usize) -> Result<Vec<Vertex>> {
    let objective = vec![IBig::ONE; rows[0].len()];
    let root = Tableau::at_origin(rows.into_iter().map(|row| (row, IBig::ONE)), &objective);
    let (mut found, mut work, mut estimated) = (HashMap::new(), 0.0, false);
    let mut path = vec![(branches(&root), root.clone())];
    while let Some((pivots, parent)) = path.last_mut() {
        let Some((row, column)) = pivots.pop() else {
            path.pop();
            continue;
        };
        interrupt::checkpoint()?;
        let child = parent.pivoted(row, column);
        work += child.pivot_work();
        if !estimated && work > SHARE_BEFORE_ESTIMATE * limits::PIVOTING {
            require_small_tree(&root)?;
            estimated = true;
        }
        require_within_limit(work)?;
        let Vertex { positive, weights } = vertex(&child, &label);
        found.entry(positive).or_insert(weights);
        path.push((branches(&child), child));
    }
    Ok(found.into_iter().map(|(positive, weights)| Vertex { positive, weights }).collect())
}

fn vertex(tableau: &Tableau, label: impl Fn(usize) -> usize) -> Vertex {
    let mut vertex = Vertex { positive: UBig::ZERO, weights: Vec::new() };
    for (row, &variable) in tableau.basic.iter().enumerate().filter(|(row, _)| !tableau.value(*row).is_zero()) {
        vertex.positive.set_bit(label(variable));
        if variable < tableau.nonbasic.len() {
            vertex.weights.push((variable, tableau.value(row).clone()));
        }
    }
    vertex
}

/// The pivots that the least-index rule would at once undo.
fn branches(tableau: &Tableau) -> Vec<(usize, usize)> {
    let columns = 0..tableau.nonbasic.len();
    let rising = columns.clone().filter(|&column| *tableau.descent(column) < IBig::ZERO);
    let is_undone = |&(row, column): &(usize, usize)| {
        let mut earlier = columns.clone().filter(|&j| j != column && tableau.nonbasic[j] < tableau.basic[row]);
        !earlier.any(|other| tableau.descends_after(row, column, other))
    };
    rising.map(|column| (tableau.blocking_row(column), column)).filter(is_undone).collect()
}

/// Knuth's estimate: on a random descent, a node stands for the product of the numbers of branches above it.
fn require_small_tree(root: &Tableau) -> Result<()> {
    let (mut random, mut estimate) = (ChaCha8Rng::seed_from_u64(0), 0.0);
    for _ in 0..PROBES {
        let (mut node, mut stands_for) = (root.clone(), 1.0);
        while let pivots = branches(&node)
            && let Some(&(row, column)) = pivots.choose(&mut random)
        {
            interrupt::checkpoint()?;
            node = node.pivoted(row, column);
            stands_for *= pivots.len() as f64;
            estimate += stands_for * node.pivot_work() / PROBES as f64;
            require_within_limit(estimate)?;
        }
    }
    Ok(())
}

fn require_within_limit(work: f64) -> Result<()> {
    if work <= limits::PIVOTING {
        return Ok(());
    }
    let limit = limits::PIVOTING;
    Err(Error::Limit(format!("listing the mixed equilibria would take more than the limit of {limit:.0e} exact steps")))
}
