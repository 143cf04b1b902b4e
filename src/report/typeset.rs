//! What Markdown, LaTeX and HTML have in common: cells as names or numbers, and numbers with their powers raised.

use super::table::{Cell, Table};
use crate::format::printable;

/// A cell as it is set in type.
pub(super) enum Typeset {
    Missing,
    /// Words or a name, still to be escaped.
    Words(String),
    /// `sign digits × 10^power`. The sign may be `<` or `>`, and the digits are empty for a bare power.
    Number {
        sign: String,
        digits: String,
        power: Option<i64>,
    },
}

impl From<&Cell> for Typeset {
    fn from(cell: &Cell) -> Self {
        let text = match cell {
            Cell::Missing => return Self::Missing,
            Cell::Text(text) => return Self::Words(printable(text).into()),
            number => number.to_string(),
        };
        let unsigned = text.trim_start_matches(['<', '>', '-']);
        let sign = text[..text.len() - unsigned.len()].into();
        match unsigned.split_once('e').and_then(|(digits, power)| Some((digits, power.parse().ok()?))) {
            Some((digits, power)) => {
                Self::Number { sign, digits: if digits == "1" { "" } else { digits }.into(), power: Some(power) }
            }
            None if unsigned.starts_with(|first: char| first.is_ascii_digit()) => {
                Self::Number { sign, digits: unsigned.into(), power: None }
            }
            None => Self::Words(text.replace("inf", "∞")),
        }
    }
}

impl Typeset {
    /// In plain Unicode, such as `2.1×10⁻⁴⁰⁰`, and still to be escaped.
    pub fn unicode(self) -> String {
        match self {
            Self::Missing => "–".into(),
            Self::Words(words) => words,
            Self::Number { sign, digits, power } => {
                let times = if digits.is_empty() || power.is_none() { "" } else { "×" };
                format!("{}{digits}{times}{}", sign.replace('-', "−"), power.map(power_of_ten).unwrap_or_default())
            }
        }
    }
}

/// Such as `10⁻⁴⁰⁰`.
pub(crate) fn power_of_ten(power: i64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |sign: char| sign.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(power.to_string().chars().map(raise)).collect()
}

/// Whether each column of `table` holds numbers, and so stands to the right. The first rows tell.
pub(super) fn number_columns(table: &Table<'_>) -> Vec<bool> {
    let mut numbers = vec![false; table.columns.len()];
    for row in table.rows().take(100) {
        let has_number = row.iter().map(|cell| !matches!(cell, Cell::Missing | Cell::Text(_)));
        numbers.iter_mut().zip(has_number).for_each(|(column, has_number)| *column |= has_number);
    }
    numbers
}

/// `text` as the content of an element of HTML or SVG.
#[cfg(feature = "plots")]
pub(crate) fn escaped_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
