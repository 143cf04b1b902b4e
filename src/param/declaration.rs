//! What an option is, and which values it takes.

use dashu_base::BitTest;

use super::names::by_name;
use super::value::Value;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, exact_text, parse_exact};

/// An option. Two with the same key are the same option, so several rules can share one.
#[derive(Debug)]
pub struct Param {
    /// Its name in results and in Python, such as `noise_bound`. The flag has dashes for the underscores.
    pub key: &'static str,
    /// Its name in headings and messages, such as `ξ`.
    pub symbol: &'static str,
    /// One line of help.
    pub doc: &'static str,
    /// The values that it takes.
    pub domain: Domain,
    /// What holds where it is not given.
    pub default: Fallback,
}

/// The values of an option.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// One number. A sweep can vary it.
    Number(Range),
    /// Numbers with commas between them.
    List(Range),
    /// One of these words.
    Word(&'static [&'static str]),
    /// Text that passes this check, such as a formula.
    Text(fn(&str) -> Result<()>),
    /// On or off; off unless it is given.
    Switch,
    /// A table over the profiles for each player, which the front ends read from a file.
    Tables,
}

/// The numbers that an option allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// All.
    Any,
    /// 0 and above.
    NonNegative,
    /// Above 0.
    Positive,
    /// From 0 to 1.
    Unit,
    /// Above 0, and at most 1.
    PositiveUnit,
    /// Above 0 and below 1.
    OpenUnit,
    /// The whole numbers from 0 to 2⁶⁴ − 1.
    Whole,
}

/// What holds for an option that is not given.
#[derive(Clone, Copy, Debug)]
pub enum Fallback {
    /// This value, written as on the command line.
    Value(&'static str),
    /// A value that depends on the input, described for the help.
    Derived(&'static str),
    /// It has no value.
    Unset,
}

impl PartialEq for Param {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Param {
    /// The value that is written as `text`. Its range is checked by the job that it is given to.
    pub fn parse(&self, text: &str) -> Result<Value> {
        match self.domain {
            Domain::Number(_) => parse_exact(text).map(Value::Number),
            Domain::List(_) => text.split(',').map(parse_exact).collect::<Result<_>>().map(Value::List),
            Domain::Word(words) => by_name(self.symbol, words, |word| word, text).map(|word| Value::Text(word.into())),
            Domain::Text(_) => Ok(Value::Text(text.into())),
            Domain::Switch | Domain::Tables => Err(Error::Input(format!("`{text}` is not a value of {}", self.key))),
        }
    }

    /// Whether results repeat its value. Tables are too long for that.
    pub(crate) fn is_reported(&self) -> bool {
        !matches!(self.domain, Domain::Tables)
    }

    /// Refuses a value outside the domain.
    pub(crate) fn check(&self, value: &Value) -> Result<()> {
        match (self.domain, value) {
            (Domain::Number(range) | Domain::List(range), Value::Number(number)) => self.check_number(range, number),
            (Domain::Number(range), Value::Whole(whole)) => self.check_number(range, &(*whole).into()),
            (Domain::List(range), Value::List(all)) => all.iter().try_for_each(|one| self.check_number(range, one)),
            (Domain::Word(words), Value::Text(text)) if words.contains(&text.as_str()) => Ok(()),
            (Domain::Text(check), Value::Text(text)) => check(text),
            (Domain::Text(_), Value::Function(_)) => Ok(()),
            (Domain::Switch, Value::Switch) | (Domain::Tables, Value::Tables(_)) => Ok(()),
            _ => Err(Error::Input(format!("`{value}` is not one of its values"))),
        }
        .map_err(|error| error.at_option(self.key))
    }

    fn check_number(&self, range: Range, number: &Exact) -> Result<()> {
        let (places, limit) = (decimal_places(number), limits::PARAMETER_PLACES);
        if places > limit {
            let symbol = self.symbol;
            return Err(Error::Limit(format!("{symbol} has about {places} decimal places; the limit is {limit}")));
        }
        range.require(self.symbol, number)
    }
}

impl Range {
    /// Refuses a `number` outside the range, which it calls by `symbol`.
    pub(crate) fn require(self, symbol: &str, number: &Exact) -> Result<()> {
        let (zero, one) = (&Exact::ZERO, &Exact::ONE);
        let demand = match self {
            Self::NonNegative if number < zero => "cannot be negative",
            Self::Positive if number <= zero => "must be positive",
            Self::Unit if number < zero || number > one => "must be between 0 and 1",
            Self::PositiveUnit if number <= zero || number > one => "must be above 0 and at most 1",
            Self::OpenUnit if number <= zero || number >= one => "must be above 0 and below 1",
            Self::Whole if !number.is_int() || u64::try_from(number.trunc()).is_err() => {
                "must be a whole number from 0 to 2^64"
            }
            _ => return Ok(()),
        };
        Err(Error::Input(format!("{symbol} is {}, but it {demand}", exact_text(number))))
    }
}

/// The logarithm of the denominator, rounded up to within a bit: k for 10⁻ᵏ.
fn decimal_places(value: &Exact) -> usize {
    ((value.denominator().bit_len() - 1) as f64 * std::f64::consts::LOG10_2).ceil() as usize
}
