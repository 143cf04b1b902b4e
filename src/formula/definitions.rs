//! Names that stand for formulas.

use super::names::{Meaning, Names};
use super::parse::{parse, parse_head};
use super::syntax::Formula;
use crate::error::{Error, Result};

/// Further names, on top of others. A later name hides an earlier one.
#[derive(Clone, Debug)]
pub struct Definitions<Outer> {
    outer: Outer,
    own: Vec<(String, Meaning)>,
}

impl<Outer: Names> Definitions<Outer> {
    /// The names of `outer`, and none besides.
    pub fn new(outer: Outer) -> Self {
        Self { outer, own: Vec::new() }
    }

    /// Adds a name whose value [`Values`](super::Values) will give.
    pub fn declare(&mut self, name: &str, meaning: Meaning) -> Result<()> {
        let (name, _) = parse_head(name)?;
        self.own.push((name.into(), meaning));
        Ok(())
    }

    /// Adds `NAME = FORMULA` or `NAME(x, y) = FORMULA`, and returns the name. The formula may use earlier names only.
    pub fn define<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let (head, body) = text
            .split_once('=')
            .ok_or_else(|| Error::Input(format!("`{}` is not of the form NAME=FORMULA", text.escape_debug())))?;
        let (name, parameters) = parse_head(head)?;
        let body = Formula(parse(body.trim(), self, &parameters, false)?);
        self.own.push((name.into(), Meaning::Defined(parameters.len(), body)));
        Ok(name)
    }
}

impl<Outer: Names> Names for Definitions<Outer> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        let own = self.own.iter().rfind(|(own, _)| own == name);
        own.map(|(_, meaning)| meaning.clone()).or_else(|| self.outer.meaning(name))
    }

    fn list(&self) -> Vec<String> {
        self.own.iter().map(|(name, _)| name.clone()).chain(self.outer.list()).collect()
    }
}
