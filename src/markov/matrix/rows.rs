//! The check that rows sum to 1, to 100 in percent, or to 0 in a generator, and what it mends.

use super::entries::Entries;
use super::listing::{Entry, SINGLE_ROUNDING};
use super::{MatrixOptions, StateNames};
use crate::error::{Error, Result};
use crate::number::{Real, printed_rounding};
use crate::spelling::switch;

/// Rounding in double precision leaves less than this, and is not worth a note.
const NOTABLE_MISS: f64 = 1e-12;
/// What a long computation in double precision can leave.
const DOUBLE_ROUNDING: f64 = 1e-9;
/// Up to this miss, each entry may have been rounded to its own last digit.
const SMALL_MISS: f64 = 2e-3;
/// Up to this one, all entries of a row may have been rounded to one place, the second or a later one.
const LARGEST_MISS: f64 = 0.05;

/// `entries` as a chain's, with a note for each kind of change.
pub(super) fn checked(entries: Entries, names: &StateNames, options: MatrixOptions) -> Result<(Entries, Vec<String>)> {
    let check = RowCheck::new(&entries, names, options);
    let negatives = check.rounded_negatives()?;
    let mut notes = Vec::from_iter(negatives.first().map(|first| {
        let (entry, others) = (check.describe_entry(first), likewise(negatives.len()));
        format!("{entry} is negative by rounding, and was read as 0{others}")
    }));
    let entries = entries.changed(&negatives, &[]);

    let check = RowCheck::new(&entries, names, options);
    let continuous = options.rates || check.target == 0.0;
    if continuous && options.normalize {
        let (cause, normalize) = ("these are rates in continuous time", switch("normalize"));
        return Err(Error::Input(format!("{cause}, which {normalize} would change into another chain")));
    }
    notes.extend(check.run()?);
    let empty: Vec<usize> = (0..entries.facts.states).filter(|&state| check.is_empty(state)).collect();
    notes.extend(empty.first().map(|&first| {
        format!("state {} has no transition, so it is absorbing{}", names.of(first), likewise(empty.len()))
    }));
    Ok((if continuous { entries.into_rates() } else { entries.changed(&[], &empty) }, notes))
}

fn likewise(count: usize) -> String {
    if count > 1 { format!(", and likewise {} more", count - 1) } else { String::new() }
}

struct RowCheck<'a> {
    entries: &'a Entries,
    names: &'a StateNames,
    options: MatrixOptions,
    /// What each row should sum to.
    target: f64,
}

impl<'a> RowCheck<'a> {
    fn new(entries: &'a Entries, names: &'a StateNames, options: MatrixOptions) -> Self {
        let is_generator = (0..entries.facts.states).any(|state| entries.negative_diagonal(state).is_some());
        // Among rows in percent, one that is off is at fault, and no sign of counts.
        let in_percent = entries.sums.iter().filter(|&&sum| (sum / 100.0 - 1.0).abs() <= SMALL_MISS).count();
        let likely = if 2 * in_percent > entries.sums.len() { 100.0 } else { 1.0 };
        let target = if is_generator { 0.0 } else { usual_sum(&entries.sums).unwrap_or(likely) };
        Self { entries, names, options, target }
    }

    /// The negative entries that stand for 0. Off the diagonal they must be negligible beside the state's other
    /// moves, however rare those are.
    fn rounded_negatives(&self) -> Result<Vec<Entry>> {
        let mut rounded = Vec::new();
        for state in (0..self.entries.facts.states).filter(|&state| self.entries.negative_diagonal(state).is_some()) {
            let (row, sum) = (|| self.entries.row(state), self.entries.sums[state]);
            let leaving: f64 = row().filter(|entry| entry.from != entry.to).map(|entry| entry.value.max(0.0)).sum();
            for entry in row().filter(|entry| entry.value.is_sign_negative()) {
                let is_single = f64::from(entry.value as f32) == entry.value;
                let allowed = match leaving {
                    _ if entry.from == entry.to => SINGLE_ROUNDING * sum,
                    0.0 => NOTABLE_MISS * sum,
                    _ => leaving * if is_single { SINGLE_ROUNDING } else { DOUBLE_ROUNDING },
                };
                if -entry.value < allowed {
                    rounded.push(entry);
                } else if entry.from != entry.to {
                    return Err(Error::Input(format!("{} is negative", self.describe_entry(&entry))));
                }
            }
        }
        Ok(rounded)
    }

    /// Refuses the first row that is further off than rounding explains; else says what will be mended.
    fn run(&self) -> Result<Vec<String>> {
        let (sums, [line, _]) = (&self.entries.sums, self.lines());
        if self.options.rates && self.target != 0.0 {
            let staying: Vec<usize> = (0..sums.len()).filter(|&state| self.stays(state)).collect();
            let note = |&first: &usize| {
                format!("the rate from {} to itself was passed over{}", self.names.of(first), likewise(staying.len()))
            };
            return Ok(staying.first().map(note).into_iter().collect());
        }
        if self.options.normalize {
            return Ok(vec![format!("each {line} was divided by its sum")]);
        }
        let is_notable = |&state: &usize| self.miss(state) > NOTABLE_MISS && !self.is_empty(state);
        let notable: Vec<usize> = (0..sums.len()).filter(is_notable).collect();
        if let Some(&state) = notable.iter().find(|&&state| !self.is_rounding(state)) {
            return Err(self.refusal(state));
        }
        let mended = match self.target {
            0.0 => "its diagonal was recomputed from its rates",
            _ => "it was rescaled, by dividing by its sum",
        };
        let others = if notable.len() > 1 { " that miss by no more" } else { "" };
        let worst = notable.iter().rev().copied().max_by(|&a, &b| self.miss(a).total_cmp(&self.miss(b)));
        let rounding = worst.map(|at| format!("{}; {mended}{}{others}", self.describe(at), likewise(notable.len())));
        let percent = (self.target == 100.0).then(|| format!("each {line} sums to 100, so it was read as percent"));
        Ok(percent.into_iter().chain(rounding).collect())
    }

