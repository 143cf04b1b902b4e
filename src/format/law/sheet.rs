//! A law in CSV: rows that name their states, or numbers in the states' order or in the shape of the game.

use std::cell::LazyCell;

use super::index::Index;
use super::written::{Headed, MASSES, OTHER_VALUES, Written, require_shape};
use crate::error::{Error, Result};
use crate::format::names::is_numbering;
use crate::format::table::{Grid, Layout, Row, Sheet, Size, keyword, label};
use crate::format::text::quoted;
use crate::number::parse_exact;
use crate::study::States;

pub(super) fn parse(sheet: &Sheet, states: &States) -> Result<Written> {
    let index = LazyCell::new(|| Index::new(states));
    let is_state = |name: &str| index.get(name).is_some();
    let is_value = |name: &str| MASSES.iter().chain(&OTHER_VALUES).any(|word| keyword(name) == *word);
    let layout = Layout::find(sheet, Size::Values(states.count()), &|name| is_value(name) || is_state(name))?;
    let is_row = layout.sample.len() == 1 && layout.heading.iter().filter(|name| is_state(name)).count() > 1;
    let is_listed = !is_row && layout.heading.iter().any(|name| is_value(name) || *name == states.headings()[0]);
    // Without a heading, `stag,1,0.5` is a profile and its mass.
    let has_two_names = layout.width > 2 && layout.heading.is_empty() && layout.is_words(0) && layout.is_names(1);
    let grid = Grid::new(layout.clone()).ok().filter(|grid| {
        let is_column = grid.columns.len() == 1 && layout.width > 1;
        !is_listed && !has_two_names && !is_column && layout.rows().count() * grid.columns.len() == states.count()
    });
    if let Some(grid) = grid.filter(|_| headed_columns(&layout, states).is_none()) {
        return from_grid(grid, states);
    }
    match layout.heading.split_last() {
        Some((mass, names)) if !is_listed && mass != "0" && is_state(&names.join(",")) => {
            Err(Error::Input(format!("state {}: {} is not a number", names.join(","), quoted(mass))))
        }
        _ => from_rows(layout, states),
    }
}

fn from_grid(mut grid: Grid, states: &States) -> Result<Written> {
    let (sheet, mut texts) = (grid.layout.sheet, Vec::new());
    grid.read(|_, _, cell| sheet.number(cell).map(|text| texts.push(text.into_owned())))?;
    require_shape(&[grid.height, grid.columns.len()], states)?;
    let has_names = match states {
        States::Profiles(game) => game.has_names(),
        states => !matches!(states, States::Numbered { .. }),
    };
    // Words cannot disagree with states that are only numbered.
    let is_label = |names: &Vec<String>| has_names || names.iter().any(|name| !name.starts_with(char::is_alphabetic));
    let edges = [grid.row_names, grid.column_names].map(|names| names.filter(is_label));
    let (labels, headed) = match (edges, states.action_names().map(<[_; 2]>::try_from)) {
        _ if grid.columns.len() == 1 => (Vec::new(), None),
        ([_, Some(names)], _) if grid.height == 1 => (names.into_iter().map(|name| vec![name]).collect(), None),
        ([down, across], Some(Ok([ours, theirs]))) if grid.height > 1 && (down.is_some() || across.is_some()) => {
            let (down, across) = (edge(down, ours)?, edge(across, theirs)?);
            let profiles = down.iter().flat_map(|a| across.iter().map(move |b| vec![a.clone(), b.clone()]));
            (profiles.collect(), Some(Headed::Profiles))
        }
        _ => (Vec::new(), None),
    };
    Ok(Written { texts, labels, headed, are_masses: false, notes: grid.layout.finish()? })
}

/// The `actions` that the names along an edge stand for: the same in any order, or numbers in their order.
fn edge(names: Option<Vec<String>>, actions: Vec<String>) -> Result<Vec<String>> {
    let Some(names) = names else { return Ok(actions) };
    let known: std::collections::HashSet<&String> = actions.iter().collect();
    let are_apart = !names.iter().any(|name| known.contains(name));
    match names.iter().find(|name| !known.contains(name)) {
        None => Ok(names),
        Some(_) if is_numbering(&names) && (are_apart || is_numbering(&actions)) => Ok(actions),
        Some(name) => Err(Error::Input(format!("there is no action {} along that edge of the table", quoted(name)))),
    }
}

