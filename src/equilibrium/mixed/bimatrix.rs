//! Every extreme equilibrium of two players.
//!
//! With positive payoffs A and B, they are the pairs of vertices of P = {x ≥ 0 : Bᵀx ≤ 1} and
//! Q = {y ≥ 0 : Ay ≤ 1} at which no action is both played and short of a best response.
//! Only the polytope of the player with fewer actions, the leader, is listed. The partners of one of its
//! vertices are a face of the other: play only best responses to it, and make its own actions best.

use std::sync::atomic::{AtomicUsize, Ordering};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use rayon::prelude::*;

use super::listed::{MixedEquilibrium, most_listed, require_listable};
use super::vertices::vertices;
use crate::equilibrium::Incentives;
use crate::equilibrium::tableau::{Effort, Tableau, solves_with_a_negative};
use crate::equilibrium::vectors::{made_positive, spread};
use crate::error::Result;
use crate::game::Game;
use crate::interrupt;
use crate::number::Exact;

pub(super) fn extreme_equilibria(game: &Game) -> Result<Vec<MixedEquilibrium>> {
    let counts = game.shape().counts();
    let (integers, leader) = (Incentives::new(game)?, usize::from(counts[1] < counts[0]));
    let [own, other] = [leader, 1 - leader].map(|player| positive_payoffs(&integers, player));
    let pair = Pair { own, other, effort: Effort::default() };
    let root = polytope(pair.other.iter().cloned(), &vec![IBig::ONE; counts[leader]]);
    let listed = AtomicUsize::new(0);
    let equilibria = |positive: &UBig| {
        let partners = pair.partners(positive)?;
        if partners.is_empty() {
            return Ok(Vec::new());
        }
        // How far the count overshoots depends on the threads, and the message must not.
        let so_far = listed.fetch_add(partners.len(), Ordering::Relaxed) + partners.len();
        require_listable(game.shape(), so_far.min(most_listed(game.shape()) + 1))?;
        let strategy = in_proportion(root.vertex(positive).point());
        let equilibrium = |partner| {
            let mut strategies = vec![partner];
            strategies.insert(leader, strategy.clone());
            MixedEquilibrium { strategies, regret: Exact::ZERO }
        };
        Ok(partners.into_iter().map(equilibrium).collect())
    };
    let found = vertices(root.clone(), &pair.effort, Tableau::positive)?;
    let found = found.par_iter().map(equilibria).filter(|found| !found.as_ref().is_ok_and(Vec::is_empty));
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// One row for each action of `player`, shifted so that the least entry is 1.
fn positive_payoffs(integers: &Incentives, player: usize) -> Vec<Vec<IBig>> {
    let table = made_positive(&integers.tables[player]);
    let rows = integers.shape.lines(1 - player);
    rows.map(|line| line.profiles().map(|profile| table[profile].clone()).collect()).collect()
}

/// {x ≥ 0 : Mx ≤ 1}, where M has these `rows`.
fn polytope(rows: impl Iterator<Item = Vec<IBig>>, objective: &[IBig]) -> Tableau {
    Tableau::at_origin(rows.map(|row| (row, IBig::ONE)), objective)
}

fn in_proportion(weights: Vec<IBig>) -> Vec<Exact> {
    let total: IBig = weights.iter().sum();
    weights.into_iter().map(|weight| Exact::from_parts_signed(weight, total.clone())).collect()
}

/// The leader's payoffs and the other player's, each with a row for each of her own actions.
struct Pair {
    own: Vec<Vec<IBig>>,
    other: Vec<Vec<IBig>>,
    effort: Effort,
}

impl Pair {
    /// The other player's strategies that make an extreme equilibrium with the leader's vertex
    /// at which these variables are `positive`.
    fn partners(&self, positive: &UBig) -> Result<Vec<Vec<Exact>>> {
        interrupt::checkpoint()?;
        let played: Vec<usize> = (0..self.own.len()).filter(|&action| positive.bit(action)).collect();
        let replies: Vec<usize> = (0..self.other.len()).filter(|reply| !positive.bit(self.own.len() + reply)).collect();
        let row = |action: usize| replies.iter().map(|&reply| self.own[action][reply].clone()).collect::<Vec<_>>();
        let is_beaten = |&action: &usize| {
            self.own.iter().any(|rival| replies.iter().all(|&reply| rival[reply] > self.own[action][reply]))
        };
        // These quick tests settle nearly every vertex.
        if played.is_empty()
            || played.iter().any(is_beaten)
            || (played.len() == replies.len() && solves_with_a_negative(played.iter().map(|&a| row(a)).collect()))
        {
            return Ok(Vec::new());
        }
        let total = |&reply: &usize| played.iter().map(|&action| &self.own[action][reply]).sum();
        let start = polytope((0..self.own.len()).map(row), &replies.iter().map(total).collect::<Vec<_>>());
        let highest = self.effort.maximise(start)?;
        let slacks = highest.positive() >> replies.len();
        if played.iter().any(|&action| slacks.bit(action)) {
            return Ok(Vec::new());
        }
        let (face, variables) = highest.highest_face();
        let strategy = |basis: &Tableau| {
            let mut weights = spread(basis.values(), &variables, replies.len() + self.own.len());
            weights.truncate(replies.len());
            in_proportion(weights)
        };
        let found = vertices(face, &self.effort, strategy)?;
        Ok(found.into_iter().map(|chances| spread(chances, &replies, self.other.len())).collect())
    }
}
