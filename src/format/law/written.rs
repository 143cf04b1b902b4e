//! The numbers of a law and their labels, as a file has them.

use std::collections::HashSet;

use super::index::Index;
use crate::error::{Error, Result};
use crate::format::json::Part;
use crate::format::names::count_up_from;
use crate::format::npy;
use crate::format::sheet::{Row, Sheet, keyword, label};
use crate::format::text::{self, quoted};
use crate::limits;
use crate::number::parse_exact;
use crate::study::States;

/// The names of a column of probabilities, which is never taken for counts.
const MASSES: [&str; 8] = ["stationary", "law", "probability", "prob", "pi", "mu", "mass", "p"];
const OTHER_VALUES: [&str; 7] = ["count", "counts", "visits", "frequency", "weight", "value", "n"];

/// What the headings say that the labels are. In a symmetric game, `1,1` may be either.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Headed {
    Profiles,
    Counts,
}

#[derive(Default)]
pub(super) struct Written {
    pub texts: Vec<String>,
    /// The parts of a label for each text, or none if the texts are in the states' order.
    pub labels: Vec<Vec<String>>,
    pub headed: Option<Headed>,
    pub are_masses: bool,
}

impl Written {
    pub fn parse(bytes: &[u8], states: &States) -> Result<Self> {
        if npy::recognises(bytes) {
            return Self::from_array(bytes, states);
        }
        let text = text::decode_lines(bytes)?;
        if text::is_json(&text) {
            return Self::from_json(Part::whole(&text));
        }
        let sheet = Sheet::new(&text, false, limits::PROFILES)?;
        Self::from_named_table(&sheet, states).unwrap_or_else(|| Self::from_sheet(&sheet, states))
    }

    fn from_array(bytes: &[u8], states: &States) -> Result<Self> {
        let array = npy::parse(bytes)?;
        // With several closed classes, `stationary` writes a row for each, and no two share a state.
        let classes = match *array.shape() {
            [rows, columns] if rows > 1 && columns == states.count() => rows,
            _ => require_shape(array.shape(), states).map(|()| 1)?,
        };
        let total = array.iter().map(|&log| 10f64.powf(log)).sum::<f64>();
        let are_logarithms = (total / classes as f64 - 1.0).abs() < 1e-9;
        let zero = if are_logarithms { f64::NEG_INFINITY } else { 0.0 };
        let mut values = vec![zero; array.len() / classes];
        for (&value, state) in array.iter().zip((0..values.len()).cycle()).filter(|(value, _)| **value != zero) {
            if std::mem::replace(&mut values[state], value) != zero {
                return Err(misfit(array.shape(), states));
            }
        }
        let text = |&value: &f64| match value {
            _ if !are_logarithms => format!("{value:e}"),
            f64::NEG_INFINITY => "0".into(),
            log => format!("{}e{}", 10f64.powf(log - log.floor()), log.floor()),
        };
        Ok(Self {
            texts: values.iter().map(text).collect(),
            are_masses: are_logarithms || classes > 1,
            ..Self::default()
        })
    }

    fn from_json(json: Part) -> Result<Self> {
        if json.is_list() {
            let texts = json.list()?.into_iter().map(Part::leaves).collect::<Result<Vec<_>>>()?;
            return Ok(Self { texts: texts.concat(), ..Self::default() });
        }
        let object = json.object()?.in_known_format()?;
        let list = |key: &str| object.get(key).ok().flatten().filter(|part| part.is_list());
        let (key, parts) = match (MASSES.iter().chain(&OTHER_VALUES).find(|key| list(key).is_some()), list("classes")) {
            (Some(key), _) => (*key, vec![object]),
            (None, Some(classes)) => {
                ("stationary", classes.list()?.into_iter().map(Part::object).collect::<Result<_>>()?)
            }
            (None, None) => return Err(Error::Input("it has no list under `stationary`, `law` or `counts`".into())),
        };
        let (mut texts, mut labels) = (Vec::new(), Vec::new());
        for part in parts {
            texts.extend(part.require(key)?.leaves()?);
            for state in part.get("states")?.filter(|states| states.is_list()).map_or(Ok(Vec::new()), Part::list)? {
                labels.push(state.leaves()?);
            }
        }
        let labels = if labels.len() == texts.len() { labels } else { Vec::new() };
        Ok(Self { texts, labels, headed: None, are_masses: MASSES.contains(&key) })
    }

