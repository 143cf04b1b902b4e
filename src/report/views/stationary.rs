//! A stationary law, one row for each state.

use super::{describe_chain, state_cells, state_columns};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{ClassLaw, Notes, Ranked, States, Stationary};

impl Report for Stationary {
    fn page(&self) -> Vec<Block<'_>> {
        let heading = describe_chain(&self.context, &self.parameters);
        let mut page = vec![Block::Text(heading), Block::Table(self.law_table())];
        if self.has_classes() {
            page.push(Block::Table(classes(&self.classes)));
        }
        if let Some(transient) = &self.transient {
            page.push(Block::Table(absorption(transient, self)));
        }
        page
    }

    /// The law; then, for a state of a closed class, what is known of that class; then where and when the
    /// chain is absorbed from each transient state.
    fn sheet(&self) -> Table<'_> {
        if !self.has_classes() {
            return self.law_table();
        }
        let places = self.places();
        let mut columns = vec![Column::new("period"), Column::wide("class_probability")];
        if self.transient.is_some() {
            columns.extend((1..=self.classes.len()).map(|number| Column::wide(format!("absorption_{number}"))));
            columns.push(Column::wide("absorption_time"));
        }
        self.law_table().beside(columns, move |state| {
            let Place { class, rank } = places[state];
            let own = class.map(|class| &self.classes[class]);
            let mut row = vec![own.map(|own| own.period).into(), own.and_then(|own| own.probability.as_ref()).into()];
            if self.transient.is_some() {
                let all = self.classes.iter().map(|class| &class.absorption).chain([&self.absorption_time]);
                row.extend(all.map(|values| values.as_ref().filter(|_| own.is_none()).map(|all| &all[rank]).into()));
            }
            row
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

/// A state's closed class, and its rank there or else among the transient states.
#[derive(Clone, Copy)]
struct Place {
    class: Option<usize>,
    rank: usize,
}

impl Stationary {
    /// Whether there is more to say than that the chain is ergodic.
    fn has_classes(&self) -> bool {
        self.classes.len() > 1 || self.transient.is_some() || self.classes.iter().any(|class| class.period > 1)
    }

    fn places(&self) -> Vec<Place> {
        let mut places = vec![Place { class: None, rank: 0 }; self.states.count()];
        for (class, ClassLaw { members, .. }) in self.classes.iter().enumerate() {
            members.iter().enumerate().for_each(|(rank, &state)| places[state] = Place { class: Some(class), rank });
        }
        places.iter_mut().filter(|place| place.class.is_none()).enumerate().for_each(|(rank, place)| place.rank = rank);
        places
    }

    /// With several closed classes, each state has its class and its mass under that class's law. A ranking
    /// goes by falling mass.
    fn law_table(&self) -> Table<'_> {
        if let Some(ranking) = &self.ranking {
            let columns = [vec![Column::new("rank")], state_columns(&self.states), vec![Column::wide("stationary")]];
            return Table::new(columns.concat(), ranking.len(), |place| {
                let Ranked { rank, member, score, .. } = &ranking[place];
                [vec![(*rank).into()], state_cells(&self.states, *member), vec![score.into()]].concat()
            });
        }
        let places = if self.stationary.is_none() { self.places() } else { Vec::new() };
        let mut columns = state_columns(&self.states);
        columns.extend(self.potential.as_ref().map(|_| Column::new("potential")));
        columns.extend(self.stationary.is_none().then(|| Column::new("class")));
        columns.push(Column::wide("stationary"));
        Table::new(columns, self.states.count(), move |state| {
            let mut row = state_cells(&self.states, state);
            row.extend(self.potential.as_ref().map(|values| Cell::from(&values[state])));
            match &self.stationary {
                Some(law) => row.push(Cell::from(&law[state])),
                None => {
                    let Place { class, rank } = places[state];
                    let mass = class.map(|class| &self.classes[class].stationary[rank]);
                    row.extend([class.map(|class| class + 1).into(), mass.into()]);
                }
            }
            row
        })
    }
}

fn classes(classes: &[ClassLaw]) -> Table<'_> {
    let columns = ["class", "states", "period", "probability from the start"].map(Column::new).into();
    Table::new(columns, classes.len(), |index| {
        let class = &classes[index];
        vec![(index + 1).into(), class.members.len().into(), class.period.into(), class.probability.as_ref().into()]
    })
}

fn absorption<'a>(transient: &'a States, Stationary { classes, absorption_time, .. }: &'a Stationary) -> Table<'a> {
    let ends = (1..=classes.len()).map(|number| Column::new(format!("ends in class {number}")));
    let columns = std::iter::once(Column::new("transient state")).chain(ends).chain([Column::new("mean time")]);
    Table::new(columns.collect(), transient.count(), move |state| {
        let chances = classes.iter().map(|class| class.absorption.as_ref().map(|chances| &chances[state]).into());
        let time = absorption_time.as_ref().map(|times| &times[state]).into();
        std::iter::once(transient.label(state).into()).chain(chances).chain([time]).collect()
    })
}
