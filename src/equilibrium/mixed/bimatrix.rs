//! Every extreme equilibrium of two players.
//!
//! With positive payoffs A and B, they are the pairs of vertices of {x ≥ 0 : Bᵀx ≤ 1} and
//! {y ≥ 0 : Ay ≤ 1} at which no action is both played and short of a best response.

use std::collections::HashMap;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::MixedEquilibrium;
use super::vertices::{Vertex, vertices};
use crate::equilibrium::Incentives;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::Exact;
use crate::{interrupt, limits};

pub(super) fn extreme_equilibria(game: &Game) -> Result<Vec<MixedEquilibrium>> {
    let mut reduced = Reduced::new(game)?;
    while reduced.drop_dominated(0)? | reduced.drop_dominated(1)? {}
    let [rows, columns] = reduced.actions.each_ref().map(Vec::len);
    // Row r has the label r, and column c the label rows + c.
    let (first, second) = rayon::join(
        || vertices(reduced.positive_payoffs(1), |variable| variable),
        || vertices(reduced.positive_payoffs(0), |variable| (variable + rows) % (rows + columns)),
    );
    let (first, second) = (first?, second?);
    let equilibrium = |[x, y]: [&Vertex; 2]| MixedEquilibrium {
        strategies: vec![reduced.strategy(0, x), reduced.strategy(1, y)],
        regret: Exact::ZERO,
    };
    Ok(complementary_pairs(&first, &second, rows, columns)?.into_iter().map(equilibrium).collect())
}

/// The game on the actions that are still in play.
struct Reduced {
    integers: Incentives,
    actions: [Vec<usize>; 2],
}

impl Reduced {
    fn new(game: &Game) -> Result<Self> {
        let actions = [0, 1].map(|player| (0..game.shape().counts()[player]).collect());
        Ok(Self { integers: Incentives::new(game)?, actions })
    }

    /// What `player` gets from `action` against each of the other's actions.
    fn payoffs(&self, player: usize, action: usize) -> impl Iterator<Item = &IBig> {
        self.actions[1 - player].iter().map(move |&other| {
            let actions = if player == 0 { [action, other] } else { [other, action] };
            &self.integers.tables[player][self.integers.shape.profile(&actions)]
        })
    }

    /// Drops the strictly dominated actions of `player`, which no equilibrium plays. Were there any?
    fn drop_dominated(&mut self, player: usize) -> Result<bool> {
        let beats = |a: usize, b: usize| self.payoffs(player, a).zip(self.payoffs(player, b)).all(|(a, b)| a > b);
        let mut kept: Vec<usize> = Vec::new();
        for &action in &self.actions[player] {
            interrupt::checkpoint()?;
            if !kept.iter().any(|&other| beats(other, action)) {
                kept.retain(|&other| !beats(action, other));
                kept.push(action);
            }
        }
        Ok(std::mem::replace(&mut self.actions[player], kept).len() > self.actions[player].len())
    }

    /// One row for each action of `player`, shifted so that the least entry is 1.
    fn positive_payoffs(&self, player: usize) -> Vec<Vec<IBig>> {
        let rows = || self.actions[player].iter().map(|&action| self.payoffs(player, action));
        let shift = IBig::ONE - rows().flatten().min().cloned().unwrap_or_default();
        rows().map(|row| row.map(|payoff| payoff + &shift).collect()).collect()
    }

    fn strategy(&self, player: usize, vertex: &Vertex) -> Vec<Exact> {
        let total: IBig = vertex.weights.iter().map(|(_, weight)| weight).sum();
        let mut strategy = vec![Exact::ZERO; self.integers.shape.counts()[player]];
        for (index, weight) in &vertex.weights {
            strategy[self.actions[player][*index]] = Exact::from_parts_signed(weight.clone(), total.clone());
        }
        strategy
    }
}

/// The pairs that share no positive label. Between simple vertices the partner's labels are
/// known outright; only degenerate vertices, which have fewer, need a search.
fn complementary_pairs<'a>(
    first: &'a [Vertex],
    second: &'a [Vertex],
    rows: usize,
    columns: usize,
) -> Result<Vec<[&'a Vertex; 2]>> {
    let split = |all: &'a [Vertex], full: usize| -> (Vec<_>, Vec<_>) {
        all.iter().partition(|vertex| vertex.positive.count_ones() == full)
    };
    let ((simple_x, degenerate_x), (simple_y, degenerate_y)) = (split(first, columns), split(second, rows));
    let every_label = (UBig::ONE << (rows + columns)) - UBig::ONE;
    let by_labels: HashMap<&UBig, &Vertex> = simple_y.iter().map(|&y| (&y.positive, y)).collect();
    let mut pairs =
        simple_x.iter().filter_map(|&x| Some([x, *by_labels.get(&(&every_label ^ &x.positive))?])).collect();
    search_pairs(degenerate_x, second.iter().collect(), rows + columns, &mut pairs)?;
    search_pairs(simple_x, degenerate_y, rows + columns, &mut pairs)?;
    Ok(pairs)
}

/// Splits both sides label by label, leaving out the pairs that share one.
fn search_pairs<'a>(
    xs: Vec<&'a Vertex>,
    ys: Vec<&'a Vertex>,
    labels: usize,
    pairs: &mut Vec<[&'a Vertex; 2]>,
) -> Result<()> {
    let mut open = vec![(xs, ys, 0)];
    while let Some((xs, ys, label)) = open.pop() {
        interrupt::checkpoint()?;
        if label < labels && xs.len().min(ys.len()) > 8 {
            let (with, without) = xs.into_iter().partition(|x| x.positive.bit(label));
            open.push((with, ys.iter().copied().filter(|y| !y.positive.bit(label)).collect(), label + 1));
            open.push((without, ys, label + 1));
            continue;
        }
        for x in xs {
            pairs.extend(ys.iter().filter(|y| (&x.positive & &y.positive).is_zero()).map(|&y| [x, y]));
            if pairs.len() * labels > limits::LISTED_PROBABILITIES {
                let count = pairs.len();
                return Err(Error::Limit(format!("the game has over {count} extreme equilibria, too many to list")));
            }
        }
    }
    Ok(())
}
