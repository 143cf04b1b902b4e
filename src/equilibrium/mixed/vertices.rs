//! The vertices of a polytope {x ≥ 0 : Mx ≤ b}, by reverse search (Avis and Fukuda).
//!
//! The simplex method, minimising Σx by the least-index rule, leads from every basis to the origin.
//! Its steps form a tree, which is walked from the root with no record of where it has been.

use std::collections::VecDeque;

use dashu_int::IBig;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::equilibrium::tableau::{Effort, Tableau};
use crate::error::Result;

/// So many subtrees keep every thread busy, though their sizes are very uneven.
const SUBTREES: usize = 256;
/// The most nodes that stand for one level of the tree, and the most entries in all of them.
const SAMPLED_NODES: usize = 200;
const SAMPLED_ENTRIES: usize = 200_000;

/// What `describe` says of each vertex, the origin included. It must say the same for all bases of one
/// vertex. The `root` is at the origin, with z = Σx.
pub(super) fn vertices<T: Ord + Send>(
    root: Tableau,
    effort: &Effort,
    describe: impl Fn(&Tableau) -> T + Sync,
) -> Result<Vec<T>> {
    require_small_tree(&root)?;
    let (mut found, mut open) = (Vec::new(), VecDeque::from([root]));
    while open.len() < SUBTREES
        && let Some(node) = open.pop_front()
    {
        found.push(describe(&node));
        for (row, column) in branches(&node) {
            open.push_back(effort.pivot(&node, row, column)?);
        }
    }
    let subtrees = open.into_par_iter().with_max_len(1).map(|top| subtree(top, effort, &describe));
    found.extend(subtrees.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    found.par_sort_unstable();
    found.dedup();
    Ok(found)
}

fn subtree<T>(top: Tableau, effort: &Effort, describe: impl Fn(&Tableau) -> T) -> Result<Vec<T>> {
    let (mut found, mut path) = (vec![describe(&top)], vec![(branches(&top), top)]);
    while let Some((mut pivots, parent)) = path.pop() {
        let Some((row, column)) = pivots.pop() else { continue };
        let child = effort.pivot(&parent, row, column)?;
        found.push(describe(&child));
        path.extend((!pivots.is_empty()).then_some((pivots, parent)));
        path.push((branches(&child), child));
    }
    Ok(found)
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

/// Refuses a tree that would take too long. Its size is estimated level by level, from the branches of a
/// sample of each. Single descents would not do: nearly all die out early, and miss the bulk of the tree.
fn require_small_tree(root: &Tableau) -> Result<()> {
    let (rows, columns) = (root.basic.len(), root.nonbasic.len());
    let bases: f64 = (1..=rows.min(columns)).map(|k| (rows.max(columns) + k) as f64 / k as f64).product();
    if Effort::allow(100.0 * bases * root.pivot_work()).is_ok() {
        return Ok(());
    }
    let size = (SAMPLED_ENTRIES / (rows * columns)).clamp(4, SAMPLED_NODES);
    let (mut random, sampling) = (ChaCha8Rng::seed_from_u64(0), Effort::default());
    let (mut level, mut width, mut work) = (vec![root.clone()], 1.0, 0.0);
    while !level.is_empty() {
        let pivots: Vec<_> =
            level.par_iter().flat_map_iter(|node| branches(node).into_iter().map(move |pivot| (node, pivot))).collect();
        let stands_for = width / level.len() as f64;
        width = stands_for * pivots.len() as f64;
        work += stands_for * pivots.iter().map(|(node, _)| node.pivot_work()).sum::<f64>();
        Effort::allow(work)?;
        let chosen: Vec<_> = pivots.sample(&mut random, size).collect();
        level = chosen
            .par_iter()
            .map(|&&(node, (row, column))| sampling.pivot(node, row, column))
            .collect::<Result<_>>()?;
    }
    log::info!("listing the vertices takes about {work:.1e} exact steps");
    Ok(())
}