fn from_rows(mut layout: Layout, states: &States) -> Result<Written> {
    let (sheet, masses) = (layout.sheet, layout.find_column(&MASSES));
    let column = masses.or_else(|| layout.find_column(&OTHER_VALUES)).unwrap_or(layout.width - 1);
    let (headed, columns) = headed_columns(&layout, states).unzip();
    let columns = columns.unwrap_or_else(|| label_columns(&layout, column, states));
    if columns.contains(&column) {
        return Err(Error::Input("it names states, but gives them no mass\nhelp: add a column `probability`".into()));
    }
    let (class, counts) = (layout.find_column(&["class"]), layout.find_column(&["count", "counts", "visits"]));
    let value = |row: &Row| match row.cell(column) {
        // A saved result leaves both the class and the mass of a transient state empty.
        "" if class.is_some_and(|class| row.cell(class).is_empty()) => Ok("0".into()),
        _ if counts == Some(column) => sheet.read(row, column, whole_count),
        _ => sheet.read(row, column, |cell| Ok(sheet.number(cell)?.into_owned())),
    };
    let (mut texts, mut labels) = (Vec::new(), Vec::new());
    for row in layout.rows() {
        let row = row?;
        texts.push(value(&row)?);
        let parts = columns.iter().map(|&column| sheet.read(&row, column, label).map(String::from));
        labels.extend(Some(parts.collect::<Result<Vec<_>>>()?).filter(|parts| !parts.is_empty()));
    }
    // The other columns of a saved result follow from its law.
    if layout.find_column(&["log10stationary"]).is_none() {
        layout.pass_over(|other| other == column || columns.contains(&other));
    }
    Ok(Written { texts, labels, headed, are_masses: masses.is_some(), notes: layout.finish()? })
}

/// The columns `player_1`, … or `count_ACTION`, …, if the heading has all of one kind.
fn headed_columns(layout: &Layout, states: &States) -> Option<(Headed, Vec<usize>)> {
    let names = states.action_names()?;
    let players = (1..=names.len()).map(|player| layout.find_column(&[&format!("player{player}")]));
    let count = |name: &String| layout.heading.iter().position(|cell| cell.strip_prefix("count_") == Some(name));
    let counts = names[0].iter().map(count).collect::<Option<Vec<_>>>().map(|columns| (Headed::Counts, columns));
    counts.or_else(|| Some((Headed::Profiles, players.collect::<Option<_>>()?)))
}

/// The columns that name the states: the one headed so, or else all before the `values`.
fn label_columns(layout: &Layout, values: usize, states: &States) -> Vec<usize> {
    let one = layout.find_column(&["state", "profile"]).map(|column| vec![column]);
    one.unwrap_or_else(|| {
        // A game's saved law may be held against its matrix, whose states have no potential.
        let potential = layout.find_column(&["potential"]);
        let columns: Vec<usize> = (0..values).filter(|&column| Some(column) != potential).collect();
        // A data frame's index says nothing if names follow it.
        let is_headed = |column: usize| layout.heading.get(column).is_some_and(|name| !name.is_empty());
        let is_spare = columns.len() == states.headings().len() + 1 && matches!(states, States::Profiles(_));
        let has_index = columns.len() > 1 && layout.has_index() && (is_headed(1) || layout.is_words(1) || is_spare);
        columns[usize::from(has_index)..].to_vec()
    })
}

/// Refuses `9.817`, whose point may mark thousands.
fn whole_count(cell: &str) -> Result<String> {
    let help = "write whole numbers, with no separator";
    match parse_exact(cell) {
        Ok(count) if count.denominator().is_one() => Ok(cell.into()),
        _ => Err(Error::Input(format!("{} is not a count\nhelp: {help}", quoted(cell)))),
    }
}
