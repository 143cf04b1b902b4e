//! A landscape: its wells, the passages among them, and the β to use.

use std::collections::HashSet;

use super::{describe_rule, describe_subject};
use crate::number::{Real, Scalar, sum};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Landscape, NamedWell, Notes, Passages, RecurrentClass, Stability, States, Tuning};

/// The most wells on a page, and the most profiles in one of its lists.
const PAGE_WELLS: usize = 40;
const PAGE_PROFILES: usize = 12;

impl Report for Landscape {
    fn page(&self) -> Vec<Block<'_>> {
        let mut page =
            vec![Block::Text(format!("{}\n{}", describe_subject(&self.context), describe_rule(&self.parameters)))];
        let mut facts = Vec::new();
        if let Some(all) = &self.wells {
            page.push(Block::Table(wells(&all[..all.len().min(PAGE_WELLS)], PAGE_PROFILES)));
            facts.extend((all.len() > PAGE_WELLS).then(|| format!("wells: {} in all; the CSV lists them", all.len())));
            facts.push(format!("largest barrier: {}", Cell::from(self.largest_barrier.as_ref())));
        }
        if let Some(stable) = &self.stochastically_stable {
            facts.push(format!("stochastically stable: {}", list(stable, " ", PAGE_PROFILES)));
        }
        facts.extend(self.stability_margin.iter().map(|margin| format!("stability margin: {}", Cell::from(margin))));
        page.push(Block::Lines(facts));
        page.extend(recurrent_classes(&self.stability));
        if let Some(Passages { times, next_well, first_well }) =
            self.passages.as_ref().filter(|all| all.times.len() > 1)
        {
            let rows = |name: &str, row: &[Real]| [name.into()].into_iter().chain(row.iter().map(Cell::from)).collect();
            let from = |index: usize| format!("from well {}", index + 1);
            let time_rows = times.iter().enumerate().map(|(index, row)| {
                [from(index).into()].into_iter().chain(row.iter().map(|time| time.as_ref().into())).collect()
            });
            let chance_rows = next_well.iter().enumerate().map(|(index, row)| rows(&from(index), row));
            page.push(to_wells("mean time", times.len(), time_rows));
            page.push(to_wells(
                "chance to go first",
                times.len(),
                chance_rows.chain([rows("from the start", first_well)]),
            ));
        }
        page.extend(self.tuning.paper_beta.iter().flat_map(|_| tuning(&self.tuning)));
        page
    }

    /// The wells; without a potential, the stochastically stable profiles.
    fn sheet(&self) -> Table<'_> {
        let margin = (Column::new("stability_margin"), self.stability_margin.as_ref().into());
        if let (None, Some(stable)) = (&self.wells, &self.stochastically_stable) {
            let columns = vec![Column::new("stochastically_stable"), Column::wide("limit")];
            let masses: Vec<&Real> =
                self.stability.limit.iter().flat_map(|law| law.iter()).filter(|mass| !mass.is_zero()).collect();
            let row = move |state| vec![stable.label(state).into(), masses.get(state).copied().into()];
            return Table::new(columns, stable.count(), row).with_facts(vec![margin]);
        }
        let (all, stable) = (self.wells.as_deref().unwrap_or_default(), self.stable_labels());
        let table = wells(all, usize::MAX).beside(["plateau", "stable"].map(Column::new).into(), move |well| {
            let plateau = &all[well].plateau;
            let stable = labels(plateau).filter(|label| stable.contains(label)).map(|label| format!("({label})"));
            vec![list(plateau, " ", usize::MAX).into(), stable.collect::<Vec<_>>().join(" ").into()]
        });
        let table = match &self.passages {
            Some(passages) => beside_passages(table, passages),
            None => table,
        };
        let barrier = (Column::new("largest_barrier"), self.largest_barrier.as_ref().into());
        table.with_facts([barrier, margin].into_iter().chain(tuning_facts(&self.tuning)).collect())
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        let is_cut = |well: &NamedWell| {
            well.plateau.count() > 1 || well.escape_path.as_ref().is_some_and(|path| path.count() > PAGE_PROFILES)
        };
        let wells = self.wells.as_ref().is_some_and(|all| all.len() > PAGE_WELLS || all.iter().any(is_cut));
        let stable = self.stochastically_stable.as_ref().is_some_and(|stable| stable.count() > PAGE_PROFILES);
        wells.then_some("wells").into_iter().chain(stable.then_some("stochastically_stable")).collect()
    }

    /// Some rules have stable profiles outside every well, and the sheet has no row for each state or class.
    fn not_in_sheet(&self) -> Vec<&'static str> {
        let (stable, Stability { limit, decay_rates, stochastic_potential, recurrent_classes, .. }) =
            (self.stable_labels(), &self.stability);
        let plateaus = self.wells.iter().flatten().flat_map(|well| labels(&well.plateau));
        let is_outside = self.wells.is_some() && plateaus.filter(|label| stable.contains(label)).count() < stable.len();
        let fields = [
            ("stochastically_stable", is_outside),
            ("limit", limit.is_some() && self.wells.is_some()),
            ("decay_rates", decay_rates.is_some()),
            ("stochastic_potential", stochastic_potential.is_some()),
            ("recurrent_classes", recurrent_classes.is_some()),
        ];
        fields.into_iter().filter_map(|(field, is_missing)| is_missing.then_some(field)).collect()
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Landscape {
    fn stable_labels(&self) -> HashSet<String> {
        self.stochastically_stable.iter().flat_map(labels).collect()
    }
}

