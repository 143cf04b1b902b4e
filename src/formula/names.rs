//! The names that a formula may use, besides its own functions.

use super::syntax::Formula;

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A number that [`Values`](super::Values) gives, for this many arguments.
    Number(usize),
    /// The same for something that is true or false.
    Condition(usize),
    /// A formula with this many parameters.
    Defined(usize, Formula),
    /// The mean that [`Values`](super::Values) gives for a formula, and perhaps a time. That formula has more names.
    Mean(OwnNames),
}

/// Names of numbers, each with its number of arguments.
pub type OwnNames = &'static [(&'static str, usize)];

/// The names within a mean: its `own`, texts in quotes, and those outside it. The name of a text is `"` and the text.
pub(crate) struct Within<'a> {
    pub own: OwnNames,
    pub outer: &'a dyn Names,
}

impl Names for Within<'_> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        let own = self.own.iter().find(|(own, _)| *own == name).map(|&(_, arguments)| arguments);
        own.or(name.starts_with('"').then_some(0)).map(Meaning::Number).or_else(|| self.outer.meaning(name))
    }

    fn list(&self) -> Vec<String> {
        self.own.iter().map(|(name, _)| name.to_string()).chain(self.outer.list()).collect()
    }
}

/// The names that a formula may use.
pub trait Names {
    /// What `name` stands for, if it is known.
    fn meaning(&self, name: &str) -> Option<Meaning>;
    /// Every name, among which the nearest to a misspelled one is found.
    fn list(&self) -> Vec<String>;
}

/// Numbers without arguments.
impl<const COUNT: usize> Names for [&str; COUNT] {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.contains(&name).then_some(Meaning::Number(0))
    }

    fn list(&self) -> Vec<String> {
        self.map(String::from).into()
    }
}
