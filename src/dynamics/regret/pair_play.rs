//! No-regret dynamics on a polymatrix game, with no table: an expected utility is a sum over neighbours.

use super::{Learner, Rounds};
use crate::error::Result;
use crate::game::Polymatrix;
use crate::number::{Exact, Precision};

/// As [`SelfPlay`](super::SelfPlay), but the average play is not kept.
pub(crate) struct PairPlay {
    learners: Vec<Learner>,
    players: Vec<Costs>,
    /// The range of each player's utilities, which is the unit of her costs.
    pub ranges: Vec<Exact>,
}

/// One player's costs, which run from 0 to 1. No term of them is negative, so none cancels.
struct Costs {
    /// Those of her actions when all her neighbours favour her.
    least: Vec<f64>,
    /// For each neighbour, what each of his actions adds to that: a row for each of hers.
    added: Vec<(usize, Vec<f64>)>,
}

impl PairPlay {
    /// `learner` makes a player from her number of actions.
    pub fn new(game: &Polymatrix, learner: impl Fn(usize) -> Result<Learner>) -> Result<Self> {
        let mut play = Self { learners: Vec::new(), players: Vec::new(), ranges: Vec::new() };
        for around in game.neighbourhoods() {
            let (range, bests) = (around.range(), around.extremes(|row| row.iter().max()));
            let scaled = |best: Option<&Exact>, utility: &Exact| match best.filter(|_| !range.is_zero()) {
                Some(best) => Precision::Double.real(&((best - utility) / &range)).to_f64(),
                None => 0.0,
            };
            let shortfalls = |row: &[Exact]| {
                let best = row.iter().max();
                row.iter().map(|utility| scaled(best, utility)).collect::<Vec<_>>()
            };
            let added = around
                .matrices
                .iter()
                .map(|(&other, rows)| (other, rows.iter().flat_map(|row| shortfalls(row)).collect()));
            play.players.push(Costs { least: shortfalls(&bests), added: added.collect() });
            play.learners.push(learner(bests.len())?);
            play.ranges.push(range);
        }
        Ok(play)
    }

    /// The costs that a round adds up.
    pub fn entries(&self) -> usize {
        self.players.iter().flat_map(|player| &player.added).map(|(_, added)| added.len()).sum()
    }
}

impl Rounds for PairPlay {
    fn learners(&self) -> &[Learner] {
        &self.learners
    }

    fn round(&mut self) {
        let expected = |Costs { least, added }: &Costs| {
            let mut costs = least.clone();
            for (other, added) in added {
                let strategy = self.learners[*other].strategy();
                for (cost, row) in costs.iter_mut().zip(added.chunks(strategy.len())) {
                    *cost =
                        (*cost + row.iter().zip(strategy).map(|(added, chance)| added * chance).sum::<f64>()).min(1.0);
                }
            }
            costs
        };
        let costs: Vec<Vec<f64>> = self.players.iter().map(expected).collect();
        self.learners.iter_mut().zip(&costs).for_each(|(learner, costs)| _ = learner.observe(costs));
    }
}
