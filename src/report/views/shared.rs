//! The cells, columns and headings that several views have.

use crate::number::{Exact, Precision, Real, Scalar};
use crate::param::Value;
use crate::report::{Block, Cell, Column, Table};
use crate::study::{Context, Parameters, States, Summary};

/// The absolute error that is promised for a law at any time, in ℓ1.
const LAW_ERROR: f64 = 1e-11;

/// A table with more rows than this is cut short on a page.
pub(super) const PAGE_ROWS: usize = 100;

/// A mean of Φ, which is promised to [`LAW_ERROR`] of its range.
pub(super) fn potential_cell(context: &Context, mean: Option<&Real>) -> Cell {
    let range = context.game.max_potential.as_ref().zip(context.game.min_potential.as_ref());
    let range = range.map_or(Real::zero(), |(max, min)| Precision::Double.real(&(max - min)));
    let error =
        range.as_double().map_or_else(|| LAW_ERROR.log10() + range.log10(), |range| (LAW_ERROR * range).log10());
    mean.map_or(Cell::Missing, |mean| Cell::Within(mean.clone(), error))
}

/// A `value` that may be off by `error`. A page shows only the digits that this allows.
pub(super) fn within(value: Option<&Real>, error: Option<&Real>) -> Cell {
    value.map_or(Cell::Missing, |value| Cell::Within(value.clone(), error.map_or(f64::NEG_INFINITY, Real::log10)))
}

/// A column for each part of a state's label.
pub(super) fn state_columns(states: &States) -> Vec<Column> {
    states.headings().into_iter().map(Column::new).collect()
}

/// The cells under [`state_columns`].
pub(super) fn state_cells(states: &States, state: usize) -> Vec<Cell> {
    states.parts(state).into_iter().map(Cell::Text).collect()
}

/// The subject in a line, such as `2 players, 10×10 actions, 100 profiles; Φ in [0, 1], Δ = 0.1`.
pub(super) fn describe_subject(context: &Context) -> String {
    describe_game(&context.game)
}

/// The subject in a line and, for a game, its rule in another.
pub(super) fn describe_chain(context: &Context, parameters: &Parameters) -> String {
    let rule = context.game.players.map(|_| describe_rule(parameters));
    format!("{}\n{}", describe_subject(context), rule.unwrap_or_default())
}

pub(super) fn describe_game(game: &Summary) -> String {
    let size = match game.actions.as_deref() {
        None if game.continuous == Some(true) => format!("rates between {} states, in continuous time", game.states),
        None => format!("a matrix of {} states", game.states),
        Some(all @ [first, ..]) if game.population => format!("a population of {} with {first} actions", all.len()),
        Some([only]) => format!("1 player with {only} actions"),
        Some(all @ [first, ..]) if all.iter().all(|count| count == first) => {
            format!("{} players with {first} actions each", all.len())
        }
        Some(all) => {
            let counts: Vec<String> = all.iter().map(usize::to_string).collect();
            format!("{} players with {} actions", all.len(), counts.join("×"))
        }
    };
    let (Some(min), Some(max)) = (&game.min_potential, &game.max_potential) else { return size };
    let scale = game.scale.clone().filter(|scale| *scale != Exact::ONE);
    let facts = assignments(&[("Δ", &game.delta), ("s", &scale)]);
    format!("{size}; Φ in [{}, {}]{facts}", Cell::from(min), Cell::from(max))
}

/// The rule in a line, such as `fixed-share, β = 90, ξ = 0.01`.
pub(super) fn describe_rule(parameters: &Parameters) -> String {
    let values = parameters.reported().map(|(param, value)| match value {
        Value::Switch => format!(", {}", param.symbol),
        value => format!(", {} = {}", param.symbol, value_cell(&value)),
    });
    std::iter::once(parameters.rule.to_string()).chain(values).collect()
}

pub(super) fn value_cell(value: &Value) -> Cell {
    if let Value::Number(number) = value { number.into() } else { value.to_string().into() }
}

fn assignments(values: &[(&str, &Option<Exact>)]) -> String {
    values.iter().filter_map(|(name, value)| Some(format!(", {name} = {}", Cell::from(value.as_ref()?)))).collect()
}

pub(super) fn columns(names: &[&str]) -> Vec<Column> {
    names.iter().copied().map(Column::new).collect()
}

/// A `title` over the first rows of a table that may be too long for a page.
pub(super) fn first_rows<'a>(
    title: String,
    columns: Vec<Column>,
    length: usize,
    row: impl Fn(usize) -> Vec<Cell> + 'a,
) -> Vec<Block<'a>> {
    let shown = if length <= PAGE_ROWS { length } else { 20 };
    let title =
        if shown < length { format!("{title} (the first {shown} rows of {length}; the JSON has all)") } else { title };
    let table = (length > 0).then(|| Block::Table(Table::new(columns, shown, row)));
    std::iter::once(Block::Lines(vec![title])).chain(table).collect()
}

/// Such as `a, b and c`.
pub(super) fn in_words(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
