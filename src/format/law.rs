//! A law in a file: a saved result, or numbers from other code, with or without the states' names.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::names::count_up_from;
use super::sheet::{Row, Sheet, keyword, label};
use super::text::{self, quoted, require_modest_exponents};
use super::{npy, read_with};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision, Real, parse_exact, parse_scalar};
use crate::study::{ExpectedLaw, States};

/// The names of a column of probabilities, which is never taken for counts.
const MASSES: [&str; 8] = ["stationary", "law", "probability", "prob", "pi", "mu", "mass", "p"];
const OTHER_VALUES: [&str; 7] = ["count", "counts", "visits", "frequency", "weight", "value", "n"];

/// Reads one exact, non-negative weight for each of `states`, such as a start or a law to test.
///
/// The file is a saved result (JSON, CSV or `.npy`), a bare column, row or table of numbers in the
/// states' order, or rows that name their states; a state that no row names has weight 0.
pub fn read_law(path: &Path, states: &States) -> Result<Arc<[Exact]>> {
    read_with(path, |bytes| {
        let written = Written::parse(bytes, states)?;
        require_modest_exponents(&written.texts.join(" "))?;
        let weight = |text: &str| match parse_exact(text)? {
            weight if weight < Exact::ZERO => Err(Error::Input(format!("{} is negative", quoted(text)))),
            weight => Ok(weight),
        };
        written.numbers(states, weight).map(Arc::from)
    })
}

/// Reads the files of [`read_law`] to compare a law with. Whole numbers that sum to more than 1 are visit counts.
pub fn read_expected_law(path: &Path, states: &States, precision: Precision) -> Result<ExpectedLaw> {
    read_with(path, |bytes| expected_law(bytes, states, precision))
}

pub(super) fn expected_law(bytes: &[u8], states: &States, precision: Precision) -> Result<ExpectedLaw> {
    let written = Written::parse(bytes, states)?;
    let masses: Vec<Real> = written.numbers(states, |text| parse_scalar(text, precision.bits()))?;
    Ok(if written.are_masses { ExpectedLaw::Masses(masses) } else { ExpectedLaw::masses_or_counts(masses) })
}

impl ExpectedLaw {
    /// Whole numbers that sum to more than 1 are visit counts.
    pub(crate) fn masses_or_counts(values: Vec<Real>) -> Self {
        let count = |value: &Real| {
            value.as_double().filter(|count| count.fract() == 0.0 && *count >= 0.0).map(|count| count as u64)
        };
        match values.iter().map(count).collect::<Option<Vec<u64>>>() {
            Some(counts) if counts.iter().map(|&count| count as f64).sum::<f64>() > 1.0 => Self::Counts(counts),
            _ => Self::Masses(values),
        }
    }
}

/// A number for each state, as it was written.
struct Written {
    texts: Vec<String>,
    are_masses: bool,
}

impl Written {
    fn parse(bytes: &[u8], states: &States) -> Result<Self> {
        let written = if npy::recognises(bytes) {
            Self::from_array(bytes, states)?
        } else {
            let text = text::decode_lines(bytes)?;
            match text::is_json(&text) {
                true => Self::from_json(&text::parse_saved(&text)?, states)?,
                false => Self::from_sheet(&Sheet::new(&text, false).within(limits::PROFILES)?, states)?,
            }
        };
        if written.texts.len() != states.count() {
            let (found, count) = (written.texts.len(), states.count());
            return Err(Error::Input(format!("it has {found} entries, but there are {count} states")));
        }
        Ok(written)
    }

    fn numbers<T>(&self, states: &States, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let number =
            |(state, text): (usize, &String)| parse(text).map_err(|e| e.at(format!("state {}", states.label(state))));
        self.texts.iter().enumerate().map(number).collect()
    }

    fn from_array(bytes: &[u8], states: &States) -> Result<Self> {
        let array = npy::parse(bytes)?;
        require_shape(array.shape(), states)?;
        let are_logarithms = (array.iter().map(|&log| 10f64.powf(log)).sum::<f64>() - 1.0).abs() < 1e-9;
        let text = |&value: &f64| match value {
            _ if !are_logarithms => format!("{value:e}"),
            f64::NEG_INFINITY => "0".into(),
            log => format!("{}e{}", 10f64.powf(log - log.floor()), log.floor()),
        };
        Ok(Self { texts: array.iter().map(text).collect(), are_masses: are_logarithms })
    }

    fn from_json(json: &Value, states: &States) -> Result<Self> {
        let mut keys = MASSES.iter().chain(&OTHER_VALUES);
        let (key, parts) = match (keys.find(|&&key| json[key].is_array()), json["classes"].as_array()) {
            _ if json.is_array() => return Ok(Self { texts: text::json_leaves(json), are_masses: false }),
            (Some(key), _) => (*key, std::slice::from_ref(json)),
            (None, Some(classes)) => ("stationary", &classes[..]),
            (None, None) => return Err(Error::Input("it has no list under `stationary`, `law` or `counts`".into())),
        };
        let texts: Vec<String> = parts.iter().flat_map(|part| text::json_leaves(&part[key])).collect();
        let named = parts.iter().filter_map(|part| part["states"].as_array()).flatten();
        let labels: Vec<Vec<String>> = named.map(text::json_leaves).collect();
        let texts = if labels.len() == texts.len() { by_label(&labels, texts, states)? } else { texts };
        Ok(Self { texts, are_masses: MASSES.contains(&key) })
    }

