//! A law in a file: a saved result, or numbers from other code, with or without the states' names.

mod index;
mod placing;
mod sheet;
mod written;

use std::sync::Arc;

use super::json::Part;
use super::table::Sheet;
use super::text::{decode_lines, is_json, quoted, require_modest_exponents};
use super::{Input, Noted, npy};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision, Real, parse_exact, parse_scalar};
use crate::study::{ExpectedLaw, StartAt, States};
pub(super) use index::Index;
use written::Written;

/// Reads one exact, non-negative weight for each of `states`, such as a start or a law to test.
///
/// The file is a saved result (JSON, CSV or `.npy`), a bare column, row or table of numbers in the
/// states' order, or rows that name their states; a state that no row names has weight 0.
pub fn read_law(input: &(impl Input + ?Sized), states: &States) -> Result<Noted<Arc<[Exact]>>> {
    input.read_noted(|bytes| {
        let mut written = written_weights(bytes, states)?;
        Ok((written.numbers(states, weight)?.into(), written.notes))
    })
}

/// Reads the files of [`read_law`] as a start. Profiles of a symmetric game stay apart from the others of their count vector.
pub fn read_start(input: &(impl Input + ?Sized), states: &States) -> Result<Noted<StartAt>> {
    input.read_noted(|bytes| {
        let mut written = written_weights(bytes, states)?;
        let start = match written.profiles(states)? {
            Some(profiles) => StartAt::Profiles(profiles.into_iter().zip(written.as_listed(weight)?).collect()),
            None => StartAt::Law(written.numbers(states, weight)?.into()),
        };
        Ok((start, written.notes))
    })
}

fn parse(bytes: &[u8], states: &States) -> Result<Written> {
    if npy::recognises(bytes) {
        return Written::from_array(bytes, states);
    }
    let text = decode_lines(bytes)?;
    if is_json(&text) {
        return Written::from_json(Part::whole(&text));
    }
    sheet::parse(&Sheet::new(&text, false, limits::PROFILES)?, states)
}

fn written_weights(bytes: &[u8], states: &States) -> Result<Written> {
    let written = parse(bytes, states)?;
    require_modest_exponents(&written.texts.join(" "))?;
    Ok(written)
}

fn weight(text: &str) -> Result<Exact> {
    match parse_exact(text)? {
        weight if weight < Exact::ZERO => Err(Error::Input(format!("{} is negative", quoted(text)))),
        weight => Ok(weight),
    }
}

/// Reads the files of [`read_law`] to compare a law with. Whole numbers that sum to more than 1 are visit counts.
pub fn read_expected_law(
    input: &(impl Input + ?Sized),
    states: &States,
    precision: Precision,
) -> Result<Noted<ExpectedLaw>> {
    input.read_noted(|bytes| expected_law(bytes, states, precision))
}

pub(super) fn expected_law(bytes: &[u8], states: &States, precision: Precision) -> Result<(ExpectedLaw, Vec<String>)> {
    let mut written = parse(bytes, states)?;
    if !written.are_masses && written.count_vectors(states)?.is_some() {
        let help = "list profiles; or, if these are masses, head them `probability`";
        return Err(Error::Input(format!("visits to count vectors cannot be split among profiles\nhelp: {help}")));
    }
    let masses: Vec<Real> = written.numbers(states, |text| parse_scalar(text, precision.bits()))?;
    Ok((
        if written.are_masses { ExpectedLaw::Masses(masses) } else { ExpectedLaw::masses_or_counts(masses) },
        written.notes,
    ))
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
