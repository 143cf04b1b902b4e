//! How the lists, ranges and shards of a sweep are written.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision, Real, Scalar, parse_exact};
use crate::study::settings::exact_bytes;

/// The significant digits of the inner values of a logarithmic range.
const RANGE_DIGITS: usize = 6;

/// Reads numbers and ranges with commas between them. A range includes both of its ends: `A..B` goes in
/// steps of 1, `A..B:S` in steps of S, and `A..B:logN` is N values that are evenly spaced in the logarithm.
///
/// ```
/// use logitchain::study::parse_values;
///
/// assert_eq!(parse_values("0..2,10..1000:log3")?, [0, 1, 2, 10, 100, 1000].map(Into::into));
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn parse_values(text: &str) -> Result<Vec<Exact>> {
    parse_values_up_to(text, limits::SHARD_ROWS)
}

/// The same for a list of at most `limit` values.
pub(in crate::study) fn parse_values_up_to(text: &str, limit: usize) -> Result<Vec<Exact>> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim) {
        values.extend(parse_item(item, limit).map_err(|error| match error {
            Error::Input(cause) => {
                Error::Input(format!("{cause}\nhelp: write a list or a range: 1,2,5  0..99  0..1:0.1  1e-4..1:log9"))
            }
            other => other,
        })?);
        require_room(&values.len().into(), limit)?;
    }
    Ok(values)
}

fn parse_item(item: &str, limit: usize) -> Result<Vec<Exact>> {
    let Some((first, rest)) = item.split_once("..") else { return Ok(vec![parse_exact(item)?]) };
    let fault = |cause: &str| Error::Input(format!("the range `{item}` {cause}"));
    if rest.starts_with('.') {
        return Err(fault("has three dots"));
    }
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step.trim())));
    let (first, last) = (parse_exact(first)?, parse_exact(last)?);
    if last < first {
        return Err(fault("ends below its start"));
    }
    if let Some(count) = step.and_then(|step| step.strip_prefix("log")) {
        let count = count.trim().parse().ok().filter(|&count: &usize| count >= 2 && first > Exact::ZERO);
        let count = count.ok_or_else(|| fault("needs a start above 0 and 2 or more values"))?;
        require_room_for_range(&count.into(), &[&first, &last], limit)?;
        return logarithmic(first, last, count);
    }
    if step.is_none() && !(&last - &first).is_int() {
        return Err(fault("needs a step"));
    }
    let step = step.map_or(Ok(Exact::ONE), parse_exact)?;
    if step <= Exact::ZERO {
        return Err(fault("needs a positive step"));
    }
    require_room_for_range(&(((&last - &first) / &step).floor() + 1u8).into(), &[&first, &last, &step], limit)?;
    Ok(std::iter::successors(Some(first), |value| Some(value + &step).filter(|next| *next <= last)).collect())
}

fn logarithmic(first: Exact, last: Exact, count: usize) -> Result<Vec<Exact>> {
    let [low, high] = [&first, &last].map(|end| Precision::Double.real(end).ln());
    let inner = (1..count - 1).map(|index| {
        let value = (&low + (&high - &low) * Real::from(index as f64 / (count - 1) as f64)).exp();
        parse_exact(&format!("{value:.RANGE_DIGITS$}"))
    });
    [Ok(first)].into_iter().chain(inner).chain([Ok(last)]).collect()
}

/// Each of the `count` values may have as many digits as the numbers that they are `made_from`.
fn require_room_for_range(count: &Exact, made_from: &[&Exact], limit: usize) -> Result<()> {
    require_room(count, limit)?;
    limits::require_memory(
        "the range",
        count.to_f64().value() * made_from.iter().copied().map(exact_bytes).sum::<f64>(),
    )
}

fn require_room(count: &Exact, limit: usize) -> Result<()> {
    if *count <= limit.into() {
        return Ok(());
    }
    let count = limits::size_past(count.to_f64().value(), limit as f64);
    Err(Error::Limit(format!("the list reaches {count} values; the limit is {limit}")))
}

/// Every N-th point of a sweep, from the I-th on. It is written `I/N`, and shard 0 is shard N, so that
/// jobs may count from either 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(super) first: usize,
    pub(super) count: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { first: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count @ 1..)) if index <= count => {
                Ok(Self { first: index.checked_sub(1).unwrap_or(count - 1), count })
            }
            _ => Err(Error::Input(format!("`{text}` is not a shard\nhelp: write I/N with I at most N, such as 3/8"))),
        }
    }
}
