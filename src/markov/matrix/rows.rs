//! The check that rows sum to 1, or in a generator to 0.

use super::entries::{Entries, LARGEST_MISS, NOTABLE_MISS};
use super::{MatrixOptions, StateNames};
use crate::error::{Error, Result};
use crate::number::Real;

/// What rounding in single precision can leave, however many digits were printed.
const ARITHMETIC_MISS: f64 = 5e-7;

pub(super) struct RowCheck<'a> {
    entries: &'a Entries,
    names: &'a StateNames,
    options: MatrixOptions,
    /// Whether the diagonal is negative, so that rows should sum to 0.
    pub is_generator: bool,
}

impl<'a> RowCheck<'a> {
    pub fn new(entries: &'a Entries, names: &'a StateNames, options: MatrixOptions) -> Self {
        let is_generator = (0..entries.facts.states).any(|state| entries.negative_diagonal(state).is_some());
        Self { entries, names, options, is_generator }
    }

    /// Refuses the first row that is further off than rounding explains; else says what will be mended.
    pub fn run(&self) -> Result<Option<String>> {
        if self.options.rates && !self.is_generator {
            return Ok(None);
        }
        let sums = &self.entries.sums;
        let miss = |state: usize| self.miss(state, sums[state]);
        let notable: Vec<usize> = (0..sums.len()).filter(|&state| miss(state) > NOTABLE_MISS).collect();
        for &state in notable.iter().filter(|&&state| miss(state) > ARITHMETIC_MISS) {
            let allowed = (self.entries.rounding(state) / self.size(state)).min(LARGEST_MISS);
            if miss(state) > allowed + NOTABLE_MISS {
                return Err(self.refusal(state));
            }
        }
        let worst = notable.iter().rev().copied().max_by(|&a, &b| miss(a).total_cmp(&miss(b)));
        Ok(worst.map(|worst| self.note(worst, notable.len())))
    }

    fn target(&self) -> f64 {
        if self.is_generator { 0.0 } else { 1.0 }
    }

    fn size(&self, state: usize) -> f64 {
        let rate = || self.entries.negative_diagonal(state).map_or(0.0, f64::abs).max(f64::MIN_POSITIVE);
        if self.is_generator { rate() } else { 1.0 }
    }

    fn miss(&self, state: usize, sum: f64) -> f64 {
        (sum - self.target()).abs() / self.size(state)
    }

    /// The file's words for a state's moves, and for the moves into it.
    fn lines(&self) -> [&'static str; 2] {
        if self.options.transpose { ["column", "row"] } else { ["row", "column"] }
    }

    fn describe(&self, state: usize) -> String {
        let digits = if self.is_generator { 6 } else { 14 };
        let sum = Real::from(self.entries.sums[state]);
        format!("{} {} sums to {sum:.digits$}, not {}", self.lines()[0], self.names.of(state), self.target())
    }

    fn note(&self, worst: usize, count: usize) -> String {
        let mended = match self.is_generator {
            true => "its diagonal was recomputed from its rates",
            false => "it was rescaled, by dividing by its sum",
        };
        match count - 1 {
            0 => format!("{}; {mended}", self.describe(worst)),
            others => format!("{}; {mended}, and likewise {others} more that miss by no more", self.describe(worst)),
        }
    }

    fn refusal(&self, state: usize) -> Error {
        let ([line, other], target) = (self.lines(), self.target());
        let stray = (0..self.entries.facts.states).find_map(|at| Some((at, self.entries.negative_diagonal(at)?)));
        if let Some((at, value)) =
            stray.filter(|_| self.entries.sums.iter().all(|sum| (sum - 1.0).abs() < LARGEST_MISS))
        {
            return Error::Input(format!(
                "{line} {}: the entry {:.6} is negative",
                self.names.of(at),
                Real::from(value)
            ));
        }
        let help = if self.columns_fit() {
            let way = if self.options.transpose { "leave out" } else { "pass" };
            format!("its {other}s do sum to {target}; {way} --transpose if each {other} is a state's moves")
        } else if self.is_generator {
            format!("a negative diagonal marks a generator, in which each {line} sums to 0")
        } else if self.entries.row(state).next().is_none() {
            "give the state a move; one that is absorbing moves to itself with probability 1".into()
        } else if self.miss(state, self.entries.sums[state]) <= LARGEST_MISS {
            format!("the rounding of its printed digits cannot explain that; divide each {line} by its sum")
        } else {
            format!(
                "pass --rates if these are rates in continuous time; if they are counts, divide each {line} by its sum"
            )
        };
        Error::Input(format!("{}\nhelp: {help}", self.describe(state)))
    }

    fn columns_fit(&self) -> bool {
        let mut sums = vec![0.0; self.entries.facts.states];
        for entry in (0..sums.len()).flat_map(|state| self.entries.row(state)) {
            sums[entry.to as usize] += entry.value;
        }
        let worst =
            |sums: &[f64]| sums.iter().enumerate().map(|(state, &sum)| self.miss(state, sum)).fold(0.0, f64::max);
        worst(&sums) <= LARGEST_MISS + NOTABLE_MISS && worst(&sums) < worst(&self.entries.sums) / 2.0
    }
}
