//! The `.tra` files of PRISM (a line of sizes) and Storm (a line with the type), whose states count from 0.

use super::size::require_mentioned;
use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_states};
use crate::error::{Error, Result};
use crate::format::text::{is_whole, line_of, parse_count, quoted};

const OTHER_MODELS: [(&str, &str); 8] = [
    ("mdp", DECISION_PROCESS),
    ("pomdp", "a partially observable Markov decision process (POMDP)"),
    ("imdp", "an interval Markov decision process (IMDP)"),
    ("idtmc", INTERVALS),
    ("lts", "a labelled transition system (LTS)"),
    ("ma", "a Markov automaton (MA)"),
    ("smg", "a stochastic game (SMG)"),
    ("ctmdp", "a Markov decision process in continuous time (CTMDP)"),
];
const DECISION_PROCESS: &str = "a Markov decision process (MDP)";
const INTERVALS: &str = "a model with intervals of probabilities (IDTMC)";

fn no_chain(model: &str) -> Error {
    Error::Input(format!("this is {model}, not a Markov chain\nhelp: export the chain that one fixed choice makes"))
}

fn content(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The model's type in lower case, from PRISM's `# Transitions (DTMC)` or Storm's first word.
fn stated_type(text: &str) -> Option<String> {
    let first = text.trim_start().lines().next()?.to_lowercase();
    let prism = first.strip_prefix('#').and_then(|comment| comment.trim().strip_prefix("transitions"));
    let word = prism.map_or_else(|| content(text).next().map(str::to_lowercase), |rest| Some(rest.to_owned()))?;
    let word = word.trim().trim_matches(['(', ')']);
    (matches!(word, "dtmc" | "ctmc") || OTHER_MODELS.iter().any(|(name, _)| *name == word)).then(|| word.to_owned())
}

/// Whether a text with no file name is a `.tra` file: it states a type, or sizes above longer lines.
pub(super) fn recognises(text: &str) -> bool {
    let lines: Vec<Vec<&str>> = content(text).take(2).map(|line| line.split_whitespace().take(4).collect()).collect();
    let is_move =
        |words: &[&str]| is_whole(words[0]) && (words.len() > 2 || words.iter().any(|word| word.contains(':')));
    stated_type(text).is_some()
        || !text.starts_with('\t')
            && matches!(&lines[..], [sizes, first] if sizes.len() == 2 && sizes.iter().all(|size| is_whole(size)) && is_move(first))
}

pub(super) fn parse(text: &str, options: MatrixOptions) -> Result<Matrix> {
    let stated = stated_type(text);
    let rates = match stated.as_deref() {
        None => options.rates,
        Some("dtmc") if options.rates => {
            return Err(Error::Input("it says that it holds probabilities, not rates".into()));
        }
        Some(kind @ ("dtmc" | "ctmc")) => kind == "ctmc",
        Some(kind) => {
            return Err(no_chain(OTHER_MODELS.iter().find(|(name, _)| *name == kind).map_or("", |model| model.1)));
        }
    };
    let is_type = |line: &str| stated.as_ref().is_some_and(|kind| line.eq_ignore_ascii_case(kind));
    let mut lines = content(text).skip_while(|line| is_type(line)).peekable();
    let mut reader = Reader { listing: Listing::new(options.transpose), ..Reader::default() };
    if stated.is_none() && has_choices(lines.clone()) {
        return Err(no_chain(DECISION_PROCESS));
    }
    if let Some(line) = lines.next_if(|line| line.split_whitespace().count() == 2) {
        reader.read_sizes(line).map_err(|error| error.at(line_of(text, line)))?;
    }
    for line in lines {
        reader.read_line(line).map_err(|error| error.at(line_of(text, line)))?;
    }
    let mut matrix = reader.finish(MatrixOptions { rates, ..options })?;
    // A CTMC whose rates sum to 1 in each state would pass for these probabilities.
    if stated.is_none() && !matrix.is_continuous() {
        matrix.notes.push("the file states no type, so its values were read as probabilities, not rates".into());
    }
    Ok(matrix)
}

/// Whether the first line is `states choices transitions`, which Storm's `from to rate` can resemble.
fn has_choices<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let sizes: Option<Vec<usize>> =
        lines.next().and_then(|line| line.split_whitespace().map(|word| word.parse().ok()).collect());
    let Some(&[states, _, transitions, ..]) = sizes.as_deref() else { return false };
    let is_within = |line: &str| {
        line.split_whitespace().next().and_then(|from| from.parse().ok()).is_some_and(|from: usize| from < states)
    };
    lines.clone().all(is_within) && lines.count() == transitions
}

#[derive(Default)]
struct Reader {
    listing: Listing,
    /// PRISM's numbers of states and transitions.
    sizes: Option<(usize, usize)>,
    states: usize,
    count: usize,
}

impl Reader {
    fn read_sizes(&mut self, line: &str) -> Result<()> {
        let (states, transitions) = line.split_once(char::is_whitespace).unwrap_or_default();
        let states = parse_count(states, "the number of states")?;
        require_states(states)?;
        self.sizes = Some((states, parse_count(transitions.trim(), "the number of transitions")?));
        self.states = states;
        Ok(())
    }

    /// `from to value [action]`, or a whole row as `from value:to[:action] …`.
    fn read_line(&mut self, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let from = self.state(words.next().unwrap_or_default())?;
        if words.clone().next().is_none_or(|word| word.contains(':')) {
            return words.try_for_each(|word| {
                let mut parts = word.split(':');
                let value = parts.next().unwrap_or_default();
                self.push(from, parts.next().unwrap_or(word), value)
            });
        }
        match (words.next(), words.next(), words.next()) {
            (_, Some(value), _) if value.starts_with('[') => Err(no_chain(INTERVALS)),
            (_, _, Some(fourth)) if fourth.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                Err(no_chain(DECISION_PROCESS))
            }
            (Some(to), Some(value), _) => self.push(from, to, value),
            _ => Err(Error::Input(format!("expected `from to value`, found {}", quoted(line)))),
        }
    }

    fn state(&mut self, word: &str) -> Result<usize> {
        let state = parse_count(word, "a state's number")?;
        if let Some((states, _)) = self.sizes.filter(|&(states, _)| state >= states) {
            return Err(Error::Input(format!("there is no state {state}: the states are 0 to {}", states - 1)));
        }
        require_states(state.saturating_add(1))?;
        self.states = self.states.max(state + 1);
        Ok(state)
    }

    fn push(&mut self, row: usize, column: &str, value: &str) -> Result<()> {
        let column = self.state(column)?;
        self.count += 1;
        self.listing.push_text(row, column, value)
    }

    fn finish(self, options: MatrixOptions) -> Result<Matrix> {
        if let Some((_, expected)) = self.sizes.filter(|&(_, expected)| expected != self.count) {
            return Err(Error::Input(format!("{expected} transitions expected, {} found", self.count)));
        }
        require_mentioned(self.states, self.count)?;
        Matrix::from_listing(self.states, self.listing, StateNames::From(0), options)
    }
}
