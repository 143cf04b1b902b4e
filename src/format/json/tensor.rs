//! Nested lists of exact numbers, read in one pass and with no tree in between.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::document::Part;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, parse_exact};

/// A rectangular table, with its first index outermost.
pub(super) struct Tensor {
    pub sizes: Vec<usize>,
    pub values: Vec<Exact>,
}

impl Tensor {
    /// Reads `part`, which errors call `name`.
    pub fn read(part: Part<'_>, name: &str) -> Result<Self> {
        let (entries, limit) = (part.commas() + 1, limits::PROFILES);
        if entries > limit {
            return Err(part.blame(Error::Limit(format!("{name} has {entries} profiles; the limit is {limit}"))));
        }
        let mut reader = Reader { values: Vec::with_capacity(entries), ..Reader::default() };
        match (part.parse_with(&mut reader), reader.failure) {
            (Ok(()), _) => Ok(Self { sizes: reader.sizes.into_iter().flatten().collect(), values: reader.values }),
            (Err(stop), None) => Err(part.explain(&stop)),
            (Err(stop), Some(failure @ Error::Limit(_))) => Err(part.blame_at(&stop, failure.at(name))),
            (Err(stop), Some(failure)) => {
                let indices: String = reader.path.iter().map(|index| format!("[{index}]")).collect();
                Err(part.blame_at(&stop, failure.at(format_args!("{name}{indices}"))))
            }
        }
    }
}

#[derive(Default)]
struct Reader {
    /// The length of the lists at each depth, once one of them has ended.
    sizes: Vec<Option<usize>>,
    values: Vec<Exact>,
    /// The indices of the entry that is being read.
    path: Vec<usize>,
    /// Our own error, which the parser can carry only as text.
    failure: Option<Error>,
}

type Step<E> = std::result::Result<(), E>;

impl Reader {
    fn check<E: de::Error>(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Step<E> {
        step(self).map_err(|error| E::custom(self.failure.insert(error)))
    }

    fn push(&mut self, value: Exact) -> Result<()> {
        if self.path.len() != self.sizes.len() {
            return Err(Error::Input("the table is ragged: this is a number, where others are lists".into()));
        }
        self.values.push(value);
        Ok(())
    }

    fn open(&mut self) -> Result<()> {
        if self.path.len() == limits::NESTING {
            return Err(Error::Limit(format!("lists are nested deeper than the limit of {}", limits::NESTING)));
        }
        if self.path.len() == self.sizes.len() {
            if !self.values.is_empty() {
                return Err(Error::Input("the table is ragged: this is a list, where others are numbers".into()));
            }
            self.sizes.push(None);
        }
        self.path.push(0);
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let length = self.path.pop().unwrap_or(0);
        match *self.sizes[self.path.len()].get_or_insert(length) {
            _ if length == 0 => Err(Error::Input("the list is empty".into())),
            usual if usual == length => Ok(()),
            usual => Err(Error::Input(format!("the table is ragged: this list has length {length}, not {usual}"))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Step<D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a finite number or a list")
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Step<E> {
        self.check(|reader| reader.push(value.into()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Step<E> {
        self.check(|reader| reader.push(value.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Step<E> {
        self.check(|reader| reader.push(parse_exact(text)?))
    }

    /// With `arbitrary_precision`, serde_json hands over the text of any other number as a map.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Step<A::Error> {
        match serde_json::Number::deserialize(de::value::MapAccessDeserializer::new(map)) {
            Ok(number) => self.visit_str(number.as_str()),
            Err(_) => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Step<A::Error> {
        let depth = self.path.len();
        self.check(Reader::open)?;
        while list.next_element_seed(&mut *self)?.is_some() {
            self.path[depth] += 1;
        }
        self.check(Reader::close)
    }
}
