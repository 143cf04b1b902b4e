//! Regrets against their bounds.

use super::{columns, describe_game};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{NoRegret, Notes, Yardsticks};

impl Report for NoRegret {
    fn page(&self) -> Vec<Block<'_>> {
        let subject = match (&self.game, self.opponent) {
            (Some(game), _) => describe_game(game),
            (None, "costs") => "one learner against the given costs".into(),
            (None, adversary) => format!("one learner against the {adversary} adversary"),
        };
        let heading = format!("{subject}\n{}, {} rounds; costs in [0, 1], per round", self.method, self.rounds);
        let players =
            Table::new(columns(&["player", "regret", "bound", "learning rate"]), self.players.len(), |index| {
                let player = &self.players[index];
                vec![(index + 1).into(), player.regret.into(), player.bound.into(), player.learning_rate.into()]
            });
        let mut page = vec![Block::Text(heading), Block::Table(players)];
        if let (Some(gap), Some(unscaled)) = (&self.equilibrium_gap, &self.equilibrium_gap_in_payoffs) {
            let concept = if self.method == "mwu" { "coarse correlated" } else { "correlated" };
            let (gap, unscaled) = (Cell::from(gap), Cell::from(unscaled));
            page.push(Block::Text(format!(
                "the time-averaged play is within {gap} of a {concept} equilibrium ({unscaled} in the game's payoffs)"
            )));
        }
        page.extend(self.yardsticks.as_ref().map(|costs| Block::Table(yardsticks(costs))));
        page
    }

    /// The curve: each player's regret and bound against t.
    fn sheet(&self) -> Table<'_> {
        let pairs = (1..=self.players.len()).flat_map(|i| [format!("regret_{i}"), format!("bound_{i}")]);
        Table::new(std::iter::once("t".into()).chain(pairs).map(Column::new).collect(), self.curve.len(), |index| {
            let point = &self.curve[index];
            let pairs =
                point.regret.iter().zip(&point.bound).flat_map(|(&regret, &bound)| [regret.into(), bound.into()]);
            std::iter::once(Cell::Exact(point.t.into())).chain(pairs).collect()
        })
        .with_facts(self.facts())
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        ["curve"].into_iter().chain(self.not_in_sheet()).collect()
    }

    /// The players' last strategies, and the time-averaged play.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        ["players"].into_iter().chain(self.law.as_ref().map(|_| "law")).collect()
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl NoRegret {
    fn facts(&self) -> Vec<(Column, Cell)> {
        let gaps = [
            ("equilibrium_gap", &self.equilibrium_gap),
            ("equilibrium_gap_in_payoffs", &self.equilibrium_gap_in_payoffs),
        ];
        let gaps = gaps.into_iter().filter_map(|(name, gap)| Some((Column::new(name), gap.as_ref()?.into())));
        let costs = self.yardsticks.iter().flat_map(each_cost).map(|(name, _, cost)| (Column::new(name), cost.into()));
        gaps.chain(costs).collect()
    }
}

fn yardsticks(costs: &Yardsticks) -> Table<'_> {
    let rows = each_cost(costs).map(|(_, what, cost)| vec![what.into(), cost.into()]);
    Table::from_rows(columns(&["", "per round"]), rows.into())
}

/// Each cost, after its column's name and its words.
fn each_cost(costs: &Yardsticks) -> [(&'static str, &'static str, f64); 5] {
    [
        ("cost", "the learner's cost", costs.cost),
        ("best_fixed_cost", "the best fixed action's", costs.best_fixed_cost),
        ("best_switching_cost", "the best action's in each round", costs.best_switching_cost),
        ("deterministic_cost", "a deterministic learner's cost", costs.deterministic_cost),
        ("deterministic_regret", "her regret", costs.deterministic_regret),
    ]
}
