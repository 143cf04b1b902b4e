//! Telling a matrix from sample paths, and comparing P with either.

use std::path::Path;

use super::columns::{Columns, is_heading};
use super::steps::Steps;
use super::vocabulary::{Numerals, Vocabulary};
use super::{arrays, matrix, sheet};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::format::json::Part;
use crate::format::table::{Layout, Sheet, Size};
use crate::format::text::{decode_lines, is_json};
use crate::format::{Input, extension, npy};
use crate::study::{ExpectedMoves, Model, MoveComparison, States, Study, Tolerance, path_space};

/// What is known of the file that P is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MovesFile {
    /// Nothing: its headings and its shape tell what it holds.
    #[default]
    Any,
    /// It holds a matrix.
    Matrix,
    /// It holds sample paths.
    Paths,
    /// It holds sample paths, whose numbers are indices from 0.
    Indices,
}

type Read = (ExpectedMoves, Vec<String>);

impl Study {
    /// Compares the transition matrix of `rule` with the matrix in `input`, or tests the sample paths there against it.
    ///
    /// ```
    /// use logitchain::format::MovesFile;
    /// use logitchain::param::BETA;
    /// use logitchain::study::{Settings, Study, Tolerance};
    ///
    /// let game = logitchain::Game::read("fixtures/files/stag-hunt.csv")?;
    /// let study = Study::new(game, Settings::default().with(&BETA, 1))?;
    /// let result = study.compare_moves(None, "fixtures/files/stag-hunt-path.csv", MovesFile::Any, &Tolerance::default())?;
    /// assert!(result.expect.matches, "{}", result.expect);
    /// # Ok::<(), logitchain::Error>(())
    /// ```
    pub fn compare_moves(
        &self,
        rule: Option<&'static RuleSpec>,
        input: &(impl Input + ?Sized),
        kind: MovesFile,
        tolerance: &Tolerance,
    ) -> Result<MoveComparison> {
        let model = self.model_or_usual(rule)?;
        let is_matrix = ["mtx", "tra", "npz"].contains(&&*extension(Path::new(&input.title())));
        let kind = if is_matrix && kind == MovesFile::Any { MovesFile::Matrix } else { kind };
        // What is wrong with the chain is no fault of the file.
        let states = path_space(&model, false)?.states;
        let expected = input.read_noted(|bytes| parse(bytes, &model, states, kind))?;
        let mut result = MoveComparison::new(self, &model, &expected.value, tolerance)?;
        expected.tell(&mut result.notes);
        Ok(result)
    }
}

fn parse(bytes: &[u8], model: &Model, states: States, kind: MovesFile) -> Result<Read> {
    if kind != MovesFile::Matrix
        && let Some(paths) = (PathReader { model, vocabulary: Vocabulary::new(states), kind }).read(bytes)?
    {
        return Ok(paths);
    }
    let explain = |error| match error {
        Error::Input(cause) if kind == MovesFile::Any && !cause.contains("\nhelp:") => Error::Input(format!(
            "{cause}\nhelp: it was read as a matrix; sample paths have the columns `player_1`, `player_2`, … or `state`"
        )),
        other => other,
    };
    if matches!(kind, MovesFile::Paths | MovesFile::Indices) {
        return Err(Error::Input("it holds no sample paths".into()));
    }
    let (entries, notes) = matrix::read(bytes, model.full()?, model.goal().precision).map_err(explain)?;
    Ok((ExpectedMoves::Matrix(entries), notes))
}

struct PathReader<'a> {
    model: &'a Model,
    vocabulary: Vocabulary,
    kind: MovesFile,
}

impl PathReader<'_> {
    /// The paths in `bytes`, unless they are more likely a matrix.
    fn read(&self, bytes: &[u8]) -> Result<Option<Read>> {
        let is_sure = self.kind != MovesFile::Any;
        let listed = if npy::recognises(bytes) {
            arrays::from_array(&npy::parse(bytes)?, &self.vocabulary, is_sure)?
        } else {
            // The reader of matrices knows more formats, and says what is wrong with the rest.
            let Ok(text) = decode_lines(bytes) else { return Ok(None) };
            if !(is_json(&text) && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok()) {
                let is_matrix = text.trim_start().starts_with(['%', '{']) || text.trim_start().starts_with("[[");
                return if is_matrix { Ok(None) } else { self.read_sheet(&text, is_sure) };
            }
            arrays::from_json(Part::whole(&text), &self.vocabulary, is_sure)?
        };
        let Some(arrays::Listed { steps, firsts }) = listed else { return Ok(None) };
        self.resolve(steps, &|first| format!("run {}, t = {}", firsts[first].0 + 1, firsts[first].1)).map(Some)
    }

    fn read_sheet(&self, text: &str, is_sure: bool) -> Result<Option<Read>> {
        let is_name = |cell: &str| self.vocabulary.knows(cell) && !is_heading(cell);
        let sheet = Sheet::of_names(text, &is_name)?;
        let mut layout = Layout::find(&sheet, Size::Any, &is_heading).map_err(|_| {
            Error::Input(format!("it holds no numbers, and no state such as `{}`", self.vocabulary.states.label(0)))
        })?;
        let counts = self.model.smallest().ok().map(|space| &space.states);
        let counts = counts.filter(|states| matches!(states, States::Counts(_))).map(States::headings);
        let columns = Columns::find(&mut layout, &self.vocabulary, &counts.unwrap_or_default(), is_sure)?;
        let Some(columns) = columns else { return Ok(None) };
        let (steps, firsts) = sheet::read(layout, &columns)?;
        self.resolve(steps, &|first| sheet.line(&firsts[first])).map(Some)
    }

    fn resolve(&self, steps: Steps, place: &dyn Fn(usize) -> String) -> Result<Read> {
        let (on_counts, given) = (steps.are_counts, (self.kind == MovesFile::Indices).then_some(Numerals::From(0)));
        let counts = on_counts.then(|| path_space(self.model, true)).transpose()?;
        let counts = counts.map(|space| Vocabulary::new(space.states));
        let (paths, notes) = steps.resolve(counts.as_ref().unwrap_or(&self.vocabulary), given, place)?;
        Ok((ExpectedMoves::Paths { paths, on_counts }, notes))
    }
}