    fn is_rounding(&self, state: usize) -> bool {
        let (miss, size) = (self.miss(state), self.size(state));
        if miss <= SINGLE_ROUNDING {
            return true;
        }
        let (zeros, texts) = (self.entries.rounded_away(state), self.entries.texts());
        let halves: Vec<f64> = self.entries.row(state).map(|entry| printed_rounding(&entry.text(texts))).collect();
        let finest = halves.iter().copied().fold(0.005 * size.max(1.0), f64::min);
        let (each, alike) = (zeros + halves.iter().sum::<f64>(), zeros + finest * halves.len() as f64);
        // A half is rounded up, so only a sum that is too large can reach the bound.
        let tie = NOTABLE_MISS.copysign(self.entries.sums[state] - self.target);
        miss <= (each / size).min(SMALL_MISS) + NOTABLE_MISS || miss <= (alike / size).min(LARGEST_MISS) + tie
    }

    fn is_empty(&self, state: usize) -> bool {
        self.entries.sums[state] == 0.0 && self.entries.row(state).next().is_none()
    }

    fn stays(&self, state: usize) -> bool {
        self.entries.row(state).any(|entry| entry.from == entry.to)
    }

    fn size(&self, state: usize) -> f64 {
        let rate = || self.entries.negative_diagonal(state).map_or(0.0, f64::abs).max(f64::MIN_POSITIVE);
        if self.target == 0.0 { rate() } else { self.target }
    }

    fn miss(&self, state: usize) -> f64 {
        (self.entries.sums[state] - self.target).abs() / self.size(state)
    }

    /// The file's words for a state's moves, and for the moves into it.
    fn lines(&self) -> [&'static str; 2] {
        if self.options.transpose { ["column", "row"] } else { ["row", "column"] }
    }

    fn describe(&self, state: usize) -> String {
        let digits = if self.target == 0.0 { 6 } else { 14 };
        let sum = Real::from(self.entries.sums[state]);
        format!("{} {} sums to {sum:.digits$}, not {}", self.lines()[0], self.names.of(state), self.target)
    }

    fn describe_entry(&self, entry: &Entry) -> String {
        let text = entry.text(self.entries.texts());
        format!("{} {}: the entry {text}", self.lines()[0], self.names.of(entry.from as usize))
    }

    /// The help names only the options under which these numbers could be right.
    fn refusal(&self, state: usize) -> Error {
        let ([line, other], states) = (self.lines(), 0..self.entries.facts.states);
        let stray = states.clone().flat_map(|at| self.entries.row(at)).find(|entry| entry.value < 0.0);
        if let Some(entry) = stray.filter(|_| usual_sum(&self.entries.sums).is_some()) {
            return Error::Input(format!("{} is negative", self.describe_entry(&entry)));
        }
        let (normalize, right) =
            (switch("normalize"), states.clone().filter(|&at| self.miss(at) <= SMALL_MISS).count());
        let help = if let Some(sum) = self.sum_of_columns() {
            let way = if self.options.transpose { "leave out" } else { "pass" };
            format!("its {other}s do sum to {sum}; {way} {} if each {other} is a state's moves", switch("transpose"))
        } else if self.target == 0.0 {
            format!("a negative diagonal marks a generator, in which each {line} sums to 0")
        } else if self.miss(state) <= SMALL_MISS {
            format!(
                "the rounding of its printed digits cannot explain that; {normalize} divides each {line} by its sum"
            )
        } else if states.clone().any(|at| self.stays(at)) && 2 * right >= states.len() {
            format!("other {line}s do sum to {}; look for an entry that is wrong or missing", self.target)
        } else if states.clone().any(|at| self.stays(at)) {
            format!("if these are counts or weights, pass {normalize} to divide each {line} by its sum")
        } else {
            format!("pass {} if these are rates in continuous time, or {normalize} if they are counts", switch("rates"))
        };
        Error::Input(format!("{}\nhelp: {help}", self.describe(state)))
    }

    /// What the columns sum to, if they would serve better as rows.
    fn sum_of_columns(&self) -> Option<f64> {
        let mut sums = vec![0.0; self.entries.facts.states];
        for entry in (0..sums.len()).flat_map(|state| self.entries.row(state)) {
            sums[entry.to as usize] += entry.value;
        }
        let target = if self.target == 0.0 { 0.0 } else { usual_sum(&sums)? };
        let miss = |sums: &[f64], state: usize| {
            let size = if target == 0.0 { self.size(state) } else { target };
            if sums[state] == 0.0 { 0.0 } else { (sums[state] - target).abs() / size }
        };
        let worst = |sums: &[f64]| (0..sums.len()).map(|state| miss(sums, state)).fold(0.0, f64::max);
        (worst(&sums) <= LARGEST_MISS && worst(&sums) < worst(&self.entries.sums) / 4.0).then_some(target)
    }
}

/// 1 or 100, if all of `sums` that are not 0 are near it.
fn usual_sum(sums: &[f64]) -> Option<f64> {
    let fits = |usual: &f64| sums.iter().all(|&sum| sum == 0.0 || (sum / usual - 1.0).abs() <= LARGEST_MISS);
    [1.0, 100.0].into_iter().find(fits)
}