    /// A table in the shape of a two-player game under the second's actions, and perhaps beside the first's.
    fn from_named_table(sheet: &Sheet, states: &States) -> Option<Result<Self>> {
        let [ours, theirs]: [Vec<String>; 2] = states.action_names()?.try_into().ok()?;
        let titles = sheet.head().len();
        let rows: Vec<Row> = sheet.rows().skip(titles.saturating_sub(1)).take(ours.len() + 3).collect();
        let above = rows.len().checked_sub(ours.len() + 1).filter(|&above| above <= titles.min(1))?;
        let (header, body) = rows[above..].split_first()?;
        let shift = header.len().checked_sub(theirs.len()).filter(|&shift| shift <= 1)?;
        let has_no_corner = sheet.is_value(header.cell(0)) || ours.iter().any(|name| name == header.cell(0));
        // Under a heading, rows of bare numerals are more likely profiles.
        let may_be_listed = shift == 0 && above > 0;
        if may_be_listed
            || ours.len().min(theirs.len()) < 2
            || (shift == 1 && has_no_corner)
            || body.iter().any(|row| row.len() != header.len())
        {
            return None;
        }
        let across = edge(header.cells().skip(shift).collect(), theirs)?;
        let down = if shift == 1 { edge(body.iter().map(|row| row.cell(0)).collect(), ours)? } else { ours };
        let labels = down.iter().flat_map(|a| across.iter().map(move |b| vec![a.clone(), b.clone()])).collect();
        let texts = body.iter().flat_map(|row| (shift..row.len()).map(move |column| number(sheet, row, column)));
        let texts = texts.collect::<Result<_>>();
        Some(texts.map(|texts| Self { texts, labels, headed: Some(Headed::Profiles), are_masses: false }))
    }

    /// One row under the states' numbers, perhaps after a data frame's index.
    fn from_numbered_row(sheet: &Sheet, rows: &[Row], states: &States) -> Option<Result<Self>> {
        let [header, row] = rows else { return None };
        let shift = usize::from(header.cell(0).is_empty());
        let names: Vec<&str> = header.cells().skip(shift).collect();
        // Two rows of a label and a mass may look the same.
        let may_be_listed = shift == 0 && row.len() == states.headings().len() + 1;
        let fits = names.len() == states.count() && row.len() == header.len() && !may_be_listed;
        (fits && (count_up_from(0, &names) || count_up_from(1, &names))).then(|| {
            let texts = (shift..row.len()).map(|column| number(sheet, row, column)).collect::<Result<_>>()?;
            Ok(Self { texts, labels: names.iter().map(|&name| vec![name.into()]).collect(), ..Self::default() })
        })
    }

    fn from_sheet(sheet: &Sheet, states: &States) -> Result<Self> {
        let first = sheet.rows().find(|row| row.cells().any(|cell| sheet.is_value(cell)));
        let first = first.ok_or_else(|| Error::Input("it holds no numbers".into()))?;
        let names = first.cells().take_while(|cell| !sheet.is_value(cell)).count();
        let head = sheet.head_above(|row| states.find(&row.cells().take(names).collect::<Vec<_>>().join(",")).is_ok());
        let mut rows: Vec<Row> = sheet.rows().skip(head.len()).collect();
        if let Some(written) = Self::from_numbered_row(sheet, &rows, states).filter(|_| head.is_empty()) {
            return written;
        }
        // pandas heads an unnamed column with `0`.
        let has_numeral_header = rows
            .first()
            .is_some_and(|row| row.cells().eq(["", "0"]) || row.cells().eq(["0"]) && rows.len() == states.count() + 1);
        rows.drain(..usize::from(has_numeral_header));
        let width = rows.iter().map(Row::len).max().unwrap_or(0);
        let header = head.iter().rfind(|row| row.len() >= width);
        let masses = header.and_then(|header| MASSES.iter().find_map(|name| header.find(&[name])));
        let named = masses.or_else(|| header?.find(&OTHER_VALUES));
        let headed = header.and_then(|header| headed_columns(header, states));
        let has_labels =
            headed.is_some() || header.is_some_and(|header| header.find(&[&keyword(&states.headings()[0])]).is_some());
        if named.is_none() && !has_labels && rows.len() * width == states.count() {
            require_shape(&[rows.len(), width], states)?;
            let texts = rows.iter().flat_map(|row| (0..width).map(move |column| number(sheet, row, column)));
            let texts: Vec<String> = texts.collect::<Result<_>>()?;
            // One row under the states' names follows those names.
            let labels: Vec<Vec<String>> =
                header.iter().flat_map(|row| row.cells()).map(|name| vec![name.into()]).collect();
            let is_named = labels.len() == texts.len() && {
                let index = Index::new(states);
                labels.iter().any(|name| index.get(&name[0]).is_some()) || states.find(&labels[0][0]).is_ok()
            };
            return Ok(Self { texts, labels: if is_named { labels } else { Vec::new() }, ..Self::default() });
        }
        let column = named.unwrap_or(width.saturating_sub(1));
        // A saved result leaves both the class and the mass of a transient state empty.
        let class = header.and_then(|header| header.find(&["class"]));
        let is_transient =
            |row: &Row| class.is_some_and(|class| row.cell(class).is_empty() && row.cell(column).is_empty());
        let are_counts =
            named.is_some() && named == header.and_then(|header| header.find(&["count", "counts", "visits"]));
        let value = |row: &Row| match is_transient(row) {
            true => Ok("0".into()),
            false if are_counts => sheet.read(row, column, whole_count),
            false => number(sheet, row, column),
        };
        let (headed, columns) = headed.unzip();
        let columns = columns.unwrap_or_else(|| label_columns(header, column, states));
        if columns.contains(&column) {
            return Err(Error::Input(
                "it names states, but gives them no mass\nhelp: add a column `probability`".into(),
            ));
        }
        let texts = rows.iter().map(value).collect::<Result<_>>()?;
        let parts = |row: &Row| columns.iter().map(|&c| Ok(sheet.read(row, c, label)?.into_owned())).collect();
        let labels: Vec<Vec<String>> = rows.iter().map(parts).collect::<Result<_>>()?;
        let labels = if columns.is_empty() { Vec::new() } else { labels };
        Ok(Self { texts, labels, headed, are_masses: masses.is_some() })
    }
}

