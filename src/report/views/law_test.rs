//! How far a law is from each concept, one row each.

use super::equilibria::parts::{Total, describe_breach, payoff_columns};
use super::{columns, describe_game};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Concept, Deviation, Distance, LawTest, Notes};

impl Report for LawTest {
    fn page(&self) -> Vec<Block<'_>> {
        let (game, total) =
            (describe_game(&self.game), Total { payoffs: self.payoffs, has_own_welfare: self.has_own_welfare });
        let heading = format!("{game}\nunder the law, the expected {} is {}", total.word(), total.cell(&self.welfare));
        let payoffs = format!("the players' expected {}: {}", self.payoffs, total.list(&self.utilities));
        vec![Block::Text(format!("{heading}\n{payoffs}")), Block::Table(self.concepts())]
    }

    fn sheet(&self) -> Table<'_> {
        let gains: Vec<Cell> =
            self.judged().map(|(_, found)| found.deviation.as_ref().map(|best| &best.gain).into()).collect();
        let payoffs = payoff_columns(self.utilities.len()).zip(self.utilities.iter().map(Cell::from));
        let facts = [(Column::new("welfare"), Cell::from(&self.welfare))].into_iter().chain(payoffs);
        self.concepts().beside(columns(&["gain"]), move |row| vec![gains[row].clone()]).with_facts(facts.collect())
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl LawTest {
    fn judged(&self) -> impl Iterator<Item = (Concept, &Distance)> {
        self.concepts.iter().filter_map(|(concept, distance)| Some((*concept, distance.as_ref()?)))
    }

    fn concepts(&self) -> Table<'_> {
        let rows = self.judged().map(|(concept, distance)| {
            vec![
                concept.to_string().into(),
                if distance.holds { "yes" } else { "no" }.into(),
                (&distance.gap).into(),
                distance.total_variation.as_ref().into(),
                distance.mass.as_ref().into(),
                describe_deviation(distance).into(),
            ]
        });
        Table::from_rows(columns(&["concept", "holds", "gap", "total_variation", "mass", "deviation"]), rows.collect())
    }
}

fn describe_deviation(distance: &Distance) -> Option<String> {
    if let Some(breach) = &distance.coalition {
        return Some(format!("at {}, {}", breach.profile.join(","), describe_breach(breach)));
    }
    let Deviation { player, at, from, to, gain } = distance.deviation.as_ref()?;
    let change = match (at, from) {
        (Some(profile), _) => format!("at {}, player {player} plays {to}", profile.join(",")),
        (None, Some(from)) => format!("told {from}, player {player} plays {to}"),
        (None, None) => format!("player {player} always plays {to}"),
    };
    Some(format!("{change} and gains {}", Cell::from(gain)))
}
