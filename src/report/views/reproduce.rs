//! The numbers behind Figure 1.

use crate::number::Real;
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Experiment, Notes, Reproduction, Spread};

impl Report for Reproduction {
    fn page(&self) -> Vec<Block<'_>> {
        let names = ["panel", "Δ", "ε", "β", "star", "fastest game", "median game", "slowest game", "Theorem 3"];
        let table = Table::new(names.map(Column::new).into(), self.settings.len(), |index| {
            let setting @ Experiment { beta, star, games, theorem_time, .. } = &self.settings[index];
            let mut times: Vec<&Real> = games.iter().map(|game| &game.convergence_time).collect();
            times.sort_unstable_by(|a, b| a.log10().total_cmp(&b.log10()));
            let ranked = [0, (times.len() - 1) / 2, times.len() - 1].map(|rank| times[rank]);
            let times = [star].into_iter().chain(ranked).chain([theorem_time]).map(|time| format!("{time:.3}").into());
            key(setting).into_iter().chain([format!("{:.1}", beta.to_f64().value()).into()]).chain(times).collect()
        });
        let heading = format!("log-linear learning on {} games of 10×10 actions: steps until E Φ ≥ 1 − ε", self.games);
        vec![Block::Text(heading), Block::Table(table)]
    }

    fn sheet(&self) -> Table<'_> {
        let rows = self.settings.iter().flat_map(|setting| {
            let row = |point: &Spread| [(&point.t).into(), point.mean.into(), point.std.into()];
            let own = || [(&setting.beta).into(), (&setting.star).into(), (&setting.theorem_time).into()];
            setting.curve.iter().map(move |point| key(setting).into_iter().chain(row(point)).chain(own()).collect())
        });
        let columns =
            KEY.map(Column::new).into_iter().chain([Column::wide("t"), Column::new("mean"), Column::new("std")]);
        let own = [Column::new("beta"), Column::wide("star"), Column::wide("theorem_time")];
        Table::from_rows(columns.chain(own).collect(), rows.collect())
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        vec!["settings"]
    }

    /// Each setting's games.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        vec!["settings"]
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

const KEY: [&str; 3] = ["panel", "delta", "epsilon"];

fn key(setting: &Experiment) -> [Cell; 3] {
    [setting.panel.into(), (&setting.delta).into(), (&setting.epsilon).into()]
}

impl Reproduction {
    /// Each game's times.
    #[cfg(feature = "plots")]
    pub(crate) fn times(&self) -> Table<'_> {
        let plain = KEY.into_iter().chain(["beta", "seed", "largest_barrier"]).map(Column::new);
        let columns = plain.chain(["convergence_time", "star", "theorem_time"].map(Column::wide));
        Table::new(columns.collect(), self.settings.len() * self.games, |row| {
            let setting = &self.settings[row / self.games];
            let game = &setting.games[row % self.games];
            let exact = [&setting.beta, &game.seed.into(), &game.largest_barrier].map(Cell::from);
            let times = [&game.convergence_time, &setting.star, &setting.theorem_time].map(Cell::from);
            key(setting).into_iter().chain(exact).chain(times).collect()
        })
    }
}
