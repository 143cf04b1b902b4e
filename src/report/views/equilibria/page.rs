//! The page of equilibria, concept by concept.

use std::collections::HashMap;

use super::parts::{Total, describe_breach, rounded};
use crate::report::views::{PAGE_ROWS, columns, describe_game, first_rows};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Concept, Equilibria, Notes};

/// A page gives a probability with a longer text as a rounded decimal.
const LONGEST_FRACTION: usize = 15;
/// Strategies stand side by side if that takes no more characters than this, else one under another.
const WIDEST_ROW: usize = 100;

impl Report for Equilibria {
    fn page(&self) -> Vec<Block<'_>> {
        let (game, optimum) = (describe_game(&self.game), self.total().cell(&self.optimal_welfare));
        let mut page = vec![Block::Text(format!("{game}\nthe optimal {} is {optimum}", self.total().word()))];
        page.extend(self.pure_blocks());
        page.extend(self.restricted.iter().flat_map(|all| {
            let title = format!("restricted equilibria, from which no allowed move gains: {}", all.len());
            first_rows(title, columns(&["profile"]), all.len(), |index| vec![all[index].join(",").into()])
        }));
        page.extend(self.mixed_blocks());
        page.extend(self.correlated_blocks());
        page.extend((!self.prices.is_empty()).then(|| Block::Table(self.price_table())));
        page
    }

    fn sheet(&self) -> Table<'_> {
        super::sheet::sheet(self)
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        let pure = self.pure_details.as_ref().is_some_and(|all| all.len() > PAGE_ROWS);
        let mixed = self.mixed_details.as_ref().is_some_and(|all| all.len() > PAGE_ROWS);
        let restricted = self.restricted.as_ref().is_some_and(|all| all.len() > PAGE_ROWS);
        [pure.then_some("pure_details"), restricted.then_some("restricted"), mixed.then_some("mixed")]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The pure equilibria that are not strong have no rows if only the strong ones were asked for.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        let has_others = self.not_strong.as_ref().is_some_and(|others| !others.is_empty());
        let restricted = Vec::from_iter(self.restricted.as_ref().map(|_| "restricted"));
        if self.pure.is_none() && has_others { vec!["pure_details", "not_strong"] } else { restricted }
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Equilibria {
    fn total(&self) -> Total<'_> {
        Total { payoffs: self.payoffs, has_own_welfare: self.source.has_own_welfare() }
    }

    fn pure_blocks(&self) -> Vec<Block<'_>> {
        let Some(details) = &self.pure_details else { return Vec::new() };
        let strong = self.strong.as_ref().and_then(Option::as_ref).filter(|_| !details.is_empty());
        let of_them = strong.map(|strong| format!(", of them strong: {}", strong.len())).unwrap_or_default();
        let breaches: HashMap<_, _> =
            self.not_strong.iter().flatten().map(|breach| (&breach.profile, breach)).collect();
        let has_potential = details.iter().any(|row| row.potential.is_some());
        let heads = [
            Some("profile"),
            Some(self.payoffs),
            Some(self.total().word()),
            has_potential.then_some("Φ"),
            Some("efficient"),
        ];
        let heads = heads.into_iter().chain([strong.map(|_| "strong")]).flatten().map(Column::new).collect();
        first_rows(format!("pure Nash equilibria: {}{of_them}", details.len()), heads, details.len(), move |index| {
            let row = &details[index];
            let mut cells = vec![
                row.profile.join(",").into(),
                self.total().list(&row.payoffs).into(),
                self.total().cell(&row.welfare),
            ];
            cells.extend(row.potential.as_ref().map(Cell::from));
            cells.push(if row.efficient { "yes" } else { "no" }.into());
            let broken = breaches.get(&row.profile).map(|breach| format!("no: {}", describe_breach(breach)));
            cells.extend(strong.map(|_| broken.unwrap_or("yes".into()).into()));
            cells
        })
    }

    /// Those that the table of pure equilibria has shown are left out.
    fn mixed_blocks(&self) -> Vec<Block<'_>> {
        let (Some(Some(mixed)), Some(details), Some(payoffs)) = (&self.mixed, &self.mixed_details, &self.mixed_payoffs)
        else {
            return Vec::new();
        };
        let is_pure = |strategies: &&Vec<Vec<String>>| strategies.iter().all(|own| own.iter().any(|p| p == "1"));
        let shown = if self.pure_details.is_some() { mixed.iter().take_while(is_pure).count() } else { 0 };
        let (mixed, details, payoffs) = (&mixed[shown..], &details[shown..], &payoffs[shown..]);
        let title = match (self.mixed_complete == Some(true), shown > 0) {
            (true, true) => "other extreme Nash equilibria",
            (true, false) => "extreme Nash equilibria",
            (false, true) => "other Nash equilibria that a search found",
            (false, false) => "Nash equilibria that a search found",
        };
        let (title, players) = (format!("{title}: {}", mixed.len()), self.source.shape().players());
        let strategy = move |index: usize, player: usize| self.strategy(player, &mixed[index][player]);
        let width = |player| (0..mixed.len().min(WIDEST_ROW)).map(|index| strategy(index, player).len().max(10)).max();
        if (0..players).filter_map(width).sum::<usize>() <= WIDEST_ROW {
            let heads = (1..=players).map(|player| Column::new(format!("player {player}")));
            return first_rows(
                title,
                heads.chain(columns(&[self.payoffs, self.total().word()])).collect(),
                mixed.len(),
                move |index| {
                    let strategies = (0..players).map(|player| strategy(index, player).into());
                    let payoffs = self.total().list(&payoffs[index]).into();
                    strategies.chain([payoffs, self.total().cell(&details[index].welfare)]).collect()
                },
            );
        }
        first_rows(
            title,
            columns(&["number", self.total().word(), "player", self.payoffs, "strategy"]),
            mixed.len() * players,
            move |row| {
                let (index, player) = (row / players, row % players);
                let first = [(index + 1).into(), self.total().cell(&details[index].welfare)];
                let first = if player == 0 { first } else { ["".into(), "".into()] };
                let own =
                    [(player + 1).into(), self.total().cell(&payoffs[index][player]), strategy(index, player).into()];
                first.into_iter().chain(own).collect()
            },
        )
    }

    /// Such as `stop: 4/5, go: 1/5`, or `go` alone.
    fn strategy(&self, player: usize, chances: &[String]) -> String {
        let part = |(name, chance): (String, &str)| match chance {
            "1" => name,
            _ if chance.len() <= LONGEST_FRACTION => format!("{name}: {chance}"),
            _ => format!("{name}: {}", rounded(chance)),
        };
        self.played(player, chances).map(part).collect::<Vec<_>>().join(", ")
    }

    /// The laws side by side, on the profiles to which any of them gives mass.
    fn correlated_blocks(&self) -> Vec<Block<'_>> {
        let head = |(concept, end, _)| {
            format!("{end} {}", if concept == Concept::Correlated { "correlated" } else { "coarse" })
        };
        let heads = std::iter::once("profile".into()).chain(self.laws().map(head)).map(Column::new).collect();
        let laws: Vec<_> = self.laws().map(|(.., found)| &found.law).collect();
        let Some(first) = laws.first() else { return Vec::new() };
        let most = |at: usize| laws.iter().map(|law| law[at].log10()).fold(f64::NEG_INFINITY, f64::max);
        let mut used: Vec<usize> = (0..first.len()).filter(|&at| most(at).is_finite()).collect();
        used.sort_unstable_by(|&a, &b| most(b).total_cmp(&most(a)).then(a.cmp(&b)));
        first_rows("correlated equilibria, likeliest profiles first".into(), heads, used.len(), move |index| {
            let masses = laws.iter().map(|law| Cell::from(&law[used[index]]));
            std::iter::once(self.source.profile_names(used[index]).join(",").into()).chain(masses).collect()
        })
    }

    fn price_table(&self) -> Table<'_> {
        let [best, worst] = ["best", "worst"].map(|end| format!("{end} {}", self.total().word()));
        let heads = columns(&["concept", &best, &worst, "price of stability", "price of anarchy"]);
        Table::new(heads, self.prices.len(), |index| {
            let row = &self.prices[index];
            let [best, worst] = [&row.best_welfare, &row.worst_welfare].map(|welfare| self.total().cell(welfare));
            vec![row.concept.words().into(), best, worst, row.stability.as_ref().into(), row.anarchy.as_ref().into()]
        })
    }
}
