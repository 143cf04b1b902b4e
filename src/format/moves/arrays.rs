//! Sample paths in `.npy` and JSON: a list of states, a list of profiles, or a list of either.

use ndarray::ArrayD;

use super::steps::{Steps, require_next};
use super::vocabulary::Vocabulary;
use crate::error::{Error, Result};
use crate::format::json::Part;
use crate::format::table::label;

/// Steps, and the run and the entry, both from 0, at which each new spelling of a state stands.
#[derive(Default)]
pub(super) struct Listed {
    pub steps: Steps,
    pub firsts: Vec<(usize, usize)>,
}

impl Listed {
    fn push(&mut self, run: usize, entry: usize, words: &[String]) {
        self.firsts.extend(self.steps.push(run, words).then_some((run, entry)));
    }
}

/// Whether a table of this shape is one run of profiles, as against a run of states in each row.
fn is_one_run(rows: usize, columns: usize, parts: usize) -> Result<bool> {
    if columns == parts || columns == 1 || columns > rows.max(parts + 2) {
        return Ok(columns <= parts);
    }
    let help = match parts {
        1 => "give one list of states, or CSV with the columns `run` and `state`".into(),
        _ => format!("give a row for each step, with a column for each of the {parts} players"),
    };
    Err(Error::Input(format!("a table of {rows}×{columns} is neither the matrix nor sample paths\nhelp: {help}")))
}

/// The paths in `array`, unless it is more likely a matrix.
pub(super) fn from_array(array: &ArrayD<f64>, vocabulary: &Vocabulary, is_sure: bool) -> Result<Option<Listed>> {
    let may_be_matrix =
        array.shape() == [vocabulary.states.count(); 2] || array.iter().any(|entry| entry.fract() != 0.0);
    let (length, parts) = match *array.shape() {
        [_, _] if may_be_matrix && !is_sure => return Ok(None),
        [length] => (length, 1),
        [rows, columns] if is_one_run(rows, columns, vocabulary.parts())? => (rows, columns),
        [_, length] => (length, 1),
        [_, length, parts] => (length, parts),
        _ => {
            return Err(Error::Input(format!(
                "an array of shape {:?} is neither a matrix nor sample paths",
                array.shape()
            )));
        }
    };
    let (mut listed, mut entries) = (Listed::default(), array.iter());
    listed.steps.prefers_zero = true;
    for index in 0..array.len() / parts {
        let words: Vec<String> = entries.by_ref().take(parts).map(f64::to_string).collect();
        listed.push(index / length, index % length, &words);
    }
    Ok(Some(listed))
}

/// The paths in `json`, unless it is more likely a matrix.
pub(super) fn from_json(json: Part, vocabulary: &Vocabulary, is_sure: bool) -> Result<Option<Listed>> {
    let mut listed = Listed::default();
    let runs = if json.is_list() {
        let items = json.list()?;
        match items.first().filter(|first| first.is_list()).map(|first| first.list()).transpose()? {
            None if items.first().is_some_and(|first| first.is_object()) => return Ok(None),
            None => vec![json],
            Some(first) if first.first().is_some_and(|step| step.is_list()) => items,
            Some(first) if !is_sure && first.len() == items.len() => return Ok(None),
            Some(first) if is_one_run(items.len(), first.len(), vocabulary.parts())? => vec![json],
            Some(_) => items,
        }
    } else {
        let object = json.object()?.in_known_format()?;
        let Some(paths) = object.get("paths")? else { return Ok(None) };
        if let Some(times) = object.get("times")? {
            let follows = |&[last, time]: &[f64; 2]| require_next(last, time, true);
            times.parse::<Vec<f64>>()?.array_windows().try_for_each(follows)?;
        }
        // A saved result has a count vector as numbers, and a profile as names.
        let states = object.get("states")?.map(Part::list).transpose()?.unwrap_or_default();
        listed.steps.are_counts = states.first().is_some_and(|state| state.parse::<Vec<usize>>().is_ok());
        paths.list()?
    };
    for (run, path) in runs.into_iter().enumerate() {
        for (entry, state) in path.list()?.into_iter().enumerate() {
            let words = state.leaves()?.iter().map(|word| label(word).map(String::from)).collect::<Result<Vec<_>>>();
            listed.push(run, entry, &words.map_err(|error| state.blame(error))?);
        }
    }
    Ok(Some(listed))
}
