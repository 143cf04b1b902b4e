//! Parts of a JSON text that know where they stand, so that every error has a line and a column.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::number::{Exact, parse_exact};

/// One JSON value within a text, not yet parsed.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    whole: &'a str,
    text: &'a str,
}

/// The members of an object, in their order.
pub(super) struct Object<'a> {
    part: Part<'a>,
    pub members: Vec<(String, Part<'a>)>,
}

impl<'a> Part<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { whole: text, text: text.trim() }
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    /// One fewer than the numbers of a table, however it is nested.
    pub fn commas(self) -> usize {
        self.text.bytes().filter(|&byte| byte == b',').count()
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        self.parse_with(PhantomData).map_err(|error| self.explain(&error))
    }

    pub fn parse_with<S: DeserializeSeed<'a>>(self, seed: S) -> serde_json::Result<S::Value> {
        let mut parser = serde_json::Deserializer::from_str(self.text);
        let value = seed.deserialize(&mut parser)?;
        parser.end().map(|()| value)
    }

    pub fn list(self) -> Result<Vec<Self>> {
        self.require('[', "a list")?;
        Ok(self.parse::<Vec<&RawValue>>()?.into_iter().map(|raw| self.inner(raw)).collect())
    }

    pub fn object(self) -> Result<Object<'a>> {
        self.require('{', "an object")?;
        let members = self.parse_with(Members).map_err(|error| self.explain(&error))?;
        Ok(Object { part: self, members: members.into_iter().map(|(key, raw)| (key, self.inner(raw))).collect() })
    }

    /// A string, or a number as it was written.
    pub fn name(self) -> Result<String> {
        if self.text.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
            return Ok(self.text.into());
        }
        self.require('"', "a string or a number")?;
        self.parse()
    }

    /// A number, or a string such as `"1/3"`.
    pub fn exact(self) -> Result<Exact> {
        parse_exact(&self.name()?).map_err(|error| self.blame(error))
    }

    /// A whole number that is not negative.
    pub fn count(self) -> Result<usize> {
        let value = self.exact()?;
        if !value.denominator().is_one() || value < Exact::ZERO {
            return Err(self.error(format!("{} is not a count", self.text)));
        }
        let too_large = |_| self.blame(Error::Limit(format!("the count {} is past every limit", self.text)));
        usize::try_from(value.numerator()).map_err(too_large)
    }

    /// Bad input at the start of this part.
    pub fn error(self, cause: impl Into<String>) -> Error {
        self.blame(Error::Input(cause.into()))
    }

    /// `error`, placed at the start of this part.
    pub fn blame(self, error: Error) -> Error {
        error.at(self.place(0))
    }

    /// `error`, placed where the parser stopped.
    pub fn blame_at(self, stop: &serde_json::Error, error: Error) -> Error {
        error.at(self.place(self.offset(stop)))
    }

    /// The parser's error in our words, placed in the whole text.
    pub fn explain(self, error: &serde_json::Error) -> Error {
        let rest = &self.text[self.offset(error)..];
        let word = rest.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let message = error.to_string();
        let cause = match word {
            "NaN" | "Infinity" | "inf" => format!("`{word}` is not a finite number"),
            _ if error.is_eof() => "the JSON ends too early".into(),
            _ => message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into(),
        };
        self.blame_at(error, Error::Input(cause))
    }

    fn require(self, opening: char, what: &str) -> Result<()> {
        if self.text.starts_with(opening) {
            return Ok(());
        }
        let found: String = self.text.lines().next().unwrap_or("nothing").chars().take(20).collect();
        Err(self.error(format!("expected {what}, found `{found}`")))
    }

    fn inner(self, raw: &'a RawValue) -> Self {
        Self { whole: self.whole, text: raw.get() }
    }

    fn offset(self, stop: &serde_json::Error) -> usize {
        let lines: usize = self.text.split_inclusive('\n').take(stop.line().saturating_sub(1)).map(str::len).sum();
        self.text.floor_char_boundary(lines + stop.column().saturating_sub(1))
    }

    fn place(self, offset: usize) -> String {
        let before = &self.whole[..self.text.as_ptr().addr() - self.whole.as_ptr().addr() + offset];
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
        format!("line {}, column {}", before.matches('\n').count() + 1, column + 1)
    }
}

impl<'a> Object<'a> {
    /// The member named `key`, in any letter case. A `null` is no member.
    pub fn get(&self, key: &str) -> Result<Option<Part<'a>>> {
        let mut found = self.members.iter().filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        match (found.next(), found.next()) {
            (_, Some((_, again))) => Err(again.error(format!("`{key}` is given twice"))),
            (first, None) => Ok(first.map(|(_, part)| *part).filter(|part| part.text != "null")),
        }
    }

    /// Refuses a member that is none of `keys` and no remark, since it may be one of them misspelt.
    pub fn only(self, keys: &[&str]) -> Result<Self> {
        const REMARKS: [&str; 4] = ["name", "title", "comment", "description"];
        let is_known = |name: &str| keys.iter().chain(&REMARKS).any(|key| name.trim().eq_ignore_ascii_case(key));
        if let Some((name, part)) = self.members.iter().find(|(name, _)| !is_known(name)) {
            return Err(part.error(format!("`{name}` means nothing here\nhelp: the keys are {}", keys.join(", "))));
        }
        Ok(self)
    }

    pub fn require(&self, key: &str) -> Result<Part<'a>> {
        self.get(key)?.ok_or_else(|| self.part.error(format!("`{key}` is missing")))
    }
}

/// Keeps repeated keys, of which a map would silently drop all but one.
struct Members;

impl<'de> DeserializeSeed<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<Self::Value, D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