    fn from_sheet(sheet: &Sheet, states: &States) -> Result<Self> {
        let first = sheet.rows().find(|row| row.cells().any(|cell| sheet.is_value(cell)));
        let first = first.ok_or_else(|| Error::Input("it holds no numbers".into()))?;
        let names = first.cells().take_while(|cell| !sheet.is_value(cell)).count();
        let head = sheet.head_above(|row| states.find(&row.cells().take(names).collect::<Vec<_>>().join(",")).is_ok());
        let mut rows: Vec<Row> = sheet.rows().skip(head.len()).collect();
        // pandas heads an unnamed column with `0`.
        let has_numeral_header = rows
            .first()
            .is_some_and(|row| row.cells().eq(["", "0"]) || row.cells().eq(["0"]) && rows.len() == states.count() + 1);
        rows.drain(..usize::from(has_numeral_header));
        let width = rows.iter().map(Row::len).max().unwrap_or(0);
        let header = head.iter().rfind(|row| row.len() >= width);
        let masses = header.and_then(|header| MASSES.iter().find_map(|name| header.find(&[name])));
        let named = masses.or_else(|| header?.find(&OTHER_VALUES));
        let number = |row: &Row, column| sheet.read(row, column, |cell| Ok(sheet.number(cell)?.into_owned()));
        let has_labels = header.is_some_and(|header| header.find(&[&keyword(&states.headings()[0])]).is_some());
        if named.is_none() && !has_labels && rows.len() * width == states.count() {
            require_shape(&[rows.len(), width], states)?;
            let texts = rows.iter().flat_map(|row| (0..width).map(move |column| number(row, column)));
            let texts: Vec<String> = texts.collect::<Result<_>>()?;
            // One row under the states' names follows those names.
            let labels: Vec<Vec<String>> =
                header.iter().flat_map(|row| row.cells()).map(|name| vec![name.into()]).collect();
            let is_named = labels.len() == texts.len() && labels.iter().any(|name| states.find(&name[0]).is_ok());
            return Ok(Self {
                texts: if is_named { by_label(&labels, texts, states)? } else { texts },
                are_masses: false,
            });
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
            false => number(row, column),
        };
        let columns = label_columns(header, column, states);
        if columns.contains(&column) {
            return Err(Error::Input(
                "it names states, but gives them no mass\nhelp: add a column `probability`".into(),
            ));
        }
        let texts = rows.iter().map(value).collect::<Result<_>>()?;
        let parts = |row: &Row| columns.iter().map(|&c| Ok(sheet.read(row, c, label)?.into_owned())).collect();
        let labels: Vec<Vec<String>> = rows.iter().map(parts).collect::<Result<_>>()?;
        let texts = if columns.is_empty() { texts } else { by_label(&labels, texts, states)? };
        Ok(Self { texts, are_masses: masses.is_some() })
    }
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
        _ => Err(Error::Input(format!("a table of shape {lengths:?} does not fit the {} states", states.count()))),
    }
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
        (usize::from(has_index)..values).collect()
    })
}

/// Puts each of `texts` at the state that its label names. Numbers that count from 0 are understood.
fn by_label(labels: &[Vec<String>], texts: Vec<String>, states: &States) -> Result<Vec<String>> {
    let known: HashMap<String, usize> = (0..states.count()).map(|state| (states.label(state), state)).collect();
    let locate = |rewrite: fn(&str) -> String| -> Result<Vec<usize>> {
        let joined = labels.iter().map(|parts| parts.iter().map(|part| rewrite(part)).collect::<Vec<_>>().join(","));
        joined.map(|label| known.get(&label).copied().map_or_else(|| states.find(&label), Ok)).collect()
    };
    let places = locate(|part| part.into()).or_else(|unknown| {
        let single: Vec<String> = labels.iter().map(|parts| parts.join(",")).collect();
        if labels.len() == states.count() && (count_up_from(0, &single) || count_up_from(1, &single)) {
            return Ok((0..labels.len()).collect());
        }
        let from_one =
            |part: &str| part.parse::<u32>().map_or_else(|_| part.into(), |n| (u64::from(n) + 1).to_string());
        locate(from_one).map_err(|_| unknown)
    })?;
    let mut placed = vec![None; states.count()];
    for (state, text) in places.into_iter().zip(texts) {
        if placed[state].replace(text).is_some() {
            return Err(Error::Input(format!("the state {} is listed twice", quoted(&states.label(state)))));
        }
    }
    Ok(placed.into_iter().map(|text| text.unwrap_or_else(|| "0".into())).collect())
}
