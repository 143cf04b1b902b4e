//! Sample paths as a file has them, and what their words mean.

use std::collections::HashMap;

use super::vocabulary::{Numerals, Vocabulary};
use crate::error::{Error, Result};
use crate::spelling::option_with;

/// Paths whose states are still words. Each way of writing a state is kept, and looked up, once.
#[derive(Default)]
pub(super) struct Steps {
    /// Whether the words are the numbers of players on each action.
    pub are_counts: bool,
    /// Whether numerals count from 0, where the file could be read either way.
    pub prefers_zero: bool,
    pub notes: Vec<String>,
    spellings: Vec<Vec<String>>,
    known: HashMap<String, usize>,
    key: String,
    runs: Vec<Vec<usize>>,
}

/// Refuses a `time` that is not one step after the `last`.
pub(super) fn require_next(last: f64, time: f64, has_runs: bool) -> Result<()> {
    if (time - last - 1.0).abs() < 1e-6 {
        return Ok(());
    }
    let every =
        format!("the test needs every step, in order, as `simulate` writes them with {}", option_with("every", 1));
    let runs = if time <= last && !has_runs { "; if a new run starts here, add a column `run`" } else { "" };
    Err(Error::Input(format!("t goes from {last} to {time}, but must rise by 1\nhelp: {every}{runs}")))
}

impl Steps {
    /// Adds a state to `run`, and says whether it is spelt in a new way.
    pub fn push(&mut self, run: usize, words: &[impl AsRef<str>]) -> bool {
        self.key.clear();
        words.iter().for_each(|word| self.key.extend([word.as_ref(), "\0"]));
        let next = self.spellings.len();
        let spelling = self.known.get(&self.key).copied().unwrap_or_else(|| {
            self.spellings.push(words.iter().map(|word| word.as_ref().into()).collect());
            self.known.insert(self.key.clone(), next);
            next
        });
        self.runs.resize_with(self.runs.len().max(run + 1), Vec::new);
        self.runs[run].push(spelling);
        spelling == next
    }

    /// The paths as numbers of states, and the notes. Numerals are read in one way throughout: as `given`, or in the first
    /// way that fits them all. `place` says where the n-th new spelling stands.
    pub fn resolve(
        mut self,
        vocabulary: &Vocabulary,
        given: Option<Numerals>,
        place: &dyn Fn(usize) -> String,
    ) -> Result<(Vec<Vec<usize>>, Vec<String>)> {
        let [names, one, zero] = [Numerals::Names, Numerals::From(1), Numerals::From(0)];
        let ways = given.map_or_else(|| vec![names, one, zero], |way| vec![way]);
        let read = |&way: &Numerals| -> Vec<Result<usize>> {
            self.spellings.iter().map(|words| vocabulary.find(words, self.are_counts, way)).collect()
        };
        let readings: Vec<_> = ways.iter().map(read).collect();
        let whole = |way| {
            let reading = &readings[ways.iter().position(|other| *other == way)?];
            reading.iter().map(|state| state.as_ref().ok().copied()).collect::<Option<Vec<usize>>>()
        };
        let states = match (whole(names), whole(one), whole(zero)) {
            (Some(named), from_one, _) if from_one.as_ref() != Some(&named) => named,
            (_, Some(from_one), Some(from_zero)) if from_one != from_zero => {
                let (first, states) = if self.prefers_zero { (0, from_zero) } else { (1, from_one) };
                let cause = "neither 0 nor the highest number appears";
                self.notes.push(format!("{cause}, so its actions or states were taken to count from {first}"));
                states
            }
            (_, Some(from_one), _) => from_one,
            (_, _, Some(from_zero)) => {
                let note = "its numbers for states or actions were taken to count from 0";
                self.notes.extend(given.is_none().then(|| note.into()));
                from_zero
            }
            _ => {
                let best =
                    readings.into_iter().min_by_key(|reading| reading.iter().filter(|state| state.is_err()).count());
                let mut errors =
                    best.into_iter().flatten().enumerate().filter_map(|(at, state)| Some((at, state.err()?)));
                let (spelling, error) = errors.next().expect("no reading is whole");
                return Err(error.at(place(spelling)));
            }
        };
        self.runs.iter_mut().flatten().for_each(|spelling| *spelling = states[*spelling]);
        Ok((self.runs, self.notes))
    }
}