/// The most stable classes, with their mass in the limit and the resistances among them.
fn recurrent_classes(Stability { recurrent_classes, limit, .. }: &Stability) -> Option<Block<'_>> {
    let classes = recurrent_classes.as_ref()?;
    let shown = classes.iter().take_while(|class| class.resistances.is_some()).count();
    let columns = ["class", "state", "size", "stochastic_potential", "limit"].map(String::from).into_iter();
    let columns = columns.chain((1..=shown).map(|class| format!("resistance to {class}"))).map(Column::new);
    (shown > 0).then(|| {
        Block::Table(Table::new(columns.collect(), shown, move |index| {
            let RecurrentClass { states, members, stochastic_potential, resistances } = &classes[index];
            let mass = limit.as_ref().map(|law| sum(members.iter().map(|&state| law[state].clone())));
            let (number, name) = ((index + 1).into(), states.label(0).into());
            let own = [number, name, members.len().into(), stochastic_potential.into(), mass.as_ref().into()];
            own.into_iter().chain(resistances.iter().flat_map(|row| &row.0).map(Cell::from)).collect()
        }))
    })
}

fn labels(states: &States) -> impl Iterator<Item = String> {
    (0..states.count()).map(|state| states.label(state))
}

/// The passages are among the first wells only.
fn beside_passages<'a>(wells: Table<'a>, Passages { times, next_well, first_well }: &'a Passages) -> Table<'a> {
    let each = |name: &'static str| (1..=times.len()).map(move |well| Column::wide(format!("{name}_{well}")));
    let columns = each("time_to_well").chain(each("next_well")).chain([Column::wide("first_well")]);
    wells.beside(columns.collect(), move |from| {
        let time = |to: usize| times.get(from).and_then(|row| row.get(to)?.as_ref()).into();
        let next = |to: usize| next_well.get(from).and_then(|row| row.get(to)).into();
        (0..times.len()).map(time).chain((0..times.len()).map(next)).chain([first_well.get(from).into()]).collect()
    })
}

fn tuning_facts(tuning: &Tuning) -> [(Column, Cell); 7] {
    let Tuning { least_beta, fastest_beta, fastest_time, paper_beta, paper_time, paper_slowdown, largest_xi } = tuning;
    [
        (Column::new("least_beta"), least_beta.as_ref().into()),
        (Column::new("fastest_beta"), fastest_beta.as_ref().into()),
        (Column::wide("fastest_time"), fastest_time.as_ref().into()),
        (Column::new("paper_beta"), paper_beta.as_ref().into()),
        (Column::wide("paper_time"), paper_time.as_ref().into()),
        (Column::wide("paper_slowdown"), paper_slowdown.as_ref().into()),
        (Column::wide("largest_xi"), largest_xi.as_ref().into()),
    ]
}

fn wells(wells: &[NamedWell], longest_path: usize) -> Table<'_> {
    let columns = ["well", "profile", "size", "potential", "barrier", "escape_path"].map(Column::new).into();
    Table::new(columns, wells.len(), move |index| {
        let NamedWell { profile, plateau, potential, barrier, escape_path } = &wells[index];
        let path = escape_path.as_ref().map(|path| list(path, " → ", longest_path));
        let (number, name) = ((index + 1).into(), profile.label(0).into());
        vec![number, name, plateau.count().into(), potential.into(), barrier.as_ref().into(), path.into()]
    })
}

/// The labels of `states` in brackets; of more than `most`, the first few and the last.
fn list(states: &States, separator: &str, most: usize) -> String {
    let (count, label) = (states.count(), |state| format!("({})", states.label(state)));
    if count <= most {
        return (0..count).map(label).collect::<Vec<_>>().join(separator);
    }
    let skipped = format!("… {} more …", count - most / 2 - 1);
    (0..most / 2).map(label).chain([skipped, label(count - 1)]).collect::<Vec<_>>().join(separator)
}

fn to_wells<'a>(heading: &str, count: usize, rows: impl Iterator<Item = Vec<Cell>>) -> Block<'a> {
    let columns = [heading.into()].into_iter().chain((1..=count).map(|well| format!("to well {well}")));
    Block::Table(Table::from_rows(columns.map(Column::new).collect(), rows.collect()))
}

fn tuning<'a>(tuning: &Tuning) -> [Block<'a>; 2] {
    let Tuning { least_beta, fastest_beta, fastest_time, paper_beta, paper_time, paper_slowdown, largest_xi } = tuning;
    let rows = vec![
        vec!["least ε-efficient".into(), least_beta.as_ref().into(), "".into(), "".into()],
        vec!["fastest".into(), fastest_beta.as_ref().into(), fastest_time.as_ref().into(), "".into()],
        vec![
            "the paper's".into(),
            paper_beta.as_ref().into(),
            paper_time.as_ref().into(),
            paper_slowdown.as_ref().into(),
        ],
    ];
    [
        Block::Table(Table::from_rows(["", "β", "convergence time", "slowdown"].map(Column::new).into(), rows)),
        Block::Text(format!("largest ε-efficient ξ of fixed-share: {}", Cell::from(largest_xi.as_ref()))),
    ]
}
