//! How far a law is from each concept, one row each.

use super::equilibria::{Total, describe_breach};
use super::{columns, describe_game};
use crate::report::{Block, Cell, Report, Table};
use crate::study::{Deviation, Distance, LawTest, Notes};

impl Report for LawTest {
    fn page(&self) -> Vec<Block<'_>> {
        let (game, total) = (describe_game(&self.game), Total { payoffs: self.payoffs });
        let heading = format!("{game}\nunder the law, the expected {} is {}", total.word(), total.cell(&self.welfare));
        vec![Block::Text(heading), Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        let judged = self.concepts.iter().filter_map(|(concept, distance)| Some((concept, distance.as_ref()?)));
        let rows = judged.map(|(concept, distance)| {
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

    fn notes(&self) -> &Notes {
        &self.notes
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