fn number(sheet: &Sheet, row: &Row, column: usize) -> Result<String> {
    sheet.read(row, column, |cell| Ok(sheet.number(cell)?.into_owned()))
}

/// The actions that `cells` stand for: each of `names` in any order, or numbers in their order.
fn edge(cells: Vec<&str>, names: Vec<String>) -> Option<Vec<String>> {
    let known: HashSet<&str> = names.iter().map(String::as_str).collect();
    if cells.iter().copied().collect::<HashSet<_>>() == known {
        return Some(cells.into_iter().map(String::from).collect());
    }
    (count_up_from(0, &cells) || count_up_from(1, &cells)).then_some(names)
}

/// The columns `player_1`, … or `count_ACTION`, …, if the `header` has all of one kind.
fn headed_columns(header: &Row, states: &States) -> Option<(Headed, Vec<usize>)> {
    let names = states.action_names()?;
    let players = (1..=names.len()).map(|player| header.find(&[&format!("player{player}")]));
    let count = |name: &String| header.cells().position(|cell| cell.strip_prefix("count_") == Some(name));
    let counts = names[0].iter().map(count).collect::<Option<Vec<_>>>().map(|columns| (Headed::Counts, columns));
    counts.or_else(|| Some((Headed::Profiles, players.collect::<Option<_>>()?)))
}

/// Refuses `9.817`, whose point may mark thousands.
fn whole_count(cell: &str) -> Result<String> {
    match parse_exact(cell) {
        Ok(count) if count.denominator().is_one() => Ok(cell.into()),
        _ => {
            Err(Error::Input(format!("{} is not a count\nhelp: write whole numbers, with no separator", quoted(cell))))
        }
    }
}

/// Refuses a table whose axes are not the players' actions, such as a transposed one.
fn require_shape(lengths: &[usize], states: &States) -> Result<()> {
    let long = |lengths: &[usize]| lengths.iter().copied().filter(|&length| length > 1).collect::<Vec<_>>();
    match states {
        _ if long(lengths).len() <= 1 => Ok(()),
        States::Profiles(game) if long(lengths) == long(game.shape().counts()) => Ok(()),
        _ => Err(misfit(lengths, states)),
    }
}

fn misfit(lengths: &[usize], states: &States) -> Error {
    Error::Input(format!("a table of shape {lengths:?} does not fit the {} states", states.count()))
}

/// The columns that name the states: those with the states' own headings, or else all before the `values`.
fn label_columns(header: Option<&Row>, values: usize, states: &States) -> Vec<usize> {
    let headed = header.and_then(|header| {
        let own: Option<Vec<usize>> = states.headings().iter().map(|name| header.find(&[&keyword(name)])).collect();
        own.or_else(|| Some(vec![header.find(&["state", "profile"])?]))
    });
    headed.unwrap_or_else(|| {
        // A data frame's index has no heading, and says nothing if names follow it.
        let has_index = values > 1 && header.is_some_and(|header| header.cell(0).is_empty());
        // A game's saved law may be held against its matrix, whose states have no potential.
        let potential = header.and_then(|header| header.find(&["potential"]));
        (usize::from(has_index)..values).filter(|&column| Some(column) != potential).collect()
    })
}
