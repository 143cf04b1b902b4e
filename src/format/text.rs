//! What the formats of text share.

use super::decode;
use crate::error::{Error, Result};
use crate::limits;

/// Of games and results in JSON. It is raised when a field changes its meaning.
pub(crate) const FORMAT_VERSION: u64 = 1;

/// The text of a file that is not blank, with every line ended by `\n`.
pub(crate) fn decode_lines(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") {
        let help = "save the table as .csv or .npy; only a matrix is read from .npz";
        return Err(Error::Input(format!("this is a zip archive, such as a workbook\nhelp: {help}")));
    }
    if bytes.starts_with(b"MATLAB ") || bytes.starts_with(b"\x89HDF") {
        let help = "save the table as .csv, with MATLAB's `writematrix(P, 'P.csv')`, or as .npy";
        return Err(Error::Input(format!("this is a .mat or HDF5 file, which is not read\nhelp: {help}")));
    }
    let text = decode(bytes)?;
    if text.trim_start().is_empty() {
        return Err(Error::Input("the file is empty".into()));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// [`decode_lines`], for a file whose numbers will all become exact fractions.
pub(crate) fn decode_exact(bytes: &[u8]) -> Result<String> {
    decode_lines(bytes).and_then(|text| require_modest_exponents(&text).map(|()| text))
}

pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}

pub(crate) fn parse_json<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Input(error.to_string()))
}

/// Refuses a file that states a later version of our format.
pub(crate) fn require_format(stated: Option<u64>) -> Result<()> {
    match stated {
        Some(version) if version > FORMAT_VERSION => Err(Error::Input(format!(
            "it is in format {version}, but this program reads format {FORMAT_VERSION}\nhelp: update logitchain"
        ))),
        _ => Ok(()),
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula. A plain number needs none.
pub(crate) fn guarded(name: &str) -> String {
    let is_number = name.ends_with(|last: char| last.is_ascii_digit()) && name.parse::<f64>().is_ok();
    if is_formula(name) && !is_number { format!("'{name}") } else { name.into() }
}

/// Undoes [`guarded`].
pub(crate) fn unguarded(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(name)
}

/// A formula that has an apostrophe of its own needs a second, since reading takes one away. A leading
/// space counts too: a spreadsheet looks past it, and a reader would trim it.
fn is_formula(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(|first: char| first.is_whitespace() || "=+-@＝＋－＠".contains(first))
}

/// "line 7", for the byte at `offset`. It takes a pass over the text, so it is for errors only.
pub(crate) fn line_at(text: &str, offset: usize) -> String {
    format!("line {}", text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1)
}

/// The line of `word`, which is a slice of `text`.
pub(crate) fn line_of(text: &str, word: &str) -> String {
    line_at(text, text.substr_range(word).map_or(0, |range| range.start))
}

/// `word` in backticks, cut short if it would flood a message.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &word[..end]),
        None => format!("`{word}`"),
    }
}

/// The first few of `items`, and how many follow.
pub(crate) fn some_of(items: &[String]) -> String {
    match items.split_at_checked(8) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

pub(crate) fn is_whole(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads a count or an index; `what` says which, for the error.
pub(crate) fn parse_count(word: &str, what: &str) -> Result<usize> {
    word.parse().map_err(|_| match is_whole(word) {
        true => Error::Limit(format!("{} is too large for {what}", quoted(word))),
        false => Error::Input(format!("expected {what}, found {}", quoted(word))),
    })
}

/// Refuses a text whose numbers, such as `1e999999`, would be far longer as exact fractions than it is.
pub(crate) fn require_modest_exponents(text: &str) -> Result<()> {
    let exponent = |word: &str| {
        let (mantissa, exponent) = word.split_once(['e', 'E']).filter(|(_, exponent)| exponent.len() > 3)?;
        mantissa.parse::<f64>().ok()?;
        Some(exponent.parse::<i32>().ok()?.unsigned_abs() as usize).filter(|&size| size >= 1000)
    };
    let lines = text.lines().filter(|line| line.contains('e') || line.contains('E'));
    let words =
        lines.flat_map(|line| line.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '.' | '+' | '-'))));
    let total: usize = words.filter_map(exponent).map(|size| size.min(limits::DECIMAL_EXPONENT)).sum();
    if total <= limits::TOTAL_EXPONENT {
        return Ok(());
    }
    let limit = limits::TOTAL_EXPONENT;
    Err(Error::Limit(format!("the exponents of its numbers add up to {total}; the limit is {limit}")))
}
