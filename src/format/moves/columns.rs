//! Whether a table holds sample paths, and which of its columns say what.

use super::vocabulary::Vocabulary;
use crate::error::{Error, Result};
use crate::format::table::{Layout, keyword};
use crate::format::text::{quoted, some_of};
use crate::number::parse_exact;

const RUN: [&str; 11] =
    ["run", "runid", "path", "trajectory", "trial", "rep", "replicate", "replication", "episode", "chain", "seed"];
const TIME: [&str; 9] = ["t", "step", "timestep", "iteration", "iter", "round", "period", "tick", "time"];
const STATE: [&str; 2] = ["state", "profile"];
/// What stands before a player's number.
const PLAYER: [&str; 6] = ["player", "action", "agent", "p", "a", "x"];
/// The headings of a matrix that is listed move by move.
const LISTED: [&str; 6] = ["from", "to", "probability", "prob", "rate", "value"];
/// So many rows that count up are taken for the time.
const COUNTED_ROWS: usize = 8;

/// Whether `name` is a heading that a file of paths may have.
pub(super) fn is_heading(name: &str) -> bool {
    let word = keyword(name);
    let is_player = word.strip_prefix("player").is_some_and(|number| number.parse::<usize>().is_ok());
    is_player || word == "t" || RUN[..1].iter().chain(&STATE).any(|known| word == *known)
}

pub(super) struct Columns {
    pub run: Option<usize>,
    pub time: Option<usize>,
    /// A column for each part of a state, or one for all of it. With none, each row is a whole run.
    pub state: Vec<usize>,
    pub are_counts: bool,
    /// Whether the players are numbered from 0.
    pub is_from_zero: bool,
}

impl Columns {
    /// The columns, unless the table is more likely a matrix. `counts` are the headings of count vectors, if the chain has them.
    pub fn find(
        layout: &mut Layout,
        vocabulary: &Vocabulary,
        counts: &[String],
        is_sure: bool,
    ) -> Result<Option<Self>> {
        let (run, time) = (layout.find_column(&RUN), layout.find_column(&TIME));
        // Rows that were picked from a data frame show in its index.
        let index = (!layout.heading.is_empty() && layout.has_index()).then_some(0);
        let time = time.or(index.filter(|_| run.is_none()));
        let of = |state| Self { run, time, state, are_counts: false, is_from_zero: false };
        let counted: Option<Vec<usize>> = counts.iter().map(|name| layout.find_column(&[&keyword(name)])).collect();
        if let Some((state, first)) = players(layout, vocabulary.players())? {
            return Ok(Some(Self { is_from_zero: first == 0, ..of(state) }));
        }
        if let Some(state) = counted.filter(|columns| !columns.is_empty()) {
            return Ok(Some(Self { are_counts: true, ..of(state) }));
        }
        let (state, is_timed) = (layout.find_column(&STATE), layout.find_column(&TIME).is_some());
        let names: Vec<usize> = (0..layout.width).filter(|&column| is_names(layout, column)).collect();
        let is_matrix = match state {
            Some(_) if is_timed => false,
            _ if layout.find_column(&LISTED).is_some() || is_square(layout, vocabulary.states.count()) => true,
            _ => names.len() < layout.width && !is_timed && state.is_none_or(|_| layout.width > 2),
        };
        if is_matrix && !is_sure {
            return Ok(None);
        }
        if let Some(state) = state {
            return Ok(Some(of(vec![state])));
        }
        let parts = vocabulary.parts();
        if layout.heading.is_empty() {
            return Self::without_heading(layout, parts).map(Some);
        }
        let rest: Vec<usize> =
            names.into_iter().filter(|&column| ![run, time, index].contains(&Some(column))).collect();
        if rest.len() != parts && rest.len() != 1 {
            return Err(unknown_columns(parts));
        }
        let headings: Vec<String> = rest.iter().map(|&column| quoted(&layout.heading[column])).collect();
        let meaning = if rest.len() == 1 { "the state" } else { "the players' actions, in this order" };
        layout.note(format!("these columns were read as {meaning}: {}", some_of(&headings)));
        Ok(Some(Self { is_from_zero: layout.heading[rest[0]] == "0", ..of(rest) }))
    }

    fn without_heading(layout: &mut Layout, parts: usize) -> Result<Self> {
        let (width, rows) = (layout.width, layout.sample.len());
        let number = |row: usize, column| layout.sample[row].cell(column).parse::<f64>().unwrap_or(f64::NAN);
        let is_time = |column: usize| {
            let starts_run = |row: usize| column > 0 && number(row, 0) != number(row - 1, 0);
            let rises = |row: usize| number(row, column) == number(row - 1, column) + 1.0;
            let is_long = rows >= COUNTED_ROWS || width != parts;
            is_long && (1..rows).any(rises) && (1..rows).all(|row| rises(row) || starts_run(row))
        };
        let time = (0..width.min(2)).find(|&time| [parts, 1].contains(&(width - time - 1)) && is_time(time));
        let (state, note) = match time {
            Some(0) => (1..width, Some("its first column was read as t")),
            Some(_) => (2..width, Some("its first two columns were read as the run and t")),
            None if width == parts || width == 1 => (0..width, None),
            None if width > rows.max(parts + 2) => (0..0, Some("each row was read as one run")),
            None => return Err(unknown_columns(parts)),
        };
        note.into_iter().for_each(|note| layout.note(note.into()));
        let run = (time == Some(1)).then_some(0);
        Ok(Self { run, time, state: state.collect(), are_counts: false, is_from_zero: false })
    }
}

fn unknown_columns(parts: usize) -> Error {
    let columns = if parts > 1 { format!("`player_1` to `player_{parts}`") } else { "`state`".into() };
    let help = format!("head the states with {columns}; `t` and `run` may stand beside them");
    Error::Input(format!("it looks like sample paths, but does not say which columns hold the state\nhelp: {help}"))
}

/// The columns `player_1`, `player_2`, … or the like, and the number of the first.
fn players(layout: &Layout, count: usize) -> Result<Option<(Vec<usize>, usize)>> {
    for word in PLAYER {
        let column = |number: usize| layout.find_column(&[&format!("{word}{number}")]);
        let first = usize::from(column(0).is_none());
        let columns: Vec<usize> = (first..).map_while(column).collect();
        match columns.len() {
            0 => {}
            found if found == count && (word == PLAYER[0] || columns.iter().all(|&at| is_names(layout, at))) => {
                return Ok(Some((columns, first)));
            }
            found if word == PLAYER[0] && count > 0 => {
                return Err(Error::Input(format!(
                    "the game has {count} players, but the file has columns for {found}"
                )));
            }
            _ if word == PLAYER[0] => {
                let help = "give the game in place of the matrix, or list the states in one column `state`";
                return Err(Error::Input(format!("it has columns for players, but this chain has none\nhelp: {help}")));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Whether no cell of the sample in `column` is a fraction, as probabilities and payoffs are.
fn is_names(layout: &Layout, column: usize) -> bool {
    let is_fraction = |cell: &str| {
        let cell = if layout.sheet.has_decimal_comma(cell) { cell.replace(',', ".") } else { cell.into() };
        cell.ends_with('%') || parse_exact(&cell).is_ok_and(|number| !number.is_int())
    };
    !layout.column(column).into_iter().any(is_fraction)
}

/// Whether the table has the size of a matrix, with or without names along its edges.
fn is_square(layout: &Layout, states: usize) -> bool {
    let sizes = states..=states + 1;
    sizes.contains(&layout.width) && sizes.contains(&layout.rows().take(states + 2).count())
}
