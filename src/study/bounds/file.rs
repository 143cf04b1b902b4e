//! Bounds in TOML, each with its hypotheses, rules and source.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use toml::Spanned;

use super::vocabulary::Vocabulary;
use crate::claims::{Claim, Status};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::param::distinct;

/// The text of a file of bounds. `docs/bounds.md` describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundsFile {
    /// What errors call it.
    pub name: String,
    /// Its TOML.
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "for")]
    variables: Option<Spanned<Texts>>,
    #[serde(rename = "let")]
    definitions: Option<Spanned<Texts>>,
    #[serde(default)]
    bound: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that begins with [[bound]]")]
struct Entry {
    id: Spanned<String>,
    formula: Spanned<String>,
    given: Option<Spanned<Texts>>,
    #[serde(rename = "for")]
    variables: Option<Spanned<Texts>>,
    #[serde(rename = "let")]
    definitions: Option<Spanned<Texts>>,
    rules: Option<Spanned<Texts>>,
    source: Option<String>,
}

/// One string, or a list of them.
struct Texts(Vec<String>);

impl BoundsFile {
    /// The name of the [library](Self::library), which stands where the path of a file would.
    pub const LIBRARY: &str = "library";

    /// The known bounds that ship with logitchain.
    pub fn library() -> Self {
        Self { name: Self::LIBRARY.into(), text: include_str!("library.toml").into() }
    }

    /// Its bounds, in their order. `room` is as for [`Vocabulary::vary`].
    pub(super) fn claims(&self, outer: &Vocabulary, room: &mut usize) -> Result<Vec<Claim>> {
        let mut claims = self.parse(outer, room).map_err(|error| error.at(&self.name))?;
        if *self == Self::library() {
            claims.iter_mut().for_each(|claim| claim.status = Status::Known);
        }
        Ok(claims)
    }

    fn parse(&self, outer: &Vocabulary, room: &mut usize) -> Result<Vec<Claim>> {
        let (size, limit) = (self.text.len(), limits::BOUNDS_FILE_SIZE);
        if size as u64 > limit {
            return Err(Error::Limit(format!("the file has {size} bytes; the limit is {} MiB", limit >> 20)));
        }
        let document: Document = toml::from_str(&self.text).map_err(|error| {
            let help =
                "each bound is a table [[bound]], with `id` and `formula` in quotes; `logitchain bounds` prints some";
            let cause = Error::Input(format!("{}\nhelp: {help}", error.message()));
            error.span().map_or(cause.clone(), |span| self.at_line(cause, span.start))
        })?;
        match document.bound.len() {
            0 => return Err(Error::Input("there is no table [[bound]] in the file".into())),
            count if count > limits::BOUNDS => {
                return Err(Error::Limit(format!("the file has {count} bounds; the limit is {}", limits::BOUNDS)));
            }
            _ => {}
        }
        let shared = self.extend(outer.for_a_file(), &document.variables, &document.definitions, room)?;
        document.bound.iter().map(|entry| self.claim(entry, &shared, room)).collect()
    }

    fn claim(&self, entry: &Entry, shared: &Vocabulary, room: &mut usize) -> Result<Claim> {
        let Entry { id, formula, given, variables, definitions, rules, source } = entry;
        let at_id = |error| self.at_line(error, id.span().start);
        require_id(id.get_ref()).map_err(at_id)?;
        let names = self.extend(shared.clone(), variables, definitions, room)?;
        let condition =
            names.condition(formula.get_ref()).map_err(|error| self.at_line(error, formula.span().start))?;
        let mut claim = Claim::new(id.get_ref(), condition).given(self.each(given, |text| names.hypothesis(text))?);
        claim.source.clone_from(source);
        let rules = distinct(self.each(rules, str::parse::<&RuleSpec>)?);
        names.quantify(if rules.is_empty() { claim } else { claim.about(&rules) }).map_err(at_id)
    }

    fn extend(
        &self,
        mut names: Vocabulary,
        variables: &Option<Spanned<Texts>>,
        definitions: &Option<Spanned<Texts>>,
        room: &mut usize,
    ) -> Result<Vocabulary> {
        self.each(variables, |text| names.vary(text, room))?;
        self.each(definitions, |text| names.define(text).map(drop))?;
        Ok(names)
    }

    /// What `read` makes of each of `texts`.
    fn each<T>(&self, texts: &Option<Spanned<Texts>>, mut read: impl FnMut(&str) -> Result<T>) -> Result<Vec<T>> {
        let Some(texts) = texts else { return Ok(Vec::new()) };
        let all: Result<_> = texts.get_ref().0.iter().map(|text| read(text)).collect();
        all.map_err(|error| self.at_line(error, texts.span().start))
    }

    fn at_line(&self, error: Error, offset: usize) -> Error {
        error.at(format_args!("line {}", 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()))
    }
}

/// An id is typed in a list with commas, and begins the names of columns.
fn require_id(id: &str) -> Result<()> {
    let (length, limit) = (id.chars().count(), limits::BOUND_ID_LENGTH);
    if length > limit {
        return Err(Error::Limit(format!("an id has {length} characters; the limit is {limit}")));
    }
    if !id.starts_with(char::is_alphanumeric)
        || !id.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
    {
        let id = id.escape_debug();
        return Err(Error::Input(format!("`{id}` is not an id: a letter or digit, then letters, digits, -, _ and .")));
    }
    Ok(())
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Self, E> {
        Ok(Self(vec![text.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> std::result::Result<Self, A::Error> {
        while let Some(text) = items.next_element()? {
            self.0.push(text);
        }
        Ok(self)
    }
}
