//! What a learner plays against, and one learner's run against costs or an adversary.

use ndarray::Array2;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;

use crate::dynamics::regret::{Adversary, Learner, Rounds};
use crate::error::{Error, Result};
use crate::game::{AnyGame, Game, Polymatrix};
use crate::limits;
use crate::spelling::option;
use crate::study::Notes;

/// Where the costs come from.
#[derive(Clone, Debug)]
pub enum Opponent {
    /// The other players of a game, who all learn.
    Game(Game),
    /// The same for a game on a graph, which is played with no table.
    Polymatrix(Polymatrix),
    /// A row for each round and a column for each action. Costs that leave [0, 1] are scaled to it.
    Costs(Array2<f64>),
    /// An adversary.
    Adversary {
        /// Which one.
        kind: Adversary,
        /// The learner's number of actions.
        actions: usize,
        /// The seed of its coins.
        seed: u64,
    },
}

impl Opponent {
    /// The other players of `game`. It is tabulated, unless it is a large game on a graph.
    pub fn players_of(game: &AnyGame) -> Result<Self> {
        match game.polymatrix().filter(|_| game.has_more_profiles(limits::PLAYED_PROFILES)) {
            Some(pairs) => Ok(Self::Polymatrix(pairs.clone())),
            None => game.tabulate().map(Self::Game),
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Game(_) | Self::Polymatrix(_) => "game",
            Self::Costs(_) => "costs",
            Self::Adversary { kind: Adversary::Punishing, .. } => "punishing",
            Self::Adversary { kind: Adversary::Random, .. } => "random",
        }
    }

    pub(super) fn rounds(&self) -> Option<u64> {
        if let Self::Costs(costs) = self { Some(costs.nrows() as u64) } else { None }
    }

    pub(super) fn seed(&self) -> Option<u64> {
        if let Self::Adversary { kind: Adversary::Random, seed, .. } = self { Some(*seed) } else { None }
    }
}

/// Mean costs per round.
#[derive(Clone, Debug, Serialize)]
pub struct Yardsticks {
    /// The learner's.
    pub cost: f64,
    /// That of the best fixed action, in hindsight.
    pub best_fixed_cost: f64,
    /// That of the best action of each round.
    pub best_switching_cost: f64,
    /// That of a deterministic learner in her place, who plays the action that has cost least so far.
    pub deterministic_cost: f64,
    /// That learner's regret.
    pub deterministic_regret: f64,
}

/// Sets the costs of a round, by its number and the strategy that is played in it.
type CostSource<'a> = Box<dyn FnMut(usize, &[f64], &mut [f64]) + 'a>;

/// One learner's costs so far.
struct Ledger<'a> {
    source: CostSource<'a>,
    costs: Vec<f64>,
    totals: Vec<f64>,
    paid: f64,
    least: f64,
}

impl Ledger<'_> {
    fn charge(&mut self, round: usize, strategy: &[f64]) -> &[f64] {
        (self.source)(round, strategy, &mut self.costs);
        self.totals.iter_mut().zip(&self.costs).for_each(|(total, cost)| *total += cost);
        self.paid += strategy.iter().zip(&self.costs).map(|(chance, cost)| chance * cost).sum::<f64>();
        self.least += least(&self.costs);
        &self.costs
    }
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

/// A learner, and beside her a deterministic one against a copy of the same opponent.
pub(super) struct Duel<'a> {
    learner: Learner,
    ledgers: [Ledger<'a>; 2],
    certain: Vec<f64>,
    played: usize,
    pub notes: Notes,
}

impl<'a> Duel<'a> {
    pub fn against_costs(learner: Learner, table: &'a Array2<f64>, rounds: u64) -> Result<Self> {
        let mut notes = Notes::default();
        let [low, high] = range_of(table, rounds, &mut notes)?;
        let scaled = move |round: usize, _: &[f64], costs: &mut [f64]| {
            // Halved, since the range of two doubles may be no double.
            let scale = |given: &f64| (given / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
            costs.iter_mut().zip(table.row(round)).for_each(|(cost, given)| *cost = scale(given));
        };
        Ok(Self { notes, ..Self::new(learner, || Box::new(scaled)) })
    }

    pub fn against_adversary(learner: Learner, adversary: Adversary, seed: u64) -> Self {
        let source = || -> CostSource {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            Box::new(move |_, strategy, costs| adversary.choose(strategy, &mut random, costs))
        };
        Self::new(learner, source)
    }

    fn new(learner: Learner, source: impl Fn() -> CostSource<'a>) -> Self {
        let zeros = vec![0.0; learner.strategy().len()];
        let ledger = || Ledger { source: source(), costs: zeros.clone(), totals: zeros.clone(), paid: 0.0, least: 0.0 };
        Self { learner, ledgers: [ledger(), ledger()], certain: zeros, played: 0, notes: Notes::default() }
    }

    pub fn yardsticks(&self) -> Yardsticks {
        let ([own, rival], rounds) = (&self.ledgers, self.played as f64);
        Yardsticks {
            cost: own.paid / rounds,
            best_fixed_cost: least(&own.totals) / rounds,
            best_switching_cost: own.least / rounds,
            deterministic_cost: rival.paid / rounds,
            deterministic_regret: (rival.paid - least(&rival.totals)) / rounds,
        }
    }
}

/// The costs that stand for 0 and 1.
fn range_of(table: &Array2<f64>, rounds: u64, notes: &mut Notes) -> Result<[f64; 2]> {
    if rounds > table.nrows() as u64 {
        return Err(Error::Input(format!(
            "{} is {rounds}, but the costs have {} rows",
            option("rounds"),
            table.nrows()
        )));
    }
    if let Some(((round, action), cost)) = table.indexed_iter().find(|(_, cost)| !cost.is_finite()) {
        return Err(Error::Input(format!("the cost of action {} in round {} is {cost}", action + 1, round + 1)));
    }
    let [low, high] =
        table.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &c| [low.min(c), high.max(c)]);
    if low >= 0.0 && high <= 1.0 {
        return Ok([0.0, 1.0]);
    }
    let (low, high) = if low == high { (low.min(0.0), high.max(0.0)) } else { (low, high) };
    notes.add(format!("the costs were scaled from [{low:?}, {high:?}] to [0, 1]"));
    Ok([low, high])
}

impl Rounds for Duel<'_> {
    fn round(&mut self) {
        let [own, rival] = &mut self.ledgers;
        let costs = own.charge(self.played, self.learner.strategy());
        self.learner.observe(costs);
        let lowest = least(&rival.totals);
        self.certain.fill(0.0);
        self.certain[rival.totals.iter().position(|total| *total == lowest).unwrap_or(0)] = 1.0;
        rival.charge(self.played, &self.certain);
        self.played += 1;
    }

    fn learners(&self) -> &[Learner] {
        std::slice::from_ref(&self.learner)
    }
}
