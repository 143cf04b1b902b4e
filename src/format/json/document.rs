//! Parts of a JSON text that know where they stand, so that every error has a line and a column.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::format::text::{quoted, require_format, some_of};
use crate::number::{Exact, parse_exact};

/// One JSON value within a text, not yet parsed.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    whole: &'a str,
    text: &'a str,
}

/// The members of an object, in their order.
pub(crate) struct Object<'a> {
    part: Part<'a>,
    pub members: Vec<(String, Part<'a>)>,
}

/// A piece of nested lists.
pub(super) enum Token<'a> {
    Open(Part<'a>),
    Close(Part<'a>),
    Comma,
    /// Anything but a list.
    Leaf(Part<'a>),
}

impl<'a> Part<'a> {
    /// Only its [list](Self::list) and its [object](Self::object) are checked to be JSON.
    pub fn whole(text: &'a str) -> Self {
        Self { whole: text, text: text.trim() }
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    /// The pieces of nested lists that are known to be JSON. The parser would round their numbers to doubles.
    pub(super) fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        let mut rest = self.text;
        std::iter::from_fn(move || {
            rest = rest.trim_ascii_start();
            let first = *rest.as_bytes().first()?;
            let length = match first {
                b'[' | b']' | b',' => 1,
                b'"' | b'{' => {
                    <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()?.get().len()
                }
                _ => rest.bytes().position(|byte| matches!(byte, b',' | b']' | ..=b' ')).unwrap_or(rest.len()),
            };
            let part = Self { whole: self.whole, text: &rest[..length] };
            rest = &rest[length..];
            Some(match first {
                b'[' => Token::Open(part),
                b']' => Token::Close(part),
                b',' => Token::Comma,
                _ => Token::Leaf(part),
            })
        })
    }

    /// The numbers and strings of nested lists, in order, as text.
    pub fn leaves(self) -> Result<Vec<String>> {
        let leaf = |token| if let Token::Leaf(part) = token { Some(part.name()) } else { None };
        self.tokens().filter_map(leaf).collect()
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

    fn parse_with<S: DeserializeSeed<'a>>(self, seed: S) -> serde_json::Result<S::Value> {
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
        self.word().map(Cow::into_owned).map_err(|error| self.blame(error))
    }

    /// [`Self::name`] with no copy of a number, and no place in an error.
    pub(super) fn word(self) -> Result<Cow<'a, str>> {
        match self.text.as_bytes().first() {
            Some(b'-' | b'0'..=b'9') => Ok(self.text.into()),
            Some(b'"') => serde_json::from_str::<String>(self.text).map(Cow::from).map_err(|_| self.is_not("text")),
            _ => Err(self.is_not("a string or a number")),
        }
    }

    /// A number, or a string such as `"1/3"`.
    pub fn exact(self) -> Result<Exact> {
        self.word().and_then(|text| parse_exact(&text)).map_err(|error| self.blame(error))
    }

    /// A whole number that is not negative.
    pub fn count(self) -> Result<usize> {
        let value = self.exact()?;
        if !value.denominator().is_one() || value < Exact::ZERO {
            return Err(self.error(format!("{} is not a count", self.text)));
        }
        let too_large = |_| self.blame(Error::Limit(format!("the count {} is too large", self.text)));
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

    /// The parser's error in our words, placed in the whole text.
    fn explain(self, error: &serde_json::Error) -> Error {
        let rest = &self.text[self.offset(error)..];
        let word = rest.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let message = error.to_string();
        let cause = match word {
            "NaN" | "Infinity" | "inf" => format!("`{word}` is not a finite number"),
            _ if error.is_eof() => "the JSON ends too early".into(),
            _ => message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into(),
        };
        Error::Input(cause).at(self.place(self.offset(error)))
    }

    fn require(self, opening: char, what: &str) -> Result<()> {
        if self.text.starts_with(opening) { Ok(()) } else { Err(self.blame(self.is_not(what))) }
    }

    fn is_not(self, what: &str) -> Error {
        let found: String = self.text.lines().next().unwrap_or("nothing").chars().take(20).collect();
        Error::Input(format!("expected {what}, found `{found}`"))
    }

    fn inner(self, raw: &'a RawValue) -> Self {
        Self { whole: self.whole, text: raw.get() }
    }

    fn offset(self, stop: &serde_json::Error) -> usize {
        let lines: usize = self.text.split_inclusive('\n').take(stop.line().saturating_sub(1)).map(str::len).sum();
        self.text.floor_char_boundary(lines + stop.column().saturating_sub(1))
    }

    fn place(self, offset: usize) -> String {
        let before = &self.whole[..self.whole.substr_range(self.text).map_or(0, |range| range.start) + offset];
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
            (first, None) => Ok(first.map(|(_, part)| *part).filter(|part| !part.is_null())),
        }
    }

    /// Refuses an object that states a later version of our format.
    pub fn in_known_format(self) -> Result<Self> {
        require_format(self.get("format")?.and_then(|part| part.parse().ok())).map(|()| self)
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

    /// A note that names the members that are none of `keys`. One that is close to a key is refused.
    pub fn unread(&self, keys: &[&str]) -> Result<Vec<String>> {
        let mut unread = Vec::new();
        for (name, part) in &self.members {
            let word = name.trim().to_lowercase();
            let is_close = |key: &&&str| {
                strsim::osa_distance(&word, key) <= 1 + key.len() / 7
                    || (word.len() > 5 && word.get(..6) == key.get(..6) && word.len() <= key.len())
            };
            if keys.contains(&&*word) || part.is_null() {
                continue;
            } else if let Some(key) = keys.iter().find(is_close) {
                return Err(part.error(format!("{} means nothing here\nhelp: is it `{key}`?", quoted(name))));
            }
            unread.push(quoted(name));
        }
        Ok(Vec::from_iter((!unread.is_empty()).then(|| format!("keys that were passed over: {}", some_of(&unread)))))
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
