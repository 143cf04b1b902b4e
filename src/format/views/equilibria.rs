//! Equilibria, concept by concept.

use super::{columns, describe_game, first_rows};
use crate::format::{Block, Cell, Column, Report, Table};
use crate::number::Scalar;
use crate::study::{Breach, Concept, Correlated, Equilibria, Notes, Profile};

impl Report for Equilibria {
    fn page(&self) -> Vec<Block<'_>> {
        let meaning = if self.payoffs == "costs" { "the total cost, negated" } else { "the total utility" };
        let (game, optimum) = (describe_game(&self.game), Cell::from(&self.optimal_welfare));
        let mut page = vec![Block::Text(format!("{game}\nwelfare is {meaning}; the optimum is {optimum}"))];
        page.extend(self.pure_blocks());
        if let (Some(Some(strong)), Some(broken)) = (&self.strong, &self.not_strong) {
            page.extend(strong_blocks(strong, broken));
        }
        page.extend(self.mixed_blocks());
        page.extend(self.correlated_blocks());
        if !self.prices.is_empty() {
            page.push(Block::Table(self.sheet()));
        }
        page
    }

    fn sheet(&self) -> Table<'_> {
        let heads = columns(&["concept", "best_welfare", "worst_welfare", "price_of_stability", "price_of_anarchy"]);
        Table::new(heads, self.prices.len(), |index| {
            let row = &self.prices[index];
            let (best, worst) = (Cell::from(&row.best_welfare), Cell::from(&row.worst_welfare));
            vec![
                row.concept.to_string().into(),
                best,
                worst,
                row.stability.as_ref().into(),
                row.anarchy.as_ref().into(),
            ]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Equilibria {
    fn pure_blocks(&self) -> Vec<Block<'_>> {
        let Some(details) = &self.pure_details else { return Vec::new() };
        let heads = columns(&["profile", "welfare", "potential", "efficient"]);
        first_rows(format!("pure Nash equilibria: {}", details.len()), heads, details.len(), |index| {
            let row = &details[index];
            let efficient = if row.efficient { "yes" } else { "no" };
            vec![row.profile.join(",").into(), (&row.welfare).into(), row.potential.as_ref().into(), efficient.into()]
        })
    }

    fn mixed_blocks(&self) -> Vec<Block<'_>> {
        let (Some(Some(mixed)), Some(details)) = (&self.mixed, &self.mixed_details) else { return Vec::new() };
        let title = match self.mixed_complete {
            Some(true) => format!("extreme mixed Nash equilibria: {}", mixed.len()),
            _ => format!("mixed Nash equilibria: at least {}", mixed.len()),
        };
        let players = (1..=self.source.shape().players()).map(|player| Column::new(format!("player {player}")));
        first_rows(title, players.chain([Column::new("welfare")]).collect(), mixed.len(), move |index| {
            let strategies = mixed[index].iter().enumerate().map(|(player, chances)| self.strategy(player, chances));
            strategies.chain([Cell::from(&details[index].welfare)]).collect()
        })
    }

    /// Such as `stop: 4/5, go: 1/5`, or `go` alone.
    fn strategy(&self, player: usize, chances: &[String]) -> Cell {
        let played = chances.iter().enumerate().filter(|(_, chance)| *chance != "0").map(|(action, chance)| {
            let name = self.source.action_name(player, action);
            if chance == "1" { name } else { format!("{name}: {chance}") }
        });
        played.collect::<Vec<_>>().join(", ").into()
    }

    /// The four laws side by side, on the profiles to which any of them gives mass.
    fn correlated_blocks(&self) -> Vec<Block<'_>> {
        let (mut heads, mut laws) = (columns(&["profile"]), Vec::new());
        for (concept, found) in
            [(Concept::Correlated, &self.correlated), (Concept::CoarseCorrelated, &self.coarse_correlated)]
        {
            if let Some(Some(Correlated { best, worst })) = found {
                heads.extend(["best", "worst"].map(|end| Column::new(format!("{end} {}", concept.words()))));
                laws.extend([&best.law, &worst.law]);
            }
        }
        let Some(first) = laws.first() else { return Vec::new() };
        let used: Vec<usize> = (0..first.len()).filter(|&at| laws.iter().any(|law| !law[at].is_zero())).collect();
        first_rows("distributions with the highest and the lowest welfare".into(), heads, used.len(), move |index| {
            let masses = laws.iter().map(|law| Cell::from(&law[used[index]]));
            std::iter::once(self.source.profile_names(used[index]).join(",").into()).chain(masses).collect()
        })
    }
}

fn strong_blocks<'a>(strong: &'a [Profile], broken: &'a [Breach]) -> Vec<Block<'a>> {
    let (title, heads) = (format!("strong Nash equilibria: {}", strong.len()), columns(&["profile", "verdict"]));
    first_rows(title, heads, strong.len() + broken.len(), |index| match index.checked_sub(strong.len()) {
        None => vec![strong[index].join(",").into(), "strong".into()],
        Some(index) => vec![broken[index].profile.join(",").into(), describe_breach(&broken[index]).into()],
    })
}

pub(super) fn describe_breach(breach: &Breach) -> String {
    let players: Vec<String> = breach.coalition.iter().map(usize::to_string).collect();
    format!("players {} move to {}", players.join(", "), breach.to.join(","))
}
