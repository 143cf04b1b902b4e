//! A stationary law, one row for each state.

use super::{describe_rule, describe_subject, state_cells, state_columns};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{ClassLaw, Notes, States, Stationary};

impl Report for Stationary {
    fn page(&self) -> Vec<Block<'_>> {
        let rule = self.context.game.players.map(|_| describe_rule(&self.parameters));
        let heading = format!("{}\n{}", describe_subject(&self.context), rule.unwrap_or_default());
        let mut page = vec![Block::Text(heading), Block::Table(self.sheet())];
        if self.classes.len() > 1 || self.transient.is_some() || self.classes.iter().any(|class| class.period > 1) {
            page.push(Block::Table(classes(&self.classes)));
        }
        if let Some(transient) = &self.transient {
            page.push(Block::Table(absorption(transient, self)));
        }
        page
    }

    /// With several closed classes, each state has its class and its mass under that class's law.
    fn sheet(&self) -> Table<'_> {
        let mut places = Vec::new();
        if self.stationary.is_none() {
            places = vec![None; self.states.count()];
            for (number, class) in (1usize..).zip(&self.classes) {
                class
                    .members
                    .iter()
                    .zip(class.stationary.iter())
                    .for_each(|(&s, mass)| places[s] = Some((number, mass)));
            }
        }
        let mut columns = state_columns(&self.states);
        columns.extend(self.potential.as_ref().map(|_| Column::new("potential")));
        columns.extend(self.stationary.is_none().then(|| Column::new("class")));
        columns.push(Column::wide("stationary"));
        Table::new(columns, self.states.count(), move |state| {
            let mut row = state_cells(&self.states, state);
            row.extend(self.potential.as_ref().map(|values| Cell::from(&values[state])));
            match &self.stationary {
                Some(law) => row.push(Cell::from(&law[state])),
                None => row.extend([places[state].map(|p| p.0).into(), places[state].map(|p| p.1).into()]),
            }
            row
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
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
